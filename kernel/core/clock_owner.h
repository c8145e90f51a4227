#pragma once

#include "core/timebase.h"
#include "orrery/kind.h"
#include "orrery/time.h"

namespace orrery::core {

/// A layer that has built something on a clock which the game can also reach, and so must be told
/// what becomes of it. It must outlast the clock, or give it up first.
class ClockOwner {
 public:
  /// The clock's timebase has changed, at the parent's exact time `now`. This may not call the
  /// scheduler to change anything.
  virtual void on_clock_changed(const Timebase& /*before*/, const Timebase& /*after*/,
                                Time /*now*/) {}
  /// The clock has ended. This is called as an end hook is, after the clock's other hooks.
  virtual void on_clock_ended(const Ending& /*ending*/) {}

 protected:
  ClockOwner() = default;
  ClockOwner(const ClockOwner&) = default;
  ClockOwner& operator=(const ClockOwner&) = default;
  ~ClockOwner() = default;
};

}  // namespace orrery::core
