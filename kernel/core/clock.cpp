#include "orrery/clock.h"

#include <algorithm>

#include "core/engine.h"
#include "support/text.h"

namespace orrery {
namespace {

using core::ClockNode;
using core::Engine;

/// A handle's engine and clock, or neither.
struct Target {
  Engine* engine = nullptr;
  ClockNode* node = nullptr;

  explicit operator bool() const { return node != nullptr; }
};

ORRERY_INLINE Target look_up(const Clock& clock) {
  Engine* const engine = Engine::of(clock);
  return engine == nullptr ? Target() : Target{engine, engine->clocks().find(clock.pid())};
}

/// As `look_up`, for a call that is an error without a clock.
ORRERY_INLINE Target require(const Clock& clock, std::string_view call) {
  const Target target = look_up(clock);
  if (!target) [[unlikely]] {
    Engine::refuse_missing(clock, target.engine, call);
  }
  return target;
}

ORRERY_NOINLINE detail::Booking book_in_full(const Clock& clock, Time delay,
                                             const detail::CallbackOps& ops) {
  const Target target = require(clock, "after");
  if (!target) return {};
  if (target.node->is_root()) {
    if (const detail::Booking booking = target.engine->try_book(delay, ops); booking.pid) {
      return booking;
    }
  }
  const Time now = target.engine->clocks().now(*target.node);
  return target.engine->book(*target.node, now, later(now, delay), ops);
}

template <class Options>
core::Request request_for(Time when, const Options& options) {
  return {.when = when,
          .name = options.name,
          .priority = options.priority,
          .if_exists = options.if_exists,
          .transient = options.transient,
          .on_cancel = &options.on_cancel};
}

}  // namespace

detail::Booking Clock::book_after(Time delay, const detail::CallbackOps& ops) const {
  if (Engine* const engine = Engine::quickly_of(*this);
      engine != nullptr && pid_ == core::clock_pid(0, 0)) {
    if (const detail::Booking booking = engine->try_book(delay, ops); booking.storage != nullptr) {
      return booking;
    }
  }
  return book_in_full(*this, delay, ops);
}

detail::Booking Clock::book_at(Time time, const detail::CallbackOps& ops) const {
  const Target target = require(*this, "at");
  if (!target) return {};
  return target.engine->book(*target.node, target.engine->clocks().now(*target.node), time, ops);
}

Pid Clock::add_after(Time delay, const detail::WorkRef& work, const EventOptions& options) const {
  const Target target = require(*this, "after");
  return target ? target.engine->schedule(*target.node, request_for(delay, options), work) : Pid();
}

Pid Clock::add_at(Time time, const detail::WorkRef& work, const EventOptions& options) const {
  const Target target = require(*this, "at");
  core::Request request = request_for(time, options);
  request.absolute = true;
  return target ? target.engine->schedule(*target.node, request, work) : Pid();
}

Pid Clock::add_every(Time period, const detail::WorkRef& work, const RepeatOptions& options) const {
  const Target target = require(*this, "every");
  core::Request request = request_for(options.first ? options.first->time() : period, options);
  request.period = period;
  request.count = options.count.value_or(core::endless);
  return target ? target.engine->schedule(*target.node, request, work) : Pid();
}

Clock Clock::add_clock(const ClockOptions& options) const {
  const Target target = require(*this, "add_clock");
  const Pid child = target ? target.engine->add_clock(*target.node, options) : Pid();
  return child ? target.engine->handle(child) : Clock();
}

Time Clock::now() const {
  const Target target = look_up(*this);
  return target ? target.engine->clocks().now(*target.node) : Time::zero();
}

bool Clock::set_rate(Rate rate) const {
  const Target target = require(*this, "set_rate");
  return target && target.engine->set_rate(*target.node, rate);
}

bool Clock::pause() const {
  const Target target = require(*this, "pause");
  return target && target.engine->set_paused(*target.node, true);
}

bool Clock::resume() const {
  const Target target = require(*this, "resume");
  return target && target.engine->set_paused(*target.node, false);
}

bool Clock::move_to(const Clock& parent) const {
  const Target target = require(*this, "move_to");
  ClockNode* const destination = target ? target.engine->require(parent, "move_to") : nullptr;
  return destination != nullptr && target.engine->move(*target.node, *destination);
}

bool Clock::jump(Duration distance) const {
  const Target target = require(*this, "jump");
  return target && target.engine->jump(*target.node, distance.time());
}

Pid Clock::find(std::string_view name) const {
  const Target target = look_up(*this);
  return target ? target.engine->find_event(*target.node, name) : Pid();
}

std::size_t Clock::cancel(std::string_view name) const {
  const Target target = look_up(*this);
  return target ? target.engine->cancel_named(*target.node, name, CancelReason::cancelled, {}) : 0;
}

std::vector<EventInfo> Clock::events() const {
  const Target target = look_up(*this);
  return target ? target.engine->events(*target.node) : std::vector<EventInfo>();
}

Time Clock::convert(Duration time, const Clock& other) const {
  const Target target = require(*this, "convert");
  const ClockNode* const to = target ? target.engine->require(other, "convert") : nullptr;
  if (to == nullptr) return never;
  return target.engine->clocks().convert(*target.node, std::max(time.time(), Time::zero()), *to);
}

Time Clock::due_on(Duration time, const Clock& ancestor) const {
  const Target target = look_up(*this);
  const ClockNode* const above = target ? target.engine->require(ancestor, "due_on") : nullptr;
  if (above == nullptr) return never;
  const core::ClockTree& clocks = target.engine->clocks();
  if (!clocks.within(*target.node, *above)) {
    target.engine->refuse(absl::StatusCode::kInvalidArgument, "due_on",
                          "the other clock is neither this one nor above it");
    return never;
  }
  return clocks.due_on(*target.node, time.time(), *above, core::ClockTree::Holds::end_now);
}

std::string Clock::name() const {
  const Target target = look_up(*this);
  return target ? std::string(target.engine->name(pid_)) : std::string();
}

Rate Clock::rate() const {
  const Target target = look_up(*this);
  return target ? target.node->timebase.rate() : Rate(0);
}

Time Clock::check_every() const {
  const Target target = look_up(*this);
  return target ? target.node->checks.every : Time::zero();
}

bool Clock::paused() const {
  const Target target = look_up(*this);
  return target && target.node->paused;
}

Clock Clock::parent() const {
  const Target target = look_up(*this);
  if (!target || target.node->is_root()) return {};
  return target.engine->handle(target.engine->clocks().parent_of(*target.node).pid());
}

std::vector<Clock> Clock::children() const {
  std::vector<Clock> children;
  if (const Target target = look_up(*this)) {
    target.engine->clocks().for_each_child(*target.node, [&](const ClockNode& child) {
      children.push_back(target.engine->handle(child.pid()));
    });
  }
  return children;
}

Scheduler* Clock::scheduler() const {
  const Engine* const engine = Engine::of(*this);
  return engine == nullptr ? nullptr : &engine->scheduler();
}

bool Clock::on_another_thread() const { return Engine::on_another_thread(*this); }

bool Clock::alive() const { return static_cast<bool>(look_up(*this)); }

}  // namespace orrery
