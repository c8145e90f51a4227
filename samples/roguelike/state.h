// What the game remembers, as plain data. Whatever has to do with time (speeds, fuses, spells, the
// date) is not here: the scheduler keeps it.
#pragma once

#include <orrery/actor.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

#include "map.h"

namespace rogue {

/// In the order of `bestiary`.
enum class Species : std::uint8_t { hero, rat, bat, hound, spider, zombie, wraith };

struct Traits {
  char glyph;
  const char* name;
  const char* attack;
  /// Actions in a hundred turns.
  int speed;
  int health;
  int damage;
};

inline constexpr std::array bestiary{
    Traits{'@', "you", "hit", 100, 20, 3},       Traits{'r', "rat", "bites", 100, 4, 1},
    Traits{'b', "bat", "nips", 200, 3, 1},       Traits{'h', "hound", "bites", 150, 7, 2},
    Traits{'s', "spider", "stings", 80, 6, 1},   Traits{'Z', "zombie", "mauls", 50, 12, 5},
    Traits{'W', "wraith", "chills", 100, 12, 3},
};

[[nodiscard]] constexpr const Traits& traits(Species species) {
  return bestiary.at(static_cast<std::size_t>(species));
}

[[nodiscard]] constexpr std::optional<Species> species_of(char glyph) {
  for (std::size_t index = 0; index < bestiary.size(); ++index) {
    if (bestiary.at(index).glyph == glyph) return static_cast<Species>(index);
  }
  return std::nullopt;
}

/// Indexes of `State::levels`.
inline constexpr std::size_t ruins = 0;
inline constexpr std::size_t crypt = 1;
inline constexpr std::array level_names{"The Ruins", "The Crypt"};

inline constexpr orrery::ActorId hero_id = 0;

struct Creature {
  Species species = Species::hero;
  std::size_t level = ruins;
  Point at{};
  int health = 0;
  bool hunting = false;

  /// What `orrery::pack` saves.
  static auto fields(auto& self) {
    return std::tie(self.species, self.level, self.at, self.health, self.hunting);
  }
  friend bool operator==(const Creature&, const Creature&) = default;
};

struct Level {
  Map map{Tile::wall};
  Grid<bool> seen{false};

  static auto fields(auto& self) { return std::tie(self.map, self.seen); }
  friend bool operator==(const Level&, const Level&) = default;
};

enum class Ending : std::uint8_t { none, won, lost };

struct State {
  std::array<Level, level_names.size()> levels;
  /// By the id of their actor. It is ordered, so that going through it is repeatable.
  std::map<orrery::ActorId, Creature> creatures{};
  orrery::ActorId next_id = hero_id;
  int potions = 1;
  int scrolls = 1;
  int bombs = 2;
  bool has_orrery = false;
  Ending ending = Ending::none;

  [[nodiscard]] const Creature& hero() const { return creatures.at(hero_id); }
  [[nodiscard]] Creature& hero() { return creatures.at(hero_id); }
  /// The level that the hero is on.
  [[nodiscard]] const Level& here() const { return levels.at(hero().level); }
  [[nodiscard]] Level& here() { return levels.at(hero().level); }
  [[nodiscard]] Tile underfoot() const { return here().map[hero().at]; }

  static auto fields(auto& self) {
    return std::tie(self.levels, self.creatures, self.next_id, self.potions, self.scrolls,
                    self.bombs, self.has_orrery, self.ending);
  }
  friend bool operator==(const State&, const State&) = default;
};

}  // namespace rogue
