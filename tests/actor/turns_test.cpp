#include <algorithm>
#include <stdexcept>

#include "actor/actors_fixture.h"

namespace orrery::test {
namespace {

class Turns : public ActorsTest {
 protected:
  Actor monster(char id, int speed, const Clock& zone = {}) {
    return actors.add(static_cast<ActorId>(id),
                      {.speed = speed, .control = Control::automatic, .zone = zone});
  }
  Actor player(char id, int speed, const Clock& holds = {}) {
    return actors.add(static_cast<ActorId>(id), {speed, Control::turn_based, holds, holds});
  }
  void remove_all() {
    for (const char id : {'A', 'B', 'C'}) actors.find(static_cast<ActorId>(id)).remove();
  }
};

class TurnsAtNormalTen : public ActorsTest {
 protected:
  TurnsAtNormalTen() : ActorsTest(10) {}
};

TEST_F(Turns, ThreeSpeedsInterleaveInAFixedPattern) {
  monster('A', 50);
  monster('B', 100);
  monster('C', 200);
  world.run_for(6s);
  EXPECT_EQ(log, "CBCCABCCBCCABCCBCCABC");
}

TEST_F(Turns, OnlyTheRatioOfSpeedsDecidesTheOrder) {
  for (const int scale : {1, 50}) {
    monster('A', 2 * scale);
    monster('B', 3 * scale);
    world.run_for(300s / scale);
    EXPECT_EQ(std::exchange(log, ""), "BABABBABABBABAB");
    remove_all();
  }
}

TEST_F(TurnsAtNormalTen, SpeedsEightAndNineGiveExactCountsDespitePauses) {
  const Actor bubba = actors.add('8', {.speed = 8, .control = Control::automatic});
  actors.add('9', {.speed = 9, .control = Control::automatic});
  world.every(777'777us, [&] {
    bubba.timers().pause();
    bubba.timers().resume();
  });
  world.run_for(1000s);
  EXPECT_EQ(std::ranges::count(log, '8'), 800);
  EXPECT_EQ(std::ranges::count(log, '9'), 900);
}

TEST_F(Turns, AnAwaitedPlayerTakesTheSameTurnsAsAMonster) {
  for (const char* command : {"step", "hit"}) {
    think = [command](const Actor& actor) { queue(actor, command); };
    monster('A', 150);
    monster('B', 200);
    world.run_for(60s);
    const std::string expected = std::exchange(log, "");
    remove_all();

    player('A', 150);
    monster('B', 200);
    const Time end = world.now() + 60s;
    while (const Actor who = actors.next(end)) queue(who, command);
    EXPECT_EQ(std::exchange(log, ""), expected);
    remove_all();
  }
}

TEST_F(Turns, TheRunReturnsSayingWhoIsWaiting) {
  const Actor hero = player('A', 100);
  const RunResult result = world.run_for(1h);
  EXPECT_EQ(result.reason, StopReason::waiting);
  EXPECT_EQ(actors.owner(result.waiting), hero);
  EXPECT_THAT(actors.waiting(), ElementsAre(hero));
  EXPECT_EQ(world.now(), 0s);
  hero.set_control(Control::queued);
  EXPECT_FALSE(hero.waiting());
  EXPECT_EQ(world.run_for(1h).reason, StopReason::reached);
}

TEST_F(Turns, ClocksOutsideTheHeldOneKeepRunning) {
  const Clock dungeon = world.add_clock();
  const Actor hero = player('A', 100, dungeon);
  monster('B', 100, dungeon);
  world.every(1s, say("~"));
  world.run_for(3s);
  EXPECT_EQ(log, "~~~");
  queue(hero, "step");
  world.run_for(3s);
  EXPECT_EQ(log, "~~~~A~~");
  EXPECT_EQ(dungeon.now(), 1s);
}

TEST_F(Turns, APlayerWhoLeavesTheHeldClockHoldsTheNewZone) {
  const Clock upstairs = world.add_clock();
  const Clock downstairs = world.add_clock();
  const Actor hero = player('A', 100, upstairs);
  world.run_for(1s);
  hero.move_to(downstairs);
  world.run_for(1s);
  EXPECT_TRUE(hero.waiting());
  EXPECT_EQ(upstairs.now(), 1s);
  EXPECT_EQ(downstairs.now(), 1s);
  hero.remove();
  world.run_for(1s);
  EXPECT_EQ(downstairs.now(), 2s);
}

TEST_F(Turns, AFreeActionKeepsTheTurnAheadOfOthersDueWithIt) {
  actors.define("look", {.effect = note()});
  think = [](const Actor& actor) { queue(actor, "hit"); };
  player('A', 100);
  monster('B', 100);
  for (const char* command : {"look", "look", "hit"}) queue(actors.next(), command);
  actors.next();
  EXPECT_EQ(log, "AAAB");
}

TEST_F(Turns, EachMonsterActsBeforeTheNextDecides) {
  think = [&](const Actor& actor) {
    log += "?";
    queue(actor, "hit");
  };
  monster('A', 100);
  monster('B', 100);
  world.run_for(1s);
  EXPECT_EQ(log, "?A?B?A?B");
}

TEST_F(Turns, TheSimplestLoopAndItsPreviewAgree) {
  actors.add(0, {.speed = 70, .control = Control::turn_based});
  actors.add(1, {.speed = 100, .control = Control::turn_based});
  actors.add(2, {.speed = 210, .control = Control::turn_based});
  actors.next();
  const std::vector<Turn> preview = actors.preview(380, 1s);
  ASSERT_EQ(preview.size(), 380U);
  for (const Turn& turn : preview) {
    const Actor who = actors.next();
    ASSERT_EQ(who, turn.actor);
    ASSERT_EQ(world.now(), turn.time);
    log += std::to_string(who.id());
    who.spend(1s);
  }
  EXPECT_EQ(std::ranges::count(log, '0'), 70);
}

TEST_F(Turns, APreviewCanBeOfSomeActorsOnly) {
  const Actor slow = monster('A', 50);
  monster('B', 400);
  const std::vector<Turn> turns =
      actors.preview(3, 1s, {.only = [&](const Actor& each) { return each == slow; }});
  for (const Turn& turn : turns) times.push_back(turn.time);
  EXPECT_THAT(times, ElementsAre(0s, 2s, 4s));
}

TEST_F(Turns, TheQueueViewForeseesStagesAndShowsWhatIsLeft) {
  const auto cast = [&](Action& action) { action.add_clock().every(1s, stamp(), {.count = 4}); };
  actors.define("cast", {.wind_up = 2s, .effect = cast, .expected_stages = 4s});
  const Actor mage = actors.add('M');
  queue(mage, "cast");
  queue(mage, "dig", "north");
  for (int second = 0; second < 6; ++second) {
    EXPECT_THAT(finishes(mage), ElementsAre(6s, 16s)) << second;
    EXPECT_EQ(mage.queue().front().left, 6s - world.now());
    world.run_for(1s);
  }
  EXPECT_THAT(times, ElementsAre(3s, 4s, 5s, 6s));
  world.run_for(3s);
  mage.interrupt();
  const absl::StatusOr<QueueEntry> cancelled = mage.cancel("dig");
  ASSERT_TRUE(cancelled.ok());
  EXPECT_EQ(cancelled->args, "north");
  EXPECT_EQ(cancelled->left, 7s);
}

TEST_F(Turns, DiscardingTellsTheGameNothingAndLeavesTheQueueMoving) {
  actors.define("pray", {.wind_up = 1s, .on_cancel = [&](const Action&) { log += "cancelled"; }});
  const auto capture = std::make_shared<int>();
  const auto pray = [&](const Actor& actor) {
    const auto done = [&, capture](Outcome, const absl::Status&) { log += "done"; };
    return actor.submit("pray", {}, {.on_done = done}).value();
  };
  const Clock zone = world.add_clock();
  const Actor monk = actors.add('M', {.zone = zone});
  const Pid first = pray(monk);
  queue(monk, "step");
  EXPECT_TRUE(world.cancel(first, CancelReason::discarded));
  world.run();
  pray(monk);
  EXPECT_TRUE(world.cancel(zone.pid(), CancelReason::discarded));
  EXPECT_EQ(log, "M");
  EXPECT_EQ(capture.use_count(), 1);
}

// A script that awaits the command hears of it by that destructor.
TEST_F(Turns, DiscardingInTheActorsOwnCallbackDestroysOnDoneAtOnce) {
  const auto capture = std::make_shared<int>();
  std::vector<std::int64_t> owners;
  const auto discard = [&](Pid pid) {
    EXPECT_TRUE(world.cancel(pid, CancelReason::discarded));
    owners.push_back(capture.use_count());
  };
  const auto await = [&](const Actor& actor, std::string_view command) {
    const auto done = [&, capture](Outcome, const absl::Status&) { log += "done"; };
    EXPECT_TRUE(actor.submit(command, {}, {.on_done = done}).ok());
  };
  actors.define("doubt", {.on_start = [&](const Action& action) { discard(action.pid()); }});
  actors.define("vanish", {.effect = [&](Action& action) { discard(action.actor().pid()); }});
  const Actor monk = actors.add('M');
  queue(monk, "step");
  await(monk, "doubt");
  world.run();
  queue(monk, "vanish");
  await(monk, "step");
  world.run();
  EXPECT_THAT(owners, ElementsAre(1, 1));
  EXPECT_EQ(log, "M");
}

TEST_F(Turns, AMonsterThatDoesNothingSleepsUntilWoken) {
  think = [&](const Actor&) { stamp()(); };
  const Actor sleeper = monster('A', 100);
  world.run_for(5s);
  EXPECT_THAT(actors.preview(3, 1s), IsEmpty());
  sleeper.spend(2s);
  world.run();
  EXPECT_THAT(times, ElementsAre(0s, 7s));
}

TEST_F(Turns, AStunDuringAWaitPassesTheTurn) {
  const Actor hero = player('A', 100);
  monster('B', 100);
  actors.next().stun(2500ms);
  EXPECT_EQ(actors.next(), hero);
  EXPECT_EQ(log, "BB");
}

TEST_F(Turns, AnInputReachesAPlayerWhoHoldsTheRoot) {
  player('A', 100);
  world.run();
  ASSERT_TRUE(world.input(Actors::input('A', "step")).ok());
  world.run();
  EXPECT_THAT(times, ElementsAre(1s));
}

TEST_F(Turns, ATurnThatIsRescheduledByPidIsNoLongerWaiting) {
  const Actor hero = player('A', 100);
  world.reschedule(world.run().waiting, 1s);
  EXPECT_FALSE(hero.waiting());
  EXPECT_EQ(actors.next(), hero);
  EXPECT_EQ(world.now(), 1s);
}

TEST_F(Turns, ResubmittingACommandThatCannotStartDoesNotRecurse) {
  actors.define("bug", {.on_start = [](const Action&) { throw std::runtime_error("oops"); }});
  const Actor stubborn = actors.add('S');
  SubmitOptions again;
  again.on_done = [&](Outcome, const absl::Status&) {
    EXPECT_THAT(stubborn.submit("bug", "", again), FailsWith("could not start"));
  };
  EXPECT_TRUE(stubborn.submit("bug", "", again).ok());
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("oops")));
}

TEST(TurnsWithoutEnd, EndlessFreeActionsAreCut) {
  std::string error;
  Scheduler world(
      {.on_error = [&](const absl::Status& status) { error = std::string(status.message()); },
       .zero_delay_limit = 50});
  for (const bool by_command : {true, false}) {
    Actors actors(world, {.on_turn = [&](const Actor& actor) {
                    EXPECT_TRUE(by_command ? actor.submit("think").ok() : actor.spend(0s));
                  }});
    actors.define("think", {});
    actors.add(1, {.control = Control::automatic});
    EXPECT_EQ(world.run_for(1s).reason, StopReason::reached);
    EXPECT_THAT(std::exchange(error, ""), HasSubstr("zero-delay"));
  }
}

}  // namespace
}  // namespace orrery::test
