#include "core/groups.h"

#include <algorithm>
#include <tuple>

#include "core/cancel.h"
#include "core/event_changes.h"
#include "support/wide_time.h"

namespace orrery::core {

namespace {

/// How much of `inner`'s time passes in a span of `outer`'s while both run, rounded up.
Time span_on(const ClockStore& clocks, const ClockNode& inner, const ClockNode& outer, Time span) {
  if (&inner == &outer || span == never) return span;
  const Timebase& line = inner.timebase;
  const support::Wide above = span_on(clocks, clocks.parent_of(inner), outer, span).count();
  return support::saturate((above * line.numerator + line.denominator - 1) / line.denominator);
}

}  // namespace

std::vector<Pid> tagged(State& state, const ClockNode& top, std::string_view tag, Reach reach) {
  const Name* const name = state.names.find(tag);
  if (name == nullptr) return {};
  // Events that a stopped clock keeps from ever coming are still in their own order.
  std::vector<std::tuple<Time, Time, Order, Pid>> calls;
  for (const Index index : state.tags.find(top, name->id, reach)) {
    const std::optional<Entry> call = state.running.next_call(state.events, index);
    if (!call) continue;
    const ClockNode& own = state.clocks[state.events.clock_of(index)];
    const Time due = state.offers.due_on(own, call->time, top, Offers::Holds::end_now);
    const bool by_own_time = due == never || due == state.clocks.now(top);
    calls.emplace_back(due, by_own_time ? call->time : Time(), call->order,
                       state.events.pid(index));
  }
  std::ranges::sort(calls);
  std::vector<Pid> pids;
  pids.reserve(calls.size());
  for (const auto& call : calls) pids.push_back(std::get<Pid>(call));
  return pids;
}

std::size_t cancel_tagged(State& state, const ClockNode& clock, std::string_view tag, Reach reach) {
  const std::vector<Pid> pids = tagged(state, clock, tag, reach);
  state.endings.reserve(pids.size());
  // No hook may run until all have ended: it could move one that is still to be cancelled.
  state.endings.together([&] {
    for (const Pid pid : pids) cancel(state, pid, CancelReason::cancelled);
  });
  return pids.size();
}

std::size_t delay_tagged(State& state, const ClockNode& clock, std::string_view tag, Time duration,
                         Reach reach) {
  const std::vector<Pid> pids = tagged(state, clock, tag, reach);
  if (duration <= Time::zero()) return pids.size();
  for (const Pid pid : pids) {
    const Slot& slot = state.events[index_of(pid)];
    // One that is running and has yet to arm itself has no time to put off.
    if (!state.running.leaves_queued(slot) && slot.traits.self_armed()) continue;
    const ClockNode& own = state.clocks[state.events.clock_of(index_of(pid))];
    const Time due = state.running.next_call(state.events, index_of(pid)).value_or(Entry()).time;
    const Time span = span_on(state.clocks, own, clock, duration);
    if (span > Time::zero()) {
      reschedule(state, pid, later(std::max(due, state.clocks.now(own)), span), Counted::from_zero);
    }
  }
  return pids.size();
}

}  // namespace orrery::core
