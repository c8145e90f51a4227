#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/clock_node.h"
#include "core/ids.h"
#include "core/names.h"
#include "orrery/clock.h"
#include "support/assert.h"
#include "support/builtins.h"
#include "support/table.h"

namespace orrery::core {

/// Owns every clock, and so decides the pids of clocks. It knows the shape of the tree and what
/// each clock reads; `Offers` ties their queues together. Free nodes are reused last in, first out.
class ClockStore {
 public:
  explicit ClockStore(Names& names);

  ORRERY_INLINE ClockNode& operator[](Index index) const { return nodes_[index]; }
  [[nodiscard]] Index size() const { return nodes_.size(); }
  [[nodiscard]] ClockNode& root() const { return *root_; }
  [[nodiscard]] ClockNode& parent_of(const ClockNode& clock) const { return nodes_[clock.parent]; }

  /// A clock that has not ended, or null.
  [[nodiscard]] ORRERY_INLINE ClockNode* find(Pid pid) const {
    if (likely_->pid == pid) [[likely]] {
      return likely_;
    }
    if (index_of(pid) >= size()) return nullptr;
    ClockNode& node = nodes_[index_of(pid)];
    return node.pid == pid ? &node : nullptr;
  }

  /// Makes a clock the quickest to find. It changes no result.
  void expect(ClockNode& clock) { likely_ = &clock; }

  [[nodiscard]] ClockLinks& links(const ClockNode& clock) const { return links_[clock.index()]; }
  /// All empty for a clock that has none.
  [[nodiscard]] const ClockDetails& details(const ClockNode& clock) const;
  [[nodiscard]] ClockDetails& details_at(Index index) const { return details_[index]; }
  /// For `ClockLinks::details`. If it throws, nothing is kept.
  Index make_details(Checks checks, std::string_view name, const KindRecord* kind,
                     std::string_view payload);
  /// Their hooks must have been taken. `no_index` is ignored.
  void give_back_details(Index index);

  // Times.

  [[nodiscard]] Time exact(const ClockNode& clock) const;
  [[nodiscard]] ORRERY_INLINE Time now(const ClockNode& clock) const {
    return clock.running() ? clock.reading : exact(clock);
  }
  [[nodiscard]] Time convert(const ClockNode& from, Time time, const ClockNode& to) const;

  /// Keeps the wait for a clock's next check as it goes from one parent's time to another's.
  void move_checks(const ClockNode& clock, Time now, Time new_parent_now);

  // Shape.

  [[nodiscard]] int depth(const ClockNode& clock) const;
  /// Whether `inner` is `outer` or lies beneath it.
  [[nodiscard]] bool within(const ClockNode& inner, const ClockNode& outer) const;
  /// Whether the depth limit lets `clock` be a child of `parent`.
  [[nodiscard]] bool fits_under(const ClockNode& clock, const ClockNode& parent);
  [[nodiscard]] bool has_children(const ClockNode& clock) const {
    return links(clock).first_child != no_index;
  }

  /// Visits a clock's children in the order of their arrival. The visitor may remove the one that
  /// it is given.
  template <class Visit>
  void for_each_child(const ClockNode& clock, const Visit& visit) const {
    Index next = links(clock).first_child;
    if (next == no_index) return;
    const Index last = links_[next].previous;
    for (Index at = no_index; at != last;) {
      at = next;
      next = links_[at].next;
      visit(nodes_[at]);
    }
  }

  template <class Visit>
  void for_each_live(const Visit& visit) const {
    for (Index index = 0; index < size(); ++index) {
      if (nodes_[index].live()) visit(nodes_[index]);
    }
  }

  /// Adds a clock with no events; the caller sets its timebase.
  ClockNode& add(const ClockNode& parent);
  /// Makes a clock that has no offer the last child of another.
  void relink(ClockNode& clock, const ClockNode& parent);
  /// Frees a clock that has no children and no live events. Its details are the caller's.
  void remove(ClockNode& clock);

  // For saving and loading.

  /// The free nodes, in the order in which they will be used.
  [[nodiscard]] std::vector<Index> free_nodes() const;
  /// Forgets every clock, none of which may have a hook. Then it has `count` nodes: the root, those
  /// of `free` to be used in that order, and the rest, each of which must be given to `add_as`.
  void reset(Index count, std::span<const Pid> free);
  ClockNode& add_as(Pid pid, const ClockNode& parent);

  void validate(support::Validation& check) const;

 private:
  void grow_to(Index count);
  void add_free(Index index, std::uint32_t generation);
  void link(ClockNode& clock, const ClockNode& parent);
  void unlink(const ClockNode& clock);
  int measure(const ClockNode& clock);

  ClockNode* root_ = nullptr;
  ClockNode* likely_ = nullptr;
  support::Table<ClockNode> nodes_;
  support::Table<ClockLinks> links_;
  support::Pool<ClockDetails> details_;
  Index first_free_ = no_index;
  Names& names_;
};

}  // namespace orrery::core
