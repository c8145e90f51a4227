// What the hero can see, by sun, lantern and torch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "game.h"

namespace rogue {

inline constexpr std::size_t most_nearby = 4;

/// How a point is seen; `none` if it is not.
enum class Light : std::uint8_t { none, lantern, torch, sun };

[[nodiscard]] orrery::DayPhase day_phase(const Game& game);

/// The ruins have no roof, so by day all of them is in view. Lantern and torches need a clear line.
[[nodiscard]] Grid<Light> field_of_view(const Game& game);

/// Adds what is in view to the hero's map.
void remember_view(Game& game);

/// The monsters in view, the nearest first, up to `most_nearby`.
[[nodiscard]] std::vector<orrery::ActorId> nearby_monsters(const Game& game);

}  // namespace rogue
