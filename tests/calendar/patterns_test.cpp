#include "orrery/game_clock.h"
#include "orrery/snapshot.h"
#include "support/text.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

/// A game clock that starts with 2024, and on which a second is a second.
class GregorianYear : public WorldTest {
 protected:
  GregorianYear() {
    world.define_kind("job", [this](Event& event) {
      const Date date = game.date();
      log += support::cat(date.day, "/", date.month, " ", date.hour, "h");
      log += event.missed() > 0 ? support::cat("+", event.missed(), ", ") : ", ";
    });
  }

  /// A daily reset is left at noon for three days, and then watched for one.
  std::string reset_under(IfMissed usual, std::optional<IfMissed> own = {}) {
    EXPECT_EQ(game.set_date({2024, 1, 1, 12}), absl::OkStatus());
    const Pid reset = game.on(Every::day, Kind{"job"}, {.if_missed = own});
    level.pause();
    world.run_for(72h);
    EXPECT_EQ(catch_up(level, usual), absl::OkStatus());
    EXPECT_EQ(game.date(), (Date{2024, 1, 4, 12}));
    log += "back, ";
    world.run_for(24h);
    world.cancel(reset);
    return std::exchange(log, {});
  }

  Clock level = world.add_clock();
  GameClock game{level, {.calendar = Calendar::gregorian(), .start = {2024}, .rate = 1}};
};

TEST_F(GregorianYear, HasTwelveLastDays) {
  game.on(DatePattern{.last_day = true}, Kind{"job"});
  game.run_until({2025});
  EXPECT_EQ(log,
            "31/1 0h, 29/2 0h, 31/3 0h, 30/4 0h, 31/5 0h, 30/6 0h, 31/7 0h, 31/8 0h, 30/9 0h, "
            "31/10 0h, 30/11 0h, 31/12 0h, ");
}

TEST_F(GregorianYear, ALastDayGoesWithAMonthAWeekdayAndATime) {
  const Calendar& calendar = game.calendar();
  const DatePattern february{.month = 2, .hour = 23, .last_day = true};
  EXPECT_EQ(calendar.next(february, {2024, 2, 29, 22}).value(), (Date{2024, 2, 29, 23}));
  EXPECT_EQ(calendar.next(february, {2024, 2, 29, 23}).value(), (Date{2025, 2, 28, 23}));
  EXPECT_EQ(calendar.next(DatePattern{.weekday = "Friday", .last_day = true}, {2024}).value(),
            (Date{2024, 5, 31}));
}

TEST(NthHourOrDay, CountsFromYearOneWithoutABreak) {
  const Calendar calendar;
  const DatePattern five_hours{.minute = 30, .every_hours = 5};
  EXPECT_EQ(calendar.next(five_hours, {1, 1, 1, 20, 30}).value(), (Date{1, 1, 2, 1, 30}));
  EXPECT_EQ(calendar.next(five_hours, {0, 12, 31, 15}).value(), (Date{0, 12, 31, 19, 30}));
  EXPECT_EQ(calendar.next(DatePattern{.hour = 14, .every_hours = 6}, {}).value(),
            (Date{1, 1, 1, 2}));
  EXPECT_EQ(calendar.next(DatePattern{.hour = 9, .every_days = 10}, {1, 1, 31, 9}).value(),
            (Date{1, 2, 10, 9}));
}

TEST_F(GregorianYear, BadPatternsAreRefusedByName) {
  const std::vector<std::pair<DatePattern, std::string>> cases{
      {{.day = 3, .last_day = true}, "both day and last_day"},
      {{.every_hours = 0}, "every_hours is 0"},
      {{.every_days = -1}, "every_days is -1"},
      {{.every_days = 1'000'001}, "every_days is 1000001"},
      {{.hour = 24, .every_days = 2}, "hour is 24"},
      {{.every_hours = 2, .every_days = 2}, "only hour and minute"},
      {{.weekday = "Monday", .every_hours = 2}, "only hour and minute"},
      {{.last_day = true, .every_days = 2}, "only hour and minute"}};
  for (const auto& [pattern, message] : cases) {
    EXPECT_FALSE(game.on(pattern, [] {}));
    EXPECT_THAT(take_errors(), ElementsAre(HasSubstr(message)));
  }
}

// 1 January 2024 is 738,885 days after the start of year 1: a multiple of 15, and of 5 hours.
TEST_F(GregorianYear, PatternsAndTheirTagsSurviveALoadAndAnImport) {
  game.on(DatePattern{.hour = 6, .last_day = true}, Kind{"job"}, {.tags = {"rent"}});
  game.on(DatePattern{.hour = 9, .every_days = 15}, Kind{"job"});
  game.on(DatePattern{.every_hours = 5}, Kind{"job"}, {.tags = {"watch"}});
  ASSERT_TRUE(load(world, save(world).value()).ok());
  const std::string exported = export_clock(game.clock()).value();
  world.cancel(game.clock().pid());
  ASSERT_EQ(import_clock(world.root(), exported).status(), absl::OkStatus());
  world.run_for(11h);
  EXPECT_EQ(game.clock().cancel_tagged("watch"), 1U);
  game.run_until({2024, 3, 1});
  EXPECT_EQ(log, "1/1 5h, 1/1 9h, 1/1 10h, 16/1 9h, 31/1 6h, 31/1 9h, 15/2 9h, 29/2 6h, ");
}

TEST_F(GregorianYear, ADailyResetThatMissesThreeDaysUnderEachChoice) {
  EXPECT_EQ(reset_under(IfMissed::run), "2/1 0h, 3/1 0h, 4/1 0h, back, 5/1 0h, ");
  EXPECT_EQ(reset_under(IfMissed::once), "4/1 0h+2, back, 5/1 0h, ");
  EXPECT_EQ(reset_under(IfMissed::skip), "back, 5/1 0h, ");
  EXPECT_EQ(reset_under(IfMissed::freeze), "back, 5/1 0h, ");
  EXPECT_EQ(reset_under(IfMissed::run, IfMissed::once), "4/1 0h+2, back, 5/1 0h, ");
}

TEST_F(GregorianYear, AFrozenScheduleKeepsItsDelayAndThenReturnsToItsDates) {
  game.on(Every::day, Kind{"job"});
  ASSERT_TRUE(elapse(level, 30h, IfMissed::freeze).ok());
  game.run_until({2024, 1, 4});
  EXPECT_EQ(log, "3/1 6h, 4/1 0h, ");
}

TEST_F(GregorianYear, AKindsChoiceOfOnceHoldsForItsScheduleAfterThreeDaysDown) {
  world.define_kind("reset", [this](Event& event) { log += support::cat(event.missed(), " "); },
                    {.if_missed = IfMissed::once});
  game.on(Every::day, Kind{"reset"});
  ASSERT_TRUE(load(world, save(world).value()).ok());
  ASSERT_TRUE(elapse(world.root(), 72h, IfMissed::run).ok());
  EXPECT_EQ(log, "2 ");
}

TEST_F(GregorianYear, OnceCountsUnevenMatchesAndRunsASingleDateAtItsTime) {
  game.on(DatePattern{.last_day = true}, Kind{"job"});
  game.on(Date{2024, 2, 14, 8}, Kind{"job"});
  ASSERT_TRUE(elapse(level, 100 * 24h, IfMissed::once).ok());
  EXPECT_EQ(log, "14/2 8h, 31/3 0h+2, ");
}

}  // namespace
}  // namespace orrery::test
