// Scripts with actors, commands and game dates.

#include <memory>

#include "orrery/actors.h"
#include "orrery/game_clock.h"
#include "orrery/snapshot.h"
#include "orrery/wait.h"
#include "script/script_world.h"

namespace orrery::test {
namespace {

class ScriptedActor : public ScriptWorld {
 protected:
  void SetUp() override {
    const auto refuse = [](const Action&) { return absl::FailedPreconditionError("no mana"); };
    actors->define("walk", {.wind_up = 10ms,
                            .effect = [this](Action& action) { log += action.args(); },
                            .on_cancel = [this](const Action&) { log += "stopped"; }});
    actors->define("cast", {.wind_up = 10ms, .execution_check = refuse});
    actors->define("pray", {.entry_check = refuse});
    actors->define("who", {.immediate = true});
    actors->define("die", {.wind_up = 1ms, .effect = [](Action& act) { act.actor().remove(); }});
  }

  Script<> attempt(const char* command, const char* args = "") {
    const Performed done = co_await perform(ogre, command, args);
    const char* const failure = done.outcome == Outcome::failed ? "failed: " : "cancelled";
    note(command, " ", done ? "succeeded" : failure, done.why.message());
  }

  std::unique_ptr<Actors> actors = std::make_unique<Actors>(world);
  Actor ogre = actors->add(1);
};

TEST_F(ScriptedActor, SleepsAndActsAtTheActorsSpeed) {
  ogre.set_speed(200);
  start(ogre, [&]() -> Script<> {
    co_await attempt("walk", "n");
    co_await 30ms;
    co_await attempt("walk", "e");
  });
  world.run();
  EXPECT_EQ(log, "ne");
  EXPECT_THAT(notes, ElementsAre("walk succeeded@5ms", "walk succeeded@25ms"));
}

TEST_F(ScriptedActor, LearnsHowEachCommandEnded) {
  start(ogre, [&]() -> Script<> {
    co_await attempt("who");
    co_await attempt("fly");
    co_await attempt("pray");
    co_await attempt("cast");
    co_await attempt("walk");
  });
  world.at(15ms, [&] { ogre.clear(); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("who succeeded@0ms", "fly failed: there is no command 'fly'@0ms",
                                 "pray failed: no mana@0ms", "cast failed: no mana@10ms",
                                 "walk cancelled@15ms"));
}

TEST_F(ScriptedActor, WithdrawingTheWaitCancelsTheCommand) {
  launch(just(any(perform(ogre, "walk", "n"), 4ms)));
  const auto cancelled = launch(attempt("walk", "e"));
  const auto interrupted = launch(noting_errors(attempt("walk", "s")));
  world.run_for(5ms);
  EXPECT_EQ(ogre.queue().size(), 2);
  world.cancel(cancelled.pid());
  interrupted.interrupt();
  world.run();
  EXPECT_EQ(log, "stoppedstoppedstopped");
  EXPECT_THAT(ogre.queue(), IsEmpty());
}

TEST_F(ScriptedActor, ACommandBehindAWinnerThatIsReadyIsNeverSubmitted) {
  launch(just(any(perform(ogre, "who"), perform(ogre, "walk", "n"))));
  world.run();
  EXPECT_EQ(log, "");
}

TEST_F(ScriptedActor, RemovingTheActorUnwindsItsScriptsAndAnswersOthers) {
  const auto own = start(ogre, attempt("walk"));
  launch(attempt("walk"));
  world.at(3ms, [&] { ogre.remove(); });
  world.run();
  EXPECT_EQ(own.outcome(), Outcome::cancelled);
  EXPECT_THAT(notes, ElementsAre("walk cancelled@3ms"));

  EXPECT_FALSE(start(ogre, attempt("walk"), {.name = "ghost"}));
  EXPECT_THAT(take_errors(), ElementsAre("start 'ghost': there is no actor 1"));
}

TEST_F(ScriptedActor, AnActorMayDieInTheCommandThatItsScriptAwaits) {
  const auto own = start(ogre, attempt("die"));
  world.run();
  EXPECT_EQ(own.outcome(), Outcome::cancelled);
  EXPECT_THAT(notes, IsEmpty());
}

TEST_F(ScriptedActor, AScriptMayRemoveItsOwnActor) {
  const auto own = start(ogre, [&]() -> Script<> {
    const OnExit guard([&] { log += "2"; });
    ogre.remove();
    log += "1";
    co_await 1ms;
    log += "too far";
  });
  world.run();
  EXPECT_EQ(log, "12");
  EXPECT_EQ(own.outcome(), Outcome::cancelled);
}

TEST_F(ScriptedActor, DestroyingTheActorsCountsAsCancellingTheCommand) {
  launch(attempt("walk"));
  world.at(3ms, [&] { actors.reset(); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("walk cancelled@3ms"));
}

TEST_F(ScriptedActor, TheCommandOfATransientScriptIsSavedWithoutIt) {
  start(ogre, attempt("walk", "n"), {.transient = true});
  world.run_for(4ms);
  const absl::StatusOr<std::string> bytes = save(world);
  ASSERT_TRUE(bytes.ok()) << bytes.status();

  Scheduler restored;
  Actors cast(restored);
  cast.define("walk", {.effect = [&](Action&) { times.push_back(restored.now()); }});
  ASSERT_TRUE(load(restored, *bytes).ok());
  restored.run();
  EXPECT_THAT(times, ElementsAre(10ms));
}

TEST_F(ScriptedActor, ALoopOverARefusedCommandIsCutOff) {
  ogre.remove();
  const auto script = launch(
      [&]() -> Script<> {
        for (;;) co_await perform(ogre, "walk");
      },
      {.name = "patrol"});
  world.run();
  EXPECT_EQ(script.outcome(), Outcome::cancelled);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("patrol")));
}

// A game minute lasts a second.
class ScriptedDate : public ScriptWorld {
 protected:
  Script<> meet(When when) {
    const Date date = co_await until(*game, std::move(when));
    note(date.hour, "h", date.minute);
  }

