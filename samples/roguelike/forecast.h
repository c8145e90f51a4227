// What the panel of coming turns lists.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "game.h"

namespace rogue {

struct Coming {
  enum class What : std::uint8_t { action, blast, haste_ends, slow_ends, sunset, sunrise };

  What what = What::action;
  /// Whose action or spell it is.
  orrery::ActorId who = hero_id;
  /// From now, on the turn clock.
  orrery::Time delay{};

  friend bool operator==(const Coming&, const Coming&) = default;
};

/// The next turns of the hero and the monsters nearby, with the timers that fall among them, if
/// each takes an ordinary action. It stops at the end of a spell, at sunset and at sunrise, since
/// they change the speeds, or who is there.
[[nodiscard]] std::vector<Coming> forecast(const Game& game, std::size_t most);

}  // namespace rogue
