#include "actor/timeline_fixture.h"

namespace orrery::test {
namespace {

class OwedTime : public ActorTimeline {
 protected:
  OwedTime() { actors->add(1); }
  [[nodiscard]] Actor babs() const { return actors->find(1); }

  /// At 0 s, leaves a recovery of 4 s with 2 s spent on top, and a command to follow them.
  void walk_and_spend() {
    submit(babs(), "walk");
    submit(babs(), "nod");
    world.run_for(0s);
    babs().spend(2s);
  }
};

TEST_F(OwedTime, SetRateReachesARecoveryButNotWhatWasSpentOnTop) {
  walk_and_spend();
  babs().set_rate("moving", 2);
  EXPECT_EQ(notes_until(60s), "nod1@4");
}

TEST_F(OwedTime, AlsoAfterASave) {
  walk_and_spend();
  reload();
  babs().set_rate("moving", 2);
  EXPECT_EQ(notes_until(60s), "nod1@4");
}

TEST_F(OwedTime, SpentTimeOutlastsASaveAStunAndACure) {
  walk_and_spend();
  reload();
  babs().stun(20s);
  reload();
  EXPECT_TRUE(babs().end_stun());
  EXPECT_EQ(notes_until(60s), "nod1@6");
}

TEST_F(OwedTime, TimeSpentAloneOutlastsThemAndIgnoresRates) {
  babs().spend(3s);
  submit(babs(), "nod");
  reload();
  babs().set_rate("moving", 2);
  babs().stun(20s);
  babs().end_stun();
  EXPECT_EQ(notes_until(60s), "nod1@3");
}

TEST_F(OwedTime, AWindUpThatIsSlowedGetsItsPeriodicCheck) {
  actors->define("creep", {.wind_up = 2s,
                           .execution_check = refuse,
                           .on_failure = [this](Action&, const absl::Status&) { note("failed"); },
                           .check_every = 3s,
                           .tags = {"moving"}});
  submit(babs(), "creep");
  babs().set_rate("moving", {1, 5});
  EXPECT_EQ(notes_until(60s), "failed@3");
}

TEST_F(OwedTime, AFrozenIdleActorIsNeverReady) {
  world.run_for(1s);
  EXPECT_EQ(babs().readiness().at, 1s);
  babs().set_speed(0);
  EXPECT_EQ(babs().readiness().at, never);
}

TEST_F(OwedTime, JustAfterACureACommandIsInItsWindUp) {
  submit(babs(), "dig");
  world.run_for(3s);
  babs().stun(5s);
  babs().end_stun();
  EXPECT_EQ(babs().readiness().state, Readiness::State::wind_up);
  EXPECT_EQ(babs().readiness().at, 10s);
}

TEST_F(OwedTime, ADumpShowsTheSideLanesThatAreBusy) {
  actors->define("run", {.wind_up = 2s, .lane = "legs"});
  submit(babs(), "run");
  EXPECT_THAT(dump(world.root()), HasSubstr("actor 1, idle; lane 'legs' winding up 'run'"));
  world.run();
  EXPECT_THAT(dump(world.root()), testing::Not(HasSubstr("legs")));
}

}  // namespace
}  // namespace orrery::test
