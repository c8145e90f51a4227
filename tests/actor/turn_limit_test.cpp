#include "actor/timeline_fixture.h"

namespace orrery::test {
namespace {

class TurnLimit : public ActorTimeline {
 protected:
  void limit_turns(std::function<void(const Actor&)> on_turn) {
    open({.on_turn = std::move(on_turn), .idle_for = 2s, .turn_limit = 30s});
  }
  Actor seat(ActorId id, Control control = Control::simultaneous) {
    return actors->add(id, {.control = control, .zone = table, .holds = table});
  }

  Clock table = world.add_clock();
};

TEST_F(TurnLimit, AChoiceThatFailsItsStartCheckCostsIdleFor) {
  limit_turns(choosing("balk"));
  const Actor player = seat(1, Control::turn_based);
  EXPECT_EQ(notes_until(70s), "ask1@30, ask1@62");
  EXPECT_EQ(table.now(), 4s);
  EXPECT_TRUE(player.waiting());
}

TEST_F(TurnLimit, NorDoesItStallARound) {
  limit_turns(choosing("balk"));
  seat(1);
  const Actor other = seat(2);
  world.run_for(5s);
  submit(other, "hit");
  EXPECT_EQ(notes_until(40s), "ask1@30, hit2@30");
  EXPECT_EQ(table.now(), 1s);
  EXPECT_EQ(actors->find(1).readiness().left, 1s);
}

TEST_F(TurnLimit, ASaveFromOnTurnAtATimeOutIsRefused) {
  absl::Status saved;
  limit_turns([&](const Actor&) { saved = save(world).status(); });
  seat(1, Control::turn_based);
  world.run_for(31s);
  EXPECT_THAT(saved, FailsWith("actor 1 is in the middle of a turn"));
  EXPECT_EQ(save(world).status(), absl::OkStatus());
}

TEST_F(TurnLimit, APlayerWhoWasSavedWithoutOneGetsOne) {
  seat(1, Control::turn_based);
  world.run_for(100s);
  const std::string bytes = save(world).value();
  limit_turns(choosing("hit"));
  ASSERT_EQ(load(world, bytes).status(), absl::OkStatus());
  EXPECT_EQ(notes_until(140s), "ask1@130, hit1@130");
}

TEST_F(TurnLimit, OneWhoTakesACommandBackIsAwaitedUntilTheSameDeadline) {
  limit_turns(choosing("hit"));
  const Actor fickle = seat(1);
  const Actor other = seat(2);
  world.run_for(5s);
  submit(fickle, "dig");
  EXPECT_FALSE(fickle.waiting());
  world.run_for(5s);
  fickle.clear();
  EXPECT_TRUE(fickle.waiting());
  submit(other, "hit");
  EXPECT_EQ(notes_until(40s), "ask1@30, hit1@30, hit2@30");
}

class TurnLimitOfOneWhoReturns : public TurnLimit, public testing::WithParamInterface<ActorId> {
 protected:
  TurnLimitOfOneWhoReturns() {
    limit_turns([this](const Actor& actor) {
      times.push_back(world.now());
      submit(actor, "hit");
    });
    seat(1);
    seat(2);
    world.run_until(5s);
    actors->find(GetParam()).timers().pause();
    world.run_until(10s);
    actors->find(GetParam()).timers().resume();
    world.run_until(20s);
  }
};

// The first player's turn is the one that holds the table.
INSTANTIATE_TEST_SUITE_P(EitherPlayer, TurnLimitOfOneWhoReturns, testing::Values(1, 2));

TEST_P(TurnLimitOfOneWhoReturns, IsTheRoundsIfTheOtherAnswers) {
  submit(actors->find(3 - GetParam()), "hit");
  world.run_until(50s);
  EXPECT_THAT(times, ElementsAre(30s));
  EXPECT_EQ(table.now(), 1s);
}

TEST_P(TurnLimitOfOneWhoReturns, IsTheRoundsIfTheOtherRunsOutOfTime) {
  world.run_until(50s);
  EXPECT_THAT(times, ElementsAre(30s, 30s));
  EXPECT_EQ(table.now(), 1s);
}

TEST_F(TurnLimit, AQueuedCommandWaitsForTheRoundAfterOneWithNoRecovery) {
  actors->define("lunge", {.wind_up = 1s, .effect = noting_name()});
  const Actor eager = seat(1);
  const Actor other = seat(2);
  submit(eager, "lunge");
  submit(eager, "hit");
  submit(other, "hit");
  EXPECT_EQ(notes_until(10s), "hit2@0, lunge1@1");
  submit(other, "hit");
  EXPECT_EQ(notes_until(20s), "hit1@10, hit2@10");
}

}  // namespace
}  // namespace orrery::test
