// A script's life: starting, sleeping, calling, ending, and being interrupted or cancelled.

#include "orrery/script.h"

#include <memory>
#include <optional>
#include <stdexcept>

#include "orrery/observer.h"
#include "orrery/snapshot.h"
#include "script/script_world.h"

namespace orrery::test {
namespace {

class Scripts : public ScriptWorld {
 protected:
  using ScriptWorld::ScriptWorld;

  Script<> ticker(const char* name, Time period, int count) {
    for (int tick = 0; tick < count; ++tick) {
      co_await period;
      note(name);
    }
  }

  static Script<int> answer(Time delay) {
    co_await delay;
    co_return 42;
  }

  static Script<int> thrower(Time delay) {
    co_await delay;
    throw std::runtime_error("boom");
  }

  static Script<> hold(std::shared_ptr<int> /*token*/) { co_await never; }

  Script<> guarded(const char* name, Script<> inner) {
    const OnExit guard([this, name] { log += name; });
    co_await std::move(inner);
  }
};

static_assert(detail::Awaitable<std::chrono::hours>);
static_assert(!detail::Awaitable<std::chrono::duration<double>>);
static_assert(!detail::Awaitable<std::suspend_always>);
static_assert(!detail::Awaitable<Script<>&>, "awaiting a script uses it up, so it must be moved");

TEST_F(Scripts, RunsNothingUntilTheWorldDoes) {
  const auto script = launch([&]() -> Script<int> {
    note("hello");
    co_await 3ms;
    note("north");
    co_return 7;
  });
  EXPECT_THAT(notes, IsEmpty());
  EXPECT_EQ(script.outcome(), std::nullopt);
  EXPECT_EQ(script.result(), nullptr);
  EXPECT_EQ(world.run().events, 2);
  EXPECT_THAT(notes, ElementsAre("hello@0ms", "north@3ms"));
  EXPECT_EQ(script.outcome(), Outcome::succeeded);
  EXPECT_EQ(*script.result(), 7);
  EXPECT_EQ(world.pending(), 0);
  EXPECT_FALSE(world.cancel(script.pid()));
  EXPECT_FALSE(script.interrupt());
}

TEST_F(Scripts, FollowsItsClocksSpeedAndPauses) {
  const Clock zone = world.add_clock({.rate = 2});
  start(zone, ticker("a", 20ms, 3));
  world.at(15ms, [&] { zone.pause(); });
  world.at(115ms, [&] { zone.resume(); });
  world.at(125ms, [&] { zone.set_rate({1, 2}); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("a@10ms", "a@120ms", "a@145ms"));
}

TEST_F(Scripts, SleepsGatherNoErrorOnAClockThatIsChecked) {
  start(world.add_clock({.check_every = 10ms}), ticker("a", 7ms, 4));
  world.run();
  EXPECT_THAT(notes, ElementsAre("a@10ms", "a@20ms", "a@30ms", "a@30ms"));
}

TEST_F(Scripts, PriorityOrdersEveryStep) {
  launch(ticker("normal", 1ms, 2));
  launch(ticker("high", 1ms, 2), {.priority = Priority::high});
  world.run();
  EXPECT_THAT(notes, ElementsAre("high@1ms", "normal@1ms", "high@2ms", "normal@2ms"));
}

TEST_F(Scripts, ZeroAndNegativeDelaysYieldToWhatIsDue) {
  launch(ticker("a", 0ms, 2));
  launch(ticker("b", -5ms, 2));
  world.run();
  EXPECT_THAT(notes, ElementsAre("a@0ms", "b@0ms", "a@0ms", "b@0ms"));
}

TEST_F(Scripts, IsOneNamedEventForLife) {
  struct Witness : Observer {
    using Observer::Observer;
    void before_event(const Event& event) override { seen.emplace_back(event.name(), event.pid()); }
    std::vector<std::pair<std::string, Pid>> seen;
  } trace(world);
  const Clock zone = world.add_clock();
  const auto script = start(zone,
                            [&]() -> Script<Pid> {
                              co_await answer(1ms);
                              const Clock own = co_await this_script::clock;
                              EXPECT_EQ(own, zone);
                              co_await 1ms;
                              co_return co_await this_script::pid;
                            },
                            {.name = "guard"});
  world.run();
  EXPECT_EQ(*script.result(), script.pid());
  EXPECT_THAT(trace.seen, ::testing::AllOf(::testing::SizeIs(3), ::testing::Each(::testing::Pair(
                                                                     "guard", script.pid()))));
}

TEST_F(Scripts, ReschedulingItsPidMovesTheEndOfASleep) {
  const auto script = launch(ticker("a", 50ms, 1));
  world.run_for(10ms);
  EXPECT_EQ(world.remaining(script.pid()), 40ms);
  world.reschedule(script.pid(), 5ms);
  world.run();
  EXPECT_THAT(notes, ElementsAre("a@15ms"));
}

TEST_F(Scripts, ALambdaPassedUncalledKeepsItsCapturesToTheEnd) {
  auto token = std::make_shared<int>(5);
  const std::weak_ptr<int> watch = token;
  const auto script = launch([kept = std::move(token)]() -> Script<int> {
    co_await 1ms;
    co_return *kept;
  });
  world.run();
  EXPECT_EQ(*script.result(), 5);
  EXPECT_TRUE(watch.expired());
}

TEST_F(Scripts, RefusesWhatCannotStartAndDestroysIt) {
  const auto token = std::make_shared<int>();
  const Clock ended = world.add_clock();
  world.cancel(ended.pid());
  const auto refused = start(ended, hold(token), {.name = "late"});
  EXPECT_FALSE(refused);
  EXPECT_FALSE(refused.pid());
  EXPECT_FALSE(refused.interrupt());
  EXPECT_FALSE(launch(hold(token), {.name = std::string(max_name_bytes + 1, 'x')}));
  Script<> script = hold(token);
  std::ignore = Script<>(std::move(script));
  EXPECT_FALSE(launch(std::move(script)));  // NOLINT(*-use-after-move,*.Move): the case in hand
  EXPECT_EQ(token.use_count(), 1);
  EXPECT_THAT(take_errors(), ElementsAre("start 'late': the clock has ended",
                                         HasSubstr("the limit is 1024"), HasSubstr("moved from")));
}

TEST_F(Scripts, EveryAwaiterOfAHandleGetsTheResultEvenLater) {
  const auto worker = launch(answer(5ms));
  for (const Time delay : {1ms, 0ms, 9ms}) {
    launch([this, worker, delay]() -> Script<> {
      co_await delay;
      const int value = co_await worker;
      note(delay / 1ms, ":", value);
    });
  }
  world.run();
  EXPECT_THAT(notes, ElementsAre("0:42@5ms", "1:42@5ms", "9:42@9ms"));
}

TEST_F(Scripts, AMoveOnlyResultGoesToOneAwaiter) {
  const auto worker =
      launch([]() -> Script<std::unique_ptr<int>> { co_return std::make_unique<int>(3); });
  const auto reader = [&]() -> Script<> {
    const std::unique_ptr<int> value = co_await worker;
    note(*value);
  };
  launch(noting_errors(reader()));
  launch(noting_errors(reader()));
  world.run();
  EXPECT_THAT(notes, ElementsAre("3@0ms", HasSubstr("has been moved")));
}

TEST_F(Scripts, AWaitForAScriptThatCannotEndIsBroken) {
  const auto victim = launch(answer(1h));
  ScriptHandle<> self;
  self = launch([&]() -> Script<> { co_await noting_errors(just(self)); });
  launch(noting_errors(just(ScriptHandle<>())));
  launch(noting_errors(just(victim)));
  world.after(2ms, [&] { world.cancel(victim.pid()); });
  world.run();
  EXPECT_THAT(notes, ElementsAre(HasSubstr("itself@0ms"), HasSubstr("is null@0ms"),
                                 HasSubstr("was cancelled@2ms")));
}

TEST_F(Scripts, AnExceptionGoesToWhoeverAwaitsIt) {
  const auto worker = launch(thrower(2ms));
  launch(noting_errors(just(worker)));
  launch(noting_errors(just(thrower(1ms))));
  EXPECT_EQ(world.run().errors, 0);
  EXPECT_THAT(notes, ElementsAre("boom@1ms", "boom@2ms"));
  EXPECT_EQ(worker.outcome(), Outcome::failed);
}

TEST_F(Scripts, AnExceptionThatNobodyAwaitsIsReportedOnceAndTheWorldGoesOn) {
  const auto worker = launch(thrower(2ms), {.name = "ogre"});
  launch(ticker("a", 3ms, 1));
  EXPECT_EQ(world.run().errors, 1);
  launch(noting_errors(just(worker)));
  world.run();
  EXPECT_THAT(notes, ElementsAre("a@3ms", "boom@3ms"));
  EXPECT_THAT(take_errors(), ElementsAre(support::cat("script 'ogre' (pid ", worker.pid().value(),
                                                      ") at 2ms threw: boom")));
}

TEST_F(Scripts, AnExceptionIsReportedIfItsAwaiterIsCancelledBeforeResuming) {
  const auto worker = launch(thrower(2ms), {.priority = Priority::highest});
  const auto awaiter = launch(noting_errors(just(worker)));
  world.after(2ms, [&] { world.cancel(awaiter.pid()); }, {.priority = Priority::high});
  world.run();
  EXPECT_THAT(notes, IsEmpty());
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("boom")));
}

TEST_F(Scripts, CarriesOnAfterAnInterrupt) {
  const auto script = launch([&]() -> Script<> {
    try {
      co_await ticker("slept", 100ms, 1);
    } catch (const Interrupted& interrupt) {
      note(interrupt.reason());
    }
    co_await 200ms;
    note("done");
  });
  world.run_for(10ms);
  EXPECT_TRUE(script.interrupt("noise"));
  EXPECT_THAT(notes, IsEmpty());
  world.run();
  EXPECT_THAT(notes, ElementsAre("noise@10ms", "done@210ms"));
}

TEST_F(Scripts, EachInterruptCutsOneWaitShortAlsoBeforeTheFirstStep) {
  const auto script = launch([&]() -> Script<> {
    note("began");
    for (int round = 0; round < 3; ++round) co_await noting_errors(ticker("slept", 5ms, 1));
  });
  script.interrupt("first");
  script.interrupt();
  world.run();
  EXPECT_THAT(notes,
              ElementsAre("began@0ms", "interrupted: first@0ms", "interrupted@0ms", "slept@5ms"));
}

TEST_F(Scripts, AnInterruptWaitsForAPausedClockAndIsReportedIfNotCaught) {
  const Clock zone = world.add_clock();
  const auto script = start(zone, answer(1h));
  world.run_for(1ms);
  zone.pause();
  script.interrupt("wake up");
  EXPECT_EQ(world.run_for(1s).events, 0);
  zone.resume();
  world.run();
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("at 1.001s threw: interrupted: wake up")));
}

