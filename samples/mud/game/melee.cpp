// Combat rounds: one command that repeats, in a lane of its own, so that a fighter can still cast
// or walk away.

#include <absl/strings/str_format.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "game/features.h"

namespace mud {
namespace {

constexpr int blow_damage = 10;
constexpr std::string_view melee_lane = "melee";

bool is_fighting(const orrery::Actor& actor) {
  const std::vector<orrery::QueueEntry> queue = actor.queue();
  return std::ranges::find(queue, melee_lane, &orrery::QueueEntry::lane) != queue.end();
}

absl::Status check_opponent(World& world, const orrery::Action& action) {
  if (absl::Status status = check_victim(world, action); !status.ok()) return status;
  const Character& victim = victim_of(world, action);
  return victim.life > 0 ? absl::OkStatus() : refusal(victim.name + " is out cold.");
}

absl::Status check_new_fight(World& world, const orrery::Action& action) {
  if (is_fighting(action.actor())) return refusal("You are fighting already.");
  return check_opponent(world, action);
}

void strike(World& world, orrery::Action& round) {
  const Character& attacker = world.doer(round);
  Character& victim = victim_of(world, round);
  world.tell(attacker, absl::StrFormat("You hit %s.", victim.name));
  world.tell(victim, absl::StrFormat("%s hits you.", attacker.name));
  world.tell_room(attacker.room, absl::StrFormat("%s hits %s.", attacker.name, victim.name),
                  {&attacker, &victim});
  wound(world, victim, blow_damage);
  if (victim.life == 0) return;
  round.repeat();
  // Refused if the victim is fighting already, or has a full queue.
  world.actor(victim).submit("kill", attacker.name).IgnoreError();
}

}  // namespace

void define_melee(World& world) {
  world.define({.name = "kill", .arguments = "NAME", .help = "Trade blows until one of you drops."},
               {.wind_up = 10 * tick,
                .recovery = 10 * tick,
                .entry_check = std::bind_front(check_new_fight, std::ref(world)),
                .execution_check = std::bind_front(check_opponent, std::ref(world)),
                .effect = std::bind_front(strike, std::ref(world)),
                .on_failure = tell_why(world),
                .lane = std::string(melee_lane)});
}

}  // namespace mud
