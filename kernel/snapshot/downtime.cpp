#include <algorithm>
#include <utility>
#include <vector>

#include "core/cancel.h"
#include "core/clock_changes.h"
#include "core/engine.h"
#include "core/event_changes.h"
#include "core/queries.h"
#include "orrery/section.h"
#include "orrery/snapshot.h"
#include "snapshot/image.h"
#include "support/text.h"

namespace orrery {
namespace {

/// Takes one clock through downtime, and each event beneath it as its `IfMissed` says.
class Downtime {
 public:
  Downtime(core::Engine& engine, core::ClockNode& top, Time end, IfMissed usual)
      : engine_(engine), top_(top), end_(end), usual_(usual) {}

  absl::StatusOr<std::vector<EventInfo>> pass() && {
    find_affected(top_, end_);
    // The root can only pass an event that is to run by running it.
    const bool by_running = top_.is_root() && (any_run_ || usual_ == IfMissed::run);
    for (const Affected& event : affected_) {
      if (event.policy == IfMissed::once) keep_last_call(event);
      if (event.policy == IfMissed::freeze) postpone(event);
    }
    if (!by_running) set_forward();
    for (const Affected& event : affected_) {
      if (event.policy == IfMissed::skip && !go_on_after(event)) set_aside(event.pid);
    }
    absl::Status status = by_running ? run() : absl::OkStatus();
    std::vector<EventInfo> cancelled = cancel_set_aside();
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
    Pid pid;
    IfMissed policy;
    /// What its clock reads before the downtime, and after.
    Time start;
    Time end;
  };

  /// An event that is to be cancelled, unless a section moves it first.
  struct SetAside {
    Pid pid;
    Time due;
    core::Order order;
  };

  [[nodiscard]] core::Slot& slot_of(Pid pid) const { return engine_.events[core::index_of(pid)]; }
  void move(Pid pid, Time due) { reschedule(engine_, pid, due, core::Counted::from_zero); }

  [[nodiscard]] IfMissed policy_of(const core::Slot& slot) const {
    const core::KindRecord* const kind = slot.kind();
    return slot.traits.if_missed().value_or(
        kind == nullptr ? usual_ : kind->options().if_missed.value_or(usual_));
  }

  // In firing order on each clock, so that those which are moved keep their ties.
  void find_affected(const core::ClockNode& clock, Time end) {
    if (clock.timebase.frozen()) return;
    const Time start = engine_.clocks.exact(clock);
    const Time last = std::min(end, never - Time(1));
    std::vector<core::Entry>& entries = engine_.scratch;
    entries.clear();
    engine_.offers.for_each_event(clock, [&](const core::Entry& entry) {
      const IfMissed policy = policy_of(engine_.events[entry.target]);
      if (entry.time > last && (policy != IfMissed::freeze || entry.time == never)) return;
      any_run_ = any_run_ || policy == IfMissed::run || policy == IfMissed::once;
      if (policy != IfMissed::run) entries.push_back(entry);
    });
    std::ranges::sort(entries, queue::before);
    for (const core::Entry& entry : entries) {
      affected_.push_back(
          {engine_.events.pid(entry.target), policy_of(engine_.events[entry.target]), start, end});
    }
    engine_.clocks.for_each_child(clock, [&](const core::ClockNode& child) {
      find_affected(child, child.timebase.local_at(end));
    });
  }

  /// Null for an event that is not continuous.
  [[nodiscard]] core::Extra* repeating(const core::Slot& slot) const {
    core::Extra* const extra = engine_.events.find_extra(slot);
    return extra != nullptr && extra->continuous() ? extra : nullptr;
  }

  void keep_last_call(const Affected& event) {
    const core::Slot& slot = slot_of(event.pid);
    if (slot.traits.self_armed()) move(event.pid, event.end);
    core::Extra* const extra = repeating(slot);
    if (extra == nullptr) return;
    const std::int64_t left_out =
        std::min((event.end - slot.due) / extra->period, extra->count - extra->calls - 1);
    if (left_out <= 0) return;
    extra->calls += left_out;
    extra->missed += std::min(left_out, core::endless - extra->missed);
    move(event.pid, slot.due + left_out * extra->period);
  }

