#include "spells.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <functional>
#include <vector>

namespace rogue {
namespace {

constexpr orrery::Time mending_per_health = 20 * turn;

void wear_off(Game& game, const orrery::ActiveEffect& spell, orrery::EffectEnd why) {
  if (why == orrery::EffectEnd::expired && spell.actor.id() == hero_id) {
    game.say(absl::StrFormat("The %s wears off.", spell.name));
  }
}

void define_spell(Game& game, Spell spell, orrery::Rate speed) {
  game.effects.define(name_of(spell), {.if_active = orrery::IfActive::extend,
                                       .speed = speed,
                                       .on_end = std::bind_front(wear_off, std::ref(game)),
                                       .if_missed = orrery::IfMissed::run});
}

void mend(Game& game, const orrery::ActiveEffect& mending, const orrery::Event& tick) {
  Creature& monster = game.state.creatures.at(mending.actor.id());
  const int lost = traits(monster.species).health - monster.health;
  const auto regained = static_cast<int>(std::min<std::int64_t>(1 + tick.missed(), lost));
  monster.health += regained;
  if (regained == lost) game.world.cancel(mending.pid);
}

}  // namespace

void define_effects(Game& game) {
  define_spell(game, Spell::haste, 2);
  define_spell(game, Spell::slow, {1, 2});
  game.effects.define("mending", {.tick_every = mending_per_health,
                                  .if_active = orrery::IfActive::keep,
                                  .on_tick = std::bind_front(mend, std::ref(game)),
                                  .if_missed = orrery::IfMissed::once});
}

void cast(Game& game, Spell spell, orrery::ActorId target, orrery::Time duration) {
  game.world.report(
      game.effects.apply(game.actors.find(target), name_of(spell), {.duration = duration})
          .status());
}

std::optional<orrery::Time> time_left(const Game& game, Spell spell, orrery::ActorId target) {
  const std::vector<orrery::ActiveEffect> found =
      game.effects.list(game.actors.find(target), {.tag = name_of(spell)});
  if (found.empty()) return std::nullopt;
  return found.front().left();
}

int speed_of(const Game& game, orrery::ActorId id) {
  const orrery::Rate rate = game.actors.find(id).clock().rate();
  return static_cast<int>(normal_speed * rate.numerator() / rate.denominator());
}

void start_mending(Game& game, orrery::ActorId monster) {
  game.world.report(game.effects.apply(game.actors.find(monster), "mending").status());
}

}  // namespace rogue
