#include "core/engine.h"

#include <algorithm>
#include <utility>

#include "orrery/section.h"
#include "support/misuse.h"
#include "support/text.h"

namespace orrery::core {

using support::cat;
using support::print_error;
using support::quote;

Engine::Engine(Scheduler& scheduler, SchedulerOptions options)
    : sequencer_{.shuffle = options.shuffle_ties},
      scheduler_(&scheduler),
      guard_(options.zero_delay_limit) {
  set_error_handler(std::move(options.on_error));
}

bool Engine::on_thread(std::thread::id owner) {
  if (owner == std::this_thread::get_id()) return true;
  // The error handler belongs to the other thread too.
  print_error(absl::FailedPreconditionError(
      "a call was refused: the scheduler belongs to another thread; post work to its Runner"));
  return false;
}

void Engine::report(const absl::Status& error) {
  if (error.ok()) return;
  ++errors_;
  // An error made while handling an error is printed, or the two could go on for ever.
  if (std::exchange(reporting_, true)) {
    print_error(error);
    return;
  }
  tell_observers([&](Observer& observer) { observer.on_error(error); });
  try {
    (*std::shared_ptr(on_error_))(error);
  } catch (...) {
    print_error(error);
    print_error(support::exception_status("the error handler"));
  }
  reporting_ = false;
}

bool Engine::refuse(absl::StatusCode code, std::string_view call, std::string_view why) {
  const std::string where = running_.slot == nullptr ? "" : cat(" (in ", describe_running(), ")");
  report(absl::Status(code, cat(call, ": ", why, where)));
  return false;
}

std::string describe(Pid pid, std::string_view name) {
  const std::string_view noun = is_clock(pid) ? "clock " : "event ";
  if (name.empty()) return cat(noun, pid.value());
  return cat(noun, quote(name), " (pid ", pid.value(), ")");
}

std::string Engine::describe_running() const {
  return cat(describe(running_.pid(), name_of(*running_.slot)), " at ",
             support::format_time(now()));
}

ClockNode* Engine::require(const Clock& clock, std::string_view call) {
  if (clock.anchor_.get<Engine>() != this) {
    refuse(absl::StatusCode::kInvalidArgument, call,
           clock ? "the clock belongs to another scheduler" : "the clock is null");
    return nullptr;
  }
  ClockNode* const node = clocks_.find(clock.pid());
  if (node == nullptr) {
    refuse(absl::StatusCode::kFailedPrecondition, call, describe(clock.pid(), {}) + " has ended");
  }
  return node;
}

void Engine::refuse_missing(const Clock& clock, Engine* engine, std::string_view call) {
  if (engine != nullptr) {
    engine->require(clock, call);
  } else if (clock.anchor_.get<Engine>() == nullptr) {
    print_error(absl::FailedPreconditionError(
        cat(call, clock ? ": the clock's scheduler has been destroyed" : ": the clock is null")));
  }
}

void Engine::set_error_handler(ErrorHandler handler) {
  on_error_ = std::make_shared<const ErrorHandler>(handler ? std::move(handler) : print_error);
}

void Engine::add_observer(Observer& observer) {
  if (!busy()) std::erase(observers_, nullptr);
  observers_.push_back(&observer);
  ++observer_count_;
  attention_ = true;
}

void Engine::forget(const Clock& root, const Observer& observer) {
  auto* const engine = root.anchor_.get<Engine>();
  if (engine == nullptr) return;
  support::require_own_thread(root, "an Observer was destroyed");
  const auto found = std::ranges::find(engine->observers_, &observer);
  if (found == engine->observers_.end()) return;
  *found = nullptr;
  --engine->observer_count_;
}

bool Engine::add_section(std::string_view name, Section& section) {
  if (name.empty() || name.size() > max_name_bytes) {
    return refuse(absl::StatusCode::kInvalidArgument, "add_section",
                  cat("a name must have 1 to ", max_name_bytes, " bytes"));
  }
  if (std::ranges::any_of(sections_, [&](const auto& named) { return named.first == name; })) {
    return refuse(absl::StatusCode::kAlreadyExists, "add_section",
                  cat("this scheduler already has a section named ", quote(name)));
  }
  sections_.emplace_back(name, &section);
  return true;
}

void Engine::remove_section(const Section& section) {
  std::erase_if(sections_, [&](const auto& named) { return named.second == &section; });
}

bool Engine::add_kind(KindRecord kind) {
  if (kind.name.empty() || kind.name.size() > max_name_bytes) {
    return refuse(absl::StatusCode::kInvalidArgument, "define_kind",
                  cat("a name must have 1 to ", max_name_bytes, " bytes"));
  }
  if (kinds_.find(kind.name) != no_index) {
    return refuse(absl::StatusCode::kAlreadyExists, "define_kind",
                  cat("the kind ", quote(kind.name), " is already defined"));
  }
  kinds_.add(std::move(kind));
  return true;
}

std::optional<KindOptions> Engine::find_kind(std::string_view name) const {
  const Index kind = kinds_.find(name);
  return kind == no_index ? std::nullopt : std::optional(kinds_[kind].options);
}

bool Engine::remove_kind(std::string_view name) {
  const Index kind = kinds_.find(name);
  if (kind == no_index) return false;
  std::vector<Pid> doomed;
  for (const auto& named : sections_) {
    const std::vector<Pid> wrappers = named.second->delegating_to(name);
    doomed.insert(doomed.end(), wrappers.begin(), wrappers.end());
  }
  kinds_.remove(kind);
  for (Index index = 0; index < events_.size(); ++index) {
    const Slot& slot = events_[index];
    if (events_.live(index) && slot.has_extra() && events_.extra(slot).facts.kind == kind) {
      doomed.push_back(events_.pid(index));
    }
  }
  for (Index index = 0; index < clocks_.size(); ++index) {
    const ClockNode& clock = clocks_[index];
    if (clock.extra != no_index && events_.extra(clock.extra).facts.kind == kind) {
      doomed.push_back(clock.pid());
    }
  }
  discard_all(doomed);
  if (!busy()) kinds_.sweep();
  return true;
}

absl::Status Engine::check_name_and_kind(std::string_view name, const Kind* kind,
                                         Index& kind_index) const {
  if (name.size() > max_name_bytes) {
    return absl::InvalidArgumentError(
        cat("the name has ", name.size(), " bytes, but the limit is ", max_name_bytes));
  }
  if (kind == nullptr) return absl::OkStatus();
  kind_index = kinds_.find(kind->name);
  if (kind_index == no_index) {
    return absl::NotFoundError(cat("the kind ", quote(kind->name), " is not defined"));
  }
  if (kind->payload.size() > max_payload_bytes) {
    return absl::InvalidArgumentError(cat("the payload of ", quote(kind->name), " has ",
                                          kind->payload.size(), " bytes, but the limit is ",
                                          max_payload_bytes));
  }
  return absl::OkStatus();
}

}  // namespace orrery::core
