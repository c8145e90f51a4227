// Life: wounds, healing, and being knocked out. Nobody dies in the village.

#include <algorithm>
#include <functional>

#include "game/features.h"

namespace mud {
namespace {

constexpr int life_per_healing = 5;
constexpr int life_on_waking = full_life / 2;

void heal(World& world, const orrery::ActiveEffect& healing, const orrery::Event& /*tick*/) {
  Character& who = world.bearer(healing);
  who.life = std::min(who.life + life_per_healing, full_life);
  if (who.life == full_life) world.scheduler.cancel(healing.pid);
}

void pass_out(World& world, const orrery::ActiveEffect& faint) {
  world.narrate(world.bearer(faint), "Everything goes black.", "is knocked out.");
  faint.actor.clear();
  world.effects.dispel(faint.actor, {.tag = "poison"});
  world.effects.dispel(faint.actor, {.tag = "healing"});
}

void come_round(World& world, const orrery::ActiveEffect& faint, orrery::EffectEnd /*why*/) {
  Character& who = world.bearer(faint);
  who.life = life_on_waking;
  world.narrate(who, "You come round, with a headache.", "comes round.");
  world.afflict(who, "healing");
  prompt_soon(world, who);
}

}  // namespace

void define_life(World& world) {
  // Each wound applies it again, which puts the next tick off: nobody heals in a fight.
  world.effects.define("healing", {.tick_every = 100 * tick,
                                   .reset_ticks = true,
                                   .on_tick = std::bind_front(heal, std::ref(world))});
  world.effects.define("unconscious", {.duration = 100 * tick,
                                       .stun = orrery::Stun::cancel,
                                       .immune_to = {"poison"},
                                       .on_start = std::bind_front(pass_out, std::ref(world)),
                                       .on_end = std::bind_front(come_round, std::ref(world))});
}

void wound(World& world, Character& victim, int damage) {
  if (victim.life == 0) return;
  victim.life = std::max(victim.life - damage, 0);
  world.afflict(victim, victim.life > 0 ? "healing" : "unconscious");
  prompt_soon(world, victim);
}

}  // namespace mud
