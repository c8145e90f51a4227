// The two calls that make time pass for one clock: `elapse` and `catch_up`.

#include <algorithm>
#include <optional>
#include <vector>

#include "core/catch_up.h"
#include "core/clock_changes.h"
#include "core/engine.h"
#include "core/missed.h"
#include "orrery/snapshot.h"
#include "snapshot/image.h"
#include "support/text.h"

namespace orrery {

namespace {

namespace missed = core::missed;

/// Takes a clock that is running through downtime in one leap. Its missed calls are then overdue,
/// and are left to the next run; only the root runs them here.
class Leap {
 public:
  Leap(core::Engine& engine, core::ClockNode& top, Time end, IfMissed usual)
      : engine_(engine), top_(top), end_(end), usual_(usual) {}

  absl::StatusOr<std::vector<EventInfo>> pass() && {
    find_affected(top_, end_);
    // The root can only pass an event that is to run by running it.
    const bool by_running = top_.is_root() && (any_run_ || usual_ == IfMissed::run);
    for (const Affected& each : affected_) {
      if (each.policy == IfMissed::once) missed::keep_last_call(engine_, each.event, each.end);
      if (each.policy == IfMissed::freeze) {
        missed::postpone(engine_, each.event, each.start, each.end);
      }
    }
    if (!by_running) set_forward();
    for (const Affected& each : affected_) {
      if (each.policy == IfMissed::skip && !missed::go_on_after(engine_, each.event, each.end)) {
        skipped_.add(each.event);
      }
    }
    absl::Status status = by_running ? run() : absl::OkStatus();
    std::vector<EventInfo> cancelled = skipped_.cancel(usual_ == IfMissed::skip);
    if (top_.is_root() && !by_running) {
      // What hooks scheduled behind a missed event was offered at that event's time.
      engine_.clocks.for_each_child(
          top_, [&](core::ClockNode& child) { engine_.offers.update_afresh(child); });
    }
    if (!status.ok()) return status;
    return cancelled;
  }

 private:
  struct Affected {
    core::Index event;
    IfMissed policy;
    /// What its clock reads before the downtime, and after.
    Time start;
    Time end;
  };

  // In firing order on each clock, so that those which are moved keep their ties.
  void find_affected(const core::ClockNode& clock, Time end) {
    if (clock.timebase.frozen()) return;
    const Time start = engine_.clocks.exact(clock);
    const Time last = std::min(end, never - Time(1));
    std::vector<core::Entry> entries;
    engine_.offers.for_each_event(clock, [&](const core::Entry& entry) {
      const IfMissed policy = missed::policy_of(engine_, entry.target, usual_);
      if (entry.time > last && (policy != IfMissed::freeze || entry.time == never)) return;
      any_run_ = any_run_ || policy == IfMissed::run || policy == IfMissed::once;
      if (policy != IfMissed::run) entries.push_back(entry);
    });
    std::ranges::sort(entries, queue::before);
    for (const core::Entry& entry : entries) {
      affected_.push_back(
          {entry.target, missed::policy_of(engine_, entry.target, usual_), start, end});
    }
    engine_.clocks.for_each_child(clock, [&](core::ClockNode& child) {
      if (!missed::pass_by(engine_, child, end - start)) {
        find_affected(child, child.timebase.local_at(end));
      }
    });
  }

  void set_forward() {
    if (top_.is_root()) {
      top_.reading = end_;
    } else {
      jump(engine_, top_, end_ - engine_.clocks.exact(top_));
    }
  }

  absl::Status run() {
    skipped_.park();
    Scheduler& world = engine_.scheduler();
    if (world.run_until(end_).reason == StopReason::reached) return absl::OkStatus();
    return absl::AbortedError(support::cat("the root stopped or waits for input, with ",
                                           support::format_time(end_ - world.now()),
                                           " of the downtime left to run"));
  }

