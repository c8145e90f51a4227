#pragma once

// A sync client and server joined by a simulated network. The tests use it too.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "orrery/time.h"

namespace orrery::simulation {

using namespace std::chrono_literals;

/// One direction of a link.
struct Path {
  Time delay{};
  /// The mean of the wait that is added to the delay: the sum of `queues` exponential waits.
  Time jitter{};
  int queues = 1;
  int loss_percent = 0;
  /// The mean of one more exponential wait during congestion.
  Time congested_jitter{};
  /// Added to the delay from the fifth minute on.
  Time detour{};
};

struct Link {
  std::string_view name{};
  Path out{};
  Path back{};
  /// How much faster the server's machine runs than the client's.
  int skew_ppm = 100;
  /// The skew changes by this each minute.
  int wander_ppm = 0;
  /// The means of the exponential lengths of calm and congested spells. Zero is no congestion.
  Time calm{};
  Time congestion{};
  int congested_loss_percent = 0;
};

inline constexpr Path internet_path{.delay = 40ms, .jitter = 15ms, .loss_percent = 5};
inline constexpr Link internet{.name = "Internet", .out = internet_path, .back = internet_path};

/// Every link in the accuracy table.
std::vector<Link> links();

/// The size of each method's error, every 250 ms from the first minute to the tenth.
struct Errors {
  std::vector<Time> orrery;
  std::vector<Time> half_round_trip;
  std::vector<Time> lowest_of_eight;
  /// The error bound at the same moments.
  std::vector<Time> bounds;

  // These count from the start, and also look just before and after each reply.
  std::size_t bound_checks = 0;
  std::size_t bound_violations = 0;
  std::size_t backward_readings = 0;
  /// Steps other than the first.
  std::size_t steps = 0;
};

/// Runs ten minutes with the client's default options for each of `count` seeds.
Errors simulate(const Link& link, std::uint64_t first_seed, std::uint64_t count);

/// The least value that `percent` of the values do not exceed.
Time percentile(std::vector<Time> values, std::size_t percent);

}  // namespace orrery::simulation
