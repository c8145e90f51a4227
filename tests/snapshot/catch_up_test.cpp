#include <stdexcept>

#include "orrery/observer.h"
#include "snapshot/left_level.h"

namespace orrery::test {
namespace {

using CatchingUp = LeftLevel;

TEST_F(CatchingUp, APausedLevelLivesThroughWhatItMissedAndGoesOn) {
  level.every(40s, noting("tick"));
  dungeon.after(101s, noting("outside"));
  leave_for(100s);
  come_back();
  EXPECT_EQ(take_notes(), "tick@40, tick@80");
  EXPECT_EQ(level.now(), 100s);
  EXPECT_EQ(world.now(), 100s);
  world.run_for(20s);
  EXPECT_EQ(take_notes(), "outside@101, tick@120");
}

TEST_F(CatchingUp, ElapseLeavesAPausedLevelPaused) {
  level.every(40s, noting("tick"));
  level.pause();
  ASSERT_TRUE(elapse(level, 100s, IfMissed::run).ok());
  EXPECT_EQ(take_notes(), "tick@40, tick@80");
  world.run_for(1h);
  EXPECT_EQ(level.now(), 100s);
}

TEST_F(CatchingUp, ItWorksBeneathAHeldClock) {
  level.every(40s, noting("tick"));
  dungeon.after(100s, [&](Event& event) { event.hold(dungeon); });
  leave_for(500s);
  come_back();
  EXPECT_EQ(level.now(), 100s);
  ASSERT_TRUE(elapse(level, 100s, IfMissed::run).ok());
  EXPECT_EQ(level.now(), 200s);
  EXPECT_EQ(dungeon.now(), 100s);
  EXPECT_EQ(take_notes(), "tick@40, tick@80, tick@120, tick@160, tick@200");
}

TEST_F(CatchingUp, AHeldLevelCatchesUpAndStaysHeld) {
  level.every(40s, noting("tick"));
  const Pid prompt = level.after(10s, [&](Event& event) {
    note("prompt");
    if (event.now() == 10s) event.hold(level);
  });
  world.run_for(100s);
  come_back();
  world.run_for(1h);
  EXPECT_EQ(level.now(), 100s);
  EXPECT_TRUE(world.release(prompt));
  world.run_for(0s);
  EXPECT_EQ(take_notes(), "prompt@10, tick@40, tick@80, prompt@100");
}

TEST_F(CatchingUp, FromACallbackItComesNextAheadOfDeferredWorkAndOfTies) {
  level.every(40s, noting("tick"));
  world.after(100s, [&] {
    world.defer(noting("deferred"));
    come_back();
    note("asked");
  });
  world.after(100s, noting("tie"));
  leave_for(100s);
  EXPECT_EQ(take_notes(), "asked@0, tick@40, tick@80, deferred@100, tie@100");
}

TEST_F(CatchingUp, WhatTheCallbackThenPutsOnTheLevelTakesNoPart) {
  for (const IfMissed choice : {IfMissed::run, IfMissed::skip, IfMissed::once, IfMissed::freeze}) {
    level = dungeon.add_clock();
    world.after(100s, [&] {
      come_back(choice);
      level.after(0s, noting("greeting"));
      level.after(5s, noting("trap"));
      const Clock torch = level.add_clock({.rate = 2});
      torch.after(0s, noting("lit"));
      torch.after(20s, noting("out"));
      world.defer(noting("caught up"));
    });
    leave_for(110s);
    EXPECT_EQ(take_notes(), "caught up@100, greeting@100, lit@100, trap@105, out@110");
  }
}

TEST_F(CatchingUp, TwoCallsFromOneCallbackAddUp) {
  level.every(40s, noting("tick"));
  world.after(0s, [&] {
    EXPECT_TRUE(elapse(level, 50s, IfMissed::run).ok());
    EXPECT_TRUE(elapse(level, 50s, IfMissed::run).ok());
    level.after(5s, noting("new"));
  });
  world.run_for(5s);
  EXPECT_EQ(take_notes(), "tick@40, tick@80, new@105");
}

TEST_F(CatchingUp, ADungeonAndALevelInItCatchUpFromOneCallback) {
  level.every(20s, noting("tick"));
  leave_for(50s);
  dungeon.pause();
  world.after(50s, [&] {
    EXPECT_EQ(catch_up(dungeon), absl::OkStatus());
    come_back();
  });
  world.run_for(50s);
  EXPECT_EQ(take_notes(), "tick@20, tick@40, tick@60, tick@80, tick@100");
}

TEST_F(CatchingUp, AMissedCallCanMakeAnotherClockCatchUp) {
  level.every(20s, noting("tick"));
  level.pause();
  dungeon.after(50s, [&] { come_back(); });
  dungeon.after(70s, noting("outside"));
  dungeon.pause();
  world.run_for(100s);
  EXPECT_EQ(catch_up(dungeon), absl::OkStatus());
  EXPECT_EQ(take_notes(), "tick@20, tick@40, tick@60, outside@70, tick@80, tick@100");
}

TEST_F(CatchingUp, MissedCallsThatEachAskForMoreDoNotOverflowTheStack) {
  int calls = 0;
  const auto ask = [&] {
    ++calls;
    EXPECT_TRUE(elapse(level, 1s, IfMissed::run).ok());
  };
  for (int each = 1; each <= 100; ++each) level.after(each * 1s, ask);
  leave_for(1s);
  come_back();
  EXPECT_EQ(calls, 100);
  EXPECT_EQ(level.now(), 101s);
}

TEST_F(CatchingUp, AJumpByAMissedCallComesOnTop) {
  level.after(10s, [&] { level.jump(30s); });
  leave_for(100s);
  come_back();
  EXPECT_EQ(level.now(), 130s);
}

TEST_F(CatchingUp, AMissedCallMayEndOrMoveTheLevelOrThrow) {
  level.after(1s, [] { throw std::runtime_error("cave-in"); });
  level.add_clock().after(2s, [&] { level.move_to(world.root()); });
  level.after(3s, noting("moved"));
  level.add_clock().after(4s, [&] { world.cancel(level.pid()); });
  level.after(5s, noting("too late"));
  leave_for(100s);
  come_back();
  EXPECT_EQ(take_notes(), "moved@3");
  EXPECT_FALSE(level.alive());
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("cave-in")));
}

