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
/// earliest buckets and sorts them into the run. An entry that arrives before the horizon is put
/// into the run, or if that is long, into a heap beside it.
class Wheel {
 public:
  /// From this many entries on, their events no longer fit the second-level cache.
  static constexpr std::size_t large = 4096;
  /// A large wheel keeps four batches of its run in view, one for each link that a `Scout` follows
  /// from an actor's offer to its event's extra.
  static constexpr std::size_t batch = 16;
  static constexpr std::size_t lookahead = 4 * batch;

  explicit Wheel(QueueMemory& memory);
  Wheel(const Wheel&) = delete;
  Wheel& operator=(const Wheel&) = delete;
  ~Wheel();

  [[nodiscard]] std::size_t size() const { return stored_ + run_length(); }
  /// All but the entries of the run, which is quicker to tell.
  [[nodiscard]] std::size_t stored() const { return stored_; }

  /// The usual push, which calls nothing: the caller writes an entry with this time in the place
  /// returned. Null if the entry needs `push`.
  ORRERY_INLINE Entry* try_push(Time time) {
    if (time <= horizon_) [[unlikely]] {
      return nullptr;
    }
    const std::size_t at = bucket_for(time);
    Bucket& bucket = buckets_[at];
    if (!bucket.has_room()) {
      if (!memory_->chunks.has_spare()) [[unlikely]] {
        return nullptr;
      }
      add_chunk(at, memory_->chunks.take_spare());
    }
    ++stored_;
    return &bucket.extend();
  }

  ORRERY_INLINE void push(const Entry& entry) {
    if (Entry* const place = try_push(entry.time)) [[likely]] {
      *place = entry;
    } else {
      push_in_full(entry.time, entry.order, entry.target, entry.stamp);
    }
  }

  /// The earliest entry, or `no_entry`. Entries due `never` are kept but not shown.
  ORRERY_INLINE const Entry& top() {
    if (next_ >= refill_at_) [[unlikely]] {
      refill();
    }
    return *next_;
  }

  /// Removes what `top()` has just returned.
  ORRERY_INLINE void pop() { ++next_; }

  /// Call after each `pop`. True once in each `batch` of them, if the wheel is large and has a
  /// batch `coming_into_view`.
  ORRERY_INLINE bool time_to_prefetch() { return next_ < look_until_ && ++pops_ % batch == 0; }
  [[nodiscard]] std::span<const Entry> coming_into_view() const {
    return {next_ + lookahead - batch, batch};
  }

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
    const std::size_t kept = size() - dead;
    end_run(std::remove_if(next_, end_, [&](const Entry& entry) { return !live(entry); }));
    filter(early_, memory_->scratch, live);
    instant_.filter(memory_->chunks, live);
    parked_.filter(memory_->chunks, live);
    for_each_occupied([&](std::size_t at) {
      buckets_[at].filter(memory_->chunks, live);
      if (buckets_[at].empty()) mark_vacant(at);
    });
    stored_ = kept - run_length();
  }

 private:
  static constexpr unsigned digit_bits = 8;
  static constexpr std::size_t level_buckets = std::size_t{1} << digit_bits;
  static constexpr std::size_t bucket_count = 64 / digit_bits * level_buckets;

  [[nodiscard]] std::size_t run_length() const { return static_cast<std::size_t>(end_ - next_); }

  [[nodiscard]] ORRERY_INLINE std::size_t bucket_for(Time time) const {
    const auto bits = static_cast<std::uint64_t>(time.count());
    const std::uint64_t differing = (bits ^ static_cast<std::uint64_t>(horizon_.count())) | 1U;
    const std::size_t shift =
        static_cast<unsigned>(63 ^ std::countl_zero(differing)) & ~(digit_bits - 1);
    return shift * (level_buckets / digit_bits) + (bits >> shift) % level_buckets;
  }

  ORRERY_INLINE void add_chunk(std::size_t at, Chunk* chunk) {
    buckets_[at].add_chunk(chunk);
    occupied_[at / 64] |= std::uint64_t{1} << (at % 64);
    occupied_words_ |= std::uint64_t{1} << (at / 64);
  }

  ORRERY_INLINE void place(const Entry& entry) {
    const std::size_t at = bucket_for(entry.time);
    if (!buckets_[at].has_room()) add_chunk(at, memory_->chunks.take());
    buckets_[at].extend() = entry;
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

  // In pieces, which stay in registers.
  void push_in_full(Time time, Order order, Index target, std::uint32_t stamp);
  void insert_in_run(const Entry& entry);
  void refill();
  void take_buckets();
  void take_earliest_bucket();
  void park(Bucket& bucket);
  void cascade(Bucket& bucket, unsigned shift);
  std::span<Entry> extend_run(std::size_t count);
  void make_room(std::size_t count);
  void end_run(Entry* end);
  void rewind();
  Bucket take_all();

  // The run lies in `run_` from `next_` to `end_`, where `no_entry` stands.
  Entry* next_ = nullptr;
  Entry* refill_at_ = nullptr;
  Entry* look_until_ = nullptr;
  Entry* end_ = nullptr;
  Time horizon_{};
  /// Entries at the horizon's time are before it if their order is below this.
  Order horizon_order_ = 0;
  std::size_t stored_ = 0;
  std::size_t pops_ = 0;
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
