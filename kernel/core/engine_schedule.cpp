#include <algorithm>
#include <new>
#include <utility>

#include "core/engine.h"
#include "support/text.h"

namespace orrery::core {
namespace {

using support::cat;

Time due_time(Time now, Time when, bool absolute) {
  return absolute ? std::max(now, when) : later(now, when);
}

std::string_view call_name(const Request& request) {
  if (request.period) return "every";
  return request.absolute ? "at" : "after";
}

/// Stands in the slot of an event of a kind.
struct CallKind {
  KindRecord* kind;
  void operator()(Event& event) const { kind->handler(event); }
};

}  // namespace

detail::Booking Engine::book(ClockNode& clock, Time now, Time due, const detail::CallbackOps& ops) {
  const bool chained = due <= now && in_event_;
  if (chained && !admit_zero_delay({})) return {};
  const bool simple = clock.is_root() && !chained && ops.destroy == nullptr;
  const Index index = events_.take(simple ? Tag::simple : Tag::general);
  Slot& slot = events_[index];
  slot.ops = &ops;
  slot.link = clock.self;
  if (chained) events_.ensure_extra(slot).facts.family = running_.member.family;
  enqueue(clock, index, slot, std::max(due, now), sequencer_.next(Priority::normal));
  clocks_.offer(clock);
  return {events_.pid(index), slot.storage.data()};
}

bool Engine::admit_zero_delay(std::string_view name) {
  return guard_.admit(running_.member, now()) ||
         refuse(absl::StatusCode::kResourceExhausted,
                name.empty() ? "an unnamed event" : "event " + support::quote(name),
                cat("refused, because a chain of zero-delay events reached the limit of ",
                    guard_.limit(), " in one instant"));
}

absl::Status Engine::check(const Request& request, const detail::WorkRef& work, Index& kind) const {
  if (work.kind() == nullptr && work.ops() == nullptr) {
    return absl::InvalidArgumentError("the callback is null");
  }
  if (request.period && *request.period <= Time::zero()) {
    return absl::InvalidArgumentError(
        cat("the period is ", support::format_time(*request.period), ", but must be positive"));
  }
  if (request.count < 1) {
    return absl::InvalidArgumentError(
        cat("the count is ", request.count, ", but must be positive"));
  }
  if (request.priority > Priority::highest) {
    return absl::InvalidArgumentError("the priority is not one of the seven levels");
  }
  if (request.if_exists != IfExists::add && request.name.empty() && work.kind() == nullptr) {
    return absl::InvalidArgumentError("if_exists needs a name to look for");
  }
  return check_name_and_kind(request.name, work.kind(), kind);
}

Pid Engine::schedule(ClockNode& clock, const Request& request, const detail::WorkRef& work) {
  Index kind = no_index;
  if (const absl::Status status = check(request, work, kind); !status.ok()) {
    const std::string name = request.name.empty() ? "" : " " + support::quote(request.name);
    refuse(status.code(), cat(call_name(request), name), cat(status.message()));
    return {};
  }
  if (request.if_exists == IfExists::add) return add_event(clock, request, work, kind);

  const std::string_view name = request.name.empty() ? work.kind()->name : request.name;
  if (request.if_exists == IfExists::replace) {
    // The new one comes first, so that a refusal loses nothing and the clock is never drained.
    const Pid pid = add_event(clock, request, work, kind);
    if (pid) cancel_named(clock, name_of(events_[index_of(pid)]), CancelReason::replaced, pid);
    return pid;
  }
  const Pid existing = find_event(clock, name);
  if (!existing) return add_event(clock, request, work, kind);
  if (request.if_exists == IfExists::extend) extend(existing, request, clocks_.now(clock));
  return existing;
}

Pid Engine::add_event(ClockNode& clock, const Request& request, const detail::WorkRef& work,
                      Index kind) {
  const Time now = clocks_.now(clock);
  const Time due = due_time(now, request.when, request.absolute);
  const bool chained = in_event_ && due == now;
  const bool named = !request.name.empty() || kind != no_index;
  if (chained &&
      !admit_zero_delay(named && request.name.empty() ? work.kind()->name : request.name)) {
    return {};
  }

  const Index index = events_.take(Tag::general);
  Slot& slot = events_[index];
  slot.link = clock.self;
  if (kind == no_index) {
    try {
      work.build(slot.storage.data());
    } catch (...) {
      events_.discard(index, events_.tag(index));
      throw;
    }
    slot.ops = work.ops();
  } else {
    make_kind(slot, kind, work.kind()->payload);
  }
  const bool hooked = request.on_cancel != nullptr && *request.on_cancel;
  if (named || chained || hooked || request.period || request.transient) {
    Extra& extra = events_.ensure_extra(slot);
    extra.name.assign(request.name);
    extra.facts.period = request.period.value_or(Time::zero());
    extra.facts.progress.previous = now;
    extra.facts.count = request.count;
    extra.facts.family = chained ? running_.member.family : 0;
    extra.facts.transient = request.transient;
    if (hooked) events_.set_hook(extra, *request.on_cancel);
    if (named && clock.indexed) index_event(index);
  } else if (clock.is_root() && slot.ops->destroy == nullptr) {
    events_.tag(index) = Tag::as(events_.tag(index), Tag::simple);
  }
  enqueue(clock, index, slot, due, sequencer_.next(request.priority));
  clocks_.offer(clock);
  return events_.pid(index);
}

void Engine::make_kind(Slot& slot, Index kind, std::string_view payload) {
  ::new (slot.storage.data()) CallKind{&kinds_[kind]};
  slot.ops = &detail::ops_for<CallKind>;
  Extra& extra = events_.ensure_extra(slot);
  extra.facts.kind = kind;
  extra.payload.assign(payload);
}

void Engine::extend(Pid pid, const Request& request, Time now) {
  Extra::Facts& facts = events_.extra(events_[index_of(pid)]).facts;
  if (request.period && facts.period != Time::zero()) {
    facts.count = request.count > endless - facts.count ? endless : facts.count + request.count;
    return;
  }
  const Time due = next_call(index_of(pid)).value_or(no_entry).time;
  const Time delay = due_time(now, request.when, request.absolute);
  if (delay != now) reschedule(pid, later(due, delay == never ? never : delay - now), true, {});
}

bool Engine::reschedule(Pid pid, Time when, bool absolute, RescheduleOptions options) {
  Slot* const slot = events_.find(pid);
  if (slot == nullptr) return false;
  const Priority priority = options.priority.value_or(priority_of(slot->order));
  if (priority > Priority::highest) [[unlikely]] {
    return refuse(absl::StatusCode::kInvalidArgument, "reschedule",
                  "the priority is not one of the seven levels");
  }
  ClockNode& clock = clocks_[events_.clock_of(*slot)];
  const Time now = clocks_.now(clock);
  const Time due = due_time(now, when, absolute);
  const bool chained = in_event_ && due == now;
  if (chained) [[unlikely]] {
    if (!admit_zero_delay(name_of(*slot))) return false;
    events_.ensure_extra(*slot);
  }

  events_.break_stride(*slot);
  if (is_queued(*slot)) {
    events_.tag(index_of(pid)) = Tag::make(generation_of(pid), Tag::general);
    slot->order = no_order;
    clocks_.abandon(clock);
  } else {
    running_.fate = Fate::queued;
  }
  enqueue(clock, index_of(pid), *slot, due, sequencer_.next(priority));
  clocks_.offer(clock);
  if (slot->has_extra()) {
    Extra::Facts& facts = events_.extra(*slot).facts;
    facts.family = chained ? running_.member.family : 0;
    if (facts.holding) drop_hold(pid);
  }
  return true;
}

bool Engine::set_period(Pid pid, Time period) {
  Slot* const slot = events_.find(pid);
  if (slot == nullptr) return false;
  if (!slot->has_extra() || events_.extra(*slot).facts.period == Time::zero()) {
    return refuse(absl::StatusCode::kFailedPrecondition, "set_period",
                  describe(pid, name_of(*slot)) + " is not continuous");
  }
  if (period <= Time::zero()) {
    return refuse(absl::StatusCode::kInvalidArgument, "set_period",
                  cat("the period is ", support::format_time(period), ", but must be positive"));
  }
  events_.break_stride(*slot);
  events_.extra(*slot).facts.period = period;
  return true;
}

}  // namespace orrery::core
