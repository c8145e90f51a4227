#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench {

/// Delays in microseconds, drawn once so that every contender gets the same.
using Delays = std::vector<std::uint32_t>;
inline constexpr std::size_t delay_count = 1U << 16U;
/// 1 to 1,000 pulses of 100 ms.
const Delays& pulse_delays();
/// Exponential, with a mean of 1 s.
const Delays& spread_delays();
/// Eight periods that a game might use, from 100 ms to 75 s.
const Delays& mixed_periods();

}  // namespace bench
