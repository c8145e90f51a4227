#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "core/entry.h"
#include "core/table.h"
#include "support/builtins.h"

namespace orrery::core {

/// Eight cache lines of entries.
struct alignas(64) Chunk {
  static constexpr std::uint32_t capacity = 21;

  Chunk* next;
  std::array<Entry, capacity> entries;
};
static_assert(sizeof(Chunk) == 512);

class ChunkPool {
 public:
  [[nodiscard]] bool has_spare() const { return spare_ != nullptr; }
  Chunk* take_spare() { return std::exchange(spare_, spare_->next); }
  Chunk* take() { return has_spare() ? take_spare() : grow(); }
  void give_back(Chunk* chunk) { chunk->next = std::exchange(spare_, chunk); }

 private:
  ORRERY_NOINLINE Chunk* grow() { return &chunks_[chunks_.grow()]; }

  Chunk* spare_ = nullptr;
  Table<Chunk> chunks_;
};

/// Entries in the order they arrived, in a list of chunks that are all full but the last.
/// Whoever holds a bucket must empty it into the pool.
class Bucket {
 public:
  [[nodiscard]] bool empty() const { return head_ == nullptr; }
  [[nodiscard]] std::size_t size() const {
    return std::size_t{chunks_} * Chunk::capacity + fill_ - Chunk::capacity;
  }
  [[nodiscard]] const Entry& front() const { return head_->entries[0]; }
  [[nodiscard]] const Entry& back() const { return tail_->entries[fill_ - 1]; }

  /// An empty bucket has no room either.
  [[nodiscard]] bool has_room() const { return fill_ != Chunk::capacity; }
  ORRERY_INLINE void add_chunk(Chunk* chunk) {
    chunk->next = nullptr;
    (head_ == nullptr ? head_ : tail_->next) = chunk;
    tail_ = chunk;
    fill_ = 0;
    ++chunks_;
  }
  ORRERY_INLINE Entry& extend() { return tail_->entries[fill_++]; }

  ORRERY_INLINE void append(const Entry& entry, ChunkPool& pool) {
    if (!has_room()) add_chunk(pool.take());
    extend() = entry;
  }

  /// Shows `visit` the entries, a chunk at a time, until it returns false. Returns whether it saw
  /// them all.
  template <class Visit>
  bool scan(const Visit& visit) const {
    for (const Chunk* chunk = head_; chunk != nullptr; chunk = chunk->next) {
      prefetch(chunk->next);
      if (!visit(entries_of(chunk))) return false;
    }
    return true;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    scan([&](std::span<const Entry> entries) {
      for (const Entry& entry : entries) visit(entry);
      return true;
    });
  }

  /// Shows `visit` the first chunk's entries and removes them.
  template <class Visit>
  void take_chunk(ChunkPool& pool, const Visit& visit) {
    Chunk* const chunk = head_;
    prefetch(chunk->next);
    visit(entries_of(chunk));
    head_ = chunk->next;
    if (--chunks_ == 0) fill_ = Chunk::capacity;
    pool.give_back(chunk);
  }

  /// Shows `visit` each entry and removes it. The visitor must not append to this bucket.
  template <class Visit>
  void drain(ChunkPool& pool, const Visit& visit) {
    while (!empty()) {
      take_chunk(pool, [&](std::span<const Entry> entries) {
        for (const Entry& entry : entries) visit(entry);
      });
    }
  }

  /// Keeps the entries that are `live`, in order.
  template <class Live>
  void filter(ChunkPool& pool, const Live live) {
    Chunk* last_full = nullptr;
    Chunk* out = head_;
    std::uint32_t full = 0;
    std::size_t fill = 0;
    scan([&](std::span<const Entry> entries) {
      for (const Entry& entry : entries) {
        // Choosing without a branch lets the processor wait for many targets at once.
        const bool keep = live(entry);
        out->entries[fill] = entry;
        fill += keep ? 1 : 0;
        if (fill < Chunk::capacity) continue;
        last_full = std::exchange(out, out->next);
        ++full;
        fill = 0;
      }
      return true;
    });
    if (fill == 0) {
      truncate(last_full, Chunk::capacity, full, pool);
    } else {
      truncate(out, static_cast<std::uint32_t>(fill), full + 1, pool);
    }
  }

  void clear(ChunkPool& pool) { truncate(nullptr, Chunk::capacity, 0, pool); }

 private:
  [[nodiscard]] std::span<const Entry> entries_of(const Chunk* chunk) const {
    return {chunk->entries.data(), chunk == tail_ ? fill_ : Chunk::capacity};
  }

  static ORRERY_INLINE void prefetch(const Chunk* chunk) {
    if (chunk == nullptr) return;
    for (std::size_t offset = 0; offset < sizeof(Chunk); offset += 64) {
      support::prefetch(reinterpret_cast<const std::byte*>(chunk) + offset);
    }
  }

  /// Drops what follows the first `count` entries of `last`, which is chunk number `chunks`.
  void truncate(Chunk* last, std::uint32_t count, std::uint32_t chunks, ChunkPool& pool) {
    Chunk* rest = std::exchange(last == nullptr ? head_ : last->next, nullptr);
    while (rest != nullptr) pool.give_back(std::exchange(rest, rest->next));
    tail_ = last;
    fill_ = count;
    chunks_ = chunks;
  }

  Chunk* head_ = nullptr;
  Chunk* tail_ = nullptr;
  /// The entries in the last chunk.
  std::uint32_t fill_ = Chunk::capacity;
  std::uint32_t chunks_ = 0;
};

}  // namespace orrery::core
