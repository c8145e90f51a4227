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
  Chunk* take() {
    if (spare_ == nullptr) return &chunks_[chunks_.grow()];
    return std::exchange(spare_, spare_->next);
  }
  void give_back(Chunk* chunk) { chunk->next = std::exchange(spare_, chunk); }

 private:
  Chunk* spare_ = nullptr;
  Table<Chunk> chunks_;
};

/// Entries in the order they arrived, in a list of chunks that are all full but the last.
/// Whoever holds a bucket must empty it into the pool.
class Bucket {
 public:
  [[nodiscard]] bool empty() const { return head_ == nullptr; }
  [[nodiscard]] std::size_t size() const { return std::size_t{chunks_} * Chunk::capacity - room_; }
  [[nodiscard]] const Entry& front() const { return head_->entries[0]; }
  [[nodiscard]] const Entry& back() const { return tail_->entries[Chunk::capacity - room_ - 1]; }

  ORRERY_INLINE void append(const Entry& entry, ChunkPool& pool) {
    if (room_ == 0) add_chunk(pool);
    tail_->entries[Chunk::capacity - room_--] = entry;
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
    if (--chunks_ == 0) room_ = 0;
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
  void filter(ChunkPool& pool, const Live& live) {
    Bucket old = std::exchange(*this, {});
    while (!old.empty()) {
      old.take_chunk(pool, [&](std::span<const Entry> entries) {
        // Choosing without a branch lets the processor wait for many targets at once.
        std::array<std::uint8_t, Chunk::capacity> kept{};
        std::size_t count = 0;
        for (std::size_t at = 0; at < entries.size(); ++at) {
          kept[count] = static_cast<std::uint8_t>(at);
          count += live(entries[at]) ? 1U : 0U;
        }
        for (std::size_t at = 0; at < count; ++at) append(entries[kept[at]], pool);
      });
    }
  }

 private:
  [[nodiscard]] std::span<const Entry> entries_of(const Chunk* chunk) const {
    return {chunk->entries.data(), Chunk::capacity - (chunk == tail_ ? room_ : 0)};
  }

  static ORRERY_INLINE void prefetch(const Chunk* chunk) {
    if (chunk == nullptr) return;
    for (std::size_t offset = 0; offset < sizeof(Chunk); offset += 64) {
      support::prefetch(reinterpret_cast<const std::byte*>(chunk) + offset);
    }
  }

  void add_chunk(ChunkPool& pool) {
    Chunk* const chunk = pool.take();
    chunk->next = nullptr;
    (head_ == nullptr ? head_ : tail_->next) = chunk;
    tail_ = chunk;
    room_ = Chunk::capacity;
    ++chunks_;
  }

  Chunk* head_ = nullptr;
  Chunk* tail_ = nullptr;
  std::uint32_t room_ = 0;
  std::uint32_t chunks_ = 0;
};

}  // namespace orrery::core
