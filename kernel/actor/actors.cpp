#include "orrery/actors.h"

#include "actor/flow.h"
#include "actor/forecast.h"
#include "actor/system.h"
#include "actor/turns.h"
#include "orrery/bytes.h"

// The game's code may destroy the `Actors`, so calls that reach it use only their `Visit` after it.

namespace orrery {

using actor::ActorSystem;

Actors::Actors(Scheduler& world, ActorsOptions options)
    : system_(std::make_shared<ActorSystem>(world, std::move(options))) {
  system_->open();
}

Actors::~Actors() { system_->close(); }

bool Actors::define(std::string_view name, Command command) {
  return std::shared_ptr(system_)->define(name, std::move(command));
}

Actor Actors::add(ActorId id, const ActorOptions& options) {
  ActorSystem& system = *system_;
  if (system.scheduler() == nullptr) {
    system.refuse("add", actor::unusable);
    return {};
  }
  const actor::Visit visit(system);
  return system.add(id, options);
}

Actor Actors::find(ActorId id) const {
  return system_->scheduler() == nullptr ? Actor() : system_->handle(system_->find(id));
}

Actor Actors::owner(Pid pid) const {
  return system_->scheduler() == nullptr ? Actor() : system_->handle(system_->owner(pid));
}

std::vector<Actor> Actors::all() const {
  std::vector<Actor> actors;
  if (system_->scheduler() == nullptr) return actors;
  for (const ActorId id : system_->records.ids()) {
    if (const actor::Record* const record = system_->find(id)) {
      actors.push_back(system_->handle(*record));
    }
  }
  return actors;
}

std::vector<Actor> Actors::waiting() const {
  std::vector<Actor> actors;
  if (system_->scheduler() == nullptr) return actors;
  for (auto* each = system_->waiting.first(); each != nullptr;
       each = actor::Waiting::after(*each)) {
    if (system_->alive(*each) && is_waiting(*system_, *each))
      actors.push_back(system_->handle(*each));
  }
  return actors;
}

Actor Actors::next(Deadline limit) {
  const std::shared_ptr<ActorSystem> system = system_;
  Scheduler* const world = system->scheduler();
  if (world == nullptr) return {};
  world->run_until(limit, {.until = [&] { return longest_waiting(*system) != nullptr; }});
  return system->handle(longest_waiting(*system));
}

std::vector<Turn> Actors::preview(std::size_t count, Duration cost,
                                  const PreviewOptions& options) const {
  ActorSystem& system = *system_;
  if (system.scheduler() == nullptr) return {};
  const actor::Visit visit(system);
  return actor::preview(system, count, cost.time(), options);
}

Input Actors::input(ActorId id, std::string_view command, std::string_view args) {
  return {std::string(actor::submit_kind), pack(id, command, args)};
}

void Action::wait(Duration duration) {
  if (in_start_check_) {
    wait_ = duration.time();
  } else if (const ActorSystem* const system = ActorSystem::behind(actor_)) {
    system->refuse("wait", "only a command's start_check can make it wait");
  }
}

// NOLINTNEXTLINE(*-function-const): only an effect may call it, and a check gets a const Action.
Clock Action::add_clock(ClockOptions options) {
  return actor::Flow::add_stages(*this, std::move(options));
}

}  // namespace orrery
