// How tiles, creatures and blasts look. What moves is a function of real time, so it keeps no state
// and schedules nothing.
#pragma once

#include <optional>

#include "game.h"
#include "screen.h"
#include "sight.h"

namespace rogue {

/// With no light, the tile as it is remembered.
[[nodiscard]] Cell tile_cell(Tile tile, Point at, Light light, orrery::Time now);
[[nodiscard]] Cell creature_cell(Species species);
/// Empty once the flames have died down.
[[nodiscard]] std::optional<Cell> blast_cell(const Blast& blast, orrery::Time now);

/// The real time until anything looks different, if no key comes.
[[nodiscard]] orrery::Time until_next_frame(const Game& game);

}  // namespace rogue
