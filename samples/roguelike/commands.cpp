#include "commands.h"

#include <orrery/bytes.h>

#include <absl/strings/str_format.h>

#include "levels.h"
#include "rules.h"
#include "sight.h"
#include "spells.h"

namespace rogue {
namespace {

using orrery::Action;

constexpr orrery::Time haste_length = 10 * turn;
constexpr orrery::Time slow_length = 16 * turn;
constexpr orrery::Time lock_length = 20 * turn;
constexpr orrery::Time rest_per_health = 3 * turn;

/// A command that is refused costs no time, and the player is shown the reason.
absl::Status require(bool condition, const char* otherwise) {
  return condition ? absl::OkStatus() : absl::FailedPreconditionError(otherwise);
}

absl::Status require_chest(const State& state) {
  return require(state.underfoot() == Tile::chest, "There is no chest here.");
}

Point destination(const State& state, const Action& move) {
  return state.creatures.at(move.actor().id()).at + orrery::unpack_as<Point>(move.args());
}

void arrive(Game& game) {
  State& state = game.state;
  const auto take = [&](int& count, const char* message) {
    ++count;
    state.here().map[state.hero().at] = Tile::floor;
    game.say(message);
  };
  switch (state.underfoot()) {
    case Tile::potion:
      take(state.potions, "You find a potion of haste.");
      break;
    case Tile::scroll:
      take(state.scrolls, "You find a scroll of slowness.");
      break;
    case Tile::bomb:
      take(state.bombs, "You find a bomb.");
      break;
    case Tile::chest:
      game.say("The chest is locked. Press o to pick the lock, which takes a while.");
      break;
    case Tile::stairs_down:
      game.say("Press > to go down.");
      break;
    case Tile::stairs_up:
      game.say("Press < to go up.");
      break;
    default:
      break;
  }
}

orrery::Command move_command(Game& game) {
  const auto check = [&game](const Action& move) {
    const Point to = destination(game.state, move);
    // Monsters find their own way, and a bat can be struck over water.
    if (move.actor().id() != hero_id || occupant(game.state, to)) return absl::OkStatus();
    const Tile tile = game.state.here().map[to];
    if (tile == Tile::water) return absl::FailedPreconditionError("The water is too deep.");
    return require(!is_solid(tile), "A wall is in the way.");
  };
  const auto effect = [&game](Action& move) {
    const orrery::ActorId id = move.actor().id();
    const Point to = destination(game.state, move);
    if (const auto victim = occupant(game.state, to)) {
      attack(game, id, *victim);
      return;
    }
    game.state.creatures.at(id).at = to;
    if (id == hero_id) arrive(game);
  };
  return {.recovery = turn, .entry_check = check, .effect = effect};
}

orrery::Command haste_command(Game& game) {
  const auto check = [&game](const Action&) {
    return require(game.state.potions > 0, "You have no potion of haste.");
  };
  const auto effect = [&game](Action&) {
    --game.state.potions;
    game.say("You drink the potion, and speed up.");
    cast(game, Spell::haste, hero_id, haste_length);
  };
  return {.recovery = turn, .entry_check = check, .effect = effect};
}

orrery::Command slow_command(Game& game) {
  const auto check = [&game](const Action&) {
    absl::Status status = require(game.state.scrolls > 0, "You have no scroll of slowness.");
    status.Update(require(!nearby_monsters(game).empty(), "There is no monster nearby to slow."));
    return status;
  };
  const auto effect = [&game](Action&) {
    --game.state.scrolls;
    game.say("You read the scroll, and the monsters nearby slow down.");
    for (const orrery::ActorId id : nearby_monsters(game)) cast(game, Spell::slow, id, slow_length);
  };
  return {.recovery = turn, .entry_check = check, .effect = effect};
}

orrery::Command bomb_command(Game& game) {
  const auto check = [&game](const Action&) {
    return require(game.state.bombs > 0, "You have no bomb.");
  };
  const auto effect = [&game](Action&) {
    --game.state.bombs;
    game.say(absl::StrFormat("You light a bomb and drop it. Get %d steps away!", blast_radius + 1));
    light_bomb(game, game.state.hero().at);
  };
  return {.recovery = turn, .entry_check = check, .effect = effect};
}

orrery::Command climb_command(Game& game) {
  const auto check = [&state = game.state](const Action&) {
    if (state.underfoot() != Tile::stairs_up) {
      return require(state.underfoot() == Tile::stairs_down, "There are no stairs here.");
    }
    return require(state.hero().level == crypt || state.has_orrery,
                   "You will not leave without the orrery.");
  };
  const auto effect = [&game](Action&) {
    if (game.state.underfoot() == Tile::stairs_down) {
      game.say("You go down into the dark.");
      change_level(game, crypt, Tile::stairs_up);
    } else if (game.state.hero().level == crypt) {
      game.say("You climb back to the ruins.");
      change_level(game, ruins, Tile::stairs_down);
    } else {
      game.say("You escape with the orrery!");
      end_game(game, Ending::won);
    }
  };
  return {.recovery = turn, .entry_check = check, .effect = effect};
}

orrery::Command rest_command(Game& game) {
  const auto hurt = [&game] { return game.state.hero().health < traits(Species::hero).health; };
  const auto effect = [&game, hurt](Action& rest) {
    ++game.state.hero().health;
    if (hurt()) {
      rest.repeat();
    } else {
      game.say("You feel well again.");
    }
  };
  return {.wind_up = rest_per_health,
          .entry_check = [hurt](const Action&) { return require(hurt(), "You need no rest."); },
          .on_start = [&game](const Action&) { game.say("You sit down to rest."); },
          .effect = effect,
          .if_interrupted = orrery::IfInterrupted::cancel};
}

orrery::Command unlock_command(Game& game) {
  const auto start = [&game](const Action&) {
    game.say("You start on the lock. The scraping echoes through the crypt.");
    for (auto& [id, creature] : game.state.creatures) {
      if (id != hero_id && creature.level == crypt) creature.hunting = true;
    }
  };
  const auto effect = [&game](Action&) {
    game.say("The lock gives, and the orrery is yours! Now get out.");
    game.state.has_orrery = true;
    game.state.here().map[game.state.hero().at] = Tile::floor;
  };
  return {.wind_up = lock_length,
          .entry_check = [&game](const Action&) { return require_chest(game.state); },
          .on_start = start,
          .effect = effect,
          .if_interrupted = orrery::IfInterrupted::suspend};
}

}  // namespace

void define_commands(Game& game) {
  game.actors.define("move", move_command(game));
  game.actors.define("wait", {.recovery = turn});
  game.actors.define("haste", haste_command(game));
  game.actors.define("slow", slow_command(game));
  game.actors.define("bomb", bomb_command(game));
  game.actors.define("climb", climb_command(game));
  game.actors.define("rest", rest_command(game));
  game.actors.define("unlock", unlock_command(game));
}

absl::Status pick_lock(Game& game) {
  const orrery::Actor hero = game.hero();
  for (const orrery::QueueEntry& entry : hero.queue()) {
    if (entry.name != "unlock") continue;
    // Resuming does not run the entry check again, and the hero may have walked off.
    if (absl::Status status = require_chest(game.state); !status.ok()) return status;
    game.say("You go back to the lock.");
    hero.resume(entry.pid);
    return absl::OkStatus();
  }
  return hero.submit("unlock").status();
}

}  // namespace rogue
