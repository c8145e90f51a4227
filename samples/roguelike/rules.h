// What happens to creatures, at once or on a timer: wounds, bombs, dusk and dawn.
#pragma once

#include <optional>
#include <vector>

#include "game.h"

namespace rogue {

inline constexpr orrery::Time fuse_length = 4 * turn;
inline constexpr int blast_radius = 2;
inline constexpr int blast_damage = 12;

struct LitBomb {
  Point at{};
  orrery::Time fuse{};
};

/// Timers are kinds rather than closures, so that they can be saved.
void define_timers(Game& game);
void schedule_day_and_night(Game& game);

/// Who stands at a point of the hero's level.
[[nodiscard]] std::optional<orrery::ActorId> occupant(const State& state, Point at);

void attack(Game& game, orrery::ActorId attacker, orrery::ActorId victim);
/// Stops the turn clock for good.
void end_game(Game& game, Ending ending);

void light_bomb(Game& game, Point at);
/// Those on the hero's level, the shortest fuse first.
[[nodiscard]] std::vector<LitBomb> lit_bombs(const Game& game);

}  // namespace rogue
