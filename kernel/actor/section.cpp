// Between the actors' records and their section of a save.

#include <algorithm>
#include <utility>

#include "actor/flow.h"
#include "actor/restraints.h"
#include "actor/saved.h"
#include "actor/system.h"
#include "actor/turns.h"
#include "support/text.h"

namespace orrery::actor {
namespace {

/// Stands for a clock that a load did not bring.
constexpr Pid no_such_pid(~std::uint64_t{0});

absl::Status check_savable(const ActorSystem& system, Record& actor, const SaveScope& scope) {
  const auto in_mid_event = [&](const Lane& lane) {
    const Pid event = lane.current() != nullptr ? lane.first->facts.pid : lane.turn;
    return lane.phase == Phase::starting || lane.phase == Phase::acting ||
           (event && !scope.contains(event));
  };
  if (actor.in_start || actor.find_lane(in_mid_event) != nullptr) {
    return absl::FailedPreconditionError(support::cat(
        "actor ", actor.id, " is in the middle of a turn, a start or an effect: use defer"));
  }
  if (system.clock(actor.clock).parent().pid() != actor.timers) {
    return absl::FailedPreconditionError(
        support::cat("the clock of actor ", actor.id,
                     " was moved away from its timers: move it back, and use Actor::move_to"));
  }
  const Entry* const hooked = actor.find_entry(
      [](const Entry& entry) { return entry.has_on_done() && !entry.facts.transient_on_done; });
  if (hooked == nullptr) return absl::OkStatus();
  return absl::FailedPreconditionError(support::cat(
      "the command ", support::quote(hooked->definition->name), " of actor ", actor.id,
      " has a closure as its on_done, which cannot be saved: use Command::on_end, or set "
      "transient_on_done"));
}

SavedLane capture(const ActorSystem& system, const Record& actor, const Lane& lane,
                  const SaveScope& scope) {
  SavedLane saved;
  saved.ready_at = lane.ready_at;
  saved.turn = lane.turn;
  saved.between = lane.phase == Phase::between;
  if (const Entry* const current = lane.current()) {
    saved.current = current->facts.pid;
    // Nothing tells the actor when its periodic check is cancelled by pid.
    if (current->facts.watch && scope.contains(current->facts.watch)) {
      saved.watch = current->facts.watch;
    }
  }
  for (const Entry* entry = lane.first; entry != nullptr; entry = entry->next) {
    const Entry::Facts& facts = entry->facts;
    saved.entries.push_back({facts.pid, entry->definition->name, entry->args, facts.number,
                             facts.repeats, facts.left, facts.stages, facts.recovery,
                             facts.progress != Progress::waiting, entry->suspended(),
                             facts.afterwards == Entry::Afterwards::repeat});
  }
  const Time now = system.now(actor);
  const Definition* const from =
      lane.ready_if_cured > now ? system.definitions.at(lane.recovering_from) : nullptr;
  if (from != nullptr) saved.additions.recovering_from = from->name;
  if (from != nullptr || actor.stunned_at(now))
    saved.additions.ready_if_cured = lane.ready_if_cured;
  saved.additions.held_back = lane.phase == Phase::held_back;
  return saved;
}

SavedActor capture(const ActorSystem& system, const Record& actor, const SaveScope& scope) {
  SavedActor saved;
  saved.id = actor.id;
  saved.timers = actor.timers;
  saved.clock = actor.clock;
  saved.holds = actor.holds();
  saved.speed = actor.speed;
  saved.last_number = actor.last_number;
  saved.control = actor.control;
  saved.priority = actor.priority;
  saved.main = capture(system, actor, actor.main, scope);
  if (actor.extras == nullptr) return saved;
  const Extras& extras = *actor.extras;
  if (extras.stunned_until > system.now(actor)) saved.stunned_until = extras.stunned_until;
  if (extras.wasted_at == actor.main.ready_at) saved.wasted_at = extras.wasted_at;
  if (!saved.main.additions.recovering_from.empty()) saved.spent = extras.spent;
  saved.speed_factor = {extras.restraints.speed.numerator(), extras.restraints.speed.denominator()};
  saved.held = extras.restraints.held;
  if (scope.whole) saved.seat = extras.seat;
  if (scope.whole && extras.limit && scope.contains(extras.limit)) saved.limit = extras.limit;
  for (const auto& [tag, rate] : extras.rates)
    saved.rates[tag] = {rate.numerator(), rate.denominator()};
  for (const auto& [name, lane] : extras.side_lanes) {
    saved.side_lanes[name] = capture(system, actor, lane, scope);
  }
  return saved;
}

absl::Status check_vacant(const ActorSystem& system, ActorId id) {
  Record* const old = system.records.find(id);
  if (old == nullptr) return absl::OkStatus();
  if (old->life == Record::Life::alive) {
    return absl::AlreadyExistsError(support::cat("there is already an actor with id ", id));
  }
  if (old->find_entry([](const Entry& /*any*/) { return true; }) == nullptr)
    return absl::OkStatus();
  return absl::FailedPreconditionError(
      support::cat("the last actor with id ", id, " is still ending: import from an event"));
}

absl::Status check_commands(const ActorSystem& system, const SavedActor& actor,
                            const LoadScope& scope) {
  absl::Status status;
  actor.for_each_lane([&](std::string_view /*name*/, const SavedLane& lane) {
    for (const SavedEntry& entry : lane.entries) {
      if (status.ok() && system.definitions.find(system.world(), entry.command) == nullptr) {
        status = scope.unknown(entry.pid, "the command " + support::quote(entry.command));
      }
    }
  });
  return status;
}

void restore_entry(ActorSystem& system, Lane& lane, const SavedEntry& saved,
                   const Section::PidMap& pids) {
  // Stands in for a command that is dropped, until the load cancels its event.
  static const Definition& unknown = *new Definition{"unknown", 0, std::make_unique<Command>()};
  const Definition* const definition = system.definitions.find(system.world(), saved.command);
  Entry& entry =
      system.records.make_entry(definition != nullptr ? *definition : unknown, saved.args);
  entry.facts = {.pid = pids(saved.pid),
                 .repeats = saved.repeats,
                 .left = std::max(saved.left, Time(-1)),
                 .recovery = saved.recovery,
                 .number = saved.number,
                 .progress = saved.started || saved.stages ? Progress::started : Progress::waiting,
                 .afterwards = saved.again ? Entry::Afterwards::repeat : Entry::Afterwards::finish};
  if (saved.suspended) entry.facts.progress = Progress::suspended;
  lane.insert(entry, lane.size);
  if (!saved.stages) return;
  entry.facts.stages = pids(saved.stages);
  if (entry.facts.stages) return;
  // They were transient, and nothing else would end the command.
  entry.facts.stages = no_such_pid;
  system.world().reschedule(entry.facts.pid, Time::zero());
}

void restore_lane(ActorSystem& system, Record& actor, Lane& lane, const SavedLane& saved,
                  const Section::PidMap& pids) {
  for (const SavedEntry& entry : saved.entries) restore_entry(system, lane, entry, pids);
  lane.ready_at = saved.ready_at;
  const bool apart =
      !saved.additions.recovering_from.empty() || actor.stunned_at(system.now(actor));
  lane.ready_if_cured = apart ? saved.additions.ready_if_cured : saved.ready_at;
  const Definition* const from =
      system.definitions.find(system.world(), saved.additions.recovering_from);
  lane.recovering_from = from == nullptr ? 0 : from->name_id;
  lane.turn = pids(saved.turn);
  if (lane.turn) {
    lane.phase = Phase::before_turn;
  } else if (saved.current) {
    lane.first->facts.watch = pids(saved.watch);
    lane.phase = saved.additions.held_back ? Phase::held_back : Phase::wind_up;
    if (lane.first->facts.stages) lane.phase = Phase::stages;
  } else if (saved.between) {
    const Time now = system.now(actor);
    schedule_turn(system, actor, lane, std::max(now, lane.ready_at),
                  lane.ready_at > now ? Pace::in_line : Pace::at_once);
  }
}

void restore(ActorSystem& system, const SavedActor& saved, const Section::PidMap& pids,
             bool whole) {
  Record& actor = system.adopt(saved.id, pids(saved.timers), pids(saved.clock), saved.control);
  const Pin pin(system.records, actor);
  actor.last_number = saved.last_number;
  actor.priority = saved.priority;
  if (saved.holds) {
    // A clock that stayed behind becomes a pid that names nothing, so the actor holds its zone.
    const bool same = whole || saved.holds == system.world().root().pid();
    const Pid holds = same ? saved.holds : pids(saved.holds);
    actor.ensure_extras().holds = holds ? holds : no_such_pid;
  }
  if (saved.stunned_until > Time::zero()) actor.ensure_extras().stunned_until = saved.stunned_until;
  if (saved.wasted_at >= Time::zero()) actor.ensure_extras().wasted_at = saved.wasted_at;
  if (saved.spent > Time::zero()) actor.ensure_extras().spent = saved.spent;
  const Restraints restraints{{saved.speed_factor.first, saved.speed_factor.second}, saved.held};
  if (restraints != Restraints()) actor.ensure_extras().restraints = restraints;
  for (const auto& [tag, terms] : saved.rates) {
    actor.ensure_extras().rates[tag] = {terms.first, terms.second};
  }
  saved.for_each_lane([&](std::string_view name, const SavedLane& lane) {
    if (system.alive(actor)) restore_lane(system, actor, actor.lane_named(name), lane, pids);
  });
  if (!system.alive(actor)) return;
  if (!whole) {
    system.world().release(actor.main.turn);
  } else if (saved.seat == Seat::cleared) {
    actor.ensure_extras().seat = saved.seat;
  } else if (saved.seat != Seat::none) {
    system.waiting.join_round(actor, clock_to_hold(system, actor).pid(), saved.seat);
  }
  if (whole && saved.limit) actor.ensure_extras().limit = saved.limit;
  // The normal speed may have changed since.
  if (system.alive(actor)) system.set_speed(actor, saved.speed);
  // Its effects were dropped. Otherwise their section comes next.
  if (system.alive(actor) && system.gate == nullptr) restrain(system, actor, {});
}

}  // namespace

absl::StatusOr<std::string> ActorSystem::save(const SaveScope& scope) const {
  SavedActors saved;
  for (const Pid each : scope.clocks) {
    Record* const actor = if_alive(records.with_clock(each));
    if (actor == nullptr || actor->timers != each) continue;
    if (absl::Status status = check_savable(*this, *actor, scope); !status.ok()) return status;
    saved.actors.push_back(capture(*this, *actor, scope));
  }
  if (saved.actors.empty()) return std::string();
  for (Record* each = waiting.first(); scope.whole && each != nullptr;
       each = Waiting::after(*each)) {
    saved.waiting.push_back(each->id);
  }
  return encode(saved);
}

absl::StatusOr<Section::Commit> ActorSystem::prepare(std::string_view bytes,
                                                     const LoadScope& scope) {
  absl::StatusOr<SavedActors> saved = decode(bytes, scope);
  if (!saved.ok()) return saved.status();
  for (const SavedActor& actor : saved->actors) {
    absl::Status status = scope.whole ? absl::OkStatus() : check_vacant(*this, actor.id);
    if (status.ok()) status = check_commands(*this, actor, scope);
    if (!status.ok()) return status;
  }
  return Commit([self = shared_from_this(), whole = scope.whole,
                 parsed = *std::move(saved)](const PidMap& pids) {
    if (whole) self->forget_all();
    for (const SavedActor& actor : parsed.actors) {
      if (self->scheduler() != nullptr) restore(*self, actor, pids, whole);
    }
    if (!whole) return;
    for (const ActorId id : parsed.waiting) {
      Record* const actor = self->find(id);
      if (actor == nullptr) continue;
      self->waiting.add(*actor);
      // The program that saved it may have had no limit.
      start_limit(*self, *actor);
    }
  });
}

}  // namespace orrery::actor
