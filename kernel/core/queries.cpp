#include "core/queries.h"

#include <algorithm>
#include <string>
#include <utility>

namespace orrery::core {
namespace {

std::optional<Entry> next_call(const State& state, Pid pid) {
  if (state.events.find(pid) == nullptr) return std::nullopt;
  return state.running.next_call(state.events, index_of(pid));
}

/// Puts the running event's next call, if it has one, in its place among sorted entries.
void insert_running(const State& state, std::vector<Entry>& entries) {
  if (const std::optional<Entry> call = next_call(state, state.running.pid())) {
    entries.insert(std::ranges::upper_bound(entries, *call, queue::before), *call);
  }
}

/// Of a continuous event that has a call to come; empty if it is endless.
std::optional<std::int64_t> calls_left(const State& state, const Slot& slot) {
  const Extra& extra = state.events.extra(slot);
  if (extra.count == endless) return std::nullopt;
  // Rescheduling a last call gives it one more.
  return std::max<std::int64_t>(
      extra.count - extra.calls - (state.running.counts_as_call(slot) ? 1 : 0), 1);
}

}  // namespace

void list_named(State& state, ClockNode& clock, std::string_view name, std::size_t most) {
  std::vector<Entry>& found = state.scratch;
  found.clear();
  const Name* const known = state.names.find(name);
  if (known == nullptr) return;
  state.namesakes.list(clock, known->id, most, found);
  if (state.running.is_open_on(clock) &&
      state.events.sought_name(*state.running.slot) == known->id) {
    insert_running(state, found);
    found.resize(std::min(found.size(), most));
  }
}

Pid find_event(State& state, ClockNode& clock, std::string_view name) {
  list_named(state, clock, name, 1);
  return state.scratch.empty() ? Pid() : state.events.pid(state.scratch.front().target);
}

Pid find_clock(State& state, std::string_view name) {
  const Name* const known = state.names.find(name);
  return known == nullptr ? Pid() : state.namesakes.find_clock(known->id);
}

std::size_t pending(const State& state) {
  const bool last_call = state.running.is_open() && !state.running.is_pending(state.events);
  return state.events.live_count() - (last_call ? 1 : 0);
}

std::optional<Time> next_due(State& state) {
  if (!state.deferred.empty()) return state.now();
  if (state.holds.root_holder()) return std::nullopt;
  state.offers.settle();
  state.offers.repair();
  const ClockNode& root = state.clocks.root();
  Time due = state.offers.top(state.clocks.root()).time;
  if (const Running& running = state.running; running.is_open() && running.repeats(state.events)) {
    const Time next = later(running.due, state.events.extra(*running.slot).period);
    const ClockNode& clock = state.clocks[index_of(running.clock)];
    due = std::min(due, state.offers.due_on(clock, next, root, Offers::Holds::stay));
  }
  return due == never ? std::nullopt : std::optional(due);
}

std::optional<Time> remaining(const State& state, Pid pid) {
  const std::optional<Entry> call = next_call(state, pid);
  if (!call) return std::nullopt;
  if (call->time == never) return never;
  const ClockNode& clock = state.clocks[state.events.clock_of(index_of(pid))];
  return std::max(call->time - state.clocks.now(clock), Time::zero());
}

std::string_view name(const State& state, Pid pid) {
  if (const Slot* const slot = state.events.find(pid)) return state.name_of(*slot);
  const ClockNode* const clock = state.clocks.find(pid);
  return state.names.text(clock == nullptr ? no_name : state.clocks.details(*clock).name);
}

std::optional<EventInfo> info(const State& state, Pid pid) {
  const std::optional<Entry> call = next_call(state, pid);
  if (!call) return std::nullopt;
  const Slot& slot = state.events[index_of(pid)];
  EventInfo info{.pid = pid,
                 .clock = state.clocks[state.events.clock_of(index_of(pid))].pid,
                 .name = std::string(state.name_of(slot)),
                 .due = call->time,
                 .priority = priority_of(call->order),
                 .sequence = call->order & sequence_mask,
                 .kind = std::string(state.kinds.name_of(slot.kind())),
                 .payload = std::string(state.events.payload(slot)),
                 .transient = slot.traits.transient(),
                 .holding = state.holds.held_by(slot) != nullptr};
  if (const Extra* const extra = state.events.find_extra(slot);
      extra != nullptr && extra->continuous()) {
    info.period = extra->period;
    info.calls_left = calls_left(state, slot);
  }
  for (const NameId tag : state.events.tags(slot)) info.tags.emplace_back(state.names.text(tag));
  if (const Rare* const rare = state.events.find_rare(slot); rare != nullptr && rare->drawn()) {
    info.period = rare->shortest;
    info.up_to = rare->longest;
  }
  return info;
}

std::vector<EventInfo> list_events(const State& state, const ClockNode& clock) {
  std::vector<Entry> entries;
  state.offers.list_events(clock, entries);
  if (state.running.is_open_on(clock)) insert_running(state, entries);
  std::vector<EventInfo> infos;
  infos.reserve(entries.size());
  for (const Entry& entry : entries) {
    infos.push_back(info(state, state.events.pid(entry.target)).value_or(EventInfo()));
  }
  return infos;
}

std::optional<Kind> work_of(const State& state, Pid pid) {
  const Slot* const slot = state.events.find(pid);
  const KindRecord* const kind = slot == nullptr ? nullptr : slot->kind();
  if (kind == nullptr) return std::nullopt;
  if (const Input* const work = kind->delegated_work ? kind->delegated_work(pid) : nullptr) {
    return Kind{work->kind, work->payload};
  }
  return Kind{state.kinds.name_of(kind), state.events.payload(*slot)};
}

}  // namespace orrery::core
