#pragma once

#include <vector>

#include "core/state.h"

namespace orrery::core {

/// The events and clocks that a callback puts on a level which it asks to catch up. They belong to
/// the present, as the player who has just come down the stairs does.
class Newcomers {
 public:
  /// Make it when the callback asks.
  Newcomers(const State& state, const ClockNode& level);

  /// Call it when the callback is over.
  void find();

  /// Whether an event or clock is one itself.
  [[nodiscard]] bool has(Pid pid) const;
  /// Whether an event is one, or lies beneath one.
  [[nodiscard]] bool cover(Index event) const;

 private:
  void note_residents(const ClockNode& clock);
  void find_beneath(const ClockNode& clock);

  const State& state_;
  Pid level_;
  Sequencer when_asked_;
  /// Both are sorted.
  std::vector<Pid> residents_;
  std::vector<Pid> found_;
};

}  // namespace orrery::core
