#include <memory>
#include <stdexcept>

#include "actor/actors_fixture.h"

namespace orrery::test {
namespace {

class Commands : public ActorsTest {
 protected:
  absl::Status target_is_here(const Action& /*action*/) const {
    return target_here ? absl::OkStatus() : absl::FailedPreconditionError("Bubba is not here.");
  }

  Command charge() {
    const auto check = [this](const Action& action) { return target_is_here(action); };
    return {.wind_up = 10 * tick,
            .recovery = 5 * tick,
            .entry_check = check,
            .execution_check = check,
            .effect = note(),
            .on_failure = [this](Action&, const absl::Status& why) {
              log += std::string(why.message());
              times.push_back(world.now());
            }};
  }

  void define_fireball() {
    actors.define("fireball", {.wind_up = 1s, .recovery = 2s, .effect = [this](Action& action) {
                                 const Clock stages = action.add_clock({.rate = 2});
                                 for (int stage = 1; stage <= 4; ++stage) {
                                   stages.after(stage * 2s, say("f"));
                                 }
                               }});
  }

  bool target_here = true;
  Actor babs = actors.add('B');
};

TEST_F(Commands, AnIdleActorStartsAtOnceAndCostsNoEvent) {
  EXPECT_EQ(world.pending(), 0U);
  actors.define(
      "jab",
      {.wind_up = 3 * tick, .on_start = [&](const Action&) { stamp()(); }, .effect = note()});
  world.run_until(10 * tick);
  queue(babs, "jab");
  world.run();
  EXPECT_THAT(times, ElementsAre(10 * tick, 13 * tick));
  EXPECT_EQ(world.pending(), 0U);
}

TEST_F(Commands, TheEntryCheckRefusesWithItsReason) {
  actors.define("charge", charge());
  target_here = false;
  EXPECT_EQ(babs.submit("charge").status().message(), "Bubba is not here.");
  EXPECT_THAT(babs.submit("fly"), FailsWith("no command 'fly'"));
  EXPECT_THAT(babs.queue(), IsEmpty());
}

TEST_F(Commands, AnEscapedTargetFailsTheChargeOnlyWhenItLands) {
  actors.define("charge", charge());
  queue(babs, "charge");
  queue(babs, "hit");
  world.at(4 * tick, [&] { target_here = false; });
  world.run_until(9 * tick);
  EXPECT_EQ(babs.queue().at(0).state, CommandState::in_progress);
  world.run();
  EXPECT_EQ(log, "Bubba is not here.B");
  EXPECT_THAT(times, ElementsAre(10 * tick, 15 * tick));
}

TEST_F(Commands, APeriodicCheckAbortsForThePlayerWithNoRecovery) {
  Command careful = charge();
  careful.check_every = 3 * tick;
  actors.define("charge", careful);
  queue(babs, "charge");
  queue(babs, "hit");
  world.at(4 * tick, [&] { target_here = false; });
  world.run();
  EXPECT_THAT(times, ElementsAre(6 * tick, 6 * tick));
}

TEST_F(Commands, ManaForOneFireballPassesEntryTwiceAndExecutionOnce) {
  int mana = 10;
  const auto check = [&](const Action&) {
    return mana >= 10 ? absl::OkStatus() : absl::AbortedError("no mana");
  };
  actors.define("cast", {.wind_up = 1s,
                         .entry_check = check,
                         .execution_check = check,
                         .effect = [&](Action&) { mana -= 10; }});
  std::vector<Outcome> outcomes;
  for (int count = 0; count < 2; ++count) {
    EXPECT_TRUE(babs.submit("cast", "",
                            {.on_done = [&](Outcome outcome,
                                            const absl::Status&) { outcomes.push_back(outcome); }})
                    .ok());
  }
  world.run();
  EXPECT_THAT(outcomes, ElementsAre(Outcome::succeeded, Outcome::failed));
}

TEST_F(Commands, AFullQueueRefusesMoreButNotImmediateCommands) {
  actors.define("who", {.effect = note(), .immediate = true});
  for (int count = 0; count < 10; ++count) queue(babs, "dig");
  EXPECT_THAT(babs.submit("dig"), FailsWith("holds 10 commands"));
  babs.set_speed(0);
  EXPECT_FALSE(queue(babs, "who", "?"));
  EXPECT_EQ(log, "B?");
  EXPECT_TRUE(babs.cancel("dig").ok());
  EXPECT_EQ(babs.clear(), 9U);
}

TEST_F(Commands, TheViewTellsTrueFinishTimesAsSpeedChanges) {
  actors.define("walk",
                {.wind_up = [](const Action& action) { return std::stoi(action.args()) * 1s; },
                 .recovery = 1s,
                 .effect = note()});
  queue(babs, "walk", "10");
  queue(babs, "walk", "3");
  EXPECT_THAT(finishes(babs), ElementsAre(10s, 14s));
  world.run_until(5s);
  babs.set_speed(200);
  EXPECT_THAT(finishes(babs), ElementsAre(7500ms, 9500ms));
  world.run_until(7750ms);
  EXPECT_THAT(finishes(babs), ElementsAre(9500ms));
  babs.set_speed(-5);
  EXPECT_THAT(finishes(babs), ElementsAre(never));
  babs.set_speed(200);
  world.run();
  EXPECT_THAT(times, ElementsAre(7500ms, 9500ms));
}

TEST_F(Commands, AMoveInMidCommandKeepsItsPidAndProgress) {
  babs.move_to(world.add_clock({.rate = {1, 2}}));
  const Pid dig = queue(babs, "dig");
  world.run_until(10s);
  babs.move_to(world.root());
  EXPECT_EQ(babs.queue().at(0).pid, dig);
  world.run();
  EXPECT_THAT(times, ElementsAre(15s));
}

TEST_F(Commands, TimersFollowTheZoneOrByChoiceTheSpeed) {
  const Clock level = world.add_clock();
  const Actor rat = actors.add(0, {.speed = 200, .zone = level});
  rat.timers().every(1s, say("p"));
  rat.clock().every(1s, say("c"));
  world.run_for(1s);
  level.pause();
  world.run_for(1h);
  EXPECT_EQ(log, "cpc");
  world.cancel(level.pid());
  EXPECT_FALSE(actors.find(0));
  EXPECT_EQ(actors.all().size(), 1U);
}

TEST_F(Commands, APlayerInsertsReordersAndCancels) {
  const Pid first = queue(babs, "step", "1");
  queue(babs, "step", "2");
  const Pid third = queue(babs, "step", "3");
  queue(babs, "hit", "4");
  queue(babs, "hit", "5");
  ASSERT_TRUE(babs.submit("step", "6", {.position = 0}).ok());
  EXPECT_FALSE(babs.reorder(first, 2));
  EXPECT_TRUE(babs.reorder(third, 99));
  EXPECT_TRUE(babs.cancel("2").ok());
  EXPECT_TRUE(babs.cancel("hit").ok());
  EXPECT_THAT(babs.cancel("2"), FailsWith("no entry '2'"));
  EXPECT_FALSE(actors.add('C').cancel(first));
  world.run();
  EXPECT_EQ(log, "B1B6B5B3");
}

TEST_F(Commands, NumbersStayShortAndAreNotSoonReused) {
  queue(babs, "dig");
  for (int count = 2; count < 300; ++count) {
    const Pid pid = queue(babs, "step");
    EXPECT_EQ(babs.queue().back().number, (count - 2) % 98 + 2);
    world.cancel(pid);
  }
}

TEST_F(Commands, CancellingNeverSkipsARecovery) {
  queue(babs, "hit");
  world.run_for(0s);
  queue(babs, "hit");
  babs.clear();
  EXPECT_EQ(babs.clock().cancel("turn"), 1U);
  queue(babs, "hit");
  world.run();
  EXPECT_THAT(times, ElementsAre(0s, 1s));
}

TEST_F(Commands, AnEffectSetsItsOwnRecovery) {
  actors.define("bump",
                {.recovery = 9s, .effect = [](Action& action) { action.set_recovery(0s); }});
  queue(babs, "bump");
  queue(babs, "hit");
  world.run();
  EXPECT_THAT(times, ElementsAre(0s));
}

TEST_F(Commands, RestingRepeatsAsOneEntryUntilDoneOrDisturbed) {
  actors.define("rest", {.wind_up = 1s,
                         .recovery = 1s,
                         .effect =
                             [&](Action& action) {
                               stamp()();
                               if (action.repeats() < 2) action.repeat();
                             },
                         .on_cancel = [&](const Action&) { log += "woken"; },
                         .if_interrupted = IfInterrupted::cancel});
  queue(babs, "rest");
  const Pid second = queue(babs, "rest");
  world.run_until(7500ms);
  EXPECT_EQ(babs.interrupt(), second);
  world.run();
  EXPECT_THAT(times, ElementsAre(1s, 3s, 5s, 7s));
  EXPECT_EQ(log, "woken");
}

TEST_F(Commands, StagesKeepTheEntryInProgressAndRecoveryFollowsThem) {
  define_fireball();
  queue(babs, "fireball");
  queue(babs, "hit");
  world.run_until(2500ms);
  EXPECT_THAT(finishes(babs), ElementsAre(5s, 7s));
  babs.stun(1s);
  EXPECT_THAT(finishes(babs), ElementsAre(6s, 8s));
  world.run();
  EXPECT_EQ(log, "ffffB");
  EXPECT_THAT(times, ElementsAre(8s));
}

TEST_F(Commands, CancellingReachesTheStagesAndStillOwesRecovery) {
  define_fireball();
  const Pid fireball = queue(babs, "fireball");
  queue(babs, "hit");
  world.run_until(2500ms);
  EXPECT_TRUE(world.cancel(fireball));
  world.run();
  EXPECT_EQ(log, "fB");
  EXPECT_THAT(times, ElementsAre(4500ms));
}

TEST_F(Commands, AShortStunInTheLastStageDoesNotReplaceTheRecovery) {
  actors.define("chant", {.recovery = 5s, .effect = [&](Action& action) {
                            stamp()();
                            if (action.repeats() > 0) return;
                            action.repeat();
                            action.add_clock().after(1s, [&] { babs.stun(1s); });
                          }});
  queue(babs, "chant");
  world.run();
  EXPECT_THAT(times, ElementsAre(0s, 6s));
}

TEST_F(Commands, AnInterruptedCommandIsPassedAndResumesWithItsProgress) {
  const Pid dig = queue(babs, "dig", "d");
  world.run_until(4s);
  EXPECT_EQ(babs.interrupt(), dig);
  queue(babs, "step", "s");
  world.run_until(20s);
  EXPECT_EQ(babs.queue().at(0).state, CommandState::suspended);
  EXPECT_TRUE(babs.resume(dig));
  world.run();
  EXPECT_EQ(log, "BsBd");
  EXPECT_THAT(times, ElementsAre(5s, 26s));
}

TEST_F(Commands, AShortStunDoesNotShortenALongOne) {
  queue(babs, "step");
  world.run_until(4 * tick);
  babs.stun(5 * tick);
  world.run_until(5 * tick);
  babs.stun(1 * tick);
  world.run();
  EXPECT_THAT(times, ElementsAre(15 * tick));
}

TEST_F(Commands, AnActorDiesInsideAnyOfItsOwnFunctions) {
  const auto die = [&](const Action& action) { action.actor().remove(); };
  const auto die_and_pass = [&](const Action& action) {
    die(action);
    return absl::OkStatus();
  };
  const std::vector<Command> ways{
      {.wind_up = [&](const Action& action) { return die(action), 1s; }, .effect = note()},
      {.entry_check = die_and_pass, .effect = note()},
      {.execution_check = die_and_pass, .effect = note()},
      {.wind_up = 2s, .execution_check = die_and_pass, .effect = note(), .check_every = 1s},
      {.on_start = die, .effect = note()},
      {.effect = [&](Action& action) { action.repeat(), die(action); }},
      {.effect = [&](Action& action) {
        action.add_clock().after(1s, [actor = action.actor()] { actor.remove(); });
      }}};
  for (std::size_t way = 0; way < ways.size(); ++way) {
    const std::string name = "die" + std::to_string(way);
    actors.define(name, ways[way]);
    const Actor doomed = actors.add('D');
    doomed.timers().every(5s, say("timer"));
    doomed.submit(name).IgnoreError();
    doomed.submit("dig").IgnoreError();
    world.run_for(1min);
    EXPECT_FALSE(doomed.alive()) << name;
  }
  EXPECT_EQ(log, "");
  EXPECT_EQ(world.pending(), 0U);
}

TEST_F(Commands, AnExceptionFailsOneCommandAndTheQueueGoesOn) {
  actors.define("bug", {.effect = [](Action&) { throw std::runtime_error("oops"); }});
  queue(babs, "bug");
  queue(babs, "hit");
  world.run();
  EXPECT_EQ(log, "B");
  EXPECT_THAT(take_errors(), ElementsAre("'bug' of actor 66 threw: oops"));
}

TEST_F(Commands, InputsAreSubmittedAndTheirRefusalsReported) {
  ASSERT_TRUE(world.input(Actors::input('B', "hit", "!")).ok());
  ASSERT_TRUE(world.input(Actors::input('Z', "hit")).ok());
  world.run();
  EXPECT_EQ(log, "B!");
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("no actor 90")));
}

