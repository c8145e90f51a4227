#include "queue/wheel.h"

#include <absl/cleanup/cleanup.h>

#include <utility>

#include "queue/bucket_sort.h"

namespace orrery::queue {
namespace {

/// The most entries that are moved to make room in the run.
constexpr std::size_t most_moved = 256;

std::uint64_t bits_of(Time time) { return static_cast<std::uint64_t>(time.count()); }

}  // namespace

Wheel::Wheel(QueueMemory& memory) : memory_(&memory), run_(8 * lookahead) {
  // The heap is seldom used, so growing it on demand would allocate long after a world has settled.
  early_.reserve(4 * most_moved);
  next_ = run_.data() + 1;
  end_run(next_);
}

Wheel::~Wheel() {
  for (Bucket* bucket : {&instant_, &spreading_, &parked_}) bucket->clear(memory_->chunks);
  for_each_occupied([&](std::size_t at) { buckets_[at].clear(memory_->chunks); });
}

void Wheel::place_anywhere(Time time, Order order, std::uint32_t target, std::uint32_t stamp) {
  const Entry entry{time, order, target, stamp};
  // A look at the top can move the horizon years ahead. Starting over costs a pass over every
  // entry, so it waits until enough have arrived early to pay for that.
  if (early_pushes_ > size() / 2 && run_length() + early_.size() > 3 * lookahead) rewind();
  if (time > horizon_ || (time == horizon_ && order >= horizon_order_)) {
    memory_->chunks.reserve(1);
    place(entry);
    ++stored_;
    return;
  }
  const bool near = run_length() > most_moved ? before(entry, next_[most_moved])
                                              : instant_.empty() && early_.empty();
  if (near) {
    insert_in_run(entry);
  } else {
    early_.push(entry);
    ++stored_;
    end_run(end_);
  }
  ++early_pushes_;
}

// The entries before it move down, into the place of one that has run.
void Wheel::insert_in_run(const Entry& entry) {
  if (next_ == run_.data()) {
    make_room(0);
    end_run(end_);
  }
  Entry* at = --next_;
  for (; before(at[1], entry); ++at) at[0] = at[1];
  *at = entry;
}

void Wheel::refill() {
  // Should memory run out on the way, the next look at the top comes here again.
  const absl::Cleanup close_run = [this] { end_run(end_); };
  if (run_length() <= (stored_ >= large ? lookahead : 0)) take_buckets();
  *end_ = no_entry;
  if (!early_.empty() && before(early_.top(), *next_)) {
    insert_in_run(early_.top());
    early_.pop();
    --stored_;
  }
}

void Wheel::take_buckets() {
  // A small wheel takes a small share, or new entries would often land before the horizon.
  const std::size_t wanted = std::min(stored_ / 16, 2 * lookahead);
  while (run_length() <= wanted) {
    if (!instant_.empty()) {
      instant_.take_chunk(memory_->chunks, [&](std::span<const Entry> entries) {
        std::ranges::copy(entries, extend_run(entries.size()).begin());
      });
    } else if (!spreading_.empty()) {
      spread();
    } else if (occupied_words_ != 0) {
      take_earliest_bucket();
    } else {
      break;
    }
    early_pushes_ = 0;
  }
}

ORRERY_INLINE void Wheel::take_earliest_bucket() {
  const auto word = static_cast<std::size_t>(std::countr_zero(occupied_words_));
  const std::size_t at = word * 64 + static_cast<std::size_t>(std::countr_zero(occupied_[word]));
  const unsigned shift = static_cast<unsigned>(at / level_buckets) * digit_bits;
  Bucket& bucket = buckets_[at];
  if (bits_of(bucket.front().time) >> shift == bits_of(never) >> shift) [[unlikely]] {
    park(bucket);
  }
  if (bucket.size() > std::clamp<std::size_t>(stored_ / 2, 4, most_sortable)) {
    cascade(bucket, shift);
  } else if (!bucket.empty()) {
    const std::span<Entry> sorted = extend_run(bucket.size());
    sort_into(bucket, sorted, memory_->chunks);
    horizon_ = sorted.back().time;
    horizon_order_ = sorted.back().order + 1;
  }
  mark_vacant(at);
}

// Takes out the entries due `never`, which must not draw the horizon after them.
void Wheel::park(Bucket& bucket) {
  memory_->chunks.reserve(3);
  std::exchange(bucket, {}).drain(memory_->chunks, [&](const Entry& entry) {
    (entry.time == never ? parked_ : bucket).append(entry, memory_->chunks);
  });
}

// Moves the horizon into a bucket, whose entries agree in all bits from `shift` up, and empties the
// bucket for them to be spread over the levels below.
void Wheel::cascade(Bucket& bucket, unsigned shift) {
  // If they agree in the next digit too, find the earliest, to go straight to the level where
  // they differ. Usually the first chunk shows that they do not.
  const std::uint64_t first = bits_of(bucket.front().time);
  std::uint64_t differing = 0;
  Time earliest = never;
  const bool clustered = bucket.scan([&](std::span<const Entry> entries) {
    for (const Entry& entry : entries) {
      differing |= bits_of(entry.time) ^ first;
      earliest = std::min(earliest, entry.time);
    }
    return differing >> (shift - std::min(shift, digit_bits)) == 0;
  });
  if (differing == 0) {
    sort_instant(bucket, memory_->chunks, memory_->scratch);
    horizon_order_ = bucket.back().order + 1;
    instant_ = std::exchange(bucket, {});
  } else {
    horizon_order_ = 0;
    spreading_ = std::exchange(bucket, {});
  }
  horizon_ = clustered ? earliest : Time(static_cast<Time::rep>(first >> shift << shift));
}

void Wheel::spread() {
  while (!spreading_.empty()) {
    memory_->chunks.reserve(Chunk::capacity);
    spreading_.take_chunk(memory_->chunks, [this](std::span<const Entry> entries) {
      for (const Entry& entry : entries) place(entry);
    });
  }
}

ORRERY_INLINE std::span<Entry> Wheel::extend_run(std::size_t count) {
  if (std::cmp_greater_equal(count, run_.data() + run_.size() - end_)) make_room(count);
  stored_ -= count;
  return {std::exchange(end_, end_ + count), count};
}

// Moves the run so that there is room before it, and for `count` more entries after it.
void Wheel::make_room(std::size_t count) {
  std::vector<Entry>& run = memory_->scratch;
  copy_to(run, next_, end_);
  const std::size_t gap = run.size() / 2 + lookahead;
  const std::size_t needed = gap + run.size() + count + 1;
  if (needed > run_.size()) run_.resize(2 * needed);
  next_ = run_.data() + gap;
  end_ = std::ranges::copy(run, next_).out;
}

void Wheel::end_run(Entry* end) {
  end_ = end;
  *end_ = no_entry;
  const bool looking = stored_ >= large && run_length() > lookahead;
  look_until_ = looking ? end_ - lookahead + 1 : run_.data();
  refill_at_ = looking ? end_ - lookahead : end_;
  // While the heap has entries, every `top` must compare with it.
  if (!early_.empty()) refill_at_ = run_.data();
}

// Takes back everything but the parked entries, to be spread again from a horizon of zero.
void Wheel::rewind() {
  ChunkPool& chunks = memory_->chunks;
  chunks.reserve((run_length() + early_.size()) / Chunk::capacity + 3);
  const auto keep = [&](const Entry& entry) { spreading_.append(entry, chunks); };
  std::for_each(next_, end_, keep);
  stored_ += run_length();
  instant_.drain(chunks, keep);
  for (; !early_.empty(); early_.pop()) keep(early_.top());
  for_each_occupied([&](std::size_t at) {
    buckets_[at].drain(chunks, keep);
    mark_vacant(at);
  });
  end_run(next_);
  horizon_ = Time::zero();
  horizon_order_ = 0;
  early_pushes_ = 0;
  spread();
}

void Wheel::validate_places(support::Validation& check) const {
  const Entry horizon{horizon_, horizon_order_, 0, 0};
  const auto is_early = [&](const Entry& entry) { return before(entry, horizon); };
  check.require(std::is_sorted(next_, end_, before), "a wheel's run is sorted");
  check.require(std::all_of(next_, end_, is_early) && std::ranges::all_of(early_, is_early),
                "a wheel's run and heap lie before its horizon");
  for_each_occupied([&](std::size_t at) {
    check.require(!buckets_[at].empty(), "a bucket that is marked as occupied is");
    buckets_[at].for_each([&](const Entry& entry) {
      check.require(!is_early(entry) && bucket_for(entry.time) == at,
                    "an entry past the horizon is in the bucket for its time");
    });
  });
}

}  // namespace orrery::queue
