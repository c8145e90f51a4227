#include "orrery/random.h"

#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

#include "orrery/snapshot.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

constexpr int draws = 40'000;

/// Expects a share of the draws within five standard deviations.
void expect_share(int count, double share) {
  EXPECT_NEAR(count, draws * share, 5 * std::sqrt(draws * share * (1 - share)));
}

// The values come from a separate implementation of the method in docs/testing.md.
TEST(Random, DrawsArePinned) {
  Random random(42, "loot");
  EXPECT_EQ(random.bits(), 3536829498772181186U);
  EXPECT_EQ(random.between(-500, 500), -90);
  EXPECT_EQ(random.exponential(1s), 432963us);
  EXPECT_EQ(random.normal(0s, 1s), 503676us);
}

TEST(Random, RangesIncludeBothBoundsWithoutBias) {
  Random random(1);
  std::map<int, int> counts;
  for (int draw = 0; draw < draws; ++draw) ++counts[random.between(3, -1)];
  ASSERT_EQ(counts.size(), 5U);
  for (int value = -1; value <= 3; ++value) expect_share(counts[value], 0.2);
  using Wide = std::numeric_limits<std::int64_t>;
  EXPECT_NE(random.between(Wide::min(), Wide::max()), random.between(Wide::min(), Wide::max()));
  EXPECT_EQ(random.between(1s, 1000ms), 1s);
}

TEST(Random, ChancesWeightsAndShufflesHaveTheirShares) {
  Random random(2);
  int hits = 0;
  std::array<int, 4> picks{};
  std::map<std::string, int> orders;
  for (int draw = 0; draw < draws; ++draw) {
    hits += random.chance(3, 10) ? 1 : 0;
    ++picks.at(random.weighted({1, 0, 3, -2}).value_or(1));
    std::string cards = "abc";
    random.shuffle(cards);
    ++orders[cards];
  }
  expect_share(hits, 0.3);
  expect_share(picks[0], 0.25);
  EXPECT_EQ(picks[0] + picks[2], draws);
  ASSERT_EQ(orders.size(), 6U);
  for (const auto& [order, count] : orders) expect_share(count, 1.0 / 6);
  EXPECT_FALSE(random.chance(0, 0) || random.weighted({0}));
}

TEST(Random, ContinuousDrawsFollowTheirDistributions) {
  Random random(3);
  for (const double x : {0.3, 1.0, 2.5}) {
    std::array<int, 3> below{};
    for (int draw = 0; draw < draws; ++draw) {
      below[0] += random.exponential(2.0) < x ? 1 : 0;
      below[1] += random.normal(1.0, 0.5) < x ? 1 : 0;
      below[2] += random.uniform() < x / 3 ? 1 : 0;
    }
    expect_share(below[0], 1 - std::exp(-x / 2));
    expect_share(below[1], std::erfc((1 - x) / 0.5 / std::numbers::sqrt2) / 2);
    expect_share(below[2], x / 3);
  }
}

TEST(RandomStreams, AreIndependentAndCarryOnAfterALoad) {
  Scheduler world;
  RandomStreams random(world, 7);
  random["weather"].bits();
  EXPECT_EQ(random["loot"], Random(7, "loot"));
  EXPECT_NE(random["loot"].bits(), Random(7, "weather").bits());

  Scheduler copy;
  RandomStreams restored(copy, 99);
  Random& held = restored["unused so far"];
  ASSERT_TRUE(load(copy, save(world).value()).ok());
  EXPECT_EQ(restored["loot"].bits(), random["loot"].bits());
  EXPECT_EQ(held.bits(), random["unused so far"].bits());
}

}  // namespace
}  // namespace orrery::test
