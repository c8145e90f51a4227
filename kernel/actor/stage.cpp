#include "actor/stage.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "core/misuse.h"
#include "orrery/bytes.h"

namespace orrery::actor {

using support::cat;
using support::quote;

Stage::Stage(Scheduler& world, ActorsOptions options)
    : root_(world.root()), options_(std::move(options)) {}

void Stage::open() {
  Scheduler* const world = scheduler();
  if (world == nullptr) return;
  if (options_.normal_speed <= 0) {
    world->report(absl::InvalidArgumentError(
        cat("Actors: normal_speed is ", options_.normal_speed, ", but must be positive")));
  } else if (options_.queue_cap < 1 || options_.queue_cap > max_queue_cap) {
    world->report(absl::InvalidArgumentError(
        cat("Actors: queue_cap is ", options_.queue_cap, ", but must be 1 to ", max_queue_cap)));
  } else {
    open_ = world->add_section("orrery.actors", *this);
  }
  if (!open_) {
    root_ = {};
    return;
  }

  // The kinds share the stage, so it outlasts a callback that destroys its `Actors`.
  const std::shared_ptr<Stage> self = shared_from_this();
  const auto hook = [self](auto on_cancel) {
    const auto told = [self, on_cancel](Pid pid, std::string_view payload, CancelReason reason) {
      ActorId id = 0;
      Record* const record = unpack(payload, id).ok() ? self->records_.find(id) : nullptr;
      if (record == nullptr) return;
      const bool alive = record->clock.alive();
      for (Entry& entry : record->queue) {
        const bool concerned = !alive || entry.pid == pid || entry.stages == pid;
        if (concerned && reason == CancelReason::discarded) entry.discarded = true;
      }
      if (alive) {
        on_cancel(*self, self->handle(record), pid, reason);
      } else {
        self->remove(id, record->timers.pid());
      }
    };
    return KindOptions{.on_cancel = told, .told_if_discarded = true};
  };
  world->define_kind(
      actor_kind, [] {}, hook([](Stage& stage, const Actor& actor, Pid pid, CancelReason) {
        stage.remove(actor.id(), pid);
      }));
  world->define_kind(
      command_kind, [self](Event& event) { self->on_command(event); },
      hook([](Stage& stage, const Actor& actor, Pid pid, CancelReason) {
        stage.finish(actor, pid, Outcome::cancelled, {}, Pace::in_line);
      }));
  world->define_kind(
      turn_kind, [self](Event& event) { self->on_turn(event); },
      hook([](Stage& stage, const Actor& actor, Pid pid, CancelReason) {
        stage.on_turn_cancelled(actor, pid);
      }));
  world->define_kind(
      stages_kind, [] {}, hook([](Stage& stage, const Actor& actor, Pid pid, CancelReason reason) {
        stage.on_stages_ended(actor, pid, reason);
      }));
  world->define_kind(watch_kind, [self](Event& event) { self->on_watch(event); });
  world->define_kind(submit_kind, [self](Event& event) { self->on_submit(event); });
}

void Stage::close() {
  core::require_may_change(root_, "an Actors was destroyed");
  Scheduler* const world = scheduler();
  support::Anchors::remove(anchor_);
  root_ = {};
  if (world == nullptr) return;
  world->remove_section(*this);
  // The game is being torn down, so its `on_done` functions are not called.
  records_.clear();
  for (const std::string_view kind :
       {actor_kind, command_kind, turn_kind, stages_kind, watch_kind, submit_kind}) {
    world->remove_kind(kind);
  }
}

std::shared_ptr<Stage> Stage::of(const Actor& actor) {
  auto* const stage = support::Anchors::find<Stage>(actor.anchor_);
  return stage == nullptr ? nullptr : stage->shared_from_this();
}

bool Stage::refuse(std::string_view call, std::string_view why) const {
  core::report(scheduler(), absl::FailedPreconditionError(cat(call, ": ", why)));
  return false;
}

Record* Stage::find(ActorId id) const {
  Record* const record = records_.find(id);
  // A record outlives its clocks until their cancel hook has run.
  return record != nullptr && record->clock.alive() ? record : nullptr;
}

Record* Stage::find(const Actor& actor) const {
  Record* const record = find(actor.id());
  return record != nullptr && record->timers.pid() == actor.pid() ? record : nullptr;
}

Actor Stage::handle(const Record* record) const {
  return record == nullptr ? Actor() : Actor(anchor_, record->id, record->timers.pid());
}

std::vector<Actor> Stage::all() const {
  std::vector<Actor> actors;
  if (scheduler() == nullptr) return actors;
  for (const ActorId id : records_.ids()) {
    if (const Record* const record = find(id)) actors.push_back(handle(record));
  }
  return actors;
}

Actor Stage::actor_of(std::string_view payload) const {
  ActorId id = 0;
  return unpack(payload, id).ok() ? handle(find(id)) : Actor();
}

Actor Stage::owner(Pid pid) const {
  const Scheduler* const world = scheduler();
  if (world == nullptr) return {};
  const std::optional<EventInfo> event = world->info(pid);
  for (Clock clock = world->find_clock(event ? event->clock : pid); clock; clock = clock.parent()) {
    if (const std::optional<ActorId> id = records_.id_of(clock.pid())) return handle(find(*id));
  }
  return {};
}

Action Stage::action_for(const Actor& actor, const Entry& entry) {
  return {actor, entry.definition->name, entry.args, entry.pid, entry.repeats};
}

bool Stage::define(std::string_view name, Command command) {
  if (scheduler() == nullptr) return refuse("define", unusable);
  if (name.size() > max_name_bytes || std::ranges::all_of(name, absl::ascii_isdigit)) {
    return refuse("define", cat("a command's name must have 1 to ", max_name_bytes,
                                " bytes and not be a number, unlike ", quote(name)));
  }
  std::unique_ptr<Definition>& definition = definitions_[std::string(name)];
  if (definition) return refuse("define", cat("the command ", quote(name), " is already defined"));
  definition = std::make_unique<Definition>(Definition{std::string(name), std::move(command)});
  return true;
}

Actor Stage::add(ActorId id, const ActorOptions& options) {
  const Clock& zone = options.zone ? options.zone : root_;
  if (scheduler() == nullptr || zone.scheduler() != scheduler()) {
    refuse("add", scheduler() == nullptr ? unusable
                                         : "the zone is not a clock of these Actors' scheduler");
    return {};
  }
  if (const Record* const old = records_.find(id); old != nullptr && find(id) == nullptr) {
    remove(id, old->timers.pid());
  }
  if (records_.find(id) != nullptr) {
    refuse("add", cat("there is already an actor with id ", id));
    return {};
  }

  auto record = std::make_unique<Record>();
  record->id = id;
  record->control = options.control;
  record->holds = options.holds.pid();
  record->timers = zone.add_clock({.name = options.name, .kind = {actor_kind, pack(id)}});
  if (record->timers) record->clock = record->timers.add_clock();
  if (!record->clock) {
    scheduler()->cancel(record->timers.pid());
    return {};
  }
  set_speed(*record, options.speed.value_or(options_.normal_speed));
  Actor actor = handle(&records_.add(std::move(record)));
  proceed(actor, Pace::in_line);
  return actor;
}

bool Stage::set_speed(Record& record, int speed) const {
  record.speed = speed;
  return record.clock.set_rate({std::max(speed, 0), options_.normal_speed});
}

void Stage::remove(ActorId id, Pid pid) {
  const Record* const found = records_.find(id);
  if (found == nullptr || found->timers.pid() != pid) return;
  const std::unique_ptr<Record> record = records_.take(id);
  std::erase(waiting_, id);
  scheduler()->cancel(pid);
  for (const Entry& entry : record->queue) {
    if (!entry.discarded) tell(handle(record.get()), entry.on_done, Outcome::cancelled, {});
  }
}

}  // namespace orrery::actor
