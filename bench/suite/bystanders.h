#pragma once

// Calls whose cost should not grow with the actors that they do not concern. Each `once` does one
// operation and says whether its answer was right.

#include <chrono>
#include <cstdint>

#include "orrery/actors.h"

namespace bench {

/// `size` players and a few monsters, which spend a second on every turn.
class Bystanders {
 protected:
  static constexpr std::uint64_t monsters = 5;
  static constexpr std::chrono::seconds turn{1};

  /// A turn-based player has a zone of its own, and is holding it when this returns.
  Bystanders(std::uint64_t size, orrery::Control control) {
    for (orrery::ActorId id = 0; id < size; ++id) {
      const orrery::Clock zone =
          control == orrery::Control::turn_based ? world.add_clock() : orrery::Clock();
      actors.add(id, {.control = control, .zone = zone, .holds = zone});
    }
    const orrery::Clock wilds = world.add_clock();
    for (orrery::ActorId id = size; id < size + monsters; ++id) {
      actors.add(id, {.control = orrery::Control::automatic, .zone = wilds});
    }
    world.run_for(turn);
  }

  orrery::Scheduler world;
  orrery::Actors actors{world, {.on_turn = [](const orrery::Actor& actor) { actor.spend(turn); }}};
};

class MonsterTurn : Bystanders {
 public:
  explicit MonsterTurn(std::uint64_t size) : Bystanders(size, orrery::Control::turn_based) {}
  bool once() { return world.step(); }
};

class NextPlayer : Bystanders {
 public:
  explicit NextPlayer(std::uint64_t size) : Bystanders(size, orrery::Control::turn_based) {}
  bool once() { return static_cast<bool>(actors.next(world.now() + turn)); }
};

class PreviewTurns : Bystanders {
 public:
  explicit PreviewTurns(std::uint64_t size) : Bystanders(size, orrery::Control::queued) {}
  bool once() { return actors.preview(10, turn).size() == 10; }
};

}  // namespace bench
