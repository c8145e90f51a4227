#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "model/setting.h"

namespace orrery::model {

struct Trial {
  /// Empty if the worlds agreed. Otherwise the seed, the round and the first difference.
  std::string difference;
  std::uint64_t operations = 0;
  std::uint64_t saves = 0;
  std::uint64_t validations_of_wheel = 0;
  /// What the kernel held at the end.
  std::size_t events = 0;
  std::size_t clocks = 0;
};

/// Plays a seed's program in two worlds, and compares what it sees after every round.
///
/// One is the kernel: for an even seed it mixes closures and kinds, and for an odd one it is saved
/// and loaded at random points. The other is the naive model; or, if the size is huge, the kernel
/// left undisturbed, whose pids must match too.
///
/// The kernel is validated after one in `operations_per_validation`, which takes linear time.
Trial run_trial(std::uint64_t seed, Size size, std::uint64_t operations_per_validation);

/// Validating costs twice what an operation does in a small world, and far more in a large one.
/// This interval is 1 for some small worlds of every handling, and keeps the cost low for the rest.
std::uint64_t sparing_interval(std::uint64_t seed, Size size);

}  // namespace orrery::model
