// Makes a dungeon from a seed.
#pragma once

#include <orrery/random.h>

#include <array>
#include <string>
#include <vector>

#include "state.h"

namespace rogue {

/// A level drawn in the glyphs of tiles and creatures. What it leaves out is wall.
using Plan = std::vector<std::string>;
/// The ruins hold the hero and a '>', which leads to the crypt's '<'.
using Plans = std::array<Plan, level_names.size()>;

/// Every open tile of a level can be reached on foot.
[[nodiscard]] Plans generate(orrery::Random& random);

}  // namespace rogue
