// What creatures can choose to do.
#pragma once

#include <absl/status/status.h>

#include "game.h"

namespace rogue {

/// "move", which takes a packed direction and attacks whoever is there, and "wait" are for
/// everyone. "haste", "slow", "bomb", "climb", "rest" and "unlock" are the hero's.
void define_commands(Game& game);

/// Starts on the chest's lock, or goes on from where a monster interrupted.
[[nodiscard]] absl::Status pick_lock(Game& game);

}  // namespace rogue
