#pragma once

#include <cstdint>

#include "model/trial.h"

namespace orrery::model::effects {

inline constexpr std::uint64_t operations_per_seed = 150;

/// Plays a seed's operations on the kernel and on the naive model, and compares them after each.
/// It stops early if the model is no longer certain.
Trial compare(std::uint64_t seed);

}  // namespace orrery::model::effects
