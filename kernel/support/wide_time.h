#pragma once

// Products of times and rates, which need more than 64 bits on the way.

#include <absl/numeric/int128.h>

#include <algorithm>

#include "orrery/rate.h"
#include "orrery/time.h"

namespace orrery::support {

using Wide = absl::int128;

inline Time saturate(Wide microseconds) {
  return Time(
      static_cast<Time::rep>(std::clamp<Wide>(microseconds, -never.count(), never.count())));
}

/// Rounds towards zero.
inline Time scale(Time time, Wide numerator, Wide denominator) {
  return saturate(time.count() * numerator / denominator);
}

inline Time scale(Time time, Rate rate) {
  return scale(time, rate.numerator(), rate.denominator());
}

}  // namespace orrery::support
