#include "core/wheel.h"

#include <utility>

#include "core/bucket_sort.h"

namespace orrery::core {
namespace {

/// An early heap of this size is quick enough to leave alone.
constexpr std::size_t small_heap = 64;

std::uint64_t bits_of(Time time) { return static_cast<std::uint64_t>(time.count()); }

}  // namespace

Wheel::Wheel(QueueMemory& memory) : memory_(&memory), run_(2 * lookahead) {
  next_ = run_.data();
  end_run(next_);
  ++memory_->wheels;
}

Wheel::~Wheel() {
  const auto discard = [](const Entry& /*entry*/) {};
  take_all().drain(memory_->chunks, discard);
  parked_.drain(memory_->chunks, discard);
  --memory_->wheels;
}

void Wheel::push_at_edge(Entry entry) {
  if (entry.time == never) {
    parked_.append(entry, memory_->chunks);
  } else if (entry.time == horizon_ && entry.order >= horizon_order_) {
    place(entry);
  } else {
    early_.push(entry);
    // A look at the top can move the horizon years ahead. Starting over costs a pass over every
    // entry, so it waits until the heap has been used enough to pay for that.
    if (++early_pushes_ > size_ / 2 && early_.size() > small_heap) rewind();
  }
}

void Wheel::pop_early() { early_.pop(); }

void Wheel::refill() {
  if (instant_.empty() && occupied_words_ == 0) return;
  if (next_ != run_.data()) end_ = std::copy(next_, end_, run_.data());
  next_ = run_.data();
  early_pushes_ = 0;
  // A small wheel takes a small share, or new entries would often land before the horizon.
  const std::size_t wanted = std::min(size_ / 16, 2 * lookahead);
  while (upcoming().size() <= wanted) {
    if (!instant_.empty()) {
      instant_.take_chunk(memory_->chunks, [&](std::span<const Entry> entries) {
        std::ranges::copy(entries, extend_run(entries.size()).begin());
      });
    } else if (occupied_words_ != 0) {
      take_earliest_bucket();
    } else {
      break;
    }
  }
  end_run(end_);
}

void Wheel::take_earliest_bucket() {
  const auto word = static_cast<std::size_t>(std::countr_zero(occupied_words_));
  const std::size_t at = word * 64 + static_cast<std::size_t>(std::countr_zero(occupied_[word]));
  Bucket bucket = std::exchange(buckets_[at], {});
  mark_vacant(at);
  if (bucket.size() > std::clamp<std::size_t>(size_ / 4, 4, most_sortable)) {
    cascade(bucket, static_cast<unsigned>(at / level_buckets) * digit_bits);
    return;
  }
  const std::span<Entry> sorted = extend_run(bucket.size());
  sort_into(bucket, sorted, memory_->chunks);
  horizon_ = sorted.back().time;
  horizon_order_ = sorted.back().order + 1;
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
    sort_instant(bucket, memory_->chunks);
    horizon_order_ = bucket.back().order + 1;
    instant_ = bucket;
  } else {
    horizon_order_ = 0;
    bucket.drain(memory_->chunks, [this](const Entry& entry) { place(entry); });
  }
}

std::span<Entry> Wheel::extend_run(std::size_t count) {
  const std::size_t length = upcoming().size();
  if (length + count >= run_.size()) [[unlikely]] {
    run_.resize(2 * (length + count));
    next_ = run_.data();
  }
  end_ = next_ + length + count;
  return {next_ + length, count};
}

void Wheel::end_run(Entry* end) {
  end_ = end;
  *end_ = no_entry;
  refill_at_ = size_ >= large && upcoming().size() > lookahead ? end_ - lookahead : end_;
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
  end_run(next_);
  instant_.drain(memory_->chunks, keep);
  for (; !early_.empty(); early_.pop()) keep(early_.top());
  for_each_occupied([&](std::size_t at) {
    buckets_[at].drain(memory_->chunks, keep);
    mark_vacant(at);
  });
  return all;
}

}  // namespace orrery::core
