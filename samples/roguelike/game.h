// The state of a game, and the tree of clocks that moves it:
//
//   root              real time: water and torches
//   └─ dungeon        the turn clock, which the hero holds until a key comes
//      ├─ sky         the date
//      ├─ The Ruins   fuses, and the actors who are there
//      └─ The Crypt   the same; the level that the hero is not on is paused, and catches up
#pragma once

#include <orrery/actors.h>
#include <orrery/effects.h>
#include <orrery/game_clock.h>
#include <orrery/random.h>
#include <orrery/scheduler.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "generate.h"
#include "state.h"

namespace rogue {

inline constexpr int normal_speed = 100;
/// One action at the normal speed. It is also how long a turn takes to watch.
inline constexpr orrery::Time turn = std::chrono::milliseconds(30);

struct Message {
  std::string text;
  /// Whether it came after the last key.
  bool fresh = true;
};

struct Blast {
  Point at{};
  /// In real time.
  orrery::Time start{};
};

struct Game {
  /// Defines the rules in an empty world. Follow it with `start` or `load`.
  explicit Game(std::uint64_t seed);

  /// Fills the levels, and runs to the hero's first turn.
  void start(const Plans& plans);
  /// The same, in the dungeon that the seed gives.
  void start();

  void spawn(Species species, std::size_t level, Point at);
  void say(std::string text);

  // A load replaces every clock, so these are looked up and never kept.
  [[nodiscard]] orrery::Clock dungeon() const { return world.find_clock("dungeon"); }
  [[nodiscard]] orrery::Clock level_clock(std::size_t level) const {
    return world.find_clock(level_names.at(level));
  }
  [[nodiscard]] orrery::Actor hero() const { return actors.find(hero_id); }

  State state;
  // Only the view reads these two, and they are not saved.
  std::deque<Message> log;
  std::optional<Blast> last_blast;

  // Last, since their callbacks use what is above.
  orrery::Scheduler world;
  orrery::Actors actors;
  orrery::Effects effects;
  orrery::GameClock sky;
  orrery::RandomStreams random;
};

}  // namespace rogue
