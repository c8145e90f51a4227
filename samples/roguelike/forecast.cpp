#include "forecast.h"

#include <algorithm>

#include "rules.h"
#include "sight.h"
#include "spells.h"

namespace rogue {
namespace {

using What = Coming::What;

std::vector<Coming> coming_timers(const Game& game, const std::vector<orrery::ActorId>& shown) {
  std::vector<Coming> timers;
  for (const orrery::ActorId id : shown) {
    if (const auto left = time_left(game, Spell::haste, id)) {
      timers.push_back({What::haste_ends, id, *left});
    }
    if (const auto left = time_left(game, Spell::slow, id)) {
      timers.push_back({What::slow_ends, id, *left});
    }
  }
  const orrery::Clock sky = game.sky.clock();
  const orrery::Clock dungeon = game.dungeon();
  for (const orrery::EventInfo& event : sky.events()) {
    timers.push_back({event.name == "dusk" ? What::sunset : What::sunrise, hero_id,
                      sky.due_on(event.due, dungeon) - dungeon.now()});
  }
  for (const LitBomb& bomb : lit_bombs(game)) timers.push_back({What::blast, hero_id, bomb.fuse});
  return timers;
}

}  // namespace

std::vector<Coming> forecast(const Game& game, std::size_t most) {
  std::vector<orrery::ActorId> shown = nearby_monsters(game);
  shown.push_back(hero_id);

  std::vector<Coming> coming;
  const auto is_shown = [&](const orrery::Actor& each) {
    return std::ranges::count(shown, each.id()) > 0;
  };
  for (const orrery::Turn& next : game.actors.preview(most, turn, {.only = is_shown})) {
    coming.push_back({What::action, next.actor.id(), next.time - game.world.now()});
  }
  // A timer goes ahead of the turns at the same instant, as it will when it runs.
  for (const Coming& timer : coming_timers(game, shown)) {
    coming.insert(std::ranges::lower_bound(coming, timer.delay, {}, &Coming::delay), timer);
  }

  const auto change = std::ranges::find_if(coming, [](const Coming& each) {
    return each.what != What::action && each.what != What::blast;
  });
  if (change != coming.end()) coming.erase(change + 1, coming.end());
  if (coming.size() > most) coming.resize(most);
  return coming;
}

}  // namespace rogue
