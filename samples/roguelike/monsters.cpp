#include "monsters.h"

#include <orrery/bytes.h>

#include <array>
#include <optional>

#include "rules.h"

namespace rogue {
namespace {

constexpr int notice_radius = 7;

// Monsters keep off the stairs, so the hero always has somewhere to arrive.
bool can_fly_over(Tile tile) {
  return !is_solid(tile) && tile != Tile::stairs_up && tile != Tile::stairs_down;
}

bool can_walk_on(Tile tile) { return can_fly_over(tile) && tile != Tile::water; }

bool notices_hero(const State& state, const Creature& monster) {
  const Point hero = state.hero().at;
  return monster.species == Species::wraith || (within(monster.at, hero, notice_radius) &&
                                                clear_line(state.here().map, monster.at, hero));
}

std::optional<Point> choose_direction(const State& state, const Creature& monster,
                                      orrery::Random& random) {
  const Map& map = state.here().map;
  const bool flies = monster.species == Species::bat || monster.species == Species::wraith;
  const auto passable = flies ? can_fly_over : can_walk_on;
  const auto is_open = [&](Point to) { return passable(map[to]) && !occupant(state, to); };

  std::array choices = directions;
  random.shuffle(choices);
  if (!monster.hunting || (monster.species == Species::bat && random.chance(1, 3))) {
    if (is_open(monster.at + choices[0])) return choices[0];
    return std::nullopt;
  }

  const Grid<int> steps = steps_to(map, state.hero().at, passable);
  for (const Point direction : choices) {
    const Point to = monster.at + direction;
    if (to == state.hero().at || (steps[to] < steps[monster.at] && is_open(to))) return direction;
  }
  return std::nullopt;
}

}  // namespace

void think(Game& game, const orrery::Actor& actor) {
  Creature& monster = game.state.creatures.at(actor.id());
  if (notices_hero(game.state, monster)) monster.hunting = true;
  const std::optional<Point> way = choose_direction(game.state, monster, game.random["monsters"]);
  game.world.report(
      (way ? actor.submit("move", orrery::pack(*way)) : actor.submit("wait")).status());
}

}  // namespace rogue
