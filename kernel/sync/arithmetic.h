#pragma once

// Arithmetic on a server's times and rates, which may be anything that a message can hold.

#include <absl/numeric/int128.h>

#include <algorithm>
#include <cstdint>

#include "orrery/rate.h"
#include "orrery/time.h"
#include "support/nearest_rate.h"
#include "support/wide_time.h"

namespace orrery::sync {

using support::saturate;
using support::scale;
using support::Wide;

inline constexpr std::int64_t billion = 1'000'000'000;

inline Time difference(Time a, Time b) { return saturate(Wide(a.count()) - b.count()); }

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
