#include <algorithm>
#include <utility>

#include "core/engine.h"
#include "support/text.h"

namespace orrery::core {
namespace {

void count_call(Progress& progress, Time due) {
  progress = {due, progress.calls + (progress.calls < endless - 1 ? 1 : 0)};
}

}  // namespace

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
    running_.slot = nullptr;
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
  std::size_t left = options.budget - total;
  std::optional<StopReason> reason;
  in_event_ = true;
  do {
    const Entry& top = clocks_.top(root);
    if (top.time > limit || left == 0) [[unlikely]] {
      reason = top.time > limit ? StopReason::reached : StopReason::budget;
      break;
    }
    if (top.is_offer()) {
      --left;
      Entry entry = clocks_.take(root, top);
      ClockNode& clock = clocks_.descend(entry);
      running_.clock = clock.pid();
      fire<Watched>(clock, entry);
      running_.clock = clock_pid(0, 0);
      clocks_.ascend();
    } else if (!Watched && top.is_simple() && root.queue.wheel() != nullptr) {
      left = run_simple_events(*root.queue.wheel(), limit, left);
    } else {
      --left;
      fire<Watched>(root, clocks_.take(root, top));
    }
  } while (!Watched && !attention_);
  in_event_ = false;
  running_.slot = nullptr;
  total = options.budget - left;
  return reason;
}

// The loop above, cut down for as long as the root's top is a simple event. Returns the budget
// left.
ORRERY_NOINLINE std::size_t Engine::run_simple_events(Wheel& wheel, Time limit,
                                                      std::size_t budget) {
  ClockNode& root = clocks_.root();
  do {
    const Entry& top = wheel.top();
    const Index index = top.target;
    const std::uint32_t tag = top.stamp;
    if (top.time > limit || !top.is_simple() || events_.tag(index) != tag) {
      break;
    }
    Slot& slot = events_[index];
    root.reading = top.time;
    enter(slot, top);
    events_.tag(index) = Tag::as(tag, Tag::general);
    clocks_.pop(wheel);
    invoke(slot);
    if (running_.fate == Fate::open) [[likely]] {
      events_.discard(index, tag);
    } else {
      conclude();
    }
  } while (--budget != 0 && !attention_);
  return budget;
}

bool Engine::condition_holds(const RunOptions& options) {
  try {
    return options.until();
  } catch (...) {
    report(support::exception_status("the run's stop condition"));
    return true;
  }
}

ORRERY_INLINE void Engine::enter(Slot& slot, const Entry& entry) {
  running_.slot = &slot;
  running_.due = entry.time;
  running_.index = entry.target;
  running_.tag = entry.stamp;
  running_.member = {};
  running_.fate = Fate::open;
  running_.held = false;
}

ORRERY_INLINE void Engine::invoke(Slot& slot) {
  try {
    slot.ops->invoke(slot.storage.data(), event_);
  } catch (...) {
    fail();
  }
}

template <bool Watched>
ORRERY_INLINE void Engine::fire(ClockNode& clock, const Entry& entry) {
  Slot& slot = events_[entry.target];
  enter(slot, entry);
  if (entry.is_simple()) {
    events_.tag(entry.target) = Tag::as(entry.stamp, Tag::general);
  } else if (slot.stride == 0 && slot.has_extra()) {
    const Extra::Facts& facts = events_.extra(slot).facts;
    running_.member.family = facts.family;
    // Its clock was moved out from under the one that it held.
    if (facts.holding) [[unlikely]] {
      drop_hold(running_.pid());
    }
  }

  if constexpr (Watched) {
    if (const Input* const input = std::exchange(running_.input, nullptr)) {
      tell_observers([&](Observer& each) { each.on_input(*input); });
    }
    tell_observers([&](Observer& each) { each.before_event(event_); });
  }
  invoke(slot);
  if constexpr (Watched) tell_observers([&](Observer& each) { each.after_event(event_); });

  // The common endings come first. `conclude` does the rest.
  const bool open = running_.fate == Fate::open;
  if (open && slot.stride != 0 && slot.due < Slot::stride_limit) {
    requeue(clock, slot, slot.due + Time(slot.stride));
  } else if (open && running_repeats()) {
    repeat(clock, slot);
  } else if (open && !slot.has_extra() && slot.ops->destroy == nullptr && !clock.end_when_drained) {
    events_.discard(running_.index, running_.tag);
  } else if (running_.fate != Fate::queued) {
    conclude();
  } else if (slot.has_extra() && !running_.held) {
    // A call that only held a clock does not count.
    count_call(events_.extra(slot).facts.progress, running_.due);
  }
}

