#include "levels.h"

#include <orrery/snapshot.h>

#include <utility>

namespace rogue {

void visit_level(Game& game, std::size_t level, std::function<void()> change) {
  if (level != game.state.hero().level) {
    // Fuses, spells and mending choose for themselves.
    game.world.report(orrery::catch_up(game.level_clock(level), orrery::IfMissed::freeze));
  }
  game.world.defer([&game, change = std::move(change)] {
    change();
    for (std::size_t each = 0; each < level_names.size(); ++each) {
      if (each != game.state.hero().level) game.level_clock(each).pause();
    }
  });
}

void change_level(Game& game, std::size_t level, Tile stairs) {
  visit_level(game, level, [&game, level, stairs] {
    // The hero's spells come along, since they are beneath the actor.
    game.hero().move_to(game.level_clock(level));
    Creature& hero = game.state.hero();
    hero.level = level;
    hero.at = find_tiles(game.state.here().map, stairs).at(0);
    game.last_blast.reset();
  });
}

}  // namespace rogue
