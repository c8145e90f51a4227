// Ending has two steps. First the tables change and pids go stale, with no user code involved.
// Then `bury` runs the hooks and destructors, which may do anything.

#include <utility>

#include "core/engine.h"
#include "support/text.h"

namespace orrery::core {

bool Engine::cancel(Pid pid, CancelReason reason) {
  if (const Slot* const slot = events_.find(pid)) {
    if (!is_queued(*slot) && !running_repeats()) return false;
    const Pid clock = clocks_[events_.clock_of(*slot)].pid();
    end_queued(index_of(pid), reason);
    end_if_drained(clock);
  } else if (ClockNode* const clock = clocks_.find(pid)) {
    if (!changeable(*clock, "cancel")) return false;
    const Pid parent = clocks_.parent_of(*clock).pid();
    end_clock(*clock, reason);
    end_if_drained(parent);
  } else {
    return false;
  }
  bury();
  return true;
}

void Engine::discard_all(std::span<const Pid> pids) {
  // No destructor may run until all have ended: it could reschedule one.
  const bool was_burying = std::exchange(burying_, true);
  for (const Pid pid : pids) {
    // A one-shot event that is running cannot be cancelled, but must not re-arm itself.
    const bool cancelled = cancel(pid, CancelReason::discarded);
    if (!cancelled && events_.find(pid) != nullptr) end_event(index_of(pid), std::nullopt);
  }
  burying_ = was_burying;
  bury();
}

std::size_t Engine::cancel_named(ClockNode& clock, std::string_view name, CancelReason reason,
                                 Pid spared) {
  list_named(clock, name);
  std::erase_if(scratch_, [&](const Entry& entry) { return entry.target == index_of(spared); });
  const std::size_t count = scratch_.size();
  for (const Entry& entry : scratch_) end_queued(entry.target, reason);
  if (count > 0) end_if_drained(clock.pid());
  bury();
  return count;
}

// Ends one event of a clock that lives on.
void Engine::end_queued(Index index, CancelReason reason) {
  const Slot& slot = events_[index];
  const Pid pid = events_.pid(index);
  ClockNode& clock = clocks_[events_.clock_of(slot)];
  const bool queued = is_queued(slot);
  // The hold goes last, since that makes an offer, which must not be of this event.
  const bool holding = slot.has_extra() && std::exchange(events_.extra(slot).facts.holding, false);
  end_event(index, reason);
  if (queued) {
    clocks_.abandon(clock);
    clocks_.offer(clock);
  }
  if (holding) drop_hold(pid);
}

void Engine::end_event(Index index, std::optional<CancelReason> reason) {
  Slot& slot = events_[index];
  const Pid pid = events_.pid(index);
  if (slot.has_extra()) {
    if (events_.extra(slot).facts.indexed) unindex_event(index);
    if (events_.extra(slot).facts.holding) orphaned_holds_.push_back(pid);
  }
  events_.end(index);
  if (&slot == running_.slot) {
    // Its captures are in use; `conclude` buries it.
    running_.fate = Fate::ended;
    running_.reason = reason;
  } else {
    ended_.push_back({pid, slot.has_extra() ? EventStore::extra_index(slot) : no_index, reason});
  }
}

void Engine::end_clock(ClockNode& clock, CancelReason reason) {
  ClockNode& parent = clocks_.parent_of(clock);
  clocks_.withdraw(clock);
  end_subtree(clock, reason);
  clocks_.offer(parent);
  for (const Pid event : orphaned_holds_) drop_hold(event);
  orphaned_holds_.clear();
}

// Events go in firing order, so that hooks and later pids do not depend on the queue's insides.
void Engine::end_subtree(ClockNode& clock, CancelReason reason) {
  const CancelReason beneath =
      reason == CancelReason::discarded ? reason : CancelReason::clock_ended;
  scratch_.clear();
  clocks_.list_events(clock, scratch_);
  if (open_on(clock)) {
    // A one-shot event that is already running is not cancelled, so its hook is not told.
    end_event(running_.index, running_repeats() ? std::optional(beneath) : std::nullopt);
  }
  for (const Entry& entry : scratch_) end_event(entry.target, beneath);
  clocks_.for_each_child(clock, [&](ClockNode& child) { end_subtree(child, beneath); });
  if (clock.extra != no_index) {
    unindex_clock(clock);
    ended_.push_back({clock.pid(), clock.extra, reason});
  }
  clocks_.remove(clock);
}

void Engine::end_if_drained(Pid clock) {
  for (ClockNode* node = clocks_.find(clock); node != nullptr && node->end_when_drained;) {
    const bool in_use = running_.slot != nullptr && running_.clock == node->pid();
    if (in_use || node->queue.live_count() > 0 || node->first_child != no_index) return;
    ClockNode& parent = clocks_.parent_of(*node);
    end_clock(*std::exchange(node, &parent), CancelReason::drained);
  }
}

// What hooks and destructors end in turn joins the list, so a long chain needs no deep stack.
void Engine::bury() {
  if (std::exchange(burying_, true)) return;
  for (std::size_t next = 0; next < ended_.size(); ++next) {  // NOLINT(modernize-loop-convert)
    const Ended ended = ended_[next];
    if (ended.extra != no_index) run_hook(ended);
    if (!is_clock(ended.pid)) {
      Slot& slot = events_[index_of(ended.pid)];
      if (slot.ops->destroy != nullptr) slot.ops->destroy(slot.storage.data());
      events_.give_back(index_of(ended.pid));
    }
    if (ended.extra != no_index) events_.give_back_extra(ended.extra);
  }
  ended_.clear();
  burying_ = false;
}

bool Engine::tells_own_hook(const Extra& extra, CancelReason reason) {
  return extra.facts.hook != no_index && reason != CancelReason::discarded;
}

bool Engine::tells_kind(const Extra& extra, CancelReason reason) const {
  if (extra.facts.kind == no_index) return false;
  const KindRecord& kind = kinds_[extra.facts.kind];
  return !kind.removed && kind.options.on_cancel &&
         (reason != CancelReason::discarded || kind.options.told_if_discarded);
}

void Engine::run_hook(const Ended& ended) {
  Extra& extra = events_.extra(ended.extra);
  const bool told = ended.reason && tells_own_hook(extra, *ended.reason);
  const CancelHook hook = events_.take_hook(extra);
  if (!ended.reason) return;
  const auto guarded = [&](const auto& call) {
    try {
      call();
    } catch (...) {
      report(
          support::exception_status("the cancel hook of " + describe(ended.pid, name_of(extra))));
    }
  };
  if (told) guarded([&] { hook(*ended.reason); });
  if (tells_kind(extra, *ended.reason)) {
    const KindOptions& kind = kinds_[extra.facts.kind].options;
    guarded([&] { kind.on_cancel(ended.pid, extra.payload, *ended.reason); });
  }
}

}  // namespace orrery::core
