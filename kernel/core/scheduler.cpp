#include "orrery/scheduler.h"

#include <exception>
#include <ostream>

#include "core/engine.h"
#include "orrery/observer.h"
#include "orrery/section.h"
#include "support/text.h"

namespace orrery {

using core::Engine;

namespace {

ORRERY_NOINLINE bool cancel_in_full(const Clock& root, Pid pid) {
  Engine* const engine = Engine::of(root);
  return engine != nullptr &&
         (engine->try_cancel(pid) || engine->cancel(pid, CancelReason::cancelled));
}

}  // namespace

Observer::Observer(Scheduler& world) : root_(world.root()) {
  if (Engine* const engine = Engine::of(root_)) engine->add_observer(*this);
}

Observer::~Observer() { Engine::forget(root_, *this); }

Section::~Section() = default;

std::ostream& operator<<(std::ostream& out, Pid pid) { return out << pid.value(); }

Scheduler::Scheduler() : Scheduler(SchedulerOptions()) {}

Scheduler::Scheduler(SchedulerOptions options)
    : engine_(std::make_unique<Engine>(*this, std::move(options))),
      root_(detail::Anchor(engine_.get()), engine_->clocks().root().pid()) {}

Scheduler::~Scheduler() {
  if (engine_->busy()) {
    support::print_error(absl::FailedPreconditionError(
        "a Scheduler was destroyed from inside its own callback; call stop() and destroy it when "
        "the run returns"));
    std::terminate();
  }
  // The destructors of captures may still call in, and find every handle stale.
  root_.anchor_.cut();
  engine_.reset();
}

Time Scheduler::now() const {
  const Engine* const engine = Engine::of(root_);
  return engine == nullptr ? Time::zero() : engine->now();
}

RunResult Scheduler::run_until(Deadline time, const RunOptions& options) {
  Engine* const engine = Engine::of(root_);
  return engine == nullptr ? RunResult() : engine->run_until(time.time(), options);
}

RunResult Scheduler::run_for(Deadline duration, const RunOptions& options) {
  Engine* const engine = Engine::of(root_);
  if (engine == nullptr) return {};
  return engine->run_until(later(engine->now(), duration.time()), options);
}

RunResult Scheduler::run(const RunOptions& options) { return run_until(never, options); }

bool Scheduler::step() { return run({.budget = 1}).events == 1; }

void Scheduler::stop() {
  if (Engine* const engine = Engine::of(root_)) engine->stop();
}

std::optional<Time> Scheduler::next_due() const {
  Engine* const engine = Engine::of(root_);
  return engine == nullptr ? std::nullopt : engine->next_due();
}

std::size_t Scheduler::pending() const {
  const Engine* const engine = Engine::of(root_);
  return engine == nullptr ? 0 : engine->pending();
}

bool Scheduler::cancel(Pid pid) {
  Engine* const engine = Engine::quickly_of(root_);
  return (engine != nullptr && engine->try_cancel(pid)) || cancel_in_full(root_, pid);
}

bool Scheduler::cancel(Pid pid, CancelReason reason) {
  Engine* const engine = Engine::of(root_);
  return engine != nullptr && engine->cancel(pid, reason);
}

bool Scheduler::reschedule(Pid pid, Duration delay, RescheduleOptions options) {
  Engine* const engine = Engine::of(root_);
  return engine != nullptr && engine->reschedule(pid, delay.time(), false, options);
}

bool Scheduler::reschedule_at(Pid pid, Duration time, RescheduleOptions options) {
  Engine* const engine = Engine::of(root_);
  return engine != nullptr && engine->reschedule(pid, time.time(), true, options);
}

bool Scheduler::set_period(Pid pid, Duration period) {
  Engine* const engine = Engine::of(root_);
  return engine != nullptr && engine->set_period(pid, period.time());
}

bool Scheduler::release(Pid pid) {
  Engine* const engine = Engine::of(root_);
  return engine != nullptr && engine->release(pid);
}

std::optional<Time> Scheduler::remaining(Pid pid) const {
  const Engine* const engine = Engine::of(root_);
  return engine == nullptr ? std::nullopt : engine->remaining(pid);
}

std::string Scheduler::name(Pid pid) const {
  const Engine* const engine = Engine::of(root_);
  return engine == nullptr ? std::string() : std::string(engine->name(pid));
}

std::optional<EventInfo> Scheduler::info(Pid pid) const {
  const Engine* const engine = Engine::of(root_);
  return engine == nullptr ? std::nullopt : engine->info(pid);
}

Clock Scheduler::find_clock(Pid pid) const {
  Engine* const engine = Engine::of(root_);
  return engine == nullptr || engine->clocks().find(pid) == nullptr ? Clock() : engine->handle(pid);
}

Clock Scheduler::find_clock(std::string_view name) const {
  const Engine* const engine = Engine::of(root_);
  return engine == nullptr ? Clock() : find_clock(engine->find_clock(name));
}

bool Scheduler::add_kind(std::string_view name, absl::AnyInvocable<void(Event&)> handler,
                         KindOptions options) {
  Engine* const engine = Engine::of(root_);
  return engine != nullptr &&
         engine->add_kind({std::string(name), std::move(handler), std::move(options)});
}

std::optional<KindOptions> Scheduler::find_kind(std::string_view name) const {
  const Engine* const engine = Engine::of(root_);
  return engine == nullptr ? std::nullopt : engine->find_kind(name);
}

bool Scheduler::remove_kind(std::string_view name) {
  Engine* const engine = Engine::of(root_);
  return engine != nullptr && engine->remove_kind(name);
}

absl::Status Scheduler::input(const Input& input) {
  Engine* const engine = Engine::of(root_);
  if (engine == nullptr)
    return absl::FailedPreconditionError("this thread may not use the scheduler");
  return engine->input(input);
}

void Scheduler::set_error_handler(ErrorHandler handler) {
  if (Engine* const engine = Engine::of(root_)) engine->set_error_handler(std::move(handler));
}

void Scheduler::report(const absl::Status& error) {
  if (Engine* const engine = Engine::of(root_)) engine->report(error);
}

bool Scheduler::add_section(std::string_view name, Section& section) {
  Engine* const engine = Engine::of(root_);
  return engine != nullptr && engine->add_section(name, section);
}

void Scheduler::remove_section(Section& section) {
  if (Engine* const engine = Engine::of(root_)) engine->remove_section(section);
}

void Scheduler::confine_to(std::thread::id thread) {
  if (Engine* const engine = Engine::of(root_)) engine->confine_to(thread);
}

}  // namespace orrery
