// Opening saves in which a spell is a named timer, and is counted in its creature's set speed.
#pragma once

#include "game.h"

namespace rogue {

/// Without these, such a save would be refused.
void define_old_kinds(Game& game);

/// After a load, turns each such timer into an effect with the time that it had left.
void upgrade(Game& game);

}  // namespace rogue
