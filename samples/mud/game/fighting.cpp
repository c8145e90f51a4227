// Slapping and charging: commands whose target can get away during the wind-up.

#include <absl/strings/str_format.h>

#include "game/features.h"

namespace mud {
namespace {

constexpr int slap_damage = 1;
constexpr int charge_damage = 5;

void slap(World& world, const Character& attacker, Character& victim) {
  world.tell(attacker, absl::StrFormat("You slap %s.", victim.name));
  world.tell(victim, absl::StrFormat("%s slaps you. It stings.", attacker.name));
  world.tell_room(attacker.room, absl::StrFormat("%s slaps %s.", attacker.name, victim.name),
                  {&attacker, &victim});
  wound(world, victim, slap_damage);
}

void bowl_over(World& world, const Character& attacker, Character& victim) {
  world.tell(attacker, absl::StrFormat("You charge into %s, who goes flying.", victim.name));
  world.tell(victim, absl::StrFormat("%s charges into you. You go flying.", attacker.name));
  world.tell_room(
      attacker.room,
      absl::StrFormat("%s charges into %s, who goes flying.", attacker.name, victim.name),
      {&attacker, &victim});
  world.actor(victim).stun(10 * tick);
  wound(world, victim, charge_damage);
}

}  // namespace

absl::Status check_victim(World& world, const orrery::Action& action) {
  if (action.args().empty()) return refusal(absl::StrFormat("%s whom?", action.name()));
  Character& attacker = world.doer(action);
  const absl::StatusOr<Character*> victim = world.find_near(attacker, action.args());
  if (victim.ok() && *victim == &attacker) return refusal("You think better of it.");
  return victim.status();
}

Character& victim_of(World& world, const orrery::Action& action) {
  return *world.find_near(world.doer(action), action.args()).value();
}

void define_fighting(World& world) {
  const auto in_reach = [&world](const orrery::Action& action) {
    return check_victim(world, action);
  };

  world.define({.name = "slap", .arguments = "NAME", .help = "Quick, and mostly harmless."},
               {.wind_up = 2 * tick,
                .recovery = 3 * tick,
                .entry_check = in_reach,
                .execution_check = in_reach,
                .effect =
                    [&world](orrery::Action& action) {
                      slap(world, world.doer(action), victim_of(world, action));
                    },
                .on_failure = tell_why(world)});

  world.define(
      {.name = "charge", .arguments = "NAME", .help = "Knock someone down, if they stay put."},
      {.wind_up = 10 * tick,
       .recovery = 5 * tick,
       .entry_check = in_reach,
       .execution_check = in_reach,
       .on_start =
           [&world](const orrery::Action& action) {
             world.narrate(world.doer(action), "You lower your head and start to run.",
                           "snorts, paws the ground and starts to run.");
           },
       .effect =
           [&world](orrery::Action& action) {
             bowl_over(world, world.doer(action), victim_of(world, action));
           },
       .on_failure =
           [&world](orrery::Action& action, const absl::Status& why) {
             world.narrate(world.doer(action),
                           absl::StrFormat("%s You charge on, and fall flat.", why.message()),
                           "charges at nobody, and falls flat.");
             action.set_recovery(20 * tick);
           }});
}

}  // namespace mud
