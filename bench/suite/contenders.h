#pragma once

// Two heaps with the interface of `bench::Orrery`. Times are in microseconds, and ties run in the
// order of scheduling.

#include <algorithm>
#include <boost/heap/d_ary_heap.hpp>
#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

namespace bench {

struct Later {
  template <class Item>
  bool operator()(const Item& a, const Item& b) const {
    return a.time > b.time || (a.time == b.time && a.sequence > b.sequence);
  }
};

/// `std::priority_queue` at its best: small entries, callbacks in a table with a free list, safe
/// handles, and cancelled entries left in place until they are half of the heap.
class StdHeap {
 public:
  struct Handle {
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;
  };

  template <class F>
  Handle after(std::int64_t delay, F callback) {
    return add(delay, 0, callback);
  }
  template <class F>
  void every(std::int64_t first, std::int64_t period, F callback) {
    add(first, period, callback);
  }
  template <class F>
  void entity(std::int64_t first, int speed, F callback) {
    add(first * 100 / speed, std::int64_t{100'000'000} / speed, callback);
  }

  void cancel(Handle handle) {
    if (!live(handle)) return;
    release(handle.slot);
    if (++dead_ * 2 <= heap_.size()) return;
    heap_.keep([this](const Entry& entry) { return live(entry.handle); });
    dead_ = 0;
  }

  void run(std::int64_t events) {
    while (events > 0 && !heap_.empty()) {
      const Entry entry = heap_.top();
      heap_.pop();
      if (!live(entry.handle)) {
        --dead_;
        continue;
      }
      --events;
      now_ = entry.time;
      Slot& slot = slots_[entry.handle.slot];
      if (slot.period > 0) {
        // No continuous callback here schedules another, so the table stays where it is.
        slot.callback();
        heap_.push({now_ + slot.period, sequence_++, entry.handle});
      } else {
        const std::function<void()> callback = std::move(slot.callback);
        release(entry.handle.slot);
        callback();
      }
    }
  }

 private:
  struct Entry {
    std::int64_t time;
    std::uint64_t sequence;
    Handle handle;
  };
  struct Slot {
    std::function<void()> callback;
    std::int64_t period = 0;
    std::uint32_t generation = 0;
  };
  struct Heap : std::priority_queue<Entry, std::vector<Entry>, Later> {
    template <class Live>
    void keep(const Live& is_live) {
      std::erase_if(c, std::not_fn(is_live));
      std::ranges::make_heap(c, comp);
    }
  };

  template <class F>
  Handle add(std::int64_t delay, std::int64_t period, F callback) {
    if (free_.empty()) {
      free_.push_back(static_cast<std::uint32_t>(slots_.size()));
      slots_.emplace_back();
    }
    Slot& slot = slots_[free_.back()];
    const Handle handle{free_.back(), slot.generation};
    free_.pop_back();
    slot.callback = callback;
    slot.period = period;
    heap_.push({now_ + delay, sequence_++, handle});
    return handle;
  }
  [[nodiscard]] bool live(Handle handle) const {
    return slots_[handle.slot].generation == handle.generation;
  }
  void release(std::uint32_t slot) {
    slots_[slot].callback = nullptr;
    ++slots_[slot].generation;
    free_.push_back(slot);
  }

  Heap heap_;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> free_;
  std::size_t dead_ = 0;
  std::int64_t now_ = 0;
  std::uint64_t sequence_ = 0;
};

/// A mutable 4-ary Boost heap, which cancels by handle and moves a continuous event in place.
class BoostHeap {
  struct Item;
  using Heap = boost::heap::d_ary_heap<Item, boost::heap::arity<4>, boost::heap::mutable_<true>,
                                       boost::heap::compare<Later>>;
  struct Item {
    std::int64_t time;
    std::uint64_t sequence;
    std::int64_t period;
    mutable std::function<void()> callback;
    /// A continuous event's place in `repeating_`.
    std::size_t handle;
  };

 public:
  using Handle = Heap::handle_type;

  template <class F>
  Handle after(std::int64_t delay, F callback) {
    return heap_.emplace(Item{now_ + delay, sequence_++, 0, callback, 0});
  }
  template <class F>
  void every(std::int64_t first, std::int64_t period, F callback) {
    repeating_.push_back(
        heap_.emplace(Item{now_ + first, sequence_++, period, callback, repeating_.size()}));
  }
  template <class F>
  void entity(std::int64_t first, int speed, F callback) {
    every(first * 100 / speed, std::int64_t{100'000'000} / speed, callback);
  }
  void cancel(const Handle& handle) { heap_.erase(handle); }

  void run(std::int64_t events) {
    for (; events > 0 && !heap_.empty(); --events) {
      const Item& top = heap_.top();
      now_ = top.time;
      if (top.period > 0) {
        top.callback();
        const Handle& handle = repeating_[top.handle];
        (*handle).time += top.period;
        (*handle).sequence = sequence_++;
        heap_.decrease(handle);
      } else {
        const std::function<void()> callback = std::move(top.callback);
        heap_.pop();
        callback();
      }
    }
  }

 private:
  Heap heap_;
  std::vector<Handle> repeating_;
  std::int64_t now_ = 0;
  std::uint64_t sequence_ = 0;
};

}  // namespace bench
