#include "core/catch_up.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <utility>

#include "core/clock_changes.h"
#include "core/missed.h"
#include "core/run.h"

namespace orrery::core {

namespace {

class CatchUp {
 public:
  CatchUp(Engine& engine, const ClockNode& top, Time distance, IfMissed usual)
      : engine_(engine), top_(top.pid), distance_(distance), usual_(usual) {
    note_clocks(top);
    std::ranges::sort(clocks_);
  }

  std::vector<EventInfo> run() && {
    ClockNode* const top = engine_.clocks.find(top_);
    if (top == nullptr) return {};
    end_ = std::min(later(engine_.clocks.exact(*top), distance_), never - Time(1));
    {
      engine_.holds.begin_stepping(*top);
      const absl::Cleanup stepped = [this] { engine_.holds.end_stepping(); };
      leave_out_newcomers_and_frozen(*top, end_);
      old_events_ = engine_.sequencer;
      while (step()) {
      }
    }
    if (engine_.clocks.find(top_) != nullptr && top_ != root_pid) {
      engine_.tell(Change::What::jumped, top_);
    }
    for (const Pid pid : awaiting_input_) {
      const Slot* const slot = engine_.events.find(pid);
      if (slot == nullptr || slot->due != never) continue;
      missed::move(engine_, index_of(pid), engine_.clocks.exact(clock_of(index_of(pid))));
    }
    return skipped_.cancel(/*always_ask=*/false);
  }

 private:
  [[nodiscard]] const ClockNode& clock_of(Index event) const {
    return engine_.clocks[engine_.events.clock_of(event)];
  }

  /// What a clock will read at the end, if rates stay as they are.
  [[nodiscard]] Time end_on(const ClockNode& clock) const {
    if (clock.pid == top_) return end_;
    return clock.timebase.local_at(end_on(engine_.clocks.parent_of(clock)));
  }

  [[nodiscard]] bool awaits_input(Index event) const {
    return engine_.holds.held_by(engine_.events[event]) != nullptr ||
           missed::rules_for(engine_, event).needs_input(engine_.events.pid(event));
  }

  void note_clocks(const ClockNode& clock) {
    engine_.clocks.for_each_child(clock, [this](const ClockNode& child) {
      clocks_.push_back(child.pid);
      note_clocks(child);
    });
  }

  // What the callback that asked has put here since then belongs to the present, as the player who
  // has just come down the stairs does.
  void leave_out_newcomers_and_frozen(const ClockNode& clock, Time end) {
    const Time start = engine_.clocks.exact(clock);
    std::vector<Entry> frozen;
    engine_.offers.for_each_event(clock, [&](const Entry& entry) {
      if (entry.time == never || engine_.holds.held_by(engine_.events[entry.target]) != nullptr) {
        return;
      }
      if (!old_events_.has_issued(entry.order) ||
          missed::policy_of(engine_, entry.target, usual_) == IfMissed::freeze) {
        frozen.push_back(entry);
      }
    });
    // In firing order, so that they keep their ties.
    std::ranges::sort(frozen, queue::before);
    for (const Entry& entry : frozen) missed::postpone(engine_, entry.target, start, end);

    engine_.clocks.for_each_child(clock, [&](ClockNode& child) {
      if (child.timebase.stopped || missed::pass_by(engine_, child, end - start)) return;
      if (std::ranges::binary_search(clocks_, child.pid)) {
        leave_out_newcomers_and_frozen(child, child.timebase.local_at(end));
      } else {
        delay(engine_, child, end - start);
      }
    });
  }

  /// Runs the next event, or moves it out of the way. Returns false when there is none.
  bool step() {
    ClockNode* const top = engine_.clocks.find(top_);
    if (top == nullptr) return false;
    engine_.offers.repair();
    const Time time = engine_.offers.top(*top).time;
    if (time <= end_ && is_moved(engine_.offers.first_event(*top))) return true;
    set_forward(*top, std::min(time, end_));
    if (time > end_) return false;
    run_first_event(engine_, *top);
    return true;
  }

  /// Applies an event's policy as it comes up, so that those which missed calls make are covered.
  bool is_moved(Index event) {
    if (awaits_input(event)) {
      awaiting_input_.push_back(engine_.events.pid(event));
      missed::move(engine_, event, never);
      return true;
    }
    const Slot& slot = engine_.events[event];
    const Time end = end_on(clock_of(event));
    switch (missed::policy_of(engine_, event, usual_)) {
      case IfMissed::run:
        return false;
      case IfMissed::once:
        return missed::keep_last_call(engine_, event, end, !old_events_.has_issued(slot.order));
      case IfMissed::freeze:
        if (slot.due >= end) return false;
        missed::postpone(engine_, event, slot.due, end);
        return true;
      case IfMissed::skip:
        break;
    }
    if (!missed::go_on_after(engine_, event, std::max(end, slot.due))) {
      skipped_.add(event);
      skipped_.park();
    }
    return true;
  }

  void set_forward(ClockNode& top, Time time) {
    if (time <= engine_.clocks.exact(top)) return;
    if (top.is_root()) {
      top.reading = time;
    } else {
      engine_.offers.retime(top,
                            [time](Timebase& line, Time /*now*/) { line.local_origin = time; });
    }
  }

  Engine& engine_;
  Pid top_;
  Time distance_;
  IfMissed usual_;
  Time end_{};
  /// The clocks beneath the top when it was asked, in the order of their pids.
  std::vector<Pid> clocks_;
  /// Tells the events that there were then, and later those that there were before any ran.
  Sequencer old_events_ = engine_.sequencer;
  /// These are parked until the end.
  std::vector<Pid> awaiting_input_;
  missed::SetAside skipped_{engine_};
};

}  // namespace

std::vector<EventInfo> catch_up(Engine& engine, const ClockNode& clock, Time distance,
                                IfMissed usual) {
  std::vector<EventInfo> cancelled;
  const bool now = !engine.busy();
  engine.deferred.push_urgent([work = CatchUp(engine, clock, distance, usual),
                               result = now ? &cancelled : nullptr]() mutable {
    std::vector<EventInfo> events = std::move(work).run();
    if (result != nullptr) *result = std::move(events);
  });
  engine.attention = true;
  if (now) run_deferred_now(engine);
  return cancelled;
}

}  // namespace orrery::core
