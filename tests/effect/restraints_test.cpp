#include "effect/effects_fixture.h"

namespace orrery::test {
namespace {

class Restrained : public EffectsTest {
 protected:
  Restrained() {
    const auto quiet = [](const ActiveEffect&, EffectEnd) {};
    define("stun", {.duration = 4s, .stun = Stun::hold, .on_end = quiet});
    define("bash", {.duration = 4s, .stun = Stun::cancel, .on_end = quiet});
    define("silence", {.duration = 4s, .blocks = {"spell"}, .on_end = quiet});
    define("freeze", {.duration = 10s, .speed = 0, .on_end = quiet});
    define_command("hit", {.recovery = 6s});
    define_command("dig", {.wind_up = 3s});
    define_command("cast", {.wind_up = 3s, .tags = {"spell"}});
    define_command("chant",
                   {.recovery = 2s,
                    .effect = [this](Action& it) { it.add_clock().after(3s, noting("boom")); },
                    .tags = {"spell"}});
  }
};

TEST_F(Restrained, AStunLastsAsLongAtEverySpeed) {
  for (const int speed : {25, 100, 200}) {
    const Time start = world.now();
    babs().set_speed(speed);
    give("stun");
    submit("hit");
    EXPECT_EQ(babs().readiness().at, start + 4s);
    EXPECT_EQ(notes_until(start + 100s), support::cat("hit@", start / 1s + 4));
  }
}

TEST_F(Restrained, AStunRunsOutDuringAFreeze) {
  give("freeze");
  give("stun", {.duration = 3s});
  submit("hit");
  EXPECT_EQ(babs().readiness().at, never);
  EXPECT_EQ(notes_until(60s), "hit@10");
}

TEST_F(Restrained, ACureLetsItActAtOnce) {
  give("stun", {.duration = 20s});
  submit("hit");
  world.run_for(1s);
  EXPECT_FALSE(babs().end_stun());
  effects->dispel(babs(), {.tag = "stun"});
  EXPECT_EQ(notes_until(60s), "hit@1");
}

TEST_F(Restrained, ACureLeavesARecoveryAndAnotherStun) {
  submit("hit");
  submit("hit");
  world.run_for(1s);
  world.cancel(give("stun"));
  EXPECT_EQ(notes_until(20s), "hit@0, hit@6");
  const Pid stun = give("stun", {.duration = 20s});
  babs().stun(5s);
  submit("hit");
  world.cancel(stun);
  EXPECT_EQ(notes_until(60s), "hit@25");
}

TEST_F(Restrained, AHoldKeepsProgressInEveryLane) {
  define_command("walk", {.wind_up = 1s, .lane = "legs"});
  submit("dig");
  world.run_for(1s);
  give("stun");
  submit("walk");
  EXPECT_EQ(notes_until(60s), "walk@6, dig@7");
}

TEST_F(Restrained, OverlappingStunsLastUntilTheLastEnds) {
  submit("dig");
  give("stun");
  world.run_for(2s);
  give("bash");
  submit("hit");
  EXPECT_EQ(notes_until(60s), "dig cancelled@2, hit@6");
}

TEST_F(Restrained, ACommandThatCarriesOnIsHeldRatherThanCancelled) {
  define_command("fall", {.wind_up = 3s, .if_interrupted = IfInterrupted::carry_on});
  submit("fall");
  give("bash");
  EXPECT_EQ(notes_until(60s), "fall@7");
}

TEST_F(Restrained, AnAwaitedPlayerWhoIsStunnedLetsTimeGoOn) {
  babs().set_control(Control::turn_based);
  ASSERT_EQ(actors->next(), babs());
  give("stun");
  EXPECT_EQ(actors->preview(1, 1s).at(0).time, 4s);
  EXPECT_EQ(actors->next(), babs());
  EXPECT_EQ(world.now(), 4s);
}

TEST_F(Restrained, ForecastsCountAStun) {
  submit("dig");
  submit("dig");
  world.run_for(1s);
  give("stun");
  babs().set_speed(200);
  const Readiness readiness = babs().readiness();
  EXPECT_EQ(readiness.state, Readiness::State::stunned);
  EXPECT_EQ(readiness.left, 10s);
  EXPECT_EQ(readiness.at, 6s);
  EXPECT_EQ(babs().queue().at(0).finish, 6s);
  EXPECT_EQ(babs().queue().at(1).finish, 7500ms);
  give("stun", {.duration = never});
  EXPECT_EQ(babs().readiness().at, never);
  EXPECT_EQ(babs().queue().at(0).finish, never);
}

TEST_F(Restrained, ForecastsCountEveryStackOfAStun) {
  define("daze", {.duration = 2s, .max_stacks = 3, .expire_singly = true, .stun = Stun::hold});
  for (int count = 0; count < 3; ++count) give("daze");
  submit("hit");
  EXPECT_EQ(babs().readiness().at, 6s);
  EXPECT_EQ(notes_until(60s), "daze expired@6, hit@6");
}

TEST_F(Restrained, ABlockRefusesOnlyCommandsWithItsTag) {
  define_command("wish", {.immediate = true, .tags = {"spell"}});
  give("silence");
  EXPECT_EQ(babs().submit("cast").status(),
            absl::FailedPreconditionError("'silence' prevents that"));
  EXPECT_THAT(babs().submit("wish"), FailsWith("'silence' prevents that"));
  submit("dig");
  world.run_for(4s);
  submit("cast");
  EXPECT_EQ(notes_until(60s), "dig@3, cast@7");
}

TEST_F(Restrained, ABlockFailsCommandsInProgressOrAsTheyComeUp) {
  for (const char* name : {"cast", "dig", "cast", "dig", "cast"}) submit(name);
  world.run_for(1s);
  give("silence");
  EXPECT_EQ(notes_until(60s), "cast failed@1, dig@4, cast failed@4, dig@7, cast@10");
}

TEST_F(Restrained, ABlockEndsStagesAndTheRecoveryIsOwed) {
  submit("chant");
  submit("hit");
  world.run_for(1s);
  give("silence");
  EXPECT_EQ(notes_until(60s), "chant failed@1, hit@3");
}

TEST_F(Restrained, ABlockFailsACommandThatAStunHolds) {
  define("sleep", {.duration = 4s, .stun = Stun::hold, .blocks = {"spell"}});
  define_command("pray", {.wind_up = 3s,
                          .on_failure =
                              [this](Action& action, const absl::Status& why) {
                                note(why.message());
                                action.set_recovery(6s);
                                give("sleep");
                              },
                          .tags = {"spell"}});
  submit("pray");
  submit("hit");
  world.run_for(1s);
  give("sleep");
  EXPECT_EQ(notes_until(60s), "'sleep' prevents that@1, pray failed@1, sleep expired@5, hit@7");
}

TEST_F(Restrained, SuspendedStagesDoNotGoOnUnderABlock) {
  const Pid chant = submit("chant");
  world.run_for(1s);
  babs().interrupt();
  give("silence");
  EXPECT_THAT(babs().resubmit(chant), FailsWith("'silence' prevents that"));
  babs().resume(chant);
  EXPECT_EQ(notes_until(60s), "chant failed@1");
}

TEST_F(Restrained, StagesDoNotFollowAnEffectThatBlocksItsOwnCommand) {
  define_command("fumble", {.effect =
                                [this](Action& action) {
                                  action.add_clock().after(3s, noting("boom"));
                                  give("silence");
                                },
                            .tags = {"spell"}});
  submit("fumble");
  EXPECT_EQ(notes_until(60s), "fumble failed@0");
}

TEST_F(Restrained, AStunFromACommandsOwnEffectOverlapsItsRecovery) {
  define_command("slip", {.recovery = 1s, .effect = [this](Action&) { give("bash"); }});
  submit("slip");
  submit("hit");
  EXPECT_EQ(notes_until(60s), "slip@0, hit@4");
}

}  // namespace
}  // namespace orrery::test
