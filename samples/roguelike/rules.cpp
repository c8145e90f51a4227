#include "rules.h"

#include <orrery/bytes.h>

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cstddef>

#include "levels.h"
#include "spells.h"

namespace rogue {
namespace {

constexpr orrery::Time venom_length = 4 * turn;

// A timer goes before the turns that fall at the same instant, and the forecast relies on that.
constexpr orrery::Priority timer_priority = orrery::Priority::high;

const orrery::TypedKind<Point> fuse("fuse");

void remove_monster(Game& game, orrery::ActorId id) {
  game.actors.find(id).remove();
  game.state.creatures.erase(id);
}

void wound(Game& game, orrery::ActorId id, int damage) {
  Creature& victim = game.state.creatures.at(id);
  victim.health = std::max(victim.health - damage, 0);
  if (id != hero_id) {
    victim.hunting = true;
    if (victim.health > 0) {
      start_mending(game, id);
      return;
    }
    if (victim.level == game.state.hero().level) {
      game.say(absl::StrFormat("The %s dies.", traits(victim.species).name));
    }
    remove_monster(game, id);
  } else if (victim.health == 0) {
    game.say("You die.");
    end_game(game, Ending::lost);
  } else if (game.hero().interrupt()) {
    game.say("You are interrupted!");
  }
}

std::optional<orrery::ActorId> occupant_on(const State& state, std::size_t level, Point at) {
  for (const auto& [id, creature] : state.creatures) {
    if (creature.level == level && creature.at == at) return id;
  }
  return std::nullopt;
}

void explode(Game& game, std::size_t level, Point centre) {
  if (level == game.state.hero().level) {
    game.say("The bomb explodes!");
    game.last_blast = {centre, game.world.now()};
  } else {
    game.say(absl::StrFormat("A bomb has gone off in %s.", level_names.at(level)));
  }
  for (const Point at : disc(centre, blast_radius)) {
    Tile& tile = game.state.levels.at(level).map[at];
    if (is_solid(tile) && inside_rim(at)) tile = Tile::floor;
    if (const auto victim = occupant_on(game.state, level, at)) wound(game, *victim, blast_damage);
  }
}

void raise_wraith(Game& game) {
  game.say("The sun sets, and a wraith rises in the ruins.");
  std::vector<Point> graves = find_tiles(game.state.levels[ruins].map, Tile::floor);
  for (const auto& [id, creature] : game.state.creatures) {
    if (creature.level == ruins) std::erase(graves, creature.at);
  }
  if (graves.empty()) return;
  const auto grave = game.random["graves"].between<std::size_t>(0, graves.size() - 1);
  game.spawn(Species::wraith, ruins, graves[grave]);
}

void banish_wraith(Game& game) {
  game.say("The sun rises.");
  const auto wraith = std::ranges::find(game.state.creatures, Species::wraith,
                                        [](const auto& entry) { return entry.second.species; });
  if (wraith == game.state.creatures.end()) return;
  game.say("The wraith fades away.");
  remove_monster(game, wraith->first);
}

}  // namespace

void define_timers(Game& game) {
  const auto burn_down = [&game](const orrery::Event& event, Point at) {
    explode(game, event.clock() == game.level_clock(ruins) ? ruins : crypt, at);
  };
  game.world.define_kind(fuse, burn_down, {.if_missed = orrery::IfMissed::run});
  game.world.define_kind("dusk",
                         [&game] { visit_level(game, ruins, [&game] { raise_wraith(game); }); });
  game.world.define_kind("dawn",
                         [&game] { visit_level(game, ruins, [&game] { banish_wraith(game); }); });
}

void schedule_day_and_night(Game& game) {
  game.sky.on(orrery::Every::dusk, orrery::Kind{"dusk"}, {.priority = timer_priority});
  game.sky.on(orrery::Every::dawn, orrery::Kind{"dawn"}, {.priority = timer_priority});
}

std::optional<orrery::ActorId> occupant(const State& state, Point at) {
  return occupant_on(state, state.hero().level, at);
}

void attack(Game& game, orrery::ActorId attacker, orrery::ActorId victim) {
  const Species species = game.state.creatures.at(attacker).species;
  const Traits& own = traits(species);
  const Traits& other = traits(game.state.creatures.at(victim).species);
  game.say(attacker == hero_id ? absl::StrFormat("You %s the %s.", own.attack, other.name)
                               : absl::StrFormat("The %s %s you.", own.name, own.attack));
  if (species == Species::spider && !time_left(game, Spell::slow, victim)) {
    game.say("Its venom slows you.");
    cast(game, Spell::slow, victim, venom_length);
  }
  wound(game, victim, own.damage);
}

void end_game(Game& game, Ending ending) {
  game.state.ending = ending;
  game.dungeon().pause();
}

// The event is all there is to a lit bomb. It is on the level's clock, so it stays behind.
void light_bomb(Game& game, Point at) {
  game.level_clock(game.state.hero().level)
      .after(fuse_length, fuse(at), {.priority = timer_priority});
}

std::vector<LitBomb> lit_bombs(const Game& game) {
  const orrery::Clock level = game.level_clock(game.state.hero().level);
  std::vector<LitBomb> bombs;
  for (const orrery::EventInfo& event : level.events()) {
    if (const std::optional<Point> at = game.world.payload(event.pid, fuse)) {
      bombs.push_back({*at, event.due - level.now()});
    }
  }
  return bombs;
}

}  // namespace rogue
