#include "orrery/snapshot.h"
#include "support/noting_world.h"

namespace orrery::test {
namespace {

class SelfArmed : public NotingWorld {
 protected:
  SelfArmed() {
    world.define_kind("round",
                      [this](Event& event) {
                        note(++calls);
                        act(event);
                      },
                      {.on_end = noting_end("round")});
  }

  Pid start(Time delay, IfExists if_exists = IfExists::add) {
    return world.after(delay, Kind{"round"}, {.if_exists = if_exists, .self_armed = true});
  }

  int calls = 0;
  std::function<void(Event&)> act;
};

TEST_F(SelfArmed, IsPendingWhileItRunsAndLivesUntilItDoesNotArmItself) {
  const Pid pid = start(1s);
  act = [&](Event& event) {
    EXPECT_EQ(world.root().find("round"), pid);
    EXPECT_EQ(world.pending(), 1U);
    if (calls < 3) event.rearm(calls * 2s);
    EXPECT_EQ(world.pending(), 1U);
  };
  world.run();
  EXPECT_EQ(take_notes(), "1@1, 2@3, 3@7, round ran@7");
}

TEST_F(SelfArmed, OnceCancelledItCannotBeArmedAgain) {
  const Pid pid = start(1s);
  act = [&](Event& event) {
    EXPECT_TRUE(world.cancel(pid));
    EXPECT_FALSE(world.root().find("round"));
    EXPECT_FALSE(event.rearm(1s));
  };
  world.run_for(7s);
  EXPECT_EQ(take_notes(), "1@1, round cancelled@1");
  start(1s);
  act = [&](Event& event) {
    EXPECT_EQ(world.root().cancel("round"), 1U);
    EXPECT_FALSE(event.rearm(1s));
  };
  world.run_for(7s);
  EXPECT_EQ(take_notes(), "2@8, round cancelled@8");
}

TEST_F(SelfArmed, AnyOtherOneShotEventIsOverAsItStarts) {
  const Pid pid = world.after(1s, Kind{"round"});
  act = [&](Event& event) {
    EXPECT_FALSE(world.root().find("round"));
    EXPECT_FALSE(world.cancel(pid));
    EXPECT_TRUE(calls == 2 || event.rearm(1s));
  };
  world.run();
  EXPECT_EQ(take_notes(), "1@1, 2@2, round ran@2");
}

TEST_F(SelfArmed, KeepFromInsideLeavesOnePendingAndArmsItOnlyIfNeeded) {
  const Pid pid = start(1s);
  act = [&](Event& event) {
    if (calls == 4) return;
    if (calls == 2) event.rearm(5s);
    EXPECT_EQ(start(2s, IfExists::keep), pid);
    if (calls == 3) event.rearm(7s);
    EXPECT_EQ(world.pending(), 1U);
  };
  world.run();
  EXPECT_EQ(take_notes(), "1@1, 2@3, 3@8, 4@15, round ran@15");
}

TEST_F(SelfArmed, ReplaceFromInsideEndsIt) {
  start(1s);
  act = [&](Event& event) {
    if (calls > 1) return;
    EXPECT_NE(start(2s, IfExists::replace), event.pid());
    EXPECT_FALSE(event.rearm(1s));
  };
  world.run();
  EXPECT_EQ(take_notes(), "1@1, round replaced@1, 2@3, round ran@3");
}

TEST_F(SelfArmed, StaysSoThroughASave) {
  const Pid pid = start(1s);
  ASSERT_TRUE(load(world, save(world).value()).ok());
  act = [&](Event&) { EXPECT_TRUE(world.cancel(pid)); };
  world.run();
  EXPECT_EQ(take_notes(), "1@1, round cancelled@1");
}

}  // namespace
}  // namespace orrery::test
