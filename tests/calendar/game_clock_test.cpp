#include "orrery/game_clock.h"

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "support/world_test.h"

namespace orrery::test {
namespace {

class GameTime : public WorldTest {
 protected:
  explicit GameTime(SchedulerOptions options = {}) : WorldTest(std::move(options)) {}

  /// A callback that adds the date to `dates`.
  auto note() {
    return [this](const Date& date) { dates.push_back(date); };
  }

  void start_at(const Date& date) { ASSERT_TRUE(game.set_date(date).ok()); }

  GameClock game{world.root()};
  std::vector<Date> dates;
};

TEST_F(GameTime, StartsAtMidnightOnTheFirstDayAndASecondIsAMinute) {
  EXPECT_EQ(game.date(), (Date{1, 1, 1, 0, 0, 0}));
  world.run_for(90s + 500ms);
  EXPECT_EQ(game.date(), (Date{1, 1, 1, 1, 30, 30}));
}

TEST_F(GameTime, NothingIsPendingWithoutASchedule) {
  EXPECT_EQ(world.run_for(1000h).events, 0);
  game.on(Every::year, note());
  EXPECT_EQ(world.pending(), 1);
  EXPECT_EQ(game.run_until({10, 1, 1}).events, 3);
  EXPECT_THAT(dates, ElementsAre(Date{8}, Date{9}, Date{10}));
}

TEST_F(GameTime, DayAndMonthHooksBothSeeTheFirstOfFebruary) {
  start_at({1, 1, 31, 23, 59});
  game.on(Every::month, [&] { dates.push_back(game.date()); });
  game.on(Every::day, note());
  world.run_for(1s);
  EXPECT_THAT(dates, ElementsAre(Date{1, 2, 1}, Date{1, 2, 1}));
}

TEST(GameTimeOrder, RolloversAtNewYearRunSmallestFirstHoweverTiesFall) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Scheduler world({.shuffle_ties = seed});
    GameClock game(world.root(), {.start = {1, 12, 31, 23, 59}});
    std::string order;
    const auto hook = [&](char mark) {
      return [&, mark](const Date& date) { order += date == Date{2, 1, 1} ? mark : '?'; };
    };
    game.on(DatePattern{.month = 1}, hook('p'));
    game.on(Every::year, hook('Y'));
    game.on(Every::month, hook('M'));
    game.on(Every::day, hook('D'));
    game.on(Every::hour, hook('h'));
    game.on(Every::minute, hook('m'));
    world.run_for(1s);
    EXPECT_EQ(order, "mhDMYp");
  }
}

TEST_F(GameTime, AStallOfTenSecondsRunsEachOfTenMinutesOnce) {
  game.on(Every::minute, note());
  world.run_for(10s);
  ASSERT_EQ(dates.size(), 10);
  for (int minute = 1; const Date& date : dates) EXPECT_EQ(date, (Date{1, 1, 1, 0, minute++}));
}

TEST_F(GameTime, HourlyAtQuarterToStartsInTheSameHour) {
  start_at({1, 1, 1, 10, 40});
  game.on(DatePattern{.minute = 45}, note());
  game.run_until({1, 1, 1, 13});
  EXPECT_THAT(dates,
              ElementsAre(Date{1, 1, 1, 10, 45}, Date{1, 1, 1, 11, 45}, Date{1, 1, 1, 12, 45}));
}

