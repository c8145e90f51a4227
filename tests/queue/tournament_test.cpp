#include "queue/tournament.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <random>
#include <vector>

namespace orrery::queue {
namespace {

/// A tournament that starts half full, beside a sorted map of its entries and their places.
class Contest {
 public:
  explicit Contest(std::size_t capacity) : random_(capacity) {
    std::vector<Entry> entries;
    while (entries.size() < capacity / 2) {
      entries.push_back(draw());
      places_[entries.back()] = static_cast<Place>(entries.size() - 1);
    }
    tournament_ = Tournament::make(capacity, entries);
    push();
  }

  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] bool full() const { return tournament_->full(); }

  void push() {
    const Entry entry = draw();
    places_[entry] = tournament_->push(entry, top_);
  }

  /// Leaves a hole where the winner or one of the next few was.
  void remove() {
    const auto rank = static_cast<std::ptrdiff_t>(random_() % std::min<std::size_t>(size(), 8));
    const auto victim = std::next(places_.begin(), rank);
    if (rank == 0) {
      tournament_->pop();
    } else {
      tournament_->remove(victim->second);
    }
    places_.erase(victim);
  }
  void close_hole() { tournament_->close_hole(top_); }

  [[nodiscard]] bool knows_the_winner() const {
    if (places_.empty()) return top_.order == no_order && top_.time == never;
    const Entry& first = places_.begin()->first;
    return top_.time == first.time && top_.order == first.order && top_.target == first.target;
  }

  void expect_sound() const {
    support::Validation check;
    tournament_->validate(top_, check);
    EXPECT_EQ(check.status(), absl::OkStatus());
    std::size_t count = 0;
    tournament_->for_each([&](const Entry& entry, Place place) {
      ++count;
      EXPECT_EQ(places_.at(entry), place);
    });
    EXPECT_EQ(count, size());
  }

 private:
  /// Times are few, so that orders decide many matches.
  Entry draw() {
    const Time time = random_() % 9 == 0 ? never : Time(static_cast<Time::rep>(random_() % 20));
    ++made_;
    return {time, (random_() % 7) << sequence_bits | made_, made_, 0};
  }

  std::mt19937_64 random_;
  std::uint32_t made_ = 0;
  std::map<Entry, Place, decltype(&before)> places_{&before};
  Entry top_ = no_entry;
  Tournament::Owner tournament_;
};

TEST(Tournament, KnowsItsWinnerAndKeepsPlacesAtAnyCapacity) {
  std::vector<std::size_t> capacities{126, 128, 130, 1022, 1026, 4098, 8192};
  for (std::size_t capacity = 4; capacity <= 66; capacity += 2) capacities.push_back(capacity);
  for (const std::size_t capacity : capacities) {
    SCOPED_TRACE(capacity);
    Contest contest(capacity);
    while (!contest.full()) {
      contest.push();
      ASSERT_TRUE(contest.knows_the_winner());
    }
    ASSERT_EQ(contest.size(), capacity);
    for (int count = 0; count < 100; ++count) {
      contest.remove();
      ASSERT_FALSE(contest.full());
      contest.push();
      ASSERT_TRUE(contest.knows_the_winner());
    }
    contest.expect_sound();
    while (contest.size() > 0) {
      contest.remove();
      contest.close_hole();
      ASSERT_TRUE(contest.knows_the_winner());
      if (contest.size() == capacity / 2) contest.expect_sound();
    }
    contest.expect_sound();
  }
}

}  // namespace
}  // namespace orrery::queue