TEST_F(Scripts, CancellingUnwindsOnceInnermostFirst) {
  const auto script = launch(guarded("a", guarded("b", guarded("c", just(1h)))));
  world.run_for(1ms);
  EXPECT_TRUE(world.cancel(script.pid()));
  EXPECT_EQ(log, "cba");
  EXPECT_EQ(script.outcome(), Outcome::cancelled);
  EXPECT_FALSE(world.cancel(script.pid()));
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(Scripts, CancellingBeforeTheFirstStepDestroysTheArguments) {
  const auto token = std::make_shared<int>();
  const auto script = launch(hold(token), {.name = "idler"});
  EXPECT_EQ(token.use_count(), 2);
  EXPECT_EQ(world.root().cancel("idler"), 1);
  EXPECT_EQ(token.use_count(), 1);
  EXPECT_EQ(script.outcome(), Outcome::cancelled);
}

TEST_F(Scripts, CancelledFromInsideItStopsAtItsNextAwaitOfAnyKind) {
  const auto done = launch(answer(0ms));
  world.run();
  for (int kind = 0; kind < 4; ++kind) {
    log.clear();
    const auto body = [&]() -> Script<> {
      EXPECT_TRUE(world.cancel(co_await this_script::pid));
      log += "1";
      if (kind == 0) co_await 0ms;
      if (kind == 1) co_await done;
      if (kind == 2) co_await guarded("callee", just(1ms));
      if (kind != 3) log += "too far";
    };
    const auto script = launch([&]() -> Script<> {
      co_await guarded("2", body());
      log += "too far";
    });
    world.run();
    EXPECT_EQ(log, "12") << kind;
    EXPECT_EQ(script.outcome(), Outcome::cancelled);
  }
}

TEST_F(Scripts, OneThatEndsItsOwnClockAndReturnsHasSucceeded) {
  const Clock zone = world.add_clock();
  const auto last_words = [](Clock own) -> Script<int> {
    own.scheduler()->cancel(own.pid());
    co_return 1;
  };
  const auto script = start(zone, last_words(zone));
  world.run();
  EXPECT_EQ(*script.result(), 1);
}

TEST_F(Scripts, ADestructorMayCancelAndStartScripts) {
  const auto other = launch(guarded("other", just(1h)));
  ScriptHandle<> script;
  script = launch([&]() -> Script<> {
    const OnExit guard([&] {
      EXPECT_FALSE(world.cancel(script.pid()));
      EXPECT_FALSE(script.interrupt());
      world.cancel(other.pid());
      launch(ticker("heir", 1ms, 1));
    });
    co_await 1h;
  });
  world.run_for(1ms);
  world.cancel(script.pid());
  world.run();
  EXPECT_EQ(log, "other");
  EXPECT_THAT(notes, ElementsAre("heir@2ms"));
}

TEST_F(Scripts, DestroyingTheSchedulerUnwindsThemAndHandlesStaySafe) {
  auto doomed = std::make_unique<Scheduler>();
  const auto token = std::make_shared<int>();
  const auto sleeper = start(doomed->root(), guarded("a", guarded("b", just(1h))));
  const auto awaiter = start(doomed->add_clock(), just(sleeper));
  doomed->run_for(1ms);
  start(doomed->root(), hold(token));
  doomed.reset();
  EXPECT_EQ(log, "ba");
  EXPECT_EQ(token.use_count(), 1);
  EXPECT_EQ(sleeper.outcome(), Outcome::cancelled);
  EXPECT_EQ(awaiter.outcome(), Outcome::cancelled);
  EXPECT_FALSE(sleeper.interrupt());
}

TEST_F(Scripts, CountsAsAClosureInASave) {
  const auto script = launch(answer(1h), {.name = "quest"});
  launch(answer(1h), {.transient = true});
  EXPECT_THAT(save(world), FailsWith("'quest'"));
  world.cancel(script.pid());
  EXPECT_TRUE(save(world).ok());
}

TEST_F(Scripts, ASleepThatEndsInSkippedDowntimeEndsJustAfterIt) {
  launch(ticker("a", 10ms, 2));
  world.run_for(1ms);
  ASSERT_TRUE(elapse(world.root(), 99ms, IfMissed::skip).ok());
  world.run();
  EXPECT_THAT(notes, ElementsAre("a@100ms", "a@110ms"));
}

}  // namespace
}  // namespace orrery::test