TEST_F(GameTime, AScheduleKeepsItsPidAndCanCancelItself) {
  std::vector<Pid> pids;
  const Pid pid = game.on(Every::hour, [&](Event& event) {
    pids.push_back(event.pid());
    if (pids.size() == 2) log += world.cancel(event.pid()) ? "stopped" : "missed";
  });
  world.run_for(1h);
  EXPECT_THAT(pids, ElementsAre(pid, pid));
  EXPECT_EQ(log, "stopped");
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(GameTime, ASingleDateRunsOnceAndAPastOneRunsNow) {
  start_at({5, 6, 7});
  game.on(Date{5, 6, 9, 12}, note());
  game.on(Date{4}, note());
  EXPECT_EQ(world.run().events, 2);
  EXPECT_THAT(dates, ElementsAre(Date{5, 6, 7}, Date{5, 6, 9, 12}));
}

TEST_F(GameTime, AKindIsNamedAfterItselfAndKeepsItsPayload) {
  world.define_kind("toll", [&](Event& event) {
    log += std::string(event.payload()) + " ";
    event.set_payload(std::string(event.payload()) + "!");
  });
  const Pid pid = game.on(Every::hour, Kind{"toll", "dong"});
  EXPECT_EQ(world.name(pid), "toll");
  EXPECT_EQ(game.clock().find("toll"), pid);
  game.run_until({1, 1, 1, 3});
  EXPECT_EQ(log, "dong dong! dong!! ");
}

TEST_F(GameTime, AScheduleEndsWhenItsKindIsGone) {
  world.define_kind("toll", [] {});
  game.on(Every::hour, Kind{"toll"});
  world.remove_kind("toll");
  EXPECT_EQ(world.pending(), 0);
  EXPECT_EQ(game.run_until({1, 1, 2}).events, 0);
}

TEST_F(GameTime, ANamedScheduleIsKeptOrReplaced) {
  const Pid first = game.on(Every::hour, say("a"),
                            {.name = "bell", .on_cancel = [&](CancelReason) { log += "x"; }});
  EXPECT_EQ(game.on(Every::minute, say("b"), {.name = "bell", .if_exists = IfExists::keep}), first);
  game.run_until({1, 1, 1, 2});
  game.on(Every::day, say("c"), {.name = "bell", .if_exists = IfExists::replace});
  game.run_until({1, 1, 2});
  EXPECT_EQ(log, "aaxc");
}

TEST_F(GameTime, CapturesMayBeMoveOnlyAndEndWithTheSchedule) {
  const auto alive = std::make_shared<int>();
  const Pid pid = game.on(Every::day, [alive, only = std::make_unique<int>()] {});
  EXPECT_EQ(alive.use_count(), 2);
  world.cancel(pid);
  EXPECT_EQ(alive.use_count(), 1);
}

TEST_F(GameTime, AnExceptionEndsOnlyItsOwnSchedule) {
  game.on(Every::hour, [] { throw std::runtime_error("cracked"); }, {.name = "bell"});
  game.on(Every::hour, say("."));
  EXPECT_EQ(game.run_until({1, 1, 1, 3}).errors, 1);
  EXPECT_EQ(log, "...");
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("cracked")));
}

TEST_F(GameTime, MistakesAreRefusedByCause) {
  void (*const null)() = nullptr;
  EXPECT_FALSE(game.on(DatePattern{.month = 2, .day = 29}, say("")));
  EXPECT_FALSE(game.on(Date{1, 13, 1}, say("")));
  EXPECT_FALSE(game.on(Every::day, Kind{"nope"}));
  EXPECT_FALSE(game.on(Every::day, Kind{"orrery.calendar.game"}));
  EXPECT_FALSE(game.on(Every::day, null));
  EXPECT_FALSE(game.on(Every::day, say(""), {.name = "x", .if_exists = IfExists::extend}));
  EXPECT_FALSE(game.run_until({1, 2, 30}));
  EXPECT_FALSE(game.run_until({max_year}));
  EXPECT_EQ(game.time_of({1, 0, 1}), never);
  EXPECT_THAT(take_errors(),
              ElementsAre(HasSubstr("February never has a day 29"), HasSubstr("month is 13"),
                          HasSubstr("'nope' is not defined"), HasSubstr("own kind"),
                          HasSubstr("null"), HasSubstr("extend"), HasSubstr("has 28 days"),
                          HasSubstr("further ahead"), HasSubstr("month is 0")));
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(GameTime, ABadGameClockIsNullAndLeavesTheOtherAlone) {
  game.on(Every::hour, say("."));
  EXPECT_FALSE(GameClock(world.root()).clock());
  EXPECT_FALSE(GameClock(world.root(), {.name = "b", .start = {1, 2, 31}}).clock());
  EXPECT_FALSE(GameClock(world.root(), {.name = "c", .rate = Rate(1, 0)}).clock());
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("give each its own"), HasSubstr("day is 31"),
                                         HasSubstr("the rate is 1/0")));
  world.run_for(60s);
  EXPECT_EQ(log, ".");
}

TEST_F(GameTime, TheRatioChangesAndPauses) {
  game.on(Every::hour, stamp());
  world.run_for(30s);
  game.clock().set_rate(120);
  world.run_for(20s);
  game.clock().pause();
  world.run_for(100s);
  EXPECT_EQ(game.date(), (Date{1, 1, 1, 1, 10}));
  game.clock().resume();
  world.run_for(25s);
  EXPECT_THAT(times, ElementsAre(45s, 175s));
}

TEST_F(GameTime, CalendarsAndRealTimeRunSideBySide) {
  GameClock mud(world.root(), {.name = "mud", .calendar = Calendar::diku()});
  const GameClock real(
      world.root(),
      {.name = "real", .calendar = Calendar::gregorian(), .start = {2024, 2, 20}, .rate = 1});
  mud.run_until({2});
  EXPECT_EQ(world.now(), 1'071'000s);
  EXPECT_EQ(real.date(), (Date{2024, 3, 3, 9, 30}));
  EXPECT_EQ(game.date(), (Date{3, 1, 14, 18}));
}

