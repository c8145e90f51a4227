// Saving and loading. The library keeps clocks, timers, turns and dice; this adds the `State`.
#pragma once

#include <absl/status/status.h>

#include <filesystem>

#include "game.h"

namespace rogue {

/// A failure leaves the file as it was.
[[nodiscard]] absl::Status save(const Game& game, const std::filesystem::path& file);

/// A failure leaves the game as it was.
[[nodiscard]] absl::Status load(Game& game, const std::filesystem::path& file);

}  // namespace rogue
