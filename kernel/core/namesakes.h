#pragma once

#include <absl/container/btree_set.h>

#include <compare>
#include <cstddef>
#include <functional>
#include <memory_resource>
#include <optional>
#include <string_view>
#include <vector>

#include "core/clock_store.h"
#include "core/event_store.h"
#include "core/ids.h"
#include "core/names.h"
#include "core/offers.h"
#include "support/assert.h"
#include "support/builtins.h"
#include "support/tracked_memory.h"

namespace orrery::core {

/// Finds a clock's queued events by name, and clocks by name.
///
/// Most names only label a trace, and most clocks have a handful of events, which are simply looked
/// through. So nothing is indexed until it is first looked for: a larger clock's events, those with
/// a kind's name, and the clocks. The index can be dropped at any time, and is when memory runs
/// out.
class Namesakes {
 public:
  Namesakes(Names& names, const EventStore& events, const ClockStore& clocks, const Offers& offers)
      : names_(names), events_(events), clocks_(clocks), offers_(offers) {}

  /// Call these when an event has entered its clock's queue, and before it leaves or is moved.
  ORRERY_INLINE void add(const ClockNode& clock, Index event) {
    if (clock.indexed) [[unlikely]] {
      insert(key_of(clock, event));
    }
  }
  ORRERY_INLINE void remove(const ClockNode& clock, Index event) {
    if (clock.indexed) [[unlikely]] {
      erase(key_of(clock, event));
    }
  }
  /// And these when a clock has its name, and before it ends.
  void add_clock(const ClockNode& clock);
  void remove_clock(const ClockNode& clock);

  /// Puts the entries of the earliest `most` of a clock's queued events of a name in `found`, in
  /// firing order. It cannot fail if `found` has room for all of that name.
  void list(ClockNode& clock, NameId name, std::size_t most, std::vector<Entry>& found);
  /// Of the clocks of that name, the one with the lowest pid; or null.
  [[nodiscard]] Pid find_clock(NameId name);

  void drop_index() noexcept;
  void validate(support::Validation& check) const;

 private:
  static constexpr std::size_t most_looked_through = 16;

  /// For a clock: `no_index`, its name, zero, its pid.
  struct Key {
    Index clock;
    NameId name;
    Time::rep due;
    Order order;
    Index event;

    friend std::strong_ordering operator<=>(const Key&, const Key&) = default;
  };

  [[nodiscard]] Key key_of(const ClockNode& clock, Index event) const;
  [[nodiscard]] Key key_of(const ClockNode& clock) const;
  [[nodiscard]] bool belongs(const Key& key) const {
    return key.name != no_name && (key.clock == no_index || !names_[key.name].unsought);
  }
  void insert(const Key& key) noexcept;
  void erase(const Key& key) noexcept;
  bool seek(ClockNode& clock, NameId name) noexcept;

  Names& names_;
  const EventStore& events_;
  const ClockStore& clocks_;
  const Offers& offers_;
  bool clocks_indexed_ = false;
  /// Some of them may have ended since.
  std::vector<Pid> indexed_clocks_;
  /// Owns the tree's nodes, since Abseil's tree loses track of some when an allocation fails.
  support::TrackedMemory nodes_;
  absl::btree_set<Key, std::less<>, std::pmr::polymorphic_allocator<Key>> keys_{&nodes_};
};

}  // namespace orrery::core
