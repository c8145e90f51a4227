#include <utility>

#include "core/engine.h"
#include "support/text.h"

namespace orrery::core {
namespace {

using absl::StatusCode;
using support::cat;

std::string bad_rate(Rate rate) {
  return cat("the rate is ", rate.numerator(), "/", rate.denominator(),
             ", but its numerator must be from 0 and its denominator from 1, each up to ",
             Rate::max_term);
}

std::string too_deep() { return cat("clocks can be nested ", max_clock_depth, " deep, no more"); }

}  // namespace

Pid Engine::add_clock(ClockNode& parent, const ClockOptions& options) {
  const Kind* const kind = options.kind.name.empty() ? nullptr : &options.kind;
  Index kind_index = no_index;
  absl::Status status = check_name_and_kind(options.name, kind, kind_index);
  if (!options.rate.valid()) status = absl::InvalidArgumentError(bad_rate(options.rate));
  if (options.check_every.time() < Time::zero() || options.start.time() < Time::zero()) {
    status = absl::InvalidArgumentError("neither check_every nor start can be negative");
  }
  if (clocks_.depth(parent) >= max_clock_depth) status = absl::ResourceExhaustedError(too_deep());
  if (!status.ok()) {
    refuse(status.code(), "add_clock", cat(status.message()));
    return {};
  }

  const Time now = clocks_.exact(parent);
  ClockNode& clock = clocks_.add(parent);
  clock.paused = options.paused;
  clock.end_when_drained = options.end_when_drained;
  clock.timebase = {
      .parent_origin = now, .local_origin = options.start.time(), .stopped = options.paused};
  clock.timebase.set_rate(now, options.rate);
  if (options.check_every.time() > Time::zero()) {
    clock.checked = true;
    clock.checks = {options.check_every.time(), now % options.check_every.time()};
  }

  if (!options.name.empty() || kind != nullptr || options.on_cancel || options.transient) {
    clock.extra = events_.take_extra();
    Extra& extra = events_.extra(clock.extra);
    extra.name.assign(options.name);
    extra.payload.assign(options.kind.payload);
    extra.facts.kind = kind_index;
    extra.facts.transient = options.transient;
    events_.set_hook(extra, options.on_cancel);
    index_clock(clock);
  }
  return clock.pid();
}

bool Engine::changeable(const ClockNode& clock, std::string_view call) {
  return !clock.is_root() ||
         refuse(
             StatusCode::kFailedPrecondition, call,
             "the root clock cannot be changed or cancelled; put the world on a clock beneath it");
}

bool Engine::set_rate(ClockNode& clock, Rate rate) {
  if (!changeable(clock, "set_rate")) return false;
  if (!rate.valid()) return refuse(StatusCode::kInvalidArgument, "set_rate", bad_rate(rate));
  if (rate == clock.timebase.rate()) return true;
  clock.timebase.set_rate(clocks_.exact(clocks_.parent_of(clock)), rate);
  clocks_.offer_afresh(clock);
  return true;
}

bool Engine::set_paused(ClockNode& clock, bool paused) {
  if (!changeable(clock, paused ? "pause" : "resume")) return false;
  clock.paused = paused;
  update_stopped(clock);
  return true;
}

void Engine::update_stopped(ClockNode& clock) {
  const bool stopped = clock.paused || clock.holds > 0;
  if (stopped == clock.timebase.stopped) return;
  clock.timebase.set_stopped(clocks_.exact(clocks_.parent_of(clock)), stopped);
  clocks_.offer_afresh(clock);
}

bool Engine::move(ClockNode& clock, ClockNode& parent) {
  if (!changeable(clock, "move_to")) return false;
  if (clock.parent == parent.self) return true;
  if (clocks_.within(parent, clock)) {
    return refuse(StatusCode::kInvalidArgument, "move_to",
                  describe(clock.pid(), name(clock.pid())) + " would be beneath itself: a cycle");
  }
  if (!clocks_.fits_under(clock, parent)) {
    return refuse(StatusCode::kResourceExhausted, "move_to", too_deep());
  }
  const Pid old_parent = clocks_.parent_of(clock).pid();
  clocks_.move(clock, parent);
  end_if_drained(old_parent);
  bury();
  return true;
}

bool Engine::jump(ClockNode& clock, Time distance) {
  if (!changeable(clock, "jump")) return false;
  if (distance < Time::zero()) {
    return refuse(StatusCode::kInvalidArgument, "jump", "a clock cannot go back");
  }
  if (distance == Time::zero()) return true;
  if (in_event_ && !guard_.admit_jump(now())) {
    return refuse(StatusCode::kResourceExhausted, "jump",
                  cat("callbacks reached the limit of ", guard_.limit(), " jumps in one instant"));
  }
  clock.timebase.jump(clocks_.exact(clocks_.parent_of(clock)), distance);
  clocks_.offer_afresh(clock);
  return true;
}

bool Engine::hold(ClockNode& clock) {
  if (running_.fate != Fate::open) {
    return refuse(StatusCode::kFailedPrecondition, "hold",
                  "the event has been cancelled, rescheduled or held already");
  }
  ClockNode& own = clocks_[index_of(running_.clock)];
  if (!clocks_.within(own, clock)) {
    return refuse(StatusCode::kInvalidArgument, "hold",
                  "the clock is neither the event's own nor above it");
  }
  if (clock.is_root() && root_holder_) {
    return refuse(StatusCode::kFailedPrecondition, "hold", "another event holds the root");
  }
  Slot& slot = *running_.slot;
  events_.break_stride(slot);
  running_.fate = Fate::queued;
  running_.held = true;
  enqueue(own, running_.index, slot, slot.due, slot.order);
  clocks_.offer(own);
  add_hold(running_.pid(), clock);
  return true;
}

void Engine::add_hold(Pid event, ClockNode& clock) {
  events_.ensure_extra(events_[index_of(event)]).facts.holding = true;
  holds_[event] = clock.pid();
  if (clock.is_root()) {
    root_holder_ = event;
    attention_ = true;
  } else {
    ++clock.holds;
    update_stopped(clock);
  }
}

// An event that was moved from beneath the clock that it holds can outlive that clock.
bool Engine::is_holding(Pid event) const {
  const auto hold = holds_.find(event);
  return hold != holds_.end() && clocks_.find(hold->second) != nullptr;
}

bool Engine::release(Pid pid) {
  const Slot* const slot = events_.find(pid);
  if (slot == nullptr || !is_holding(pid)) return false;
  if (in_event_) {
    // It runs again in this instant, so it could loop like any zero-delay event.
    if (!admit_zero_delay(name_of(*slot))) return false;
    events_.extra(*slot).facts.family = running_.member.family;
  }
  drop_hold(pid);
  return true;
}

void Engine::drop_hold(Pid event) {
  if (const Slot* const slot = events_.find(event)) events_.extra(*slot).facts.holding = false;
  ClockNode* const clock = clocks_.find(holds_.extract(event).mapped());
  if (clock == nullptr) return;
  if (clock->is_root()) {
    root_holder_ = {};
  } else {
    --clock->holds;
    update_stopped(*clock);
  }
}

}  // namespace orrery::core
