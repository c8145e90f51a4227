#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <stdexcept>
#include <vector>

#include "core/entry.h"
#include "support/os.h"

namespace orrery::core {

/// A growing array whose items never move, so a callback can run in its slot while it schedules
/// others, and growth never stalls to copy. Pages come from slabs that double up to a huge page.
template <class T>
class Table {
 public:
  Table() = default;
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table() { clear(); }

  T& operator[](Index index) const { return pages_[index / page_items][index % page_items]; }
  [[nodiscard]] Index size() const { return size_; }

  /// Keeps the memory.
  void clear() {
    while (size_ > 0) std::destroy_at(&(*this)[--size_]);
  }

  /// Adds a default-initialised item and returns its index.
  Index grow() {
    if (size_ == pages_.size() * page_items) add_slab();
    ::new (static_cast<void*>(&(*this)[size_])) T;
    return size_++;
  }

 private:
  static constexpr Index page_items = sizeof(T) > 256 ? 32 : 256;
  static constexpr std::size_t page_bytes = page_items * sizeof(T);
  static constexpr std::size_t most_slab_pages = support::huge_page_bytes / page_bytes;

  struct Release {
    std::align_val_t alignment;
    void operator()(T* slab) const { ::operator delete(slab, alignment); }
  };
  using Slab = std::unique_ptr<T, Release>;

  void add_slab() {
    const std::size_t count = std::clamp<std::size_t>(pages_.size(), 1, most_slab_pages);
    if ((pages_.size() + count) * page_items > no_index) {
      throw std::length_error("orrery: too many events or clocks");
    }
    const bool huge = count == most_slab_pages;
    const std::align_val_t alignment{huge ? support::huge_page_bytes : alignof(T)};
    const std::size_t bytes = huge ? support::huge_page_bytes : count * page_bytes;
    Slab slab(static_cast<T*>(::operator new(bytes, alignment)), Release{alignment});
    T* const first = slabs_.emplace_back(std::move(slab)).get();
    if (huge) support::prefer_huge_pages(first, bytes);
    for (std::size_t page = 0; page < count; ++page) pages_.push_back(first + page * page_items);
  }

  std::vector<T*> pages_;
  Index size_ = 0;
  std::vector<Slab> slabs_;
};

/// A table whose items are given back and used again as they were left.
template <class T>
class Pool {
 public:
  T& operator[](Index index) const { return items_[index]; }

  Index take() {
    if (spare_.empty()) return items_.grow();
    const Index index = spare_.back();
    spare_.pop_back();
    return index;
  }
  void give_back(Index index) { spare_.push_back(index); }
  void clear() {
    items_.clear();
    spare_.clear();
  }

 private:
  Table<T> items_;
  std::vector<Index> spare_;
};

}  // namespace orrery::core
