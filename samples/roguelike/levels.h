// Only the hero's level runs. The other is paused, and catches up when it is next needed.
#pragma once

#include <cstddef>
#include <functional>

#include "game.h"

namespace rogue {

/// Brings a level up to the present, and then makes a change to it. So nothing that the change puts
/// there can be hit by a bomb that went off long ago. Both happen when the current event is over.
void visit_level(Game& game, std::size_t level, std::function<void()> change);

/// Takes the hero to the `stairs` of another level, when the current event is over.
void change_level(Game& game, std::size_t level, Tile stairs);

}  // namespace rogue