TEST_F(GameTime, TimeOfADateSchedulesOrdinaryEvents) {
  start_at({3, 1, 1});
  EXPECT_EQ(game.time_of({3, 1, 2, 6}), 30h);
  EXPECT_EQ(game.time_of({2, 12, 31}), -24h);
  EXPECT_EQ(game.time_of({max_year}), never);
  EXPECT_LT(game.time_of({-max_year}), 0s);
}

TEST_F(GameTime, RunUntilFollowsChangesOfRateAndDate) {
  world.after(10s, [&] { game.clock().pause(); });
  world.after(20s, [&] { game.clock().resume(); });
  world.after(30s, [&] { game.clock().set_rate(600); });
  EXPECT_EQ(game.run_until({1, 1, 1, 1}).reason, StopReason::reached);
  EXPECT_EQ(world.now(), 34s);

  world.after(1s, [&] { start_at({7}); });
  world.after(2s, say("too late"));
  EXPECT_EQ(game.run_until({2}).reason, StopReason::reached);
  EXPECT_EQ(world.now(), 35s);
  EXPECT_EQ(log, "");
}

TEST_F(GameTime, RunUntilArrivesAtADateBetweenTwoMicroseconds) {
  GameClock slow(world.add_clock({.rate = {3, 7}}), {.name = "slow", .rate = Rate(11, 13)});
  EXPECT_EQ(slow.run_until({.second = 1}).reason, StopReason::reached);
  EXPECT_EQ(slow.date(), Date{.second = 1});
  // 1,181,819 us of the parent, each rounded up.
  EXPECT_EQ(world.now(), 2'757'578us);
}

TEST_F(GameTime, RunUntilSaysWhyItStoppedEarly) {
  const Pid pid = game.on(Every::hour, say("."));
  EXPECT_EQ(game.run_until({2}, {.budget = 3}).reason, StopReason::budget);
  EXPECT_EQ(game.date().hour, 3);
  EXPECT_EQ(game.run_until({2}, {.until = [&] { return log.size() == 5; }}).reason,
            StopReason::condition);
  world.after(1s, [&] { world.stop(); });
  EXPECT_EQ(game.run_until({2}).reason, StopReason::stopped);
  game.clock().pause();
  EXPECT_EQ(game.run_until({2}).reason, StopReason::drained);
  EXPECT_TRUE(world.cancel(pid));
}

using SetDate = GameTime;

TEST_F(SetDate, DropRunsNothingThatWasPassedOver) {
  game.on(Every::day, note());
  game.on(Date{1, 1, 5}, say("ran"), {.on_cancel = [&](CancelReason) { log += "cancelled"; }});
  game.on(Date{900'000'000, 1, 3}, note());
  const Pid own = game.clock().after(5h, [] {});
  start_at({900'000'000, 1, 1, 12});
  EXPECT_EQ(world.remaining(own), 5h);
  game.run_until({900'000'000, 1, 3});
  EXPECT_THAT(dates, ElementsAre(Date{900'000'000, 1, 2}, Date{900'000'000, 1, 3},
                                 Date{900'000'000, 1, 3}));
  EXPECT_EQ(log, "cancelled");
}

TEST_F(SetDate, ABoundaryAtTheNewDateIsNotSkipped) {
  game.on(Every::day, note());
  start_at({1, 3, 1});
  world.run_for(0s);
  start_at({1, 3, 1});
  world.run_for(0s);
  EXPECT_THAT(dates, ElementsAre(Date{1, 3, 1}));
}

TEST_F(SetDate, RunOnceEndsWithTheLaterOfDawnAndDusk) {
  game.on(Every::dawn, say("light "));
  game.on(Every::dusk, say("dark "));
  game.on(Every::day, note());
  game.on(Every::year, say("year "));
  ASSERT_TRUE(game.set_date({1, 6, 1, 12}, {.if_skipped = IfSkipped::run_once}).ok());
  world.run_for(1s);
  EXPECT_EQ(log, "dark light ");
  ASSERT_TRUE(game.set_date({1, 6, 9, 23}, {.if_skipped = IfSkipped::run_once}).ok());
  world.run_for(1s);
  EXPECT_EQ(log, "dark light light dark ");
  EXPECT_THAT(dates, ElementsAre(Date{1, 6, 1, 12}, Date{1, 6, 9, 23}));
}

