#include "inspect/meanings.h"

#include <absl/container/flat_hash_set.h>

#include <utility>

#include "actor/saved.h"
#include "calendar/saved.h"
#include "effect/saved.h"
#include "script/saved.h"
#include "snapshot/members.h"
#include "support/text.h"

namespace orrery::inspect {

Meanings::Meanings(const detail::snapshot::Snapshot& snapshot, std::size_t limit) : limit_(limit) {
  detail::snapshot::Members members(snapshot.image);
  const LoadScope scope{.whole = snapshot.image.whole,
                        .find = [&](Pid pid) { return members.find(pid); }};
  // They are in the order of their names, so the actors are known before their effects.
  for (const auto& [name, bytes] : snapshot.sections) {
    absl::Status status;
    if (name == "orrery.actors") {
      status = read_actors(bytes, scope);
    } else if (name == "orrery.effects") {
      status = read_effects(bytes, scope);
    } else if (name == "orrery.scripts") {
      status = read_scripts(bytes, scope);
    } else if (name.starts_with(calendars::timetable_prefix) && !bytes.empty()) {
      status = read_game_clock(name.substr(calendars::timetable_prefix.size()), bytes, scope);
    }
    if (!status.ok()) {
      problems_.push_back(support::cat("section ", support::quote(name), ": ", status.message()));
    }
  }
}

const Meaning& Meanings::of(Pid pid) const {
  const auto found = meanings_.find(pid);
  return found == meanings_.end() || !pid ? none_ : found->second;
}

Kind Meanings::work_of(const detail::snapshot::EventImage& event) const {
  const auto found = scheduled_work_.find(event.pid);
  if (found == scheduled_work_.end()) return {event.kind, event.payload};
  return {found->second.kind, found->second.payload};
}

absl::Status Meanings::read_actors(std::string_view bytes, const LoadScope& scope) {
  const absl::StatusOr<actor::SavedActors> saved = actor::decode(bytes, scope);
  if (!saved.ok()) return saved.status();
  const absl::flat_hash_set<ActorId> waiting(saved->waiting.begin(), saved->waiting.end());
  for (const actor::SavedActor& actor : saved->actors) {
    ActorRow row{actor.id, actor.timers, actor.speed, waiting.contains(actor.id)};
    meanings_[actor.timers] = {"timers", {}, actor.id};
    meanings_[actor.clock] = {"pace", {}, actor.id};
    meanings_[actor.limit] = {"turn limit", {}, actor.id};
    actor.for_each_lane([&](std::string_view /*name*/, const actor::SavedLane& lane) {
      meanings_[lane.turn] = {"turn", {}, actor.id};
      meanings_[lane.watch] = {"check", lane.entries.empty() ? "" : lane.entries.front().command,
                               actor.id};
      for (const actor::SavedEntry& entry : lane.entries) {
        meanings_[entry.pid] = {"command", entry.command, actor.id};
        meanings_[entry.stages] = {"stages", entry.command, actor.id};
        row.commands.add(limit_, [&] { return entry.command; });
      }
    });
    actors_.add(limit_, [&] {
      actor_rows_[actor.timers] = actors_.rows.size();
      return std::move(row);
    });
  }
  return absl::OkStatus();
}

absl::Status Meanings::read_effects(std::string_view bytes, const LoadScope& scope) {
  const absl::StatusOr<detail::effect::SavedEffects> saved = detail::effect::decode(bytes, scope);
  if (!saved.ok()) return saved.status();
  for (const detail::effect::SavedBearer& bearer : saved->bearers) {
    const std::optional<ActorId> actor = of(bearer.clock).actor;
    const auto found = actor_rows_.find(bearer.clock);
    for (const detail::effect::SavedInstance& each : bearer.instances) {
      meanings_[each.end] = {each.is_cooldown ? "cooldown" : "effect", each.name, actor};
      meanings_[each.tick] = {"effect tick", each.name, actor};
      if (found == actor_rows_.end()) continue;
      ActorRow& row = actors_.rows[found->second];
      Listing<EffectRow>& list = each.is_cooldown ? row.cooldowns : row.effects;
      list.add(limit_, [&] { return EffectRow{each.name, each.stacks}; });
    }
  }
  return absl::OkStatus();
}

absl::Status Meanings::read_scripts(std::string_view bytes, const LoadScope& scope) {
  const absl::StatusOr<detail::script::SavedScripts> saved = detail::script::decode(bytes, scope);
  if (!saved.ok()) return saved.status();
  for (const detail::script::SavedScript& script : saved->scripts) {
    const std::optional<ActorId> actor =
        of(scope.find(script.pid()).value_or(LoadScope::Item()).parent).actor;
    for (const detail::script::SavedStrand& strand : script.strands) {
      meanings_[strand.pid] = {strand.number == 0 ? "script" : "script operand", script.name,
                               actor};
    }
  }
  return absl::OkStatus();
}

absl::Status Meanings::read_game_clock(std::string_view name, std::string_view bytes,
                                       const LoadScope& scope) {
  absl::StatusOr<calendars::Saved> saved = calendars::decode(bytes);
  if (!saved.ok()) return saved.status();
  if (absl::Status status = calendars::check_pids(*saved, name, scope); !status.ok()) return status;
  meanings_[saved->clock] = {"calendar", saved->calendar_name};
  for (auto& [pid, schedule] : saved->schedules) {
    meanings_[pid] = {"date schedule", std::string(name)};
    scheduled_work_[pid] = std::move(schedule.work);
  }
  return absl::OkStatus();
}

}  // namespace orrery::inspect
