#include <array>

#include "c/c_fixture.h"

namespace orrery::test {
namespace {

using ::testing::FieldsAre;

class CGameClock : public CTest {
 protected:
  std::string format(OrreryDate date, const char* pattern) {
    std::array<char, 128> text{};
    EXPECT_DONE(orrery_format_date(world, date, pattern, text.data(), text.size()));
    return text.data();
  }
  /// A callback that logs the date.
  OrreryWork show(const char* pattern) {
    return work([this, pattern](const OrreryEvent&) {
      OrreryDate date{};
      EXPECT_DONE(orrery_date(world, &date));
      log.push_back(format(date, pattern));
    });
  }
};

TEST_F(CGameClock, RolloversRunFromTheSmallestUnitUnlessGivenAPriority) {
  EXPECT_DONE(orrery_enable_game_clock(
      world, WITH(OrreryGameClockOptions, .start = {1, 12, 31, 23, 59, 0})));
  orrery_on_every(world, ORRERY_EVERY_YEAR, show("year {year_number}"), nullptr, nullptr);
  orrery_on_every(world, ORRERY_EVERY_MONTH, show("{month}"), nullptr, nullptr);
  orrery_on_every(world, ORRERY_EVERY_DAY, show("{day_ordinal}"), nullptr, nullptr);
  orrery_on_every(world, ORRERY_EVERY_HOUR, show("{hour12} {am_pm}"),
                  WITH(OrreryEventOptions, .priority = ORRERY_PRIORITY_LOWEST), nullptr);
  run_until(second);
  EXPECT_THAT(log, ElementsAre("1st", "January", "year 2", "12 AM"));
}

TEST_F(CGameClock, PatternsAndSingleDatesMatch) {
  orrery_enable_game_clock(world,
                           WITH(OrreryGameClockOptions, .calendar = ORRERY_CALENDAR_GREGORIAN,
                                .start = {2022, 1, 2, 22, 40, 0}));
  const char* const pattern = "{weekday} {hour}:{minute:2}";
  OrreryPid hourly = 0;
  EXPECT_DONE(orrery_on_pattern(world, {ORRERY_ANY, ORRERY_ANY, ORRERY_ANY, 45, nullptr},
                                show(pattern), nullptr, &hourly));
  EXPECT_DONE(
      orrery_on_pattern(world, {1, ORRERY_ANY, 0, 10, "Monday"}, show(pattern), nullptr, nullptr));
  EXPECT_DONE(orrery_on_date(world, {2022, 1, 3, 2, 0, 0}, note("once"), nullptr, nullptr));
  run_until(100 * second);
  EXPECT_DONE(orrery_cancel(world, hourly));
  run_until(1000 * second);
  EXPECT_THAT(log, ElementsAre("Sunday 22:45", "Sunday 23:45", "Monday 0:10", "once@200"));
  // A field that C left at zero is not taken for a wildcard.
  refused(orrery_on_pattern(world, {.minute = 45}, say(""), nullptr, nullptr),
          ORRERY_INVALID_ARGUMENT, "month");
}

TEST_F(CGameClock, ADikuYearLasts1071000SecondsUnderTheGamesOwnNames) {
  std::vector<OrreryMonth> months(17, {"the Month of Fog", 35});
  const std::array weekdays{"Moonday", "Sunday"};
  EXPECT_DONE(orrery_enable_game_clock(
      world, WITH(OrreryGameClockOptions, .calendar = ORRERY_CALENDAR_DIKU, .months = months.data(),
                  .month_count = 17, .weekdays = weekdays.data(), .weekday_count = 2)));
  orrery_on_every(world, ORRERY_EVERY_YEAR, note("new year"), nullptr, nullptr);
  run_until(1'071'000 * second);
  EXPECT_THAT(log, ElementsAre("new year@1071000"));
  EXPECT_EQ(format({1, 9, 2, 0, 0, 0}, "{weekday}, {month}, {season}"),
            "Sunday, the Month of Fog, Summer");
}

TEST_F(CGameClock, HasItsOwnMonthsRateAndParent) {
  const std::array<OrreryMonth, 2> months{{{"Wet", 1}, {"Dry", 2}}};
  const OrreryPid half = add_clock(WITH(OrreryClockOptions, .rate = {1, 2}));
  EXPECT_DONE(orrery_enable_game_clock(
      world, WITH(OrreryGameClockOptions, .calendar = ORRERY_CALENDAR_GREGORIAN,
                  .months = months.data(), .month_count = 2, .rate = {86400, 1}, .parent = half)));
  orrery_on_every(world, ORRERY_EVERY_MONTH, note("month"), nullptr, nullptr);
  run_until(6 * second);
  OrreryPid clock = 0;
  EXPECT_DONE(orrery_game_clock(world, &clock));
  EXPECT_DONE(orrery_pause(world, clock));
  run_until(60 * second);
  EXPECT_THAT(log, ElementsAre("month@2", "month@6"));
  orrery_cancel(world, half);
  failed(orrery_game_clock(world, &clock), ORRERY_NOT_FOUND, "has ended");
}

TEST_F(CGameClock, SettingTheDateFollowsItsOptions) {
  orrery_enable_game_clock(world, nullptr);
  orrery_on_every(world, ORRERY_EVERY_HOUR, show("{hour}"), nullptr, nullptr);
  const auto set = [&](int hour, const OrrerySetDateOptions* options) {
    EXPECT_DONE(orrery_set_date(world, {1, 1, 1, hour, 30, 0}, options));
    EXPECT_DONE(orrery_run_for(world, 30 * second, nullptr, nullptr));
    return std::exchange(log, {});
  };
  EXPECT_THAT(set(2, nullptr), ElementsAre("3"));
  EXPECT_THAT(set(5, WITH(OrrerySetDateOptions, .if_skipped = ORRERY_IF_SKIPPED_RUN_ONCE)),
              ElementsAre("5", "6"));
  EXPECT_THAT(set(8, WITH(OrrerySetDateOptions, .if_skipped = ORRERY_IF_SKIPPED_RUN_EACH)),
              ElementsAre("7", "8", "9"));
  EXPECT_THAT(set(1, WITH(OrrerySetDateOptions, .no_repeat = true)), IsEmpty());
  EXPECT_THAT(set(0, nullptr), ElementsAre("1"));
  failed(orrery_set_date(world, {4, 2, 31, 0, 0, 0}, nullptr), ORRERY_INVALID_ARGUMENT, "28 days");
}

TEST_F(CGameClock, TheCalendarAnswersQuestions) {
  orrery_enable_game_clock(world,
                           WITH(OrreryGameClockOptions, .calendar = ORRERY_CALENDAR_GREGORIAN));
  int weekday = 0;
  int season = 0;
  OrreryDayPhase phase = 0;
  std::int64_t seconds = 0;
  OrreryDate date{};
  EXPECT_DONE(orrery_weekday(world, {1970, 1, 1, 0, 0, 0}, &weekday));
  EXPECT_DONE(orrery_season(world, {1970, 7, 1, 0, 0, 0}, &season));
  EXPECT_DONE(orrery_day_phase(world, {1970, 6, 21, 20, 10, 0}, &phase));
  EXPECT_DONE(orrery_to_seconds(world, {2024, 2, 28, 1, 2, 3}, &seconds));
  EXPECT_DONE(orrery_to_date(world, seconds + 86400, &date));
  EXPECT_EQ(weekday, 4);
  EXPECT_EQ(season, 2);
  EXPECT_EQ(phase, ORRERY_PHASE_DUSK);
  EXPECT_THAT(date, FieldsAre(2024, 2, 29, 1, 2, 3));
  EXPECT_THAT(format({1, 2, 11, 0, 5, 0}, nullptr), HasSubstr("12:05 AM"));
  failed(orrery_weekday(world, {1, 13, 1, 0, 0, 0}, &weekday), ORRERY_INVALID_ARGUMENT, "13");
}

TEST_F(CGameClock, FormattingNeverOverrunsItsBuffer) {
  orrery_enable_game_clock(world, nullptr);
  std::string text = "#####";
  const OrreryDate may{1, 5, 1, 0, 0, 0};
  failed(orrery_format_date(world, may, "{month}", text.data(), 3), ORRERY_OUT_OF_RANGE,
         "needs 4 bytes");
  failed(orrery_format_date(world, may, "{moth}", text.data(), 5), ORRERY_INVALID_ARGUMENT, "moth");
  EXPECT_EQ(text, "#####");
  EXPECT_DONE(orrery_format_date(world, may, "{month}", text.data(), 4));
  EXPECT_EQ(text, std::string("May\0#", 5));
}

TEST_F(CGameClock, BadOptionsLeaveItDisabled) {
  const auto refuse = [&](const OrreryGameClockOptions* options, const char* text) {
    refused(orrery_enable_game_clock(world, options), ORRERY_INVALID_ARGUMENT, text);
  };
  const OrreryMonth month{"Backwards", -1};
  refuse(WITH(OrreryGameClockOptions, .calendar = 3), "calendar is 3");
  refuse(WITH(OrreryGameClockOptions, .month_count = 2), "months is null");
  refuse(WITH(OrreryGameClockOptions, .months = &month), "count of months is 0");
  refuse(WITH(OrreryGameClockOptions, .months = &month, .month_count = 1), "-1");
  refuse(WITH(OrreryGameClockOptions, .start = {1, 2, 30, 0, 0, 0}), "28 days");
  EXPECT_DONE(orrery_enable_game_clock(world, nullptr));
  refused(orrery_enable_game_clock(world, nullptr), ORRERY_ALREADY_EXISTS, "already");
}

}  // namespace
}  // namespace orrery::test
