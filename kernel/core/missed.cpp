#include "core/missed.h"

#include <algorithm>
#include <numeric>

#include "core/cancel.h"
#include "core/clock_changes.h"
#include "core/event_changes.h"
#include "core/queries.h"
#include "orrery/section.h"

namespace orrery::core::missed {

namespace {

class DefaultRules final : public DowntimeRules {};

DowntimeRules& rules_of(const State& state, const ClockNode& clock) {
  static DefaultRules defaults;
  ClockOwner* const owner = state.clocks.links(clock).owner;
  DowntimeRules* const rules = owner == nullptr ? nullptr : owner->downtime_rules();
  return rules == nullptr ? defaults : *rules;
}

/// Null for an event that is not continuous.
Extra* repeating(const State& state, const Slot& slot) {
  Extra* const extra = state.events.find_extra(slot);
  return extra != nullptr && extra->continuous() ? extra : nullptr;
}

bool is_drawn(const State& state, const Slot& slot) {
  const Rare* const rare = state.events.find_rare(slot);
  return rare != nullptr && rare->drawn();
}

/// Calls that are left out make no draws, and so are taken to come at the middle of their range.
Time usual_period(const State& state, const Slot& slot) {
  if (!is_drawn(state, slot)) return state.events.extra(slot).period;
  const Rare* const rare = state.events.find_rare(slot);
  return Time(std::midpoint(rare->shortest.count(), rare->longest.count()));
}

}  // namespace

DowntimeRules& rules_for(const State& state, Index event) {
  const KindRecord* const kind = state.events[event].kind();
  if (kind != nullptr && kind->downtime_rules != nullptr) return *kind->downtime_rules;
  return rules_of(state, state.clocks[state.events.clock_of(event)]);
}

IfMissed policy_of(const State& state, Index event, IfMissed usual) {
  const Slot& slot = state.events[event];
  std::optional<IfMissed> own = slot.traits.if_missed();
  if (!own && slot.kind() != nullptr) own = slot.kind()->options().if_missed;
  return rules_for(state, event).policy(state.events.pid(event), own, usual);
}

void move(State& state, Index event, Time due, Ties ties) {
  move_queued(state, event, due, ties);
  rules_for(state, event).on_moved(state.events.pid(event), due, {});
}

void park(State& state, Index event, Time end, Ties ties) {
  move_queued(state, event, never, ties);
  rules_for(state, event).on_moved(state.events.pid(event), end, {});
}

bool keep_last_call(State& state, Index event, Time end, bool continues) {
  Slot& slot = state.events[event];
  const Pid pid = state.events.pid(event);
  const DowntimeRules& rules = rules_for(state, event);
  end = rules.limit(pid, end);
  if (slot.due >= end) return false;

  DowntimeRules::LastCall last{continues || slot.traits.self_armed() ? end : slot.due, 0};
  if (Extra* const extra = repeating(state, slot)) {
    const Time period = usual_period(state, slot);
    const std::int64_t later_calls = extra->count - extra->calls - 1;
    last.left_out = std::min<std::int64_t>((end - slot.due) / period, later_calls);
    // Any sooner, and a short draw would bring another call into the downtime.
    const bool at_end = is_drawn(state, slot) && last.left_out < later_calls;
    last.due = at_end ? end : slot.due + last.left_out * period;
    if (last.due <= slot.due) return false;
    extra->calls += last.left_out;
  } else {
    last = rules.last_call(pid, slot.due, end).value_or(last);
    if (last.due <= slot.due) return false;
  }
  Extra& extra = state.events.ensure_extra(slot);
  extra.previous = std::min(extra.previous, slot.due);
  extra.missed += std::min(last.left_out, endless - extra.missed);
  move(state, event, last.due, Ties::go_behind);
  return true;
}

void postpone(State& state, Index event, Time start, Time distance) {
  const Slot& slot = state.events[event];
  if (Extra* const extra = state.events.find_extra(slot)) {
    extra->previous = shifted(extra->previous, distance);
  }
  const Time due = shifted(std::max(slot.due, start), distance);
  if (slot.due != never) move_queued(state, event, due, Ties::keep);
  rules_for(state, event).on_moved(state.events.pid(event), due, distance);
}

void shift_kept_times(State& state, Index event, Time distance) {
  Slot& slot = state.events[event];
  if (slot.ops->shift != nullptr) slot.ops->shift(slot.storage.data(), distance);
  const KindRecord* const kind = slot.kind();
  if (kind != nullptr && kind->shift_event) kind->shift_event(state.events.pid(event), distance);
}

bool go_on_after(State& state, Index event, Time end) {
  const Slot& slot = state.events[event];
  Time due = later(end, Time(1));
  if (!slot.traits.self_armed()) {
    Extra* const extra = repeating(state, slot);
    if (extra == nullptr) return false;
    const Time period = usual_period(state, slot);
    const std::int64_t later_calls = (end - slot.due) / period;
    if (later_calls >= extra->count - extra->calls - 1) return false;
    extra->calls += later_calls + 1;
    due = later(slot.due + later_calls * period, period);
  }
  reschedule(state, state.events.pid(event), due, Counted::from_zero);
  return true;
}

bool pass_by(State& state, ClockNode& clock, Time span) {
  if (!rules_of(state, clock).keeps_own_time(clock.pid)) return false;
  delay(state, clock, span);
  return true;
}

Time furthest(const State& state, const ClockNode& clock) {
  return rules_of(state, clock).furthest(clock.pid);
}

void SetAside::add(Index event) {
  const Slot& slot = state_.events[event];
  events_.push_back({state_.events.pid(event), slot.due, slot.order});
}

void SetAside::park() {
  for (; parked_ < events_.size(); ++parked_) {
    Noted& event = events_[parked_];
    reschedule(state_, event.pid, never, Counted::from_zero);
    event.order = state_.events[index_of(event.pid)].order;
  }
}

bool SetAside::untouched(const Noted& event) const {
  const Slot* const slot = state_.events.find(event.pid);
  return slot != nullptr && slot->order == event.order;
}

std::vector<EventInfo> SetAside::cancel(bool always_ask) {
  std::vector<Pid> pids;
  for (const Noted& event : events_) {
    if (untouched(event)) pids.push_back(event.pid);
  }
  if (always_ask || !pids.empty()) {
    // A copy, since a section is the game's code.
    for (const auto& named : std::vector(state_.sections)) named.section->skip(pids);
  }
  std::vector<EventInfo> cancelled;
  for (const Noted& event : events_) {
    if (!untouched(event)) continue;
    cancelled.emplace_back(info(state_, event.pid).value_or(EventInfo())).due = event.due;
    core::cancel(state_, event.pid, CancelReason::skipped);
  }
  return cancelled;
}

}  // namespace orrery::core::missed
