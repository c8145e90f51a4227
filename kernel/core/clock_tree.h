#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/entry.h"
#include "core/event_store.h"
#include "core/queue.h"
#include "core/table.h"
#include "core/timebase.h"
#include "orrery/clock.h"
#include "support/builtins.h"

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

/// The clocks, their times, and the offers that tie each one's queue to its parent's.
///
/// Offers are kept up to date at every change, so the root's top is always the next event. The one
/// exception: the clocks above a running event have had their offers taken, until `settle`.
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
    if (!clock.is_root()) offer_upwards(&clock);
  }

  /// As `offer`, after a change to the clock's timebase.
  void offer_afresh(ClockNode& clock) {
    clock.head_time = never;
    offer_upwards(&clock);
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
    return *clock;
  }

  /// Removes a clock's top, which is `entry`, and sets the clock's reading to its time.
  ORRERY_INLINE Entry take(ClockNode& clock, const Entry entry) const {
    clock.reading = entry.time;
    clock.queue.pop();
    if (Wheel* const wheel = clock.queue.wheel(); wheel != nullptr && wheel->time_to_prefetch()) {
      prefetch(*wheel);
    }
    return entry;
  }

  /// Starts to load what the wheel's coming entries will read.
  void prefetch(const Wheel& wheel) const;

  /// Makes the offers that `descend` took.
  ORRERY_INLINE void settle() {
    for (std::size_t level = path_length_; level-- > 0;) {
      if (path_[level]->running() && !path_[level]->offered()) offer_upwards(path_[level]);
    }
  }

  /// Undoes `descend` when the event is over.
  ORRERY_INLINE void ascend() {
    settle();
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
  std::array<ClockNode*, max_clock_depth> path_{};
};

}  // namespace orrery::core