TEST_F(CatchingUp, MissedTimeCountsAtThePresentRateAndSurvivesAMove) {
  leave_for(30s);
  level.set_rate(2);
  level.move_to(world.add_clock({.start = 1h}));
  world.run_for(20s);
  come_back();
  EXPECT_EQ(level.now(), 100s);
}

TEST_F(CatchingUp, MissedTimeSurvivesASaveButAnImportCountsAfresh) {
  world.define_kind("tick", noting("tick"));
  level.every(40s, Kind{"tick"});
  leave_for(60s);
  const std::string exported = export_clock(level).value();
  reload();
  world.run_for(40s);
  come_back();
  EXPECT_EQ(take_notes(), "tick@40, tick@80");
  world.cancel(level.pid());
  level = import_clock(dungeon, exported).value().clock;
  world.run_for(50s);
  come_back();
  EXPECT_EQ(level.now(), 50s);
}

TEST_F(CatchingUp, ASaveMustWaitUntilItIsOver) {
  world.define_kind("save", [&] {
    EXPECT_THAT(save(world), FailsWith("catching up: use defer"));
    world.defer([&] { note(save(world).ok() ? "saved" : "refused"); });
  });
  level.after(10s, Kind{"save"});
  leave_for(100s);
  come_back();
  EXPECT_EQ(take_notes(), "saved@100");
}

TEST_F(CatchingUp, FromAHookOutsideARunItStartsTheNextRun) {
  level.every(40s, noting("tick"));
  leave_for(100s);
  world.cancel(world.after(1s, [] {}, {.on_end = [&](const Ending&) { come_back(); }}));
  world.run_for(0s);
  EXPECT_EQ(take_notes(), "tick@40, tick@80");
}

TEST_F(CatchingUp, AFurnaceThatSumsElapsedTimeLosesNone) {
  for (const IfMissed choice : {IfMissed::run, IfMissed::once}) {
    level = dungeon.add_clock();
    Time burnt{};
    level.every(1s, [&](Event& event) { burnt += event.elapsed(); });
    world.run_for(2500ms);
    ASSERT_TRUE(elapse(level, 1h, choice).ok());
    world.run_for(500ms);
    EXPECT_EQ(burnt, 3603s);
    world.cancel(level.pid());
  }
}

TEST_F(CatchingUp, AFurnaceWhoseCallsAreSkippedIsToldOfTheTimeAtItsNext) {
  Time burnt{};
  level.every(1s, [&](Event& event) { burnt += event.elapsed(); });
  world.run_for(2500ms);
  ASSERT_TRUE(elapse(level, 1h, IfMissed::skip).ok());
  world.run_for(500ms);
  EXPECT_EQ(burnt, 3603s);
}

TEST_F(CatchingUp, ASpawnerThatArmsItselfGoesOnAfterBeingSkipped) {
  const auto spawn = [&](Event& event) {
    note("spawn");
    event.rearm(30s);
  };
  level.after(30s, spawn, {.self_armed = true});
  leave_for(100s);
  come_back(IfMissed::skip);
  EXPECT_EQ(take_notes(), "");
  world.run_for(31s);
  EXPECT_EQ(take_notes(), "spawn@100, spawn@130");
}

