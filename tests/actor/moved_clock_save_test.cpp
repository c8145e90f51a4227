// Saves of an actor after the game has moved one of its clocks.

#include "actor/actors_fixture.h"
#include "orrery/snapshot.h"

namespace orrery::test {
namespace {

/// The actor 'A' has thrown a fireball, which flies at the pace of a slow zone.
class MovedClock : public ActorsTest {
 protected:
  MovedClock() {
    world.define_kind("burst", [this] { log += "!"; });
    actors.define("throw", {.effect = [this](Action& action) {
                    const Clock flight = action.add_clock();
                    flight.after(1s, Kind{"burst"});
                    flight.move_to(swamp);
                  }});
    const Actor thrower = actors.add('A');
    queue(thrower, "throw");
    queue(thrower, "step");
    world.run_for(1s);
  }

  void expect_burst_then_step() {
    world.run_for(5s);
    EXPECT_EQ(log, "!A");
    EXPECT_THAT(times, ElementsAre(3s));
  }

  Clock swamp = world.add_clock({.rate = {1, 2}});
};

TEST_F(MovedClock, ACommandWaitsForItsSubQueueAnywhere) { expect_burst_then_step(); }

TEST_F(MovedClock, ItDoesSoAfterALoadToo) {
  ASSERT_EQ(load(world, save(world).value()).status(), absl::OkStatus());
  expect_burst_then_step();
}

TEST_F(MovedClock, AnActorWhoseOwnClockHasLeftItsTimersIsNotSavedUntilItIsBack) {
  const Actor actor = actors.find('A');
  ASSERT_TRUE(actor.clock().move_to(world.root()));
  EXPECT_THAT(save(world).status(), FailsWith("the clock of actor 65 was moved"));
  ASSERT_TRUE(actor.clock().move_to(actor.timers()));
  ASSERT_EQ(load(world, save(world).value()).status(), absl::OkStatus());
  expect_burst_then_step();
}

}  // namespace
}  // namespace orrery::test
