#include "sight.h"

#include <algorithm>
#include <utility>

namespace rogue {
namespace {

constexpr int lantern_radius = 4;
constexpr int torch_radius = 3;
constexpr int twilight_radius = 12;

bool in_sunlight(orrery::DayPhase phase, const Creature& hero, Point at) {
  if (hero.level != ruins || phase == orrery::DayPhase::night) return false;
  return phase == orrery::DayPhase::day || within(hero.at, at, twilight_radius);
}

}  // namespace

orrery::DayPhase day_phase(const Game& game) {
  return game.sky.calendar().daylight(game.sky.date()).phase;
}

Grid<Light> field_of_view(const Game& game) {
  const Creature& hero = game.state.hero();
  const Map& map = game.state.here().map;
  Grid<Light> view(Light::none);
  // A wall is seen when the ground beside it is, which leaves no gaps along a room's side.
  const auto reveal = [&](Point at, Light light) {
    if (is_solid(map[at])) return;
    view[at] = light;
    for (const Point beside : disc(at, 1)) {
      if (is_solid(map[beside])) view[beside] = light;
    }
  };
  const auto shine = [&](Point source, int radius, Light light) {
    for (const Point at : disc(source, radius)) {
      if (clear_line(map, source, at) && clear_line(map, hero.at, at)) reveal(at, light);
    }
  };

  shine(hero.at, lantern_radius, Light::lantern);
  for (const Point torch : find_tiles(map, Tile::torch)) shine(torch, torch_radius, Light::torch);
  const orrery::DayPhase phase = day_phase(game);
  for (const Point at : all_points()) {
    if (in_sunlight(phase, hero, at)) reveal(at, Light::sun);
  }
  return view;
}

void remember_view(Game& game) {
  const Grid<Light> view = field_of_view(game);
  Grid<bool>& seen = game.state.here().seen;
  for (const Point at : all_points()) {
    if (view[at] != Light::none) seen[at] = true;
  }
}

std::vector<orrery::ActorId> nearby_monsters(const Game& game) {
  const Creature& hero = game.state.hero();
  const Grid<Light> view = field_of_view(game);
  std::vector<orrery::ActorId> ids;
  for (const auto& [id, creature] : game.state.creatures) {
    if (id != hero_id && creature.level == hero.level && view[creature.at] != Light::none) {
      ids.push_back(id);
    }
  }
  std::ranges::sort(ids, {}, [&](orrery::ActorId id) {
    return std::pair(squared_distance(game.state.creatures.at(id).at, hero.at), id);
  });
  if (ids.size() > most_nearby) ids.resize(most_nearby);
  return ids;
}

}  // namespace rogue
