#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/clock_node.h"
#include "core/entry.h"
#include "core/event_store.h"
#include "core/queue.h"
#include "core/scout.h"
#include "core/table.h"
#include "orrery/clock.h"
#include "support/builtins.h"

namespace orrery::core {

/// The clocks, their times, and the offers that tie each one's queue to its parent's.
///
/// Offers are kept up to date at every change, so the root's top is always the next event. The one
/// exception: the clocks above a running event have had their offers taken, and make none until
/// `settle`, however much its callback changes.
class ClockTree {
 public:
  explicit ClockTree(const EventStore& events);

  ClockNode& operator[](Index index) const { return nodes_[index]; }
  [[nodiscard]] ClockNode& root() const { return *root_; }
  [[nodiscard]] ClockNode& parent_of(const ClockNode& clock) const {
    return clock.parent == 0 ? *root_ : nodes_[clock.parent];
  }
  [[nodiscard]] Index size() const { return nodes_.size(); }
  [[nodiscard]] Index first_free() const { return free_; }

  /// A clock that has not ended, or null.
  [[nodiscard]] ORRERY_INLINE ClockNode* find(Pid pid) const {
    if (pid == clock_pid(0, 0)) return root_;
    if (!is_clock(pid) || index_of(pid) >= nodes_.size()) return nullptr;
    ClockNode& node = nodes_[index_of(pid)];
    return node.generation == generation_of(pid) && node.self != no_index ? &node : nullptr;
  }

  // Times.

  [[nodiscard]] Time exact(const ClockNode& clock) const;
  [[nodiscard]] ORRERY_INLINE Time now(const ClockNode& clock) const {
    return clock.running() ? clock.reading : exact(clock);
  }
  [[nodiscard]] Time convert(const ClockNode& from, Time time, const ClockNode& to) const;
  enum class Holds : std::uint8_t { stay, end_now };
  [[nodiscard]] Time due_on(const ClockNode& clock, Time time, const ClockNode& ancestor,
                            Holds holds) const;

  // Queues. After changing a clock's, call `offer`.

  [[nodiscard]] auto liveness() const {
    return [this, tags = &events_->tag(0)](const Entry& entry) {
      if (entry.is_simple()) [[likely]] {
        return tags[entry.target] == entry.stamp;
      }
      if (!entry.is_offer()) return events_->is_current(entry);
      const ClockNode& child = nodes_[entry.child()];
      return child.stamp == entry.stamp && child.offer_order == entry.order;
    };
  }
  ORRERY_INLINE const Entry& top(ClockNode& clock) const { return clock.queue.top(liveness()); }
  ORRERY_INLINE void push(ClockNode& clock, const Entry& entry) {
    clock.queue.push(entry, memory_);
  }
  ORRERY_INLINE void abandon(ClockNode& clock) { clock.queue.abandon(liveness(), memory_); }

  /// Brings the offers of a clock and those above it up to date.
  ORRERY_INLINE void offer(ClockNode& clock) {
    if (offers_now(clock)) offer_upwards(&clock);
  }

  /// As `offer`, after a change to the clock's timebase.
  void offer_afresh(ClockNode& clock) {
    clock.head_time = never;
    offer(clock);
  }

  /// The clock's own queued events, in firing order, added to `entries`.
  void list_events(const ClockNode& clock, std::vector<Entry>& entries) const;

  // Running.

  /// Follows an offer that was taken from the root down to its event, taking each entry on the
  /// way and setting each clock's reading. Returns the event's clock, and its entry in `entry`.
  ORRERY_INLINE ClockNode& descend(Entry& entry) {
    ClockNode* clock = nullptr;
    do {
      clock = &nodes_[entry.child()];
      clock->offer_order = no_order;
      clock->already_run = entry.time;
      path_[path_length_++] = clock;
      entry = take(*clock, top(*clock));
    } while (entry.is_offer());
    unsettled_ = true;
    return *clock;
  }

  /// Removes a clock's top, which is `entry`, and sets the clock's reading to its time.
  ORRERY_INLINE Entry take(ClockNode& clock, const Entry entry) {
    clock.reading = entry.time;
    if (Wheel* const wheel = clock.queue.wheel()) {
      pop(*wheel);
    } else {
      clock.queue.pop();
    }
    return entry;
  }

  ORRERY_INLINE void pop(Wheel& wheel) {
    wheel.pop();
    if (wheel.time_to_prefetch()) scout_.visit(wheel.coming_into_view());
  }

  /// Makes the offers that `descend` took.
  ORRERY_INLINE void settle() {
    unsettled_ = false;
    for (std::size_t level = path_length_; level-- > 0;) {
      if (path_[level]->running() && !path_[level]->offered()) offer_upwards(path_[level]);
    }
  }

  /// Undoes `descend` when the event is over.
  ORRERY_INLINE void ascend() {
    settle();
    if (path_length_ > 1) scout_zone();
    while (path_length_ > 0) path_[--path_length_]->reading = ClockNode::not_running;
  }

  // Shape.

  [[nodiscard]] int depth(const ClockNode& clock) const;
  /// Whether `inner` is `outer` or lies beneath it.
  [[nodiscard]] bool within(const ClockNode& inner, const ClockNode& outer) const;
  /// Whether the depth limit lets `clock` be a child of `parent`.
  [[nodiscard]] bool fits_under(ClockNode& clock, const ClockNode& parent);

  /// Adds a node with no events; the caller sets its timebase.
  ClockNode& add(ClockNode& parent);
  void move(ClockNode& clock, ClockNode& parent);
  /// Takes the clock's offer out of its parent's queue.
  void withdraw(ClockNode& clock);
  /// Frees a clock that has no children and no live events.
  void remove(ClockNode& clock);

  /// Visits a clock's children. The visitor may remove the one it is given.
  template <class Visit>
  void for_each_child(const ClockNode& clock, const Visit& visit) const {
    for (Index next = clock.first_child; next != no_index;) {
      ClockNode& child = nodes_[next];
      next = child.next_sibling;
      visit(child);
    }
  }

  // For a load.

  /// Forgets every clock and makes `count` nodes, none of them on the free list.
  void reset(Index count);
  void give_back(Index index);
  ClockNode& add_at(Index index, ClockNode& parent);
  /// Makes a clock's first offer, keeping its `already_run`. Children come before parents.
  void offer_restored(ClockNode& clock);

 private:
  [[nodiscard]] ORRERY_INLINE bool offers_now(const ClockNode& clock) const {
    return !clock.is_root() && !(unsettled_ && clock.running());
  }
  void scout_zone();
  bool offer_once(ClockNode& clock, ClockNode& parent);
  void offer_upwards(ClockNode* clock);
  void link(ClockNode& clock, ClockNode& parent);
  void unlink(ClockNode& clock);
  int measure(ClockNode& clock);

  const EventStore* events_;
  QueueMemory memory_;
  Table<ClockNode> nodes_;
  ClockNode* root_ = nullptr;
  Index free_ = no_index;
  /// The clocks between the root and the running event.
  std::size_t path_length_ = 0;
  bool unsettled_ = false;
  std::array<ClockNode*, max_clock_depth> path_{};
  Scout scout_{*events_, nodes_};
};

}  // namespace orrery::core
