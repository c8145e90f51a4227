#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/dice.h"
#include "model/world.h"

namespace orrery::model {

enum class Size : std::uint8_t {
  /// Up to 120 events on a few clocks.
  small,
  /// A few clocks, one of which starts with enough events for a wheel.
  crowded,
  /// The same among over 4,096 clocks, which is too much for the naive model.
  huge,
};

/// The sort of world that one program plays in.
struct Setting {
  /// The order of magnitude of delays.
  Micros scale = 1;
  /// The most events, clocks and actors that it keeps.
  std::size_t events = 0;
  std::size_t clocks = 0;
  std::size_t actors = 0;
  /// The most events in one run.
  std::size_t budget = 30;
  /// Whether it starts at its full size.
  bool prefilled = false;
  /// How many events it starts with on one clock.
  std::size_t crowd = 0;
  bool crowd_on_root = false;
  ActorRules rules{};
  std::vector<GameSpec> games{};
};

Setting random_setting(Dice& dice, Size size);

/// A usual ratio, or one at which a delay of `scale` is anything up to a month.
Ratio random_game_rate(Dice& dice, Micros scale, const CalendarSpec& calendar);

}  // namespace orrery::model
