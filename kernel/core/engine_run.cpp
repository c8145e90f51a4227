#include <algorithm>
#include <utility>

#include "core/engine.h"
#include "support/text.h"

namespace orrery::core {

RunResult Engine::run_until(Time time, const RunOptions& options) {
  if (busy()) {
    refuse(absl::StatusCode::kFailedPrecondition, "run",
           "a run cannot start inside a callback or hook");
    return {};
  }
  const std::size_t errors_before = errors_;
  // A past time means now, and an event due `never` must not run.
  const Time limit = std::max(std::min(time, never - Time(1)), now());
  in_run_ = true;
  stop_requested_ = false;
  RunResult result;
  std::optional<StopReason> reason;
  try {
    while (!reason) {
      const bool watched = observer_count_ > 0 || options.until;
      reason = watched ? run_events<true>(limit, options, result.events)
                       : run_events<false>(limit, options, result.events);
    }
  } catch (...) {
    // Only running out of memory leads here.
    in_run_ = in_event_ = false;
    throw;
  }
  in_run_ = false;

  result.reason = *reason == StopReason::reached && time == never ? StopReason::drained : *reason;
  if (result.reason == StopReason::reached) clocks_.root().reading = limit;
  if (result.reason == StopReason::waiting) result.waiting = root_holder_;
  result.errors = errors_ - errors_before;
  kinds_.sweep();
  return result;
}

// Returns nothing when the caller should choose the loop again.
template <bool Watched>
std::optional<StopReason> Engine::run_events(Time limit, const RunOptions& options,
                                             std::size_t& total) {
  attention_ = false;
  if (Watched && options.until && condition_holds(options)) return StopReason::condition;
  if (stop_requested_) return StopReason::stopped;
  if (root_holder_) return StopReason::waiting;

  ClockNode& root = clocks_.root();
  const std::size_t budget = options.budget;
  std::size_t count = total;
  std::optional<StopReason> reason;
  do {
    const Entry& top = clocks_.top(root);
    if (top.time > limit || count == budget) [[unlikely]] {
      reason = top.time > limit ? StopReason::reached : StopReason::budget;
      break;
    }
    ++count;
    Entry entry = clocks_.take(root, top);
    if (entry.is_offer()) {
      ClockNode& clock = clocks_.descend(entry);
      fire<Watched>(clock, entry);
      clocks_.ascend();
    } else {
      fire<Watched>(root, entry);
    }
  } while (!Watched && !attention_);
  total = count;
  return reason;
}

bool Engine::condition_holds(const RunOptions& options) {
  try {
    return options.until();
  } catch (...) {
    report(support::exception_status("the run's stop condition"));
    return true;
  }
}

template <bool Watched>
ORRERY_INLINE void Engine::fire(ClockNode& clock, const Entry& entry) {
  Slot& slot = events_[entry.index];
  running_.slot = &slot;
  running_.pid = event_pid(entry.index, slot.generation);
  running_.clock = clock.pid();
  running_.due = entry.time;
  running_.member = {};
  running_.fate = Fate::open;
  running_.held = false;
  in_event_ = true;
  if (slot.has_extra()) {
    const Extra::Facts& facts = events_.extra(slot).facts;
    running_.member.family = facts.family;
    // Its clock was moved out from under the one that it held.
    if (facts.holding) [[unlikely]] {
      drop_hold(running_.pid);
    }
  }

  if constexpr (Watched) tell_observers([&](Observer& each) { each.before_event(event_); });
  try {
    slot.ops->invoke(slot.storage.data(), event_);
  } catch (...) {
    fail();
  }
  if constexpr (Watched) tell_observers([&](Observer& each) { each.after_event(event_); });

  // The common endings come first. `conclude` could do them all.
  if (running_.fate == Fate::open && slot.has_extra() && running_repeats()) {
    repeat(clock, entry.index, slot);
  } else if (running_.fate == Fate::open && !slot.has_extra() && slot.ops->destroy == nullptr &&
             clock.queue.live_count() > 0) {
    EventStore::end(slot);
    events_.give_back(entry.index, slot);
    --event_count_;
  } else if (running_.fate != Fate::queued || slot.has_extra()) {
    conclude();
  }
  running_.slot = nullptr;
  in_event_ = false;
}

ORRERY_INLINE void Engine::repeat(ClockNode& clock, Index index, Slot& slot) {
  Extra::Facts& facts = events_.extra(slot).facts;
  ++facts.calls;
  facts.previous = running_.due;
  facts.family = 0;
  enqueue(clock, index, slot, later(running_.due, facts.period),
          sequencer_.next(priority_of(slot.order)));
  // `ascend` makes the offer, unless the callback caused one already.
  if (clock.offered()) clocks_.offer(clock);
}

void Engine::conclude() {
  Slot& slot = *running_.slot;
  if (running_.fate == Fate::queued) {
    // A call that only held a clock does not count.
    if (Extra::Facts& facts = events_.extra(slot).facts; !running_.held) {
      facts.calls += facts.calls < endless - 1 ? 1 : 0;
      facts.previous = running_.due;
    }
    return;
  }
  if (running_.fate == Fate::open) end_event(index_of(running_.pid), std::nullopt);
  running_.slot = nullptr;
  ended_.push_back(
      {running_.pid, slot.has_extra() ? EventStore::extra_index(slot) : no_index, running_.reason});
  // Its hook may give the clock more work.
  bury();
  end_if_drained(running_.clock);
  bury();
}

ORRERY_NOINLINE void Engine::fail() {
  const absl::Status error = support::exception_status(describe_running());
  if (running_.fate != Fate::ended) end_queued(index_of(running_.pid), CancelReason::threw);
  report(error);
}

void Engine::stop() {
  stop_requested_ = true;
  attention_ = true;
}

std::optional<Time> Engine::next_due() {
  if (root_holder_) return std::nullopt;
  clocks_.settle();
  Time due = clocks_.top(clocks_.root()).time;
  if (running_.slot != nullptr && running_.fate == Fate::open && running_repeats()) {
    const Time next = later(running_.due, events_.extra(*running_.slot).facts.period);
    const ClockNode& clock = clocks_[index_of(running_.clock)];
    due = std::min(due, clocks_.due_on(clock, next, clocks_.root(), ClockTree::Holds::stay));
  }
  return due == never ? std::nullopt : std::optional(due);
}

}  // namespace orrery::core
