#include "orrery/testing.h"

#include <gtest/gtest-spi.h>

#include <algorithm>
#include <stdexcept>

namespace orrery::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Not;

class Fixture : public WorldTest {
 public:
  Fixture() {
    world.every(1s, [this] { --health; }, {.name = "poison", .count = 3});
    world.after(1500ms, [] {}, {.name = "groan"});
  }
  void TestBody() override {}
  using WorldTest::expect_error;
  using WorldTest::invariant;
  using WorldTest::world;

  int health = 3;
};

TEST_F(Fixture, RunsUntilAConditionHoldsOrTimeRunsOut) {
  EXPECT_TRUE(eventually([&] { return health == 1; }, 1h));
  EXPECT_EQ(world.now(), 2s);
  EXPECT_NONFATAL_FAILURE(EXPECT_TRUE(eventually([&] { return health < 0; }, 8s)),
                          "time ran out at 10s with seed 0, after a timeline of 4 events");
}

TEST_F(Fixture, ABrokenInvariantFailsAndStopsTheRun) {
  invariant("healthy", [&] { return health > 1; });
  EXPECT_NONFATAL_FAILURE(world.run(), "'healthy' was broken in event 'poison' (pid 2) at 2s");
  EXPECT_EQ(world.now(), 2s);
}

TEST_F(Fixture, AnInvariantThatWasNeverCheckedGetsAWarning) {
  ::testing::internal::CaptureStdout();
  {
    Fixture other;
    other.invariant("early", [] { return true; });
    other.world.run();
    other.invariant("late", [] { return false; });
  }
  EXPECT_EQ(::testing::internal::GetCapturedStdout(),
            "Warning: the invariant 'late' was never checked, since no event ran after it was "
            "added.\n");
}

TEST_F(Fixture, AnErrorFailsTheTestUnlessItIsExpected) {
  world.after(1s, [] { throw std::runtime_error("boom"); }, {.name = "bomb"});
  EXPECT_NONFATAL_FAILURE(world.run(), "in event 'bomb' (pid 6) at 1s with seed 0");
  expect_error("period");
  world.every(0s, [] {});
  EXPECT_NONFATAL_FAILURE(Fixture().expect_error("ghost"), "No scheduler error contained 'ghost'");
}

TEST_F(Fixture, MatchersReadTheTimelineAndPrintItWhenTheyFail) {
  world.run();
  EXPECT_THAT(timeline, ran("groan"));
  EXPECT_THAT(timeline, Not(ran("cure")));
  EXPECT_THAT(timeline, ran_at("poison", {1s, 2s, 3000ms}));
  EXPECT_THAT(timeline, ran_in_order({"poison", "groan", "poison"}));
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(timeline, ran_at("groan", {1s})),
                          "1.5s  'groan' (pid 4) on 'root'");
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(timeline, ran_in_order({"groan", "groan"})),
                          "'groan' did not run after 'groan'");
}

class Sweep : public SweepTest {};

TEST_P(Sweep, ShufflesOnlyTiesOfEqualPriority) {
  std::string order;
  for (char name = 'a'; name <= 'z'; ++name) world.after(1s, [&order, name] { order += name; });
  world.after(1s, [&] { order += '<'; }, {.priority = Priority::high});
  world.after(1s + 1us, [&] { order += '>'; });
  world.run();
  const std::string unshuffled = "<abcdefghijklmnopqrstuvwxyz>";
  EXPECT_NE(order, unshuffled);
  std::sort(order.begin() + 1, order.end() - 1);
  EXPECT_EQ(order, unshuffled);
  EXPECT_EQ(seed(), GetParam());
}

ORRERY_SWEEP(Sweep, 3);

}  // namespace
}  // namespace orrery::testing