  static constexpr Date half_past{.minute = 30};
  std::unique_ptr<GameClock> game = std::make_unique<GameClock>(world.root());
};

TEST_F(ScriptedDate, WaitsForADateOrTheNextMatchAndLeavesNoSchedule) {
  launch(meet(half_past));
  launch(meet(Every::hour));
  launch(just(any(until(*game, Every::year), 1s)));
  world.run_for(10min);
  EXPECT_THAT(notes, ElementsAre("0h30@30000ms", "1h0@60000ms"));
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(ScriptedDate, WaitsForAPatternAgainAndAgain) {
  launch([&]() -> Script<> {
    const DatePattern chime{.minute = 45};
    for (int hour = 0; hour < 2; ++hour) {
      const Date date = co_await until(*game, chime);
      note(date.hour, "h", date.minute);
    }
  });
  world.run();
  EXPECT_THAT(notes, ElementsAre("0h45@45000ms", "1h45@105000ms"));
}

TEST_F(ScriptedDate, FollowsAChangeOfRatio) {
  launch(meet(half_past));
  world.at(10s, [&] { game->clock().set_rate(120); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("0h30@20000ms"));
}

TEST_F(ScriptedDate, FollowsTheDateBeingSetBackOrForward) {
  launch(meet(half_past));
  world.run_for(20s);
  ASSERT_TRUE(game->set_date({.minute = 5}).ok());
  world.run_for(20s);
  ASSERT_TRUE(game->set_date({.minute = 29}).ok());
  world.run();
  EXPECT_THAT(notes, ElementsAre("0h30@41000ms"));
}

TEST_F(ScriptedDate, ADateThatIsSkippedOrPastMeansNow) {
  launch(meet(half_past));
  launch(meet(Every::hour));
  world.run_for(1s);
  ASSERT_TRUE(game->set_date({.hour = 5, .minute = 50}).ok());
  world.run_for(1s);
  launch(meet(half_past));
  world.run_for(1min);
  EXPECT_THAT(notes, ElementsAre("5h50@1000ms", "5h51@2000ms", "6h0@11000ms"));
}

TEST_F(ScriptedDate, AWaitThatCannotEndIsBroken) {
  launch(noting_errors(meet(Date{.month = 2, .day = 31})));
  launch(noting_errors(meet(half_past)));
  world.run_for(1s);
  launch(noting_errors(just(until(*game, half_past))));
  game.reset();
  world.run();
  EXPECT_THAT(notes, ElementsAre(HasSubstr("has 28 days"), HasSubstr("game clock has ended"),
                                 HasSubstr("game clock has ended")));
}

TEST_F(ScriptedDate, DoesNotHinderTheSaveOfATransientScript) {
  launch(meet(half_past), {.transient = true});
  world.run_for(1s);
  EXPECT_EQ(save(world).status(), absl::OkStatus());
}

TEST_F(ScriptedDate, ADateThatIsPastIsReadyAtOnceEvenInAPausedGame) {
  world.run_for(1min);
  game->clock().pause();
  launch([&]() -> Script<> {
    note("operand ", (co_await any(until(*game, half_past), 0s)).index());
    co_await all(until(*game, half_past), 1s);
    co_await meet(half_past);
  });
  world.run();
  EXPECT_THAT(notes, ElementsAre("operand 0@60000ms", "1h0@61000ms"));
}

TEST_F(ScriptedDate, ALoopOverADateThatIsPastIsCutOff) {
  world.run_for(1min);
  const auto script = launch(
      [&]() -> Script<> {
        for (;;) co_await until(*game, half_past);
      },
      {.name = "vigil"});
  world.run();
  EXPECT_EQ(script.outcome(), Outcome::cancelled);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("vigil")));
}

}  // namespace
}  // namespace orrery::test