  void postpone(const Affected& event) {
    const core::Slot& slot = slot_of(event.pid);
    const Time distance = event.end - event.start;
    if (core::Extra* const extra = repeating(slot))
      extra->previous = later(extra->previous, distance);
    move(event.pid, later(std::max(slot.due, event.start), distance));
  }

  /// Returns false if the event has no call left.
  bool go_on_after(const Affected& event) {
    const core::Slot& slot = slot_of(event.pid);
    if (slot.traits.self_armed()) {
      move(event.pid, later(event.end, Time(1)));
      return true;
    }
    core::Extra* const extra = repeating(slot);
    if (extra == nullptr) return false;
    const std::int64_t later_calls = (event.end - slot.due) / extra->period;
    if (later_calls >= extra->count - extra->calls - 1) return false;
    extra->previous = slot.due + later_calls * extra->period;
    extra->calls += later_calls + 1;
    move(event.pid, later(extra->previous, extra->period));
    return true;
  }

  void set_aside(Pid pid) { set_aside_.push_back({pid, slot_of(pid).due, slot_of(pid).order}); }

  void set_forward() {
    if (top_.is_root()) {
      top_.reading = end_;
    } else {
      jump(engine_, top_, end_ - engine_.clocks.exact(top_));
    }
  }

  absl::Status run() {
    for (SetAside& event : set_aside_) {
      move(event.pid, never);
      event.order = slot_of(event.pid).order;
    }
    Scheduler& world = engine_.scheduler();
    if (world.run_until(end_).reason == StopReason::reached) return absl::OkStatus();
    return absl::AbortedError(support::cat("the root stopped or waits for input, with ",
                                           support::format_time(end_ - world.now()),
                                           " of the downtime left to run"));
  }

  std::vector<EventInfo> cancel_set_aside() {
    const auto untouched = [this](const SetAside& event) {
      const core::Slot* const slot = engine_.events.find(event.pid);
      return slot != nullptr && slot->order == event.order;
    };
    std::vector<Pid> pids;
    for (const SetAside& event : set_aside_) {
      if (untouched(event)) pids.push_back(event.pid);
    }
    if (usual_ == IfMissed::skip || !pids.empty()) {
      // A copy, since a section is the game's code.
      for (const auto& [name, section] : std::vector(engine_.sections)) section->skip(pids);
    }
    std::vector<EventInfo> cancelled;
    for (const SetAside& event : set_aside_) {
      if (!untouched(event)) continue;
      cancelled.emplace_back(info(engine_, event.pid).value_or(EventInfo())).due = event.due;
      cancel(engine_, event.pid, CancelReason::skipped);
    }
    return cancelled;
  }

  core::Engine& engine_;
  core::ClockNode& top_;
  Time end_;
  IfMissed usual_;
  bool any_run_ = false;
  std::vector<Affected> affected_;
  std::vector<SetAside> set_aside_;
};

}  // namespace

absl::StatusOr<std::vector<EventInfo>> elapse(const Clock& clock, Duration downtime,
                                              IfMissed if_missed) {
  const absl::StatusOr<core::Engine*> found = snapshot::engine_of(clock);
  if (!found.ok()) return support::with_context("cannot elapse", found.status());
  core::Engine& engine = **found;
  if (engine.busy()) {
    return absl::FailedPreconditionError("cannot elapse: a callback or hook is running");
  }
  if (if_missed > IfMissed::freeze) {
    return absl::InvalidArgumentError("cannot elapse: if_missed is not one of the four choices");
  }
  core::ClockNode& top = engine.clocks[core::index_of(clock.pid())];
  const Time end =
      engine.clocks.convert(engine.clocks.root(), later(engine.now(), downtime.time()), top);
  if (end == never) return absl::InvalidArgumentError("cannot elapse: the downtime is endless");
  // A wall clock that was set back gives a negative downtime, which counts as none.
  if (end == clock.now()) return std::vector<EventInfo>();
  return Downtime(engine, top, end, if_missed).pass();
}

}  // namespace orrery
