#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/bucket.h"
#include "core/entry.h"
#include "core/entry_heap.h"
#include "support/builtins.h"

namespace orrery::core {

/// What all the queues of one scheduler share.
struct QueueMemory {
  ChunkPool chunks;
  std::vector<Entry> scratch;
  std::size_t wheels = 0;
};

/// A priority queue with constant amortised cost: a radix wheel in front of a short sorted run.
///
/// A *horizon* divides the entries. Those past it sit in the bucket of the highest 8-bit digit in
/// which their time differs from the horizon's. Asking for the top moves the horizon over the
/// earliest buckets and sorts them into the run. An entry that arrives before the horizon goes to a
/// small heap beside the run.
class Wheel {
 public:
  /// From this size on, the events no longer fit the second-level cache.
  static constexpr std::size_t large = 4096;
  /// How many entries of the run a large wheel keeps in view, for prefetching.
  static constexpr std::size_t lookahead = 24;

  explicit Wheel(QueueMemory& memory);
  Wheel(const Wheel&) = delete;
  Wheel& operator=(const Wheel&) = delete;
  ~Wheel();

  [[nodiscard]] std::size_t size() const { return size_; }

  ORRERY_INLINE void push(const Entry& entry) {
    ++size_;
    if (entry.time > horizon_ && entry.time != never) [[likely]] {
      place(entry);
    } else {
      push_at_edge(entry);
    }
  }

  /// The earliest entry, or `no_entry`. Entries due `never` are kept but not shown.
  ORRERY_INLINE const Entry& top() {
    if (next_ >= refill_at_) [[unlikely]] {
      refill();
    }
    return early_first() ? early_.top() : *next_;
  }

  /// Removes what `top()` has just returned.
  ORRERY_INLINE void pop() {
    --size_;
    if (early_first()) [[unlikely]] {
      pop_early();
    } else {
      ++next_;
    }
  }

  /// Sorted entries that will run soon.
  [[nodiscard]] std::span<const Entry> upcoming() const { return {next_, end_}; }

  template <class Visit>
  void for_each(const Visit& visit) const {
    std::for_each(next_, end_, visit);
    std::for_each(early_.begin(), early_.end(), visit);
    instant_.for_each(visit);
    parked_.for_each(visit);
    for_each_occupied([&](std::size_t at) { buckets_[at].for_each(visit); });
  }

  /// Drops the `dead` entries that are not `live`.
  template <class Live>
  void purge(std::size_t dead, const Live& live) {
    size_ -= dead;
    end_run(std::remove_if(next_, end_, [&](const Entry& entry) { return !live(entry); }));
    filter(early_, memory_->scratch, live);
    instant_.filter(memory_->chunks, live);
    parked_.filter(memory_->chunks, live);
    for_each_occupied([&](std::size_t at) {
      buckets_[at].filter(memory_->chunks, live);
      if (buckets_[at].empty()) mark_vacant(at);
    });
  }

 private:
  static constexpr unsigned digit_bits = 8;
  static constexpr std::size_t level_buckets = std::size_t{1} << digit_bits;
  static constexpr std::size_t bucket_count = 64 / digit_bits * level_buckets;

  [[nodiscard]] ORRERY_INLINE bool early_first() const {
    return !early_.empty() && !before(*next_, early_.top());
  }

  ORRERY_INLINE void place(const Entry& entry) {
    const auto time = static_cast<std::uint64_t>(entry.time.count());
    const std::uint64_t differing = (time ^ static_cast<std::uint64_t>(horizon_.count())) | 1U;
    const unsigned shift =
        static_cast<unsigned>(63 - std::countl_zero(differing)) & ~(digit_bits - 1);
    const std::size_t at = shift * (level_buckets / digit_bits) + (time >> shift) % level_buckets;
    buckets_[at].append(entry, memory_->chunks);
    occupied_[at / 64] |= std::uint64_t{1} << (at % 64);
    occupied_words_ |= std::uint64_t{1} << (at / 64);
  }

  template <class Visit>
  void for_each_occupied(const Visit& visit) const {
    for (std::uint64_t words = occupied_words_; words != 0; words &= words - 1) {
      const auto word = static_cast<std::size_t>(std::countr_zero(words));
      for (std::uint64_t bits = occupied_[word]; bits != 0; bits &= bits - 1) {
        visit(word * 64 + static_cast<std::size_t>(std::countr_zero(bits)));
      }
    }
  }

  void mark_vacant(std::size_t at) {
    occupied_[at / 64] &= ~(std::uint64_t{1} << (at % 64));
    occupied_words_ &= ~(std::uint64_t{occupied_[at / 64] == 0} << (at / 64));
  }

  void push_at_edge(Entry entry);
  void pop_early();
  void refill();
  void take_earliest_bucket();
  void cascade(Bucket& bucket, unsigned shift);
  std::span<Entry> extend_run(std::size_t count);
  void end_run(Entry* end);
  void rewind();
  Bucket take_all();

  // The run lies in `run_` from `next_` to `end_`, where `no_entry` stands.
  Entry* next_ = nullptr;
  Entry* refill_at_ = nullptr;
  Entry* end_ = nullptr;
  Time horizon_{};
  /// Entries at the horizon's time are before it if their order is below this.
  Order horizon_order_ = 0;
  std::size_t size_ = 0;
  QueueMemory* memory_;
  EntryHeap early_;
  std::size_t early_pushes_ = 0;
  std::vector<Entry> run_;
  /// The sorted rest of one crowded instant, which follows the run.
  Bucket instant_;
  Bucket parked_;
  std::uint64_t occupied_words_ = 0;
  std::array<std::uint64_t, bucket_count / 64> occupied_{};
  std::array<Bucket, bucket_count> buckets_{};
};

}  // namespace orrery::core