  core::Engine& engine_;
  core::ClockNode& top_;
  Time end_;
  IfMissed usual_;
  bool any_run_ = false;
  std::vector<Affected> affected_;
  missed::SetAside skipped_{engine_};
};

/// What a clock would pass in a span of the root's time if nothing stood still.
struct Passage {
  Time distance;
  bool stands_still = false;
  bool at_rate_zero = false;
};

Passage passage_of(const core::ClockStore& clocks, const core::ClockNode& clock, Time span) {
  if (clock.is_root()) return {span};
  Passage passage = passage_of(clocks, clocks.parent_of(clock), span);
  const Time now = clocks.exact(clocks.parent_of(clock));
  core::Timebase line = clock.timebase;
  passage.at_rate_zero = passage.at_rate_zero || line.numerator == 0;
  if (line.stopped || line.parent_origin > now) {
    passage.stands_still = true;
    line.stopped = false;
    line.parent_origin = now;
  }
  const Time parent_end = later(now, passage.distance);
  const Time end = parent_end == never ? never : line.local_at(parent_end);
  passage.distance = end == never ? never : end - line.local_at(now);
  return passage;
}

/// The checks that both calls make.
absl::StatusOr<core::Engine*> engine_for_downtime(const Clock& clock, IfMissed if_missed) {
  absl::StatusOr<core::Engine*> engine = snapshot::engine_of(clock);
  if (!engine.ok()) return engine;
  if (if_missed > IfMissed::freeze) {
    return absl::InvalidArgumentError("if_missed is not one of the four choices");
  }
  if ((*engine)->busy() && !clock.parent()) {
    return absl::FailedPreconditionError("a callback or hook is running, so the root cannot");
  }
  if ((*engine)->in_event() && !(*engine)->admit_jump()) {
    return absl::ResourceExhaustedError("callbacks have made too many jumps in this instant");
  }
  return engine;
}

}  // namespace

absl::StatusOr<std::vector<EventInfo>> elapse(const Clock& clock, Duration downtime,
                                              IfMissed if_missed) {
  const absl::StatusOr<core::Engine*> found = engine_for_downtime(clock, if_missed);
  if (!found.ok()) return support::with_context("cannot elapse", found.status());
  core::Engine& engine = **found;
  core::ClockNode& top = engine.clocks[core::index_of(clock.pid())];
  // A wall clock that was set back gives a negative downtime, which counts as none.
  if (downtime.time() <= Time::zero()) return std::vector<EventInfo>();
  const Passage passage = passage_of(engine.clocks, top, downtime.time());
  const Time end = later(engine.clocks.exact(top), passage.distance);
  if (end == never) return absl::InvalidArgumentError("cannot elapse: the downtime is endless");
  if (passage.at_rate_zero) {
    return absl::FailedPreconditionError(
        "cannot elapse: the rate of the clock, or of one above it, is zero");
  }
  if (passage.distance == Time::zero()) return std::vector<EventInfo>();
  if (passage.stands_still || engine.busy() || engine.deferred.has_urgent() ||
      if_missed == IfMissed::once || if_missed == IfMissed::freeze) {
    return core::catch_up(engine, top, passage.distance, if_missed);
  }
  return Leap(engine, top, end, if_missed).pass();
}

absl::Status catch_up(const Clock& level, IfMissed if_missed) {
  const absl::StatusOr<core::Engine*> found = engine_for_downtime(level, if_missed);
  if (!found.ok()) return support::with_context("cannot catch up", found.status());
  core::Engine& engine = **found;
  core::ClockNode& top = engine.clocks[core::index_of(level.pid())];
  if (!top.timebase.stopped) {
    return absl::FailedPreconditionError(
        "cannot catch up: the clock is neither paused nor held, so it has missed nothing");
  }
  if (top.timebase.numerator == 0) {
    return absl::FailedPreconditionError("cannot catch up: the clock's rate is zero");
  }
  Time distance{};
  engine.offers.retime(top,
                       [&](core::Timebase& line, Time now) { distance = line.take_missed(now); });
  set_paused(engine, top, false);
  if (distance > Time::zero()) core::catch_up(engine, top, distance, if_missed);
  return absl::OkStatus();
}

}  // namespace orrery
