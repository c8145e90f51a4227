#include "actor/actors_fixture.h"
#include "orrery/trace.h"
#include "support/change_watcher.h"

namespace orrery::test {
namespace {

class Ready : public ActorsTest {
 protected:
  using State = Readiness::State;

  Ready() { actors.define("swing", {.wind_up = 2s, .recovery = 3s, .effect = note()}); }

  void expect(State state, Time left, Time at) const {
    const Readiness found = babs.readiness();
    EXPECT_EQ(found.state, state);
    EXPECT_EQ(found.left, left);
    EXPECT_EQ(found.at, at);
  }

  Actor babs = actors.add('A');
};

TEST_F(Ready, SaysWhyNotAndForHowLong) {
  expect(State::ready, 0s, 0s);
  queue(babs, "swing");
  world.run_for(500ms);
  expect(State::wind_up, 4500ms, 5s);
  world.run_until(3s);
  expect(State::recovery, 2s, 5s);
  babs.stun(4s);
  expect(State::stunned, 4s, 7s);
  world.run();
  expect(State::ready, 0s, 7s);
}

TEST_F(Ready, CountsItsOwnTimeAndGivesTheRoots) {
  babs.spend(4s);
  babs.set_speed(200);
  expect(State::recovery, 4s, 2s);
  babs.set_speed(0);
  expect(State::recovery, 4s, never);
}

TEST_F(Ready, ACureEndsAStunAndKeepsTheProgress) {
  queue(babs, "swing");
  world.run_for(500ms);
  babs.stun(20s);
  world.run_for(1s);
  EXPECT_TRUE(babs.end_stun());
  EXPECT_FALSE(babs.end_stun());
  world.run();
  EXPECT_THAT(times, ElementsAre(3s));
}

TEST_F(Ready, ACureLeavesARecoveryOwed) {
  queue(babs, "swing");
  queue(babs, "hit");
  world.run_until(3s);
  babs.stun(20s);
  EXPECT_TRUE(babs.end_stun());
  expect(State::recovery, 2s, 5s);
  world.run();
  EXPECT_THAT(times, ElementsAre(2s, 5s));
}

TEST_F(Ready, AnObserverCanAskButNotChange) {
  const Pid swing = queue(babs, "swing");
  while_observing(world, [&] {
    expect(State::wind_up, 5s, 5s);
    EXPECT_THAT(babs.submit("hit"), FailsWith("use defer"));
    EXPECT_FALSE(babs.stun(1s));
    EXPECT_FALSE(babs.set_speed(50));
    EXPECT_FALSE(babs.cancel(swing));
    EXPECT_FALSE(babs.remove());
    EXPECT_FALSE(actors.add('B'));
    EXPECT_FALSE(actors.define("new", {}));
  });
  EXPECT_EQ(take_errors().size(), 6U);
  world.run();
  EXPECT_THAT(times, ElementsAre(2s));
}

TEST_F(Ready, ADumpShowsIdsAndPhases) {
  queue(babs, "swing");
  actors.add(7);
  const std::string text = dump(world.root());
  EXPECT_THAT(text, HasSubstr("actor 65, winding up"));
  EXPECT_THAT(text, HasSubstr("actor 7, idle"));
}

}  // namespace
}  // namespace orrery::test
