#pragma once

// Changing events that exist. Most of these are the calls of `Scheduler` and `Event` with the same
// names.

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/request.h"
#include "core/state.h"
#include "support/builtins.h"

namespace orrery::core {

/// Puts the running event, which is open, back in its clock's queue. If this throws, it stays open.
ORRERY_INLINE void requeue_running(State& state, ClockNode& clock, Time due, Order order) {
  Running& running = state.running;
  ORRERY_ASSERT(running.is_open_on(clock), "an event that is put back is running, and open");
  Slot& slot = *running.slot;
  slot.place =
      state.offers.push(clock, {due, order, running.index, state.events.stamp(running.index)});
  slot.due = due;
  slot.order = order;
  running.fate = Running::Fate::queued;
  state.namesakes.add(clock, running.index);
  state.offers.update(clock, due);
}

/// Reschedules an event if that is nothing but rewriting its entry: it is alone on a clock that is
/// running, as an actor's command mostly is. Otherwise it does nothing, and returns false.
ORRERY_INLINE bool try_move_lone(State& state, Pid pid, Time delay, Priority priority) {
  Slot* const slot = state.events.find(pid);
  if (slot == nullptr || slot == state.running.slot || slot->has_extra()) [[unlikely]] {
    return false;
  }
  const Index index = index_of(pid);
  ClockNode& clock = state.clocks[state.events.clock_of(index)];
  if (!state.needs_only_queueing(clock) || !clock.queue.is_single() || delay <= Time::zero())
      [[unlikely]] {
    return false;
  }
  slot->due = later(clock.reading, delay);
  slot->order = state.sequencer.next(priority);
  state.events.set_moved(index);
  state.offers.replace(clock, 0, {slot->due, slot->order, index, state.events.stamp(index)});
  return true;
}

bool reschedule(State& state, Pid pid, Time when, Counted counted, RescheduleOptions options = {});
/// Whether an event that is moved takes a new sequence number.
enum class Ties : std::uint8_t { go_behind, keep };
/// Moves a queued event, which keeps any hold. On a clock beneath the root, `due` may be past.
void move_queued(State& state, Index event, Time due, Ties ties);
bool rearm(State& state, Time delay);
bool hold(State& state, ClockNode& clock);
bool release(State& state, Pid pid);
bool set_period(State& state, Pid pid, Time period);
bool set_calls_left(State& state, Pid pid, std::optional<std::int64_t> count);

/// With `kind`, these refuse an event of any other.
bool set_payload(State& state, Pid pid, std::string_view payload,
                 std::optional<std::string_view> kind);
bool set_running_payload(State& state, std::string_view payload,
                         std::optional<std::string_view> kind);

}  // namespace orrery::core
