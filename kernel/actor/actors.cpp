#include "orrery/actors.h"

#include "actor/stage.h"
#include "orrery/bytes.h"

// Calls that can reach the game's code copy the pointer, in case that destroys the `Actors`.

namespace orrery {

using actor::Stage;

Actors::Actors(Scheduler& world, ActorsOptions options)
    : stage_(std::make_shared<Stage>(world, std::move(options))) {
  stage_->open();
}

Actors::~Actors() { stage_->close(); }

bool Actors::define(std::string_view name, Command command) {
  return stage_->define(name, std::move(command));
}

Actor Actors::add(ActorId id, const ActorOptions& options) {
  return std::shared_ptr(stage_)->add(id, options);
}

Actor Actors::find(ActorId id) const {
  return stage_->scheduler() == nullptr ? Actor() : stage_->handle(stage_->find(id));
}

Actor Actors::owner(Pid pid) const { return stage_->owner(pid); }

std::vector<Actor> Actors::all() const { return stage_->all(); }

std::vector<Actor> Actors::waiting() const { return stage_->waiting(); }

Actor Actors::next(Deadline limit) { return std::shared_ptr(stage_)->next(limit.time()); }

std::vector<Turn> Actors::preview(std::size_t count, Duration cost,
                                  const PreviewOptions& options) const {
  return std::shared_ptr(stage_)->preview(count, cost.time(), options);
}

Input Actors::input(ActorId id, std::string_view command, std::string_view args) {
  return {std::string(actor::submit_kind), pack(id, command, args)};
}

Clock Action::add_clock(ClockOptions options) {
  const std::shared_ptr<Stage> stage = Stage::of(actor_);
  return stage == nullptr ? Clock() : stage->add_stages(*this, std::move(options));
}

}  // namespace orrery
