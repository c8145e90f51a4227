// What lasts on a creature: haste, slow, and a monster's mending. Each is an Orrery effect.
#pragma once

#include <cstdint>
#include <optional>

#include "game.h"

namespace rogue {

/// Haste doubles a creature's speed, and slow halves it.
enum class Spell : std::uint8_t { haste, slow };

[[nodiscard]] constexpr const char* name_of(Spell spell) {
  return spell == Spell::haste ? "haste" : "slow";
}

void define_effects(Game& game);

/// A second dose lasts on from the end of the first.
void cast(Game& game, Spell spell, orrery::ActorId target, orrery::Time duration);
[[nodiscard]] std::optional<orrery::Time> time_left(const Game& game, Spell spell,
                                                    orrery::ActorId target);
/// With its spells counted.
[[nodiscard]] int speed_of(const Game& game, orrery::ActorId id);

/// The monster regains life until it is well. Harmless if it is mending already.
void start_mending(Game& game, orrery::ActorId monster);

}  // namespace rogue
