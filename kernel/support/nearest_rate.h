#pragma once

#include <absl/numeric/int128.h>

#include <cstdint>
#include <utility>

#include "orrery/rate.h"

namespace orrery::support {

/// The fraction itself if its lowest terms fit a `Rate`, and otherwise the last convergent of its
/// continued fraction that does. The result is not `valid()` if the fraction is too large for any.
inline Rate nearest_rate(absl::uint128 numerator, absl::uint128 denominator) {
  struct Fraction {
    std::int64_t top;
    std::int64_t bottom;
  };
  Fraction previous{0, 1};
  Fraction best{1, 0};
  while (denominator != 0 && numerator / denominator <= Rate::max_term) {
    const auto whole = static_cast<std::int64_t>(numerator / denominator);
    const Fraction next{whole * best.top + previous.top, whole * best.bottom + previous.bottom};
    if (next.top > Rate::max_term || next.bottom > Rate::max_term) break;
    previous = std::exchange(best, next);
    numerator = std::exchange(denominator, numerator % denominator);
  }
  return {best.top, best.bottom};
}

/// The same, but always valid, and never zero.
inline Rate nearest_positive_rate(absl::uint128 numerator, absl::uint128 denominator) {
  const Rate rate = nearest_rate(numerator, denominator);
  if (!rate.valid()) return Rate::max_term;
  return rate == 0 ? Rate(1, Rate::max_term) : rate;
}

}  // namespace orrery::support
