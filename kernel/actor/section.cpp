// Between the actors' records and their section of a save.

#include <algorithm>
#include <utility>

#include "actor/capture.h"
#include "actor/flow.h"
#include "actor/restraints.h"
#include "actor/saved.h"
#include "actor/system.h"
#include "actor/turns.h"
#include "core/names.h"
#include "support/text.h"

namespace orrery::actor {
namespace {

void check_savable(const ActorSystem& system, Record& actor, const SaveScope& scope,
                   support::Obstacles& obstacles) {
  const auto in_mid_event = [&](const Lane& lane) {
    const Pid event = lane.current() != nullptr ? lane.first->facts.pid : lane.turn;
    return lane.phase == Phase::starting || lane.phase == Phase::acting ||
           (event && !scope.contains(event));
  };
  if (actor.in_start || actor.find_lane(in_mid_event) != nullptr) {
    obstacles.add("in mid-event", [&] {
      return support::cat("actor ", actor.id,
                          " is in the middle of a turn, a start or an effect: use defer");
    });
  }
  check_clocks(system.world(), actor, obstacles);
  actor.find_entry([&](const Entry& entry) {
    check_on_done(actor, entry, obstacles);
    return false;
  });
}

/// For an export that has the actor's own clock and not its timers. The game's events can go alone.
void check_left_behind(const ActorSystem& system, const Record& actor, const SaveScope& scope,
                       support::Obstacles& obstacles) {
  const auto is_the_actors = [&](const EventInfo& event) {
    return core::is_library_name(event.kind) && scope.contains(event.pid);
  };
  if (std::ranges::none_of(system.clock(actor.clock).events(), is_the_actors)) return;
  obstacles.add("left behind", [&] {
    return support::cat("it has turns, commands, effects or scripts of actor ", actor.id,
                        " without the actor: export its timers(), not its clock()");
  });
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

/// Brings a command's name and arguments up to date. One that is dropped is left with no name.
absl::Status upgrade(const ActorSystem& system, SavedEntry& entry, const core::Versions& versions,
                     const LoadScope& scope) {
  const std::string name = std::exchange(entry.command, {});
  const Definition* const definition = system.definitions.find_saved(system.world(), name);
  if (definition == nullptr) return scope.unknown(entry.pid, "the command " + support::quote(name));
  const absl::Status status =
      core::upgrade(system.world(), definition->command->schema, core::version_in(versions, name),
                    entry.args, "command", name);
  if (!status.ok()) return scope.unreadable(entry.pid, status);
  entry.command = definition->name;
  return absl::OkStatus();
}

absl::Status upgrade(const ActorSystem& system, SavedActor& actor, const core::Versions& versions,
                     const LoadScope& scope) {
  absl::Status status;
  const auto upgrade_lane = [&](SavedLane& lane) {
    for (SavedEntry& entry : lane.entries) {
      if (status.ok()) status = upgrade(system, entry, versions, scope);
    }
  };
  upgrade_lane(actor.main);
  for (auto& [name, lane] : actor.side_lanes) upgrade_lane(lane);
  return status;
}

void restore_entry(ActorSystem& system, Lane& lane, const SavedEntry& saved,
                   const Section::PidMap& pids, bool whole) {
  // Stands in for a command that is dropped, until the load cancels its event.
  static const Definition& unknown = *new Definition{"unknown", 0, std::make_unique<Command>()};
  const Definition* const definition = system.definitions.find(system.world(), saved.command);
  const Definition& used = definition != nullptr ? *definition : unknown;
  Entry& entry = system.records.make_entry(
      used, whole ? saved.args : core::with_new_pids(used.command->schema, saved.args, pids));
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
  if (!entry.facts.stages) lose_stages(system, entry);
}

void restore_lane(ActorSystem& system, Record& actor, Lane& lane, const SavedLane& saved,
                  const Section::PidMap& pids, bool whole) {
  for (const SavedEntry& entry : saved.entries) restore_entry(system, lane, entry, pids, whole);
  lane.ready_at = saved.ready_at;
  const bool apart =
      !saved.additions.recovering_from.empty() || actor.stunned_at(system.now(actor));
  lane.ready_if_cured = apart ? saved.additions.ready_if_cured : saved.ready_at;
  const std::string& from_name = saved.additions.recovering_from;
  const Definition* const from =
      from_name.empty() ? nullptr : system.definitions.find_saved(system.world(), from_name);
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
    if (system.alive(actor)) restore_lane(system, actor, actor.lane_named(name), lane, pids, whole);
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
  actor.speed = saved.speed;
  if (system.alive(actor) && !saved.own_rate) system.set_speed(actor, saved.speed);
  // Its effects were dropped. Otherwise their section comes next.
  if (system.alive(actor) && system.gate == nullptr) restrain(system, actor, {});
}

}  // namespace

absl::StatusOr<std::string> ActorSystem::save(const SaveScope& scope) const {
  support::Obstacles obstacles;
  for (const Pid each : scope.clocks) {
    Record* const actor = if_alive(records.with_clock(each));
    if (actor == nullptr) continue;
    if (actor->timers == each) {
      check_savable(*this, *actor, scope, obstacles);
    } else if (!scope.whole && !scope.contains(actor->timers)) {
      check_left_behind(*this, *actor, scope, obstacles);
    }
  }
  if (absl::Status status = obstacles.status(); !status.ok()) return status;
  const auto read_clock = [this](Pid pid) {
    const Clock own = clock(pid);
    return core::Reading{own.now(), own.rate()};
  };
  return capture({records, waiting, definitions, options.normal_speed, read_clock}, scope);
}

absl::StatusOr<Section::Commit> ActorSystem::prepare(std::string_view bytes,
                                                     const LoadScope& scope) {
  absl::StatusOr<SavedActors> saved = decode(bytes, scope);
  if (!saved.ok()) return saved.status();
  for (SavedActor& actor : saved->actors) {
    absl::Status status = scope.whole ? absl::OkStatus() : check_vacant(*this, actor.id);
    if (status.ok()) status = upgrade(*this, actor, saved->versions, scope);
    if (!status.ok()) return status;
  }
  return Commit([self = shared_from_this(), whole = scope.whole, parsed = *std::move(saved),
                 on_dones = OnDones()](const PidMap& pids) mutable {
    if (whole) {
      on_dones = self->take_on_dones();
      self->forget_all();
    }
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
