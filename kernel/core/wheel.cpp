#include "core/wheel.h"

#include <utility>

#include "core/bucket_sort.h"

namespace orrery::core {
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
  ++memory_->wheels;
}

Wheel::~Wheel() {
  instant_.clear(memory_->chunks);
  parked_.clear(memory_->chunks);
  for_each_occupied([&](std::size_t at) { buckets_[at].clear(memory_->chunks); });
  --memory_->wheels;
}

void Wheel::push_in_full(Time time, Order order, Index target, std::uint32_t stamp) {
  const Entry entry{time, order, target, stamp};
  if (time > horizon_ || (time == horizon_ && order >= horizon_order_)) {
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
  // A look at the top can move the horizon years ahead. Starting over costs a pass over every
  // entry, so it waits until enough have arrived early to pay for that.
  if (++early_pushes_ > size() / 2 && run_length() + early_.size() > 3 * lookahead) rewind();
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
  if (run_length() <= (stored_ >= large ? lookahead : 0)) take_buckets();
  if (!early_.empty() && before(early_.top(), *next_)) {
    insert_in_run(early_.top());
    early_.pop();
    --stored_;
  }
  end_run(end_);
}

void Wheel::take_buckets() {
  // A small wheel takes a small share, or new entries would often land before the horizon.
  const std::size_t wanted = std::min(stored_ / 16, 2 * lookahead);
  while (run_length() <= wanted) {
    if (!instant_.empty()) {
      instant_.take_chunk(memory_->chunks, [&](std::span<const Entry> entries) {
        std::ranges::copy(entries, extend_run(entries.size()).begin());
      });
    } else if (occupied_words_ != 0) {
      take_earliest_bucket();
    } else {
      break;
    }
    early_pushes_ = 0;
  }
  *end_ = no_entry;
}

ORRERY_INLINE void Wheel::take_earliest_bucket() {
  const auto word = static_cast<std::size_t>(std::countr_zero(occupied_words_));
  const std::size_t at = word * 64 + static_cast<std::size_t>(std::countr_zero(occupied_[word]));
  const unsigned shift = static_cast<unsigned>(at / level_buckets) * digit_bits;
  Bucket bucket = std::exchange(buckets_[at], {});
  mark_vacant(at);
  if (bits_of(bucket.front().time) >> shift == bits_of(never) >> shift) [[unlikely]] {
    park(bucket);
    if (bucket.empty()) return;
  }
  if (bucket.size() > std::clamp<std::size_t>(stored_ / 2, 4, most_sortable)) {
    cascade(bucket, shift);
    return;
  }
  const std::span<Entry> sorted = extend_run(bucket.size());
  sort_into(bucket, sorted, memory_->chunks);
  horizon_ = sorted.back().time;
  horizon_order_ = sorted.back().order + 1;
}

// Takes out the entries due `never`, which must not draw the horizon after them.
void Wheel::park(Bucket& bucket) {
  std::exchange(bucket, {}).drain(memory_->chunks, [&](const Entry& entry) {
    (entry.time == never ? parked_ : bucket).append(entry, memory_->chunks);
  });
}

// Spreads a bucket, whose entries agree in all bits from `shift` up, over the levels below.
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
  horizon_ = clustered ? earliest : Time(static_cast<Time::rep>(first >> shift << shift));
  if (differing == 0) {
    sort_instant(bucket, memory_->chunks, memory_->scratch);
    horizon_order_ = bucket.back().order + 1;
    instant_ = bucket;
  } else {
    horizon_order_ = 0;
    bucket.drain(memory_->chunks, [this](const Entry& entry) { place(entry); });
  }
}

ORRERY_INLINE std::span<Entry> Wheel::extend_run(std::size_t count) {
  if (count >= static_cast<std::size_t>(run_.data() + run_.size() - end_)) make_room(count);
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

void Wheel::rewind() {
  Bucket all = take_all();
  horizon_ = Time::zero();
  horizon_order_ = 0;
  early_pushes_ = 0;
  all.drain(memory_->chunks, [this](const Entry& entry) { place(entry); });
}

// Removes everything but the parked entries.
Bucket Wheel::take_all() {
  Bucket all;
  const auto keep = [&](const Entry& entry) { all.append(entry, memory_->chunks); };
  std::for_each(next_, end_, keep);
  stored_ += run_length();
  instant_.drain(memory_->chunks, keep);
  for (; !early_.empty(); early_.pop()) keep(early_.top());
  for_each_occupied([&](std::size_t at) {
    buckets_[at].drain(memory_->chunks, keep);
    mark_vacant(at);
  });
  end_run(next_);
  return all;
}

}  // namespace orrery::core
