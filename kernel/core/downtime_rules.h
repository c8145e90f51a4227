#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "orrery/kind.h"

namespace orrery::core {

/// As `later`, but it also goes back, as far as zero. What is `never` stays so.
[[nodiscard]] constexpr Time shifted(Time time, Time distance) {
  if (distance >= Time::zero() || time == never) return later(time, distance);
  return std::max(time + distance, Time::zero());
}

/// What a layer knows about its events in downtime that the core cannot. It is asked about the
/// events of a kind that it has, or else those on a clock that it owns. Times are on the event's
/// clock. None of these may change the scheduler.
class DowntimeRules {
 public:
  /// The last of the calls that an event misses, and the number before it.
  struct LastCall {
    Time due;
    std::int64_t left_out;
  };

  /// `own` is the choice of the event or its kind, and `usual` the caller's.
  [[nodiscard]] virtual IfMissed policy(Pid /*event*/, std::optional<IfMissed> own,
                                        IfMissed usual) const {
    return own.value_or(usual);
  }
  /// The earlier of `end` and a time before which the event must have had its one call.
  [[nodiscard]] virtual Time limit(Pid /*event*/, Time end) const { return end; }
  /// For an event that the layer arms for each call.
  [[nodiscard]] virtual std::optional<LastCall> last_call(Pid /*event*/, Time /*due*/,
                                                          Time /*end*/) const {
    return std::nullopt;
  }
  /// Whether running the event would only make it wait for a player.
  [[nodiscard]] virtual bool needs_input(Pid /*event*/) const { return false; }
  /// Whether the layer sets a clock that it owns by something else than its parent, so that the
  /// downtime of a clock above must pass it by.
  [[nodiscard]] virtual bool keeps_own_time(Pid /*clock*/) const { return false; }
  /// The latest time to which a clock that the layer owns may catch up.
  [[nodiscard]] virtual Time furthest(Pid /*clock*/) const { return never; }
  /// The event has been moved to `due`. If it was frozen, `frozen_for` is by how much, which is
  /// negative when an earlier move is corrected.
  virtual void on_moved(Pid /*event*/, Time /*due*/, Time /*frozen_for*/) {}

 protected:
  DowntimeRules() = default;
  DowntimeRules(const DowntimeRules&) = default;
  DowntimeRules& operator=(const DowntimeRules&) = default;
  ~DowntimeRules() = default;
};

}  // namespace orrery::core
