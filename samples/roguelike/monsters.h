// How monsters choose what to do.
#pragma once

#include "game.h"

namespace rogue {

/// Submits a monster's next command. It wanders until it notices the hero, and then hunts.
void think(Game& game, const orrery::Actor& actor);

}  // namespace rogue
