#include "actor/actors_fixture.h"

namespace orrery::test {
namespace {

class Lanes : public ActorsTest {
 protected:
  Lanes() {
    actors.define("cast", {.wind_up = 4s, .effect = note()});
    actors.define(
        "walk",
        {.wind_up = 2s, .recovery = 2s, .effect = note(), .lane = "legs", .tags = {"moving"}});
  }
  void walk_while_casting() {
    queue(babs, "cast", "c");
    queue(babs, "walk", "w");
    world.run_for(1s);
  }

  Actor babs = actors.add('A');
};

TEST_F(Lanes, RunSideBySideAndEachInOrder) {
  walk_while_casting();
  queue(babs, "walk", "x");
  const std::vector<QueueEntry> entries = babs.queue();
  ASSERT_EQ(entries.size(), 3U);
  EXPECT_EQ(entries[0].lane, "");
  EXPECT_EQ(entries[1].lane, "legs");
  EXPECT_THAT(finishes(babs), ElementsAre(4s, 2s, 6s));
  EXPECT_EQ(babs.readiness("legs").left, 3s);
  world.run();
  EXPECT_EQ(log, "AwAcAx");
  EXPECT_THAT(times, ElementsAre(2s, 4s, 6s));
}

TEST_F(Lanes, AStunAndItsCureReachBoth) {
  walk_while_casting();
  babs.stun(20s);
  world.run_for(5s);
  babs.end_stun();
  world.run();
  EXPECT_THAT(times, ElementsAre(7s, 9s));
}

TEST_F(Lanes, AStunReachesALaneThatIsFirstUsedDuringIt) {
  babs.stun(5s);
  queue(babs, "walk");
  world.run();
  EXPECT_THAT(times, ElementsAre(7s));
}

TEST_F(Lanes, HasteReachesBoth) {
  walk_while_casting();
  babs.set_speed(200);
  world.run();
  EXPECT_THAT(times, ElementsAre(1500ms, 2500ms));
}

TEST_F(Lanes, RemovalReachesBoth) {
  walk_while_casting();
  babs.remove();
  EXPECT_EQ(world.pending(), 0U);
}

TEST_F(Lanes, SoDoInterruptingAndClearing) {
  walk_while_casting();
  babs.interrupt();
  for (const QueueEntry& entry : babs.queue()) EXPECT_EQ(entry.state, CommandState::suspended);
  EXPECT_EQ(babs.clear(), 2U);
  world.run();
  EXPECT_EQ(log, "");
}

TEST_F(Lanes, ARateAppliesToItsTagAloneAndInMidCommand) {
  walk_while_casting();
  EXPECT_TRUE(babs.set_rate("moving", {1, 2}));
  EXPECT_EQ(babs.rate("moving"), Rate(1, 2));
  EXPECT_EQ(babs.rate("casting"), Rate(1));
  world.run();
  EXPECT_THAT(times, ElementsAre(3s, 4s));
}

TEST_F(Lanes, ARateAppliesToARecoveryUnderWay) {
  queue(babs, "walk");
  queue(babs, "walk");
  world.run_for(3s);
  babs.set_rate("moving", 2);
  world.run();
  EXPECT_THAT(times, ElementsAre(2s, 4500ms));
}

TEST_F(Lanes, ARateAppliesToStages) {
  actors.define(
      "climb",
      {.effect = [this](Action& action) { action.add_clock().every(2s, stamp(), {.count = 2}); },
       .tags = {"moving"}});
  queue(babs, "climb");
  world.run_for(3s);
  babs.set_rate("moving", 2);
  world.run();
  EXPECT_THAT(times, ElementsAre(2s, 3500ms));
}

TEST_F(Lanes, ABadRateOrTagIsRefused) {
  EXPECT_FALSE(babs.set_rate("moving", 0));
  EXPECT_FALSE(babs.set_rate("", 2));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("the rate is 0/1"), HasSubstr("a tag must")));
}

}  // namespace
}  // namespace orrery::test
