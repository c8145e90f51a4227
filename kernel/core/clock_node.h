#pragma once

#include <cstdint>

#include "core/entry.h"
#include "core/queue.h"
#include "core/timebase.h"

namespace orrery::core {

/// One clock. Running an event reads only the first two cache lines.
struct alignas(64) ClockNode {
  static constexpr Time not_running = Time::min();

  Timebase timebase;
  /// What the clock reads while an event runs on or beneath it. The root always has one.
  Time reading = not_running;
  /// The parent time that has already run, as far as this clock is concerned: that of its last
  /// offer, or what the parent read when the clock got an earlier event than any it had.
  Time already_run{};
  /// The local time of the entry that was last offered.
  Time head_time = never;
  /// `no_order` unless the offer is in the parent's queue.
  Order offer_order = no_order;
  std::uint32_t stamp = 0;
  std::uint32_t generation = 0;
  /// `no_index` while the node is free.
  Index self = no_index;
  /// In a free node, the next free one.
  Index parent = no_index;
  /// Whether `checks` applies.
  bool checked = false;
  bool end_when_drained = false;
  bool paused = false;
  /// Whether its named events are in the `NameIndex`.
  bool indexed = false;
  /// At least the number of levels beneath the clock.
  std::uint8_t height = 0;
  Queue queue;

  Checks checks;
  Index first_child = no_index;
  Index last_child = no_index;
  Index previous_sibling = no_index;
  Index next_sibling = no_index;
  Index extra = no_index;
  /// The number of events that hold it.
  std::uint32_t holds = 0;

  [[nodiscard]] Pid pid() const { return clock_pid(self, generation); }
  [[nodiscard]] bool is_root() const { return self == 0; }
  [[nodiscard]] bool running() const { return reading != not_running; }
  [[nodiscard]] bool offered() const { return offer_order != no_order; }
};

}  // namespace orrery::core
