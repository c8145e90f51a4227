#pragma once

// Products of times and rates, which need more than 64 bits on the way.

#include <absl/numeric/int128.h>

#include <algorithm>
#include <cstdint>

#include "orrery/rate.h"
#include "orrery/time.h"
#include "support/nearest_rate.h"

namespace orrery::sync {

using Wide = absl::int128;

inline constexpr std::int64_t billion = 1'000'000'000;

inline Time saturate(Wide microseconds) {
  return Time(
      static_cast<Time::rep>(std::clamp<Wide>(microseconds, -never.count(), never.count())));
}

inline Time difference(Time a, Time b) { return saturate(Wide(a.count()) - b.count()); }

/// Rounds towards zero.
inline Time scale(Time time, Wide numerator, Wide denominator) {
  return saturate(time.count() * numerator / denominator);
}

inline Time scale(Time time, Rate rate) {
  return scale(time, rate.numerator(), rate.denominator());
}

/// The nearest rate that a clock accepts.
inline Rate clamp_rate(Wide numerator, Wide denominator) {
  const Rate rate = support::nearest_rate(static_cast<absl::uint128>(std::max<Wide>(numerator, 0)),
                                          static_cast<absl::uint128>(denominator));
  return rate.valid() ? rate : Rate::max_term;
}

inline Rate multiply(Rate a, Rate b) {
  return clamp_rate(Wide(a.numerator()) * b.numerator(), Wide(a.denominator()) * b.denominator());
}

/// The rate rounded up to a whole number, and at least 1.
inline std::int64_t magnitude(Rate rate) {
  return std::max<std::int64_t>(1,
                                (rate.numerator() + rate.denominator() - 1) / rate.denominator());
}

}  // namespace orrery::sync
