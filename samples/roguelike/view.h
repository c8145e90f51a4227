// Lays the game out on a screen. It changes nothing, and knows no terminal.
#pragma once

#include "game.h"
#include "screen.h"

namespace rogue {

[[nodiscard]] Screen draw(const Game& game);

}  // namespace rogue
