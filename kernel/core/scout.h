#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "core/clock_node.h"
#include "core/entry.h"
#include "core/event_store.h"
#include "core/table.h"

namespace orrery::core {

/// Brings what coming events will read into the cache. It changes no result.
///
/// An offer leads to a clock, that to its first entry, and an event to its extra. Each link can be
/// read only once the one before it has arrived, so the scout keeps a list of *leads* and takes
/// each one link further at every visit.
class Scout {
 public:
  Scout(const EventStore& events, const Table<ClockNode>& clocks)
      : events_(&events), clocks_(&clocks) {}

  /// Advances the leads and starts on `coming`. Batches matter: a prefetch can hold up the
  /// processor while it finds the page, and those that are issued together wait together.
  void visit(std::span<const Entry> coming);

  /// Drops the leads, before the tables shrink.
  void forget() { count_ = 0; }

 private:
  struct Lead {
    Index target;
    Order order;
  };

  /// Writes a lead at `out` if the entry has more links, and returns the next place.
  Lead* fetch(const Entry& entry, Lead* out) const;
  void fetch_rest(const Lead& event) const;

  const EventStore* events_;
  const Table<ClockNode>* clocks_;
  std::size_t count_ = 0;
  std::array<Lead, 2 * Wheel::lookahead> leads_{};
};

}  // namespace orrery::core
