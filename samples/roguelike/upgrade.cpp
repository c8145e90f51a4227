#include "upgrade.h"

#include "spells.h"

namespace rogue {

void define_old_kinds(Game& game) {
  game.world.define_kind("spell", [] {});
}

void upgrade(Game& game) {
  for (const auto& [id, creature] : game.state.creatures) {
    const orrery::Actor actor = game.actors.find(id);
    const Traits& natural = traits(creature.species);
    for (const orrery::EventInfo& timer : actor.timers().events()) {
      if (timer.kind != "spell") continue;
      game.world.cancel(timer.pid);
      actor.set_speed(natural.speed);
      cast(game, timer.name == "haste" ? Spell::haste : Spell::slow, id,
           timer.due - actor.timers().now());
    }
    if (id != hero_id && creature.health < natural.health) start_mending(game, id);
  }
}

}  // namespace rogue