ORRERY_INLINE void Engine::requeue(ClockNode& clock, Slot& slot, Time due) {
  slot.due = due;
  slot.order = sequencer_.next_like(slot.order);
  clocks_.push(clock, {due, slot.order, running_.index, running_.tag});
  // `ascend` makes the offer, unless the callback caused one already.
  if (clock.offered()) clocks_.offer(clock);
}

bool Engine::rearm(Time delay) {
  if (running_.slot == nullptr || running_.fate != Fate::open || delay <= Time::zero()) {
    return reschedule(running_.pid(), delay, false, {});
  }
  Slot& slot = *running_.slot;
  events_.break_stride(slot);
  if (slot.has_extra()) events_.extra(slot).facts.family = 0;
  running_.fate = Fate::queued;
  running_.tag = Tag::as(running_.tag, Tag::general);
  requeue(clocks_[index_of(running_.clock)], slot, later(running_.due, delay));
  return true;
}

void Engine::repeat(ClockNode& clock, Slot& slot) {
  events_.break_stride(slot);
  Extra::Facts& facts = events_.extra(slot).facts;
  count_call(facts.progress, slot.due);
  facts.family = 0;
  // A kind reads its `Extra` anyway, and a save finds it up to date.
  if (facts.count == endless && facts.kind == no_index && facts.period <= Slot::longest_stride &&
      slot.due < Slot::stride_limit) {
    slot.stride = static_cast<std::uint32_t>(facts.period.count());
  }
  requeue(clock, slot, later(slot.due, facts.period));
}

// Ends the running event, unless its callback has queued it again.
void Engine::conclude() {
  if (running_.fate == Fate::queued) return;
  Slot& slot = *running_.slot;
  if (running_.fate == Fate::open) end_event(running_.index, std::nullopt);
  running_.slot = nullptr;
  ended_.push_back({running_.pid(), slot.has_extra() ? EventStore::extra_index(slot) : no_index,
                    running_.reason});
  // Its hook may give the clock more work.
  bury();
  end_if_drained(running_.clock);
  bury();
}

ORRERY_NOINLINE void Engine::fail() {
  const absl::Status error = support::exception_status(describe_running());
  if (running_.fate != Fate::ended) end_queued(running_.index, CancelReason::threw);
  report(error);
}

// It goes past the queue, since a root that is held for input must still be able to get some.
absl::Status Engine::input(const Input& input) {
  if (busy()) {
    return absl::FailedPreconditionError("input comes from outside: in a callback, use after()");
  }
  const Kind work{input.kind, input.payload};
  Index kind = no_index;
  if (absl::Status status = check_name_and_kind({}, &work, kind); !status.ok()) return status;
  const Index index = events_.take(Tag::general);
  Slot& slot = events_[index];
  slot.link = 0;
  slot.due = now();
  slot.order = sequencer_.next(Priority::normal);
  make_kind(slot, kind, input.payload);

  const Entry entry{slot.due, slot.order, index, events_.tag(index)};
  in_run_ = in_event_ = true;
  running_.input = &input;
  fire<true>(clocks_.root(), entry);
  in_run_ = in_event_ = false;
  running_.slot = nullptr;
  return absl::OkStatus();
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
