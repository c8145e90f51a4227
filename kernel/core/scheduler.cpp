#include "orrery/scheduler.h"

#include <algorithm>
#include <exception>
#include <ostream>

#include "core/cancel.h"
#include "core/engine.h"
#include "core/event_changes.h"
#include "core/misuse.h"
#include "core/own_sections.h"
#include "core/queries.h"
#include "core/run.h"
#include "core/schema.h"
#include "orrery/observer.h"
#include "orrery/section.h"
#include "support/text.h"

namespace orrery {

using core::Engine;

namespace {

bool require_name(Engine& engine, std::string_view call, std::string_view name) {
  return (!name.empty() && name.size() <= max_name_bytes) ||
         engine.refuse(absl::StatusCode::kInvalidArgument, call,
                       support::cat("a name must have 1 to ", max_name_bytes, " bytes"));
}

}  // namespace

Observer::Observer(Scheduler& world) : root_(world.root()) {
  if (Engine* const engine = Engine::to_ask(world)) {
    engine->reporter.add(*this);
    engine->attention = true;
  }
}

Observer::~Observer() {
  Engine* const engine = Engine::behind(root_);
  if (engine == nullptr) return;
  core::require_own_thread(root_, "an Observer was destroyed");
  engine->reporter.remove(*this);
  engine->attention = true;
}

Section::~Section() = default;

std::ostream& operator<<(std::ostream& out, Pid pid) { return out << pid.value(); }

Scheduler::Scheduler() : Scheduler(SchedulerOptions()) {}

Scheduler::Scheduler(SchedulerOptions options)
    : engine_(std::make_unique<Engine>(*this, std::move(options))),
      root_(engine_->handle(core::root_pid)) {}

Scheduler::~Scheduler() {
  if (engine_->busy()) {
    support::print_error(absl::FailedPreconditionError(
        "a Scheduler was destroyed from inside its own callback; call stop() and destroy it when "
        "the run returns"));
    std::terminate();
  }
  // This makes the pointer null first, so the destructors of captures may still call in.
  engine_.reset();
}

Time Scheduler::now() const {
  const Engine* const engine = Engine::to_ask(*this);
  return engine == nullptr ? Time::zero() : engine->now();
}

// NOLINTBEGIN(*-function-const): these change the engine, which is the scheduler's state.

RunResult Scheduler::run_until(Deadline time, const RunOptions& options) {
  Engine* const engine = Engine::to_ask(*this);
  return engine == nullptr ? RunResult() : core::run_until(*engine, time.time(), options);
}

RunResult Scheduler::run_for(Deadline duration, const RunOptions& options) {
  Engine* const engine = Engine::to_ask(*this);
  if (engine == nullptr) return {};
  return core::run_until(*engine, later(engine->now(), duration.time()), options);
}

RunResult Scheduler::run(const RunOptions& options) { return run_until(never, options); }

bool Scheduler::step() { return run({.budget = 1}).events == 1; }

void Scheduler::stop() {
  if (Engine* const engine = Engine::to_ask(*this)) {
    engine->stop_requested = engine->attention = true;
  }
}

bool Scheduler::defer(absl::AnyInvocable<void()> work) {
  Engine* const engine = Engine::to_ask(*this);
  return engine != nullptr && core::defer(*engine, std::move(work));
}

std::optional<Time> Scheduler::next_due() const {
  Engine* const engine = Engine::to_ask(*this);
  return engine == nullptr ? std::nullopt : core::next_due(*engine);
}

std::size_t Scheduler::pending() const {
  const Engine* const engine = Engine::to_ask(*this);
  return engine == nullptr ? 0 : core::pending(*engine);
}

bool Scheduler::cancel(Pid pid) {
  Engine* const engine = Engine::to_change(*this, "cancel");
  return engine != nullptr && core::cancel(*engine, pid);
}

bool Scheduler::cancel(Pid pid, CancelReason reason) {
  Engine* const engine = Engine::to_change(*this, "cancel");
  return engine != nullptr && core::cancel(*engine, pid, reason);
}

bool Scheduler::reschedule(Pid pid, Duration delay, RescheduleOptions options) {
  Engine* const engine = Engine::to_change(*this, "reschedule");
  return engine != nullptr &&
         core::reschedule(*engine, pid, delay.time(), detail::Counted::from_now, options);
}

bool Scheduler::reschedule_at(Pid pid, Duration time, RescheduleOptions options) {
  Engine* const engine = Engine::to_change(*this, "reschedule");
  return engine != nullptr &&
         core::reschedule(*engine, pid, time.time(), detail::Counted::from_zero, options);
}

bool Scheduler::set_period(Pid pid, Duration period) {
  Engine* const engine = Engine::to_change(*this, "set_period");
  return engine != nullptr && core::set_period(*engine, pid, period.time());
}

bool Scheduler::set_calls_left(Pid pid, std::optional<std::int64_t> count) {
  Engine* const engine = Engine::to_change(*this, "set_calls_left");
  return engine != nullptr && core::set_calls_left(*engine, pid, count);
}

bool Scheduler::set_payload(Pid pid, std::string_view payload) {
  Engine* const engine = Engine::to_change(*this, "set_payload");
  return engine != nullptr && core::set_payload(*engine, pid, payload, std::nullopt);
}

bool Scheduler::set_payload(Pid pid, const PackedKind& work) {
  Engine* const engine = Engine::to_change(*this, "set_payload");
  return engine != nullptr &&
         core::set_payload(*engine, pid, work.view().payload, work.view().name);
}

bool Scheduler::release(Pid pid) {
  Engine* const engine = Engine::to_change(*this, "release");
  return engine != nullptr && core::release(*engine, pid);
}

std::optional<Time> Scheduler::remaining(Pid pid) const {
  const Engine* const engine = Engine::to_ask(*this);
  return engine == nullptr ? std::nullopt : core::remaining(*engine, pid);
}

std::string Scheduler::name(Pid pid) const {
  const Engine* const engine = Engine::to_ask(*this);
  return engine == nullptr ? std::string() : std::string(core::name(*engine, pid));
}

std::optional<EventInfo> Scheduler::info(Pid pid) const {
  const Engine* const engine = Engine::to_ask(*this);
  return engine == nullptr ? std::nullopt : core::info(*engine, pid);
}

Kind Scheduler::work_of(Pid pid) const {
  const Engine* const engine = Engine::to_ask(*this);
  return engine == nullptr ? Kind() : core::work_of(*engine, pid).value_or(Kind());
}

std::optional<std::string> Scheduler::payload(Pid pid) const {
  const Kind work = work_of(pid);
  return work.name.empty() ? std::nullopt : std::optional(std::string(work.payload));
}

Clock Scheduler::find_clock(Pid pid) const {
  const Engine* const engine = Engine::to_ask(*this);
  return engine == nullptr || engine->clocks.find(pid) == nullptr ? Clock() : engine->handle(pid);
}

Clock Scheduler::find_clock(std::string_view name) const {
  Engine* const engine = Engine::to_ask(*this);
  return engine == nullptr ? Clock() : find_clock(core::find_clock(*engine, name));
}

bool Scheduler::add_kind(std::string_view name, const detail::WorkRef& handler,
                         KindOptions options) {
  Engine* const engine = Engine::to_change(*this, "define_kind");
  if (engine == nullptr || !require_name(*engine, "define_kind", name)) return false;
  if (handler.ops() == nullptr || options.if_missed > IfMissed::freeze) {
    return engine->refuse(absl::StatusCode::kInvalidArgument, "define_kind",
                          handler.ops() == nullptr ? "the handler is null"
                                                   : "if_missed is not one of the four choices");
  }
  if (engine->kinds.find(name) != nullptr && (!options.redefine || core::is_library_name(name))) {
    return engine->refuse(absl::StatusCode::kAlreadyExists, "define_kind",
                          support::cat("the kind ", support::quote(name), " is already defined"));
  }
  const core::KindRecord* const old = engine->kinds.find(name);
  if (const std::string fault =
          core::fault_in(options.schema, old == nullptr ? nullptr : &old->options().schema);
      !fault.empty()) {
    return engine->refuse(absl::StatusCode::kInvalidArgument, "define_kind " + support::quote(name),
                          fault);
  }
  engine->kinds.define(name, handler, std::move(options));
  if (!engine->busy()) engine->kinds.sweep();
  return true;
}

std::optional<KindOptions> Scheduler::find_kind(std::string_view name) const {
  const Engine* const engine = Engine::to_ask(*this);
  const core::KindRecord* const kind = engine == nullptr ? nullptr : engine->kinds.find(name);
  return kind == nullptr ? std::nullopt : std::optional(kind->options());
}

bool Scheduler::remove_kind(std::string_view name) {
  Engine* const engine = Engine::to_change(*this, "remove_kind");
  return engine != nullptr && core::remove_kind(*engine, name);
}

absl::Status Scheduler::input(const Input& input) {
  Engine* const engine = Engine::to_ask(*this);
  if (engine != nullptr) return core::input(*engine, input);
  return absl::FailedPreconditionError("this thread may not use the scheduler");
}

void Scheduler::set_error_handler(ErrorHandler handler) {
  if (Engine* const engine = Engine::to_ask(*this)) {
    engine->reporter.set_error_handler(std::move(handler));
  }
}

void Scheduler::note(std::string_view text) const {
  Engine* const engine = Engine::to_ask(*this);
  if (engine == nullptr) return;
  engine->reporter.call_read_only(
      "an observer is being given a note, and cannot make a change: use defer",
      [&] { engine->reporter.tell_each([&](Observer& each) { each.on_note(text); }); });
}

void Scheduler::report(const absl::Status& error) {
  if (Engine* const engine = Engine::to_ask(*this)) engine->reporter.report(error);
}

bool Scheduler::add_section(std::string_view name, Section& section) {
  Engine* const engine = Engine::to_change(*this, "add_section");
  if (engine == nullptr || !require_name(*engine, "add_section", name)) return false;
  if (std::ranges::count(core::own_section::all, name) > 0 ||
      std::ranges::count(engine->sections, name, &core::State::NamedSection::name) > 0) {
    return engine->refuse(
        absl::StatusCode::kAlreadyExists, "add_section",
        support::cat("this scheduler already has a section named ", support::quote(name)));
  }
  const auto last = std::ranges::find_if(engine->sections, [](const auto& named) {
    return named.layer != nullptr && named.layer->commits_last();
  });
  engine->sections.insert(last, {std::string(name), &section});
  return true;
}

void Scheduler::remove_section(Section& section) {
  if (Engine* const engine = Engine::to_ask(*this)) {
    std::erase_if(engine->sections, [&](const auto& named) { return named.section == &section; });
  }
}

bool Scheduler::trim() {
  Engine* const engine = Engine::to_ask(*this);
  if (engine == nullptr) return false;
  if (engine->busy()) {
    return engine->refuse(absl::StatusCode::kFailedPrecondition, "trim",
                          "a callback or hook is running: call it between two runs");
  }
  engine->trim();
  return true;
}

void Scheduler::confine_to(std::thread::id thread) {
  if (Engine* const engine = Engine::to_ask(*this)) engine->confine_to(thread);
}

// NOLINTEND(*-function-const)

}  // namespace orrery
