#pragma once

#include <compare>
#include <set>
#include <vector>

#include "core/clock_store.h"
#include "core/event_store.h"
#include "orrery/clock.h"

namespace orrery::core {

/// Finds live events by tag, at a cost that follows the matches.
///
/// For each tag it keeps the part of the tree that has it: a clock lists its own events with the
/// tag, and the children that have any at or beneath them. Nothing is kept until a tag is first
/// looked for. The index can be dropped at any time, and is when memory runs out.
class TagIndex {
 public:
  TagIndex(const EventStore& events, const ClockStore& clocks) : events_(events), clocks_(clocks) {}

  /// Call these when an event has become live, and before it ends.
  void add(Index event) noexcept;
  void remove(Index event) noexcept;
  /// And these before a clock leaves its parent, and when it has its new one.
  void detach(const ClockNode& clock) noexcept;
  void attach(const ClockNode& clock) noexcept;

  /// In no particular order.
  [[nodiscard]] std::vector<Index> find(const ClockNode& clock, NameId tag, Reach reach);

  void drop() noexcept {
    built_ = false;
    keys_.clear();
  }
  void validate(support::Validation& check) const;

 private:
  struct Key {
    Index clock;
    NameId tag;
    /// An event, or with `offer_bit` a child, as in a queue's entry.
    std::uint32_t member;
    friend std::strong_ordering operator<=>(const Key&, const Key&) = default;
  };

  void build();
  [[nodiscard]] bool has(Index clock, NameId tag) const;
  void link(Key key);
  void unlink(Key key) noexcept;
  /// Calls `visit` with the key that each tag of a clock has in its parent.
  template <class Visit>
  void for_each_link(const ClockNode& clock, const Visit& visit) const;
  void gather(Index clock, NameId tag, Reach reach, std::vector<Index>& found) const;

  const EventStore& events_;
  const ClockStore& clocks_;
  bool built_ = false;
  std::set<Key> keys_;
};

}  // namespace orrery::core
