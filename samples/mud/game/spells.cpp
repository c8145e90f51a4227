// Mana, a fireball that runs in a sub-queue, and spells that change speed for a while.

#include <absl/strings/str_format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>

#include "game/features.h"
#include "game/text.h"

namespace mud {
namespace {

constexpr int fireball_mana = 40;
constexpr int skill_per_fireball = 25;
constexpr auto stage_length = 6 * tick;
constexpr auto spell_check = 3 * tick;
constexpr int charm_mana = 10;
constexpr auto charm_length = 300 * tick;

const orrery::TypedKind<orrery::ActorId> mana_gain("mana");
/// The caster, and the target as it was typed.
const orrery::TypedKind<orrery::ActorId, std::string> fireball_stage("fireball");
const orrery::TypedKind<orrery::ActorId> charm_end("charm");

// Mana

absl::Status check_mana(const Character& caster, int cost) {
  if (caster.mana >= cost) return absl::OkStatus();
  return refusal(absl::StrFormat("That takes %d mana, and you have %d.", cost, caster.mana));
}

// The timer exists only while there is mana to regain, so an idle character costs nothing.
void spend_mana(World& world, Character& caster, int cost) {
  caster.mana -= cost;
  world.actor(caster).timers().every(10 * tick, mana_gain(caster.id),
                                     {.if_exists = orrery::IfExists::keep});
}

void regain_mana(World& world, const orrery::Event& event, orrery::ActorId id) {
  if (++world.character(id).mana >= full_mana) world.scheduler.cancel(event.pid());
}

// Fireball

struct Narration {
  std::string_view subject_sees;
  std::string_view others_see;
};

constexpr std::array<Narration, 4> fireball_stages{{
    {"Sparks gather between your palms.", "cups a swarm of sparks."},
    {"The sparks knot into a ball of flame.", "kneads the sparks into a ball of flame."},
    {"You hurl the fireball!", "hurls a fireball!"},
    {"Your fireball bursts!", "ducks as the fireball bursts!"},
}};

/// The target is a character, or the room's tinder: "hay cart", "cart" or nothing at all.
absl::Status check_fireball(World& world, const orrery::Action& action) {
  Character& caster = world.doer(action);
  absl::Status status = check_mana(caster, fireball_mana);
  const std::string_view tinder = room(caster.room).tinder;
  const std::string target = lower_case(action.args());
  if (!target.empty() && target != tinder && !tinder.ends_with(' ' + target)) {
    status.Update(world.find_near(caster, action.args()).status());
  }
  return status;
}

// The stages get a clock of their own. It runs at the caster's skill, beneath the clock that runs
// at the caster's speed, so haste hurries it too and cancelling the command ends it.
void cast_fireball(World& world, orrery::Action& action) {
  Character& caster = world.doer(action);
  spend_mana(world, caster, fireball_mana);
  const orrery::Clock spell =
      action.add_clock({.rate = {caster.skill, novice_skill}, .check_every = spell_check});
  spell.every(stage_length, fireball_stage(caster.id, action.args()),
              {.count = std::ssize(fireball_stages)});
}

// The last stage waits for a check, like the others.
orrery::Time casting_time(World& world, const orrery::Action& action) {
  const orrery::Time stages = std::ssize(fireball_stages) * stage_length;
  const orrery::Time at_skill = stages * novice_skill / world.doer(action).skill;
  return (at_skill + spell_check - orrery::Time(1)) / spell_check * spell_check;
}

void burst(World& world, Character& caster, std::string_view target) {
  if (const absl::StatusOr<Character*> victim = world.find_near(caster, target); victim.ok()) {
    world.narrate(**victim, "The blast takes your eyebrows off.", "reels, and smokes a little.");
    world.actor(**victim).stun(20 * tick);
  }
  ignite(world, caster.room);
  caster.skill = std::min(caster.skill + skill_per_fireball, master_skill);
}

void advance_fireball(World& world, const orrery::Event& event, orrery::ActorId id,
                      std::string_view target) {
  const auto stage = static_cast<std::size_t>(event.call() - 1);
  Character& caster = world.character(id);
  world.narrate(caster, fireball_stages.at(stage).subject_sees,
                fireball_stages.at(stage).others_see);
  if (stage + 1 == fireball_stages.size()) burst(world, caster, target);
}

void define_fireball(World& world) {
  world.scheduler.define_kind(fireball_stage, std::bind_front(advance_fireball, std::ref(world)));
  const auto check = std::bind_front(check_fireball, std::ref(world));
  world.define(
      {.name = "fireball", .arguments = "[NAME]", .help = "40 mana. Quicker with practice."},
      {.wind_up = 2 * tick,
       .recovery = 5 * tick,
       .entry_check = check,
       .execution_check = check,
       .effect = std::bind_front(cast_fireball, std::ref(world)),
       .on_failure = tell_why(world),
       .expected_stages = std::bind_front(casting_time, std::ref(world))});
}

// Haste and slow

// A charm is nothing but the timer that will end it, so there is no flag to save or to forget.
void update_speed(World& world, const Character& who) {
  const orrery::Actor actor = world.actor(who);
  int speed = who.natural_speed;
  if (actor.timers().find("haste")) speed *= 2;
  if (actor.timers().find("slow")) speed /= 2;
  actor.set_speed(speed);
}

void end_charm(World& world, const orrery::Event& event, orrery::ActorId id) {
  const Character& who = world.character(id);
  update_speed(world, who);
  world.tell(who, absl::StrFormat("The %s spell wears off.", event.name()));
}

void define_charm(World& world, const Verb& verb, Narration onset) {
  const auto target = [&world](const orrery::Action& action) {
    return world.find_near(world.doer(action), action.args().empty() ? "me" : action.args());
  };
  const auto check = [&world, target](const orrery::Action& action) {
    absl::Status status = check_mana(world.doer(action), charm_mana);
    status.Update(target(action).status());
    return status;
  };
  const auto cast = [&world, target, onset](const orrery::Action& action) {
    const Character& charmed = *target(action).value();
    spend_mana(world, world.doer(action), charm_mana);
    // On `timers()` and not `clock()`, or haste would hurry its own end.
    world.actor(charmed).timers().after(
        charm_length, charm_end(charmed.id),
        {.name = action.name(), .if_exists = orrery::IfExists::replace});
    update_speed(world, charmed);
    world.narrate(charmed, onset.subject_sees, onset.others_see);
  };
  world.define(verb, {.wind_up = 5 * tick,
                      .entry_check = check,
                      .execution_check = check,
                      .effect = cast,
                      .on_failure = tell_why(world)});
}

}  // namespace

void define_spells(World& world) {
  world.scheduler.define_kind(mana_gain, std::bind_front(regain_mana, std::ref(world)));
  world.scheduler.define_kind(charm_end, std::bind_front(end_charm, std::ref(world)));
  define_fireball(world);
  define_charm(world,
               {.name = "haste", .arguments = "[NAME]", .help = "10 mana. Double speed for 30 s."},
               {"You feel quick as a wren.", "blurs with sudden haste."});
  define_charm(world,
               {.name = "slow", .arguments = "[NAME]", .help = "10 mana. Half speed for 30 s."},
               {"You feel slow, as if wading through honey.", "slows to a wade."});
}

}  // namespace mud
