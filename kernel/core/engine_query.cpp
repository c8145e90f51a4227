#include <algorithm>
#include <utility>

#include "core/engine.h"

namespace orrery::core {
namespace {

auto event_extras(const EventStore& events) {
  return [&events](Index index) -> Extra& { return events.extra(events[index]); };
}

auto clock_extras(const EventStore& events, const ClockTree& clocks) {
  return [&](Index index) -> Extra& { return events.extra(clocks[index].extra); };
}

}  // namespace

std::optional<Entry> Engine::next_call(Index index) const {
  const Slot& slot = events_[index];
  if (is_queued(slot)) return Entry{slot.due, slot.order, index, 0};
  if (!running_repeats()) return std::nullopt;
  // It takes its sequence number when the callback returns, so after any that exists.
  return Entry{later(slot.due, events_.extra(slot).facts.period), slot.order | sequence_mask, index,
               0};
}

std::optional<std::int64_t> Engine::calls_left(const Slot& slot) const {
  const Extra::Facts& facts = events_.extra(slot).facts;
  if (facts.count == endless) return std::nullopt;
  const bool in_call = &slot == running_.slot && !running_.held;
  // Rescheduling a last call gives it one more.
  return std::max<std::int64_t>(facts.count - facts.progress.calls - (in_call ? 1 : 0), 1);
}

std::size_t Engine::pending() const {
  const bool last_call =
      running_.slot != nullptr && running_.fate == Fate::open && !running_repeats();
  return events_.live_count() - (last_call ? 1 : 0);
}

std::optional<Time> Engine::remaining(Pid pid) const {
  const Slot* const slot = events_.find(pid);
  const std::optional<Entry> call = slot == nullptr ? std::nullopt : next_call(index_of(pid));
  if (!call) return std::nullopt;
  if (call->time == never) return never;
  return std::max(call->time - clocks_.now(clocks_[events_.clock_of(*slot)]), Time::zero());
}

std::string_view Engine::name_of(const Extra& extra) const {
  return extra.name.empty() && extra.facts.kind != no_index ? kinds_[extra.facts.kind].name
                                                            : extra.name;
}

std::string_view Engine::name_of(const Slot& slot) const {
  return slot.has_extra() ? name_of(events_.extra(slot)) : std::string_view();
}

std::string_view Engine::name(Pid pid) const {
  if (const Slot* const slot = events_.find(pid)) return name_of(*slot);
  const ClockNode* const clock = clocks_.find(pid);
  if (clock == nullptr || clock->extra == no_index) return {};
  return events_.extra(clock->extra).name;
}

std::optional<EventInfo> Engine::info(Pid pid) const {
  const Slot* const slot = events_.find(pid);
  const std::optional<Entry> call = slot == nullptr ? std::nullopt : next_call(index_of(pid));
  if (!call) return std::nullopt;
  EventInfo info{.pid = pid,
                 .clock = clocks_[events_.clock_of(*slot)].pid(),
                 .name = std::string(name_of(*slot)),
                 .due = call->time,
                 .priority = priority_of(call->order),
                 .sequence = call->order & sequence_mask};
  if (slot->has_extra()) {
    const Extra& extra = events_.extra(*slot);
    if (extra.facts.period != Time::zero()) {
      info.period = extra.facts.period;
      info.calls_left = calls_left(*slot);
    }
    if (extra.facts.kind != no_index) info.kind = kinds_[extra.facts.kind].name;
    info.payload = extra.payload;
    info.transient = extra.facts.transient;
    info.holding = extra.facts.holding && is_holding(pid);
  }
  return info;
}

std::vector<EventInfo> Engine::events(const ClockNode& clock) const {
  std::vector<Entry> entries;
  clocks_.list_events(clock, entries);
  if (open_on(clock)) {
    if (const std::optional<Entry> call = next_call(running_.index)) {
      entries.insert(std::ranges::upper_bound(entries, *call, before), *call);
    }
  }
  std::vector<EventInfo> infos;
  infos.reserve(entries.size());
  for (const Entry& entry : entries) {
    if (std::optional<EventInfo> found = info(events_.pid(entry.target))) {
      infos.push_back(std::move(*found));
    }
  }
  return infos;
}

// A clock's names are indexed from the first time one is looked for, so that names which only
// label a trace cost no hashing.
void Engine::list_named(ClockNode& clock, std::string_view name) {
  if (!std::exchange(clock.indexed, true)) {
    const auto add = [&](Index index) {
      if (!name_of(events_[index]).empty()) index_event(index);
    };
    clock.queue.for_each(clocks_.liveness(), [&](const Entry& entry) {
      if (!entry.is_offer()) add(entry.target);
    });
    if (open_on(clock)) {
      add(running_.index);
    }
  }
  scratch_.clear();
  event_names_.for_each(clock.self, name, event_extras(events_), [&](Index index) {
    const Slot& slot = events_[index];
    if (events_.clock_of(slot) != clock.self || name_of(slot) != name) return;
    if (const std::optional<Entry> call = next_call(index)) scratch_.push_back(*call);
  });
  std::ranges::sort(scratch_, before);
}

Pid Engine::find_event(ClockNode& clock, std::string_view name) {
  list_named(clock, name);
  return scratch_.empty() ? Pid() : events_.pid(scratch_.front().target);
}

Pid Engine::find_clock(std::string_view name) const {
  Pid lowest;
  clock_names_.for_each(0, name, clock_extras(events_, clocks_), [&](Index index) {
    const Pid pid = clocks_[index].pid();
    if (this->name(pid) == name && (!lowest || pid < lowest)) lowest = pid;
  });
  return lowest;
}

void Engine::index_event(Index index) {
  const Slot& slot = events_[index];
  event_names_.add(events_.clock_of(slot), name_of(slot), index, event_extras(events_));
}

void Engine::unindex_event(Index index) {
  const Slot& slot = events_[index];
  event_names_.remove(events_.clock_of(slot), name_of(slot), index, event_extras(events_));
}

void Engine::index_clock(const ClockNode& clock) {
  const std::string& name = events_.extra(clock.extra).name;
  if (!name.empty()) clock_names_.add(0, name, clock.self, clock_extras(events_, clocks_));
}

void Engine::unindex_clock(const ClockNode& clock) {
  const std::string& name = events_.extra(clock.extra).name;
  if (!name.empty()) clock_names_.remove(0, name, clock.self, clock_extras(events_, clocks_));
}

}  // namespace orrery::core
