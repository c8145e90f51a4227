#pragma once

#include <orrery/date.h>

#include <cstdint>

namespace mud {

/// For a new world. A saved one brings its own.
struct GameOptions {
  /// Half a real minute before the first sunrise.
  orrery::Date start{.hour = 7, .minute = 30};
  std::uint64_t seed = 0;
};

}  // namespace mud
