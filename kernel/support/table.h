#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <stdexcept>
#include <vector>

#include "support/assert.h"
#include "support/builtins.h"
#include "support/os.h"

namespace orrery::support {

/// A position in a table.
using Index = std::uint32_t;
inline constexpr Index no_index = 0x7FFF'FFFF;

/// Makes sure that `items` can grow to `size` without allocating. It grows by a quarter, which
/// keeps the cost of copying constant for each item and wastes less than doubling would.
template <class T>
void make_room(std::vector<T>& items, std::size_t size) {
  if (size > items.capacity()) items.reserve(std::max(size, items.capacity() / 4 * 5 + 8));
}

/// A growing array whose items never move, so a callback can run in its slot while it schedules
/// others, and growth never stalls to copy.
template <class T, Index PageItems = 64>
class Table {
 public:
  Table() = default;
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table() { clear(); }

  ORRERY_INLINE T& operator[](Index index) const {
    ORRERY_ASSERT(index < size_, "an index lies within its table");
    return pages_[index / PageItems][index % PageItems];
  }
  [[nodiscard]] Index size() const { return size_; }

  /// Keeps the memory.
  void clear() {
    for (; size_ > 0; --size_) std::destroy_at(&(*this)[size_ - 1]);
  }

  /// Makes sure that the table can grow to `size` without allocating.
  void reserve(Index size) {
    while (size > pages_.size() * PageItems) add_slab();
  }

  /// Adds a default-initialised item and returns its index.
  Index grow() {
    reserve(size_ + 1);
    ::new (static_cast<void*>(pages_[size_ / PageItems] + size_ % PageItems)) T;
    return size_++;
  }

 private:
  static constexpr std::size_t page_bytes = PageItems * sizeof(T);
  static constexpr std::size_t pages_in_huge_page = huge_page_bytes / page_bytes;

  struct Release {
    std::align_val_t alignment;
    void operator()(T* slab) const { ::operator delete(slab, alignment); }
  };
  using Slab = std::unique_ptr<T, Release>;

  // Pages come in slabs of a small share of the table, so that its size follows its use closely. A
  // large table is read at random, which huge pages make cheaper.
  ORRERY_NOINLINE void add_slab() {
    const bool huge = pages_.size() >= 4 * pages_in_huge_page;
    const std::size_t count = huge ? pages_in_huge_page : pages_.size() / 16 + 1;
    if ((pages_.size() + count) * PageItems > no_index) {
      throw std::length_error("orrery: too many events or clocks");
    }
    make_room(pages_, pages_.size() + count);
    const std::align_val_t alignment{huge ? huge_page_bytes : alignof(T)};
    const std::size_t bytes = huge ? huge_page_bytes : count * page_bytes;
    Slab slab(static_cast<T*>(::operator new(bytes, alignment)), Release{alignment});
    T* const first = slabs_.emplace_back(std::move(slab)).get();
    if (huge) prefer_huge_pages(first, bytes);
    for (std::size_t page = 0; page < count; ++page) pages_.push_back(first + page * PageItems);
  }

  std::vector<T*> pages_;
  Index size_ = 0;
  std::vector<Slab> slabs_;
};

/// A table whose items are given back and used again as they were left. Giving back cannot fail.
template <class T, Index PageItems = 64>
class Pool {
 public:
  ORRERY_INLINE T& operator[](Index index) const { return items_[index]; }
  /// Every index that has been handed out is below this.
  [[nodiscard]] Index size() const { return items_.size(); }
  [[nodiscard]] std::size_t in_use() const { return items_.size() - spare_.size(); }

  Index take() {
    if (spare_.empty()) {
      make_room(spare_, items_.size() + std::size_t{1});
      return items_.grow();
    }
    const Index index = spare_.back();
    spare_.pop_back();
    return index;
  }
  void give_back(Index index) { spare_.push_back(index); }

 private:
  Table<T, PageItems> items_;
  std::vector<Index> spare_;
};

}  // namespace orrery::support