TEST_F(SetDate, RunEachReplaysEveryBoundaryAndDelay) {
  game.on(Every::day, note());
  game.clock().after(30h, [&] { dates.push_back(game.date()); });
  ASSERT_TRUE(game.set_date({1, 1, 3, 8}, {.if_skipped = IfSkipped::run_each}).ok());
  EXPECT_EQ(game.date(), (Date{1, 1, 3, 8}));
  world.run_for(0s);
  EXPECT_THAT(dates, ElementsAre(Date{1, 1, 2}, Date{1, 1, 2, 6}, Date{1, 1, 3}));
}

TEST_F(SetDate, RunEachFromAReplayedBoundaryLandsOnItsDate) {
  game.on(Date{1, 1, 2}, [&] {
    ASSERT_TRUE(game.set_date({1, 1, 20}, {.if_skipped = IfSkipped::run_each}).ok());
  });
  ASSERT_TRUE(game.set_date({1, 1, 10}, {.if_skipped = IfSkipped::run_each}).ok());
  world.run_for(0s);
  EXPECT_EQ(game.date(), (Date{1, 1, 20}));
}

TEST_F(SetDate, GoingBackRepeatsBoundariesAndTheClockGoesOn) {
  game.on(Every::day, note());
  game.on(Date{1, 1, 3, 6}, note());
  game.run_until({1, 1, 2, 12});
  start_at({1, 1, 1, 12});
  EXPECT_EQ(game.clock().now(), 36h);
  game.run_until({1, 1, 3, 12});
  EXPECT_THAT(dates, ElementsAre(Date{1, 1, 2}, Date{1, 1, 2}, Date{1, 1, 3}, Date{1, 1, 3, 6}));
}

TEST_F(SetDate, GoingBackWithoutRepeatPaysNoWageTwice) {
  game.on(Every::day, note());
  game.run_until({1, 1, 3, 12});
  ASSERT_TRUE(game.set_date({1, 1, 1, 12}, {.repeat = false}).ok());
  game.run_until({1, 1, 4, 12});
  EXPECT_THAT(dates, ElementsAre(Date{1, 1, 2}, Date{1, 1, 3}, Date{1, 1, 4}));
}

TEST_F(SetDate, GoingBackWithoutRepeatKeepsTheDateOfAnOverdueCall) {
  game.on(Every::day, note());
  ASSERT_TRUE(game.set_date({1, 1, 3, 14, 37}, {.if_skipped = IfSkipped::run_each}).ok());
  ASSERT_TRUE(game.set_date({1, 1, 1, 12}, {.repeat = false}).ok());
  game.run_until({1, 1, 4, 12});
  EXPECT_THAT(dates, ElementsAre(Date{1, 1, 2}, Date{1, 1, 3}, Date{1, 1, 4}));
}

TEST_F(SetDate, AHookCanLoopADay) {
  game.on(Every::day, [&] {
    log += ".";
    start_at({1, 1, 1});
  });
  world.run_for(72min + 1s);
  EXPECT_EQ(log, "...");
  EXPECT_EQ(game.date(), (Date{1, 1, 1, 0, 1}));
}

TEST_F(SetDate, TheHookOfAReplacedScheduleMovesTheNewOneToo) {
  game.on(Every::day, say("old"),
          {.name = "bell", .on_cancel = [&](CancelReason) { start_at({1, 1, 5, 12}); }});
  game.on(Every::day, note(), {.name = "bell", .if_exists = IfExists::replace});
  game.run_until({1, 1, 7});
  EXPECT_THAT(dates, ElementsAre(Date{1, 1, 6}, Date{1, 1, 7}));
}

TEST_F(SetDate, TheLastYearParksItsSchedulesUntilTheDateIsSetBack) {
  const Pid pid = game.on(Every::year, note());
  start_at({max_year, 12, 31, 23});
  EXPECT_EQ(world.remaining(pid), never);
  world.run_for(1h);
  EXPECT_EQ(game.date(), (Date{max_year, 12, 31, 23, 59, 59}));
  start_at({-1, 12, 31});
  world.run_for(1h);
  EXPECT_THAT(dates, ElementsAre(Date{0}));
}

TEST_F(SetDate, ABadDateChangesNothing) {
  EXPECT_THAT(game.set_date({4, 2, 31}),
              FailsWith("day is 31, but February of year 4 has 28 days"));
  EXPECT_THAT(game.set_date({max_year}, {.if_skipped = IfSkipped::run_each}), FailsWith("too far"));
  EXPECT_EQ(game.date(), Date());
}

}  // namespace
}  // namespace orrery::test
