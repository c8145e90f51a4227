#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/clock_node.h"
#include "core/clock_store.h"
#include "core/event_store.h"
#include "core/ids.h"

namespace orrery::core {

/// Brings what coming events will read into the cache. It changes no result.
///
/// An offer leads to a clock, that to its first entry, and an event to its extra. Each link can be
/// read only once the one before it has arrived, so the prefetcher keeps a list of *leads*, which
/// are entries' targets, and now and then takes them all one link further.
class Prefetcher {
 public:
  Prefetcher(const EventStore& events, const ClockStore& clocks)
      : events_(events), clocks_(clocks) {}

  /// Starts on the entries that a wheel will give soon. Batches matter: a prefetch can hold up the
  /// processor while it finds the page, and those that are issued together wait together.
  void fetch(std::span<const Entry, queue::Wheel::batch> coming);

  /// Whether to call `fetch` for a wheel. What is fetched for one of many would leave the cache
  /// again before its turn came.
  [[nodiscard]] bool is_worthwhile(const queue::Wheel& wheel) const {
    return wheel.size() * 4 * several > events_.live_count();
  }

  /// Whether to call `look_ahead`.
  [[nodiscard]] bool is_worthwhile() const {
    return clocks_.size() > several && events_.size() >= large_world;
  }
  /// Given the clocks that an event was reached through, once they have offered again. In a world
  /// of many zones no one queue can see far ahead, but a zone's next event is known long before the
  /// other zones have had their turns.
  void look_ahead(std::span<ClockNode* const> path);

  /// Drops the leads, before the tables shrink.
  void forget() {
    lead_count_ = 0;
    last_zone_ = nullptr;
  }

 private:
  /// From this many events on, a world no longer fits the second-level cache.
  static constexpr Index large_world = 8192;
  /// A zone is the highest clock that takes turns with this many others.
  static constexpr std::size_t several = 8;

  void start(std::uint32_t target);
  void advance();

  const EventStore& events_;
  const ClockStore& clocks_;
  std::size_t lead_count_ = 0;
  const ClockNode* last_zone_ = nullptr;
  std::array<std::uint32_t, 2 * queue::Wheel::lookahead> leads_{};
};

}  // namespace orrery::core