TEST_F(Commands, MistakesAreRefusedByName) {
  EXPECT_FALSE(actors.define("hit", {}));
  EXPECT_FALSE(actors.define("12", {}));
  EXPECT_FALSE(actors.add('B'));
  babs.remove();
  EXPECT_NE(actors.add('B'), babs);
  EXPECT_FALSE(babs.set_speed(1));
  EXPECT_THAT(babs.submit("hit"), FailsWith("no actor 66"));
  const Actors second(world);
  const Actors still(world, {.normal_speed = 0});
  const Actors roomy(world, {.queue_cap = 1001});
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("already defined"), HasSubstr("not be a number"),
                                         HasSubstr("already an actor"), HasSubstr("no actor 66"),
                                         HasSubstr("already has a section"),
                                         HasSubstr("must be positive"), HasSubstr("1 to 1000")));
}

TEST(ActorsLifetime, EitherMayBeDestroyedFirstEvenInACallback) {
  auto world = std::make_unique<Scheduler>();
  auto actors = std::make_unique<Actors>(*world);
  actors->define("quit", {.effect = [&](Action&) { actors.reset(); }});
  const Actor first = actors->add(1);
  ASSERT_TRUE(first.submit("quit").ok() && first.submit("quit").ok());
  EXPECT_EQ(world->run().events, 1U);
  EXPECT_THAT(world->root().children(), IsEmpty());

  actors = std::make_unique<Actors>(*world);
  const Actor second = actors->add(1);
  world.reset();
  EXPECT_FALSE(first.alive() || second.alive() || actors->find(1) || actors->next());
}

}  // namespace
}  // namespace orrery::test
