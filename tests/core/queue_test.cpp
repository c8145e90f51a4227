#include "core/queue.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <vector>

#include "core/event_store.h"
#include "core/timebase.h"

namespace orrery::core {
namespace {

/// Drives a `Queue` and a `std::set` with the same operations.
class Twin {
 public:
  Twin(std::uint64_t seed, std::int64_t start) : random_(seed), now_(start) {}

  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
  [[nodiscard]] std::size_t size() const { return expected_.size(); }
  [[nodiscard]] bool has_wheel() const { return queue_.wheel() != nullptr; }

  /// An old order, as an offer has, or a new one at any priority.
  void push(Time delay, bool disorderly) {
    const Priority priority = disorderly ? static_cast<Priority>(below(7)) : Priority::normal;
    const std::uint64_t sequence = disorderly && below(2) == 0 ? --old_ : ++new_;
    const Entry entry{later(now_, delay), make_order(priority, sequence),
                      static_cast<Index>(entries_.size()), 0};
    entries_.push_back(entry);
    alive_.push_back(true);
    expected_.insert(entry);
    queue_.push(entry, memory_);
  }

  void cancel_one() {
    const std::size_t victim =
        entries_.size() - 1 - below(std::min(entries_.size(), 2 * size() + 1));
    if (!alive_[victim]) return;
    alive_[victim] = false;
    expected_.erase(entries_[victim]);
    queue_.abandon(Live{&alive_}, memory_);
  }

  bool tops_agree() {
    const Entry& top = queue_.top(Live{&alive_});
    if (expected_.empty() || expected_.begin()->time == never) return top.time == never;
    return top.target == expected_.begin()->target && queue_.live_count() == size();
  }

  bool pop() {
    if (!tops_agree()) return false;
    const Entry top = queue_.top(Live{&alive_});
    if (top.time == never) return true;
    now_ = top.time;
    queue_.pop();
    alive_[top.target] = false;
    expected_.erase(expected_.begin());
    return true;
  }

  bool contents_agree() {
    std::vector<Entry> found;
    queue_.for_each(Live{&alive_}, [&](const Entry& entry) { found.push_back(entry); });
    std::ranges::sort(found, before);
    return std::ranges::equal(found, expected_, {}, &Entry::target, &Entry::target);
  }

 private:
  struct Live {
    const std::vector<bool>* alive;
    bool operator()(const Entry& entry) const { return (*alive)[entry.target]; }
  };

  std::mt19937_64 random_;
  Time now_;
  std::uint64_t old_ = 1U << 30U;
  std::uint64_t new_ = 1U << 30U;
  std::vector<Entry> entries_;
  std::vector<bool> alive_;
  std::set<Entry, decltype(&before)> expected_{&before};
  QueueMemory memory_;
  Queue queue_;
};

/// One phase of a life: a population, a spread of delays and a mix of operations, all drawn.
bool survives_a_phase(Twin& twin) {
  constexpr std::array<std::size_t, 5> populations{2, 40, 300, 3000, 6000};
  const std::size_t population = populations.at(twin.below(populations.size()));
  const std::uint64_t grain = std::uint64_t{1} << twin.below(24);
  const std::uint64_t spread = std::uint64_t{1} << twin.below(18);
  const std::uint64_t cancels = twin.below(3) * 45;
  const bool disorderly = twin.below(3) == 0;
  const bool peeking = twin.below(2) == 0;
  for (std::size_t step = 0; step < 3 * population + 100; ++step) {
    if (twin.size() < population && twin.below(8) != 0) {
      const Time delay(static_cast<std::int64_t>(grain * twin.below(spread)));
      twin.push(twin.below(200) == 0 ? never : delay, disorderly);
    } else if (twin.size() > 0 && twin.below(100) < cancels) {
      twin.cancel_one();
    } else if (!twin.pop()) {
      return false;
    }
    if (peeking && !twin.tops_agree()) return false;
  }
  return twin.contents_agree();
}

TEST(Queue, AgreesWithASortedSetThroughEveryChangeOfShape) {
  constexpr std::array<std::int64_t, 4> starts{0, (1LL << 32) - 5000, (1LL << 56) - 9,
                                               INT64_MAX - (1LL << 40)};
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Twin twin(seed, starts.at(seed % starts.size()));
    for (int phase = 0; phase < 8; ++phase) {
      ASSERT_TRUE(survives_a_phase(twin)) << "seed " << seed << ", phase " << phase;
    }
  }
}

TEST(Queue, MovesToAWheelAtItsStatedSize) {
  Twin twin(0, 0);
  while (twin.size() < Queue::wheel_from - 1) twin.push(Time(5), false);
  EXPECT_FALSE(twin.has_wheel());
  twin.push(Time(5), false);
  EXPECT_TRUE(twin.has_wheel());
}

TEST(Queue, KeepsOrderWhenALookHasMovedTheHorizonFarAhead) {
  Twin twin(1, 0);
  for (int count = 0; count < 40; ++count) twin.push(std::chrono::hours(10'000), false);
  ASSERT_TRUE(twin.tops_agree());
  for (int count = 0; count < 3000; ++count) {
    twin.push(Time(static_cast<std::int64_t>(twin.below(100'000))), true);
    ASSERT_TRUE(twin.tops_agree());
  }
  while (twin.size() > 0) ASSERT_TRUE(twin.pop());
}

TEST(Sequencer, ShuffledNumbersAreDistinctAndRecognised) {
  Sequencer sequencer{.shuffle = 7};
  Sequencer ahead = sequencer;
  std::set<Order> orders;
  for (int count = 0; count < 1000; ++count) {
    const Order coming = ahead.next(Priority::normal);
    EXPECT_FALSE(sequencer.has_issued(coming));
    orders.insert(sequencer.next(Priority::normal));
    EXPECT_TRUE(sequencer.has_issued(coming));
  }
  EXPECT_EQ(orders.size(), 1000U);
}

TEST(Timebase, ReachesIsTheFirstParentTimeThatGetsThere) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto term = [&] {
      return 1 + static_cast<int>(random() % (trial % 2 == 0 ? 10 : INT32_MAX));
    };
    Timebase timebase;
    timebase.set_rate(Time(0), {term(), term()});
    timebase.set_rate(Time(17), {term(), term()});
    const Time local = timebase.local_origin + Time(1 + static_cast<std::int64_t>(random() >> 14U));
    const Time parent = timebase.reaches(local);
    if (parent == never) continue;
    EXPECT_GE(timebase.local_at(parent), local);
    EXPECT_LT(timebase.local_at(parent - Time(1)), local);
  }
}

TEST(EventStore, ASlotWhoseGenerationsRunOutIsNotUsedAgain) {
  EventStore store;
  store.reset(2);
  store.restore(event_pid(1, retired_generation - 1), Tag::vacant);
  ASSERT_EQ(store.take(Tag::general), 1U);
  store.discard(1, store.tag(1));
  EXPECT_EQ(store.take(Tag::general), 2U);
  EXPECT_EQ(store.live_count(), 1U);
}

}  // namespace
}  // namespace orrery::core
