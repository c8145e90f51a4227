// Spells that put an effect on someone, and one that takes them off.

#include <absl/strings/str_format.h>

#include <functional>
#include <optional>
#include <utility>

#include "game/features.h"

namespace mud {
namespace {

constexpr int damage_per_dose = 2;

/// Cast on someone in the room, or by default on oneself.
struct Spell {
  int mana = 0;
  /// If it has one, it is named after the command.
  std::optional<orrery::Cooldown> cooldown{};
  std::function<void(const Character& caster, const Character& target)> work{};
};

void define_spell(World& world, const Verb& verb, const Spell& spell) {
  const auto target = [&world](const orrery::Action& action) {
    return world.find_near(world.doer(action), action.args().empty() ? "me" : action.args());
  };
  const auto check = [&world, target, mana = spell.mana](const orrery::Action& action) {
    absl::Status status = check_mana(world.doer(action), mana);
    status.Update(target(action).status());
    return status;
  };
  const auto cast = [&world, target, spell](const orrery::Action& action) {
    spend_mana(world, world.doer(action), spell.mana);
    spell.work(world.doer(action), *target(action).value());
  };
  orrery::Command command{.wind_up = 5 * tick,
                          .entry_check = check,
                          .execution_check = check,
                          .effect = cast,
                          .on_failure = tell_why(world)};
  if (spell.cooldown) {
    world.define_cooldown(verb.name, *spell.cooldown);
    command.cooldowns.emplace_back(verb.name);
  }
  world.define(verb, std::move(command));
}

void wear_off(World& world, const orrery::ActiveEffect& spell, orrery::EffectEnd why) {
  world.tell(world.bearer(spell),
             absl::StrFormat("The %s spell %s.", spell.name,
                             why == orrery::EffectEnd::expired ? "wears off" : "is broken"));
}

void define_charm(World& world, const Verb& verb, orrery::Rate speed, Narration onset) {
  world.effects.define(verb.name, {.duration = 300 * tick,
                                   .speed = speed,
                                   .tags = {"magic"},
                                   .on_end = std::bind_front(wear_off, std::ref(world))});
  const auto charm = [&world, name = verb.name, onset](const Character& caster,
                                                       const Character& target) {
    world.afflict(target, name, {.source = caster.id});
    world.narrate(target, onset.subject_sees, onset.others_see);
  };
  define_spell(world, verb, {.mana = 10, .work = charm});
}

void suffer(World& world, const orrery::ActiveEffect& poison, const orrery::Event& /*tick*/) {
  Character& victim = world.bearer(poison);
  world.tell(victim, "The poison burns in your veins.");
  wound(world, victim, damage_per_dose * poison.stacks);
}

void envenom(World& world, const Character& caster, const Character& target) {
  const absl::Status status =
      world.effects.apply(world.actor(target), "poison", {.source = caster.id}).status();
  if (status.ok()) {
    world.narrate(target, "You feel sick.", "turns a little green.");
  } else if (absl::IsPermissionDenied(status)) {
    world.tell(caster, absl::StrFormat("The poison has no hold on %s.", target.name));
  } else {
    world.scheduler.report(status);
  }
}

void define_poison(World& world) {
  world.effects.define("poison", {.duration = 90 * tick,
                                  .tick_every = 30 * tick,
                                  .max_stacks = 3,
                                  .tags = {"magic"},
                                  .on_tick = std::bind_front(suffer, std::ref(world)),
                                  .on_end = std::bind_front(wear_off, std::ref(world))});
  define_spell(
      world,
      {.name = "poison", .arguments = "[NAME]", .help = "10 mana. Up to three doses add up."},
      {.mana = 10,
       .cooldown = orrery::Cooldown{.duration = 100 * tick, .charges = 3},
       .work = std::bind_front(envenom, std::ref(world))});
}

void dispel(World& world, const Character& caster, const Character& target) {
  if (world.effects.dispel(world.actor(target), {.tag = "magic"}) == 0) {
    world.tell(caster, "There is no magic to dispel.");
  } else {
    world.narrate(target, "The magic drains out of you.", "looks suddenly ordinary.");
  }
}

}  // namespace

void define_spells(World& world) {
  define_charm(world,
               {.name = "haste", .arguments = "[NAME]", .help = "10 mana. Double speed for 30 s."},
               2, {"You feel quick as a wren.", "blurs with sudden haste."});
  define_charm(world,
               {.name = "slow", .arguments = "[NAME]", .help = "10 mana. Half speed for 30 s."},
               {1, 2}, {"You feel slow, as if wading through honey.", "slows to a wade."});
  define_poison(world);
  define_spell(
      world,
      {.name = "dispel", .arguments = "[NAME]", .help = "20 mana. Ends spells, good or bad."},
      {.mana = 20,
       .cooldown = orrery::Cooldown{.duration = 50 * tick, .wait = true},
       .work = std::bind_front(dispel, std::ref(world))});
}

}  // namespace mud
