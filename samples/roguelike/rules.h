// What happens to creatures, at once or on a timer: wounds, spells, bombs, dusk and dawn.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "game.h"

namespace rogue {

inline constexpr orrery::Time fuse_length = 4 * turn;
inline constexpr int blast_radius = 2;
inline constexpr int blast_damage = 12;

/// Haste doubles a creature's speed, and slow halves it.
enum class Spell : std::uint8_t { haste, slow };

[[nodiscard]] constexpr const char* name_of(Spell spell) {
  return spell == Spell::haste ? "haste" : "slow";
}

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

/// A second dose lasts on from the end of the first.
void cast(Game& game, Spell spell, orrery::ActorId target, orrery::Time duration);
[[nodiscard]] std::optional<orrery::Time> time_left(const Game& game, Spell spell,
                                                    orrery::ActorId target);

void light_bomb(Game& game, Point at);
/// Those on the hero's level, the shortest fuse first.
[[nodiscard]] std::vector<LitBomb> lit_bombs(const Game& game);

}  // namespace rogue
