#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/entry.h"
#include "core/entry_heap.h"
#include "core/wheel.h"
#include "support/builtins.h"

namespace orrery::core {

/// One clock's entries. The earliest is held inline and the rest in a heap, until there are enough
/// to be worth a wheel. Which one is in use never shows in the order.
///
/// Removal is lazy: the owner makes an entry fail `live`, then calls `abandon`.
class Queue {
 public:
  /// A wheel beats the heap from about this many entries...
  static constexpr std::size_t wheel_from = 32;
  /// ...but costs a few hundred kilobytes, so past this many wheels in one scheduler...
  static constexpr std::size_t cheap_wheels = 16;
  /// ...a clock gets one only when its own events cost as much.
  static constexpr std::size_t costly_wheel_from = 4096;

  [[nodiscard]] std::size_t live_count() const { return size() - dead_; }
  [[nodiscard]] Wheel* wheel() const { return wheel_.get(); }
  /// The earliest entry of a queue without a wheel, which may be dead.
  [[nodiscard]] const Entry& first() const { return first_; }

  ORRERY_INLINE void push(const Entry& entry, QueueMemory& memory) {
    if (wheel_ != nullptr) {
      wheel_->push(entry);
    } else if (small_size_ == 0) {
      first_ = entry;
      small_size_ = 1;
    } else {
      push_to_heap(entry.time, entry.order, entry.target, entry.stamp, memory);
    }
  }

  /// The earliest live entry. Its time is `never` if nothing can run.
  template <class Live>
  ORRERY_INLINE const Entry& top(const Live& live) {
    const Entry& entry = any_top();
    if (dead_ == 0 || entry.time == never || live(entry)) [[likely]] {
      return entry;
    }
    return skip_dead(live);
  }

  /// Removes what `top` has just returned.
  ORRERY_INLINE void pop() {
    if (wheel_ != nullptr) {
      wheel_->pop();
    } else if (--small_size_ == 0) {
      first_ = no_entry;
    } else {
      pop_from_heap();
    }
  }

  /// Counts one more dead entry. Purging when they outnumber the live ones bounds memory, at a
  /// constant cost for each.
  template <class Live>
  ORRERY_INLINE void abandon(const Live& live, QueueMemory& memory) {
    const std::size_t entries = wheel_ != nullptr ? wheel_->stored() + 1024 : small_size_;
    if (++dead_ * std::size_t{2} > entries) [[unlikely]] {
      purge(live, memory);
    }
  }

  /// Visits the live entries in no particular order.
  template <class Live, class Visit>
  void for_each(const Live& live, const Visit& visit) const {
    const auto visit_live = [&](const Entry& entry) {
      if (dead_ == 0 || live(entry)) visit(entry);
    };
    if (wheel_ != nullptr) wheel_->for_each(visit_live);
    if (small_size_ > 0) visit_live(first_);
    std::for_each(heap_.begin(), heap_.end(), visit_live);
  }

  /// Keeps a small heap's memory, so that short-lived clocks allocate nothing.
  void clear();

 private:
  [[nodiscard]] std::size_t size() const {
    return wheel_ != nullptr ? wheel_->size() : small_size_;
  }
  ORRERY_INLINE const Entry& any_top() { return wheel_ != nullptr ? wheel_->top() : first_; }
  // In pieces, which stay in registers.
  void push_to_heap(Time time, Order order, Index target, std::uint32_t stamp, QueueMemory& memory);
  void pop_from_heap();

  template <class Live>
  ORRERY_NOINLINE const Entry& skip_dead(const Live live) {
    while (true) {
      pop();
      --dead_;
      const Entry& entry = any_top();
      if (entry.time == never || live(entry)) return entry;
    }
  }

  template <class Live>
  ORRERY_NOINLINE void purge(const Live live, QueueMemory& memory) {
    if (wheel_ != nullptr) {
      wheel_->purge(dead_, live);
    } else {
      if (small_size_ > 1) filter(heap_, memory.scratch, live);
      small_size_ = static_cast<std::uint32_t>(heap_.size()) + 1;
      if (!live(first_)) pop();
    }
    dead_ = 0;
  }

  std::unique_ptr<Wheel> wheel_;
  std::uint32_t small_size_ = 0;
  std::uint32_t dead_ = 0;
  Entry first_ = no_entry;
  EntryHeap heap_;
};

}  // namespace orrery::core