TEST_F(CatchingUp, EachEventCanChooseForItself) {
  const auto job = [&](Event& event) { note(event.name(), "+", event.missed()); };
  level.every(40s, job, {.name = "run", .if_missed = IfMissed::run});
  level.every(30s, job, {.name = "once", .if_missed = IfMissed::once});
  level.every(35s, job, {.name = "skip"});
  level.after(7s, job, {.name = "freeze", .if_missed = IfMissed::freeze});
  const Pid lost = level.after(9s, job);
  level.pause();
  const std::vector<EventInfo> cancelled = elapse(level, 100s, IfMissed::skip).value();
  ASSERT_EQ(cancelled.size(), 1U);
  EXPECT_EQ(cancelled[0].pid, lost);
  EXPECT_EQ(cancelled[0].due, 9s);
  level.resume();
  world.run_for(10s);
  EXPECT_EQ(take_notes(), "run+0@40, run+0@80, once+2@90, skip+0@105, freeze+0@107");
}

TEST_F(CatchingUp, FrozenEventsKeepTheirTiesAcrossClocks) {
  level.add_clock().after(5s, noting("first"));
  level.after(5s, noting("second"));
  leave_for(100s);
  come_back(IfMissed::freeze);
  world.run();
  EXPECT_EQ(take_notes(), "first@105, second@105");
}

TEST_F(CatchingUp, FrozenEventsThatWereJustDueWaitForTheNextRunAndKeepTheirTies) {
  level.after(0s, noting("first"));
  level.add_clock().after(0s, noting("second"));
  level.after(100s, noting("missed"), {.if_missed = IfMissed::run});
  leave_for(100s);
  world.after(0s, noting("third"));
  come_back(IfMissed::freeze);
  EXPECT_EQ(take_notes(), "missed@100");
  world.run();
  EXPECT_EQ(take_notes(), "first@100, second@100, third@100");
}

TEST_F(CatchingUp, ANewcomerWaitsForTheEndOfAClockThatSlowsDownMeanwhile) {
  const Clock room = level.add_clock({.rate = 2});
  level.after(10s, [&] { room.set_rate(1); });
  leave_for(100s);
  world.after(0s, [&] {
    come_back();
    room.add_clock().after(5s, noting("torch"));
  });
  world.run();
  EXPECT_EQ(take_notes(), "torch@105");
}

TEST_F(CatchingUp, AClockThatIsMovedOutMeanwhileKeepsWhatWasFrozen) {
  const Clock cart = level.add_clock();
  cart.after(5s, noting("wheel"), {.if_missed = IfMissed::freeze});
  level.after(10s, [&] { cart.move_to(dungeon); });
  leave_for(100s);
  come_back();
  world.run();
  EXPECT_EQ(take_notes(), "wheel@105");
}

TEST_F(CatchingUp, UnderOnceAChainOfOneShotEventsRunsItsFirstLinkAndOneAtTheEnd) {
  world.define_kind("link", [&](Event& event) {
    note("link after ", event.elapsed() / 1s);
    level.after(10s, Kind{"link"});
  });
  level.after(10s, Kind{"link"});
  leave_for(100s);
  come_back(IfMissed::once);
  EXPECT_EQ(take_notes(), "link after 0@10, link after 80@100");
}

TEST_F(CatchingUp, WhatCannotBeDoneIsRefusedByName) {
  EXPECT_THAT(catch_up(level), FailsWith("neither paused nor held"));
  EXPECT_THAT(catch_up(world.root()), FailsWith("neither paused nor held"));
  EXPECT_THAT(catch_up(Clock()), FailsWith("null or has ended"));
  leave_for(1s);
  // NOLINTNEXTLINE(*EnumCastOutOfRange)
  EXPECT_THAT(catch_up(level, static_cast<IfMissed>(4)), FailsWith("if_missed"));
  EXPECT_THAT(elapse(level, never, IfMissed::once), FailsWith("endless"));
  level.set_rate(0);
  EXPECT_THAT(catch_up(level), FailsWith("rate is zero"));
  EXPECT_THAT(elapse(level.add_clock(), 1s, IfMissed::run), FailsWith("is zero"));
  EXPECT_TRUE(level.paused());
  absl::Status from_callback;
  world.after(0s, [&] { from_callback = elapse(world.root(), 1s, IfMissed::run).status(); });
  world.run();
  EXPECT_THAT(from_callback, FailsWith("the root cannot"));
}

TEST_F(CatchingUp, AnObserverIsToldOfItsEventsAndMayNotAsk) {
  struct Watcher : Observer {
    using Observer::Observer;
    void before_event(const Event& /*event*/) override { ++events; }
    void on_change(const Change& /*change*/) override { asked = catch_up(clock); }
    Clock clock;
    int events = 0;
    absl::Status asked;
  } watcher(world);
  watcher.clock = level;
  level.every(40s, [] {});
  leave_for(100s);
  EXPECT_THAT(watcher.asked, FailsWith("use defer"));
  come_back();
  EXPECT_EQ(watcher.events, 2);
}

}  // namespace
}  // namespace orrery::test
