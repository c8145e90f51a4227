#include "orrery/calendar.h"

#include <absl/time/civil_time.h>

#include <cstdint>
#include <functional>
#include <limits>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "support/world_test.h"

namespace orrery::test {
namespace {

using Spec = CalendarSpec;

Calendar made(Spec spec) { return Calendar::create(std::move(spec)).value(); }

Calendar changed(const std::function<void(Spec&)>& change) {
  Spec spec = Calendar().spec();
  change(spec);
  return made(spec);
}

/// Two months around a festival, and a second festival every third year.
Spec festive() {
  return {.months = {{"Thaw", 9},
                     {.name = "Lantern Night", .days = 1, .outside_week = true},
                     {.name = "Spare Day", .days = 0, .leap_days = 1, .outside_week = true},
                     {"Frost", 10}},
          .weekdays = Calendar().spec().weekdays,
          .leap = {Spec::LeapRule::every, 3, 2}};
}

/// A small calendar of any shape. `%` is used since the standard distributions vary by library.
Spec random_spec(std::mt19937& random) {
  const auto pick = [&](int least, int most) {
    return least + static_cast<int>(random() % static_cast<unsigned>(most - least + 1));
  };
  Spec spec{.months = {{"Sure", pick(1, 9), pick(1, 9)}},
            .hours_in_day = pick(1, 3),
            .minutes_in_hour = pick(1, 2),
            .seconds_in_minute = pick(1, 2),
            .leap = {static_cast<Spec::LeapRule>(pick(0, 2)), pick(1, 5), pick(-9, 9)}};
  for (int day = pick(1, 5); day > 0; --day) spec.weekdays.push_back(std::to_string(day));
  for (int more = pick(0, 3); more > 0; --more) {
    spec.months.insert(spec.months.begin() + pick(0, 1),
                       {"Maybe", pick(0, 4), pick(0, 4), pick(0, 2) == 0});
  }
  spec.moons.push_back({.name = "Moon",
                        .cycle = pick(8'000'000, 12'000'000),
                        .reset = static_cast<Spec::MoonReset>(pick(0, 2)),
                        .reset_every = pick(12, 15)});
  return spec;
}

/// The model: every day of some years, counted one by one.
std::vector<Date> count_days(const Spec& spec, int first_year, int last_year) {
  std::vector<Date> days;
  for (int year = first_year; year <= last_year; ++year) {
    const std::int64_t since = year - spec.leap.from;
    const bool leap = (spec.leap.rule == Spec::LeapRule::every && since % spec.leap.every == 0) ||
                      (spec.leap.rule == Spec::LeapRule::gregorian && since % 4 == 0 &&
                       (since % 100 != 0 || since % 400 == 0));
    for (int number = 1; const Spec::Month& month : spec.months) {
      const int length = leap ? month.leap_days.value_or(month.days) : month.days;
      for (int day = 1; day <= length; ++day) days.push_back({year, number, day});
      ++number;
    }
  }
  return days;
}

TEST(Calendar, GregorianAgreesWithCivilSecond) {
  const Calendar calendar = Calendar::gregorian();
  std::mt19937_64 random(1);
  for (int round = 0; round < 20'000; ++round) {
    const std::int64_t reach = round % 2 == 0 ? 100'000'000'000 : 31'000'000'000'000'000;
    const std::int64_t seconds = static_cast<std::int64_t>(random() >> 1U) % (2 * reach) - reach;
    const absl::CivilSecond civil = absl::CivilSecond(1, 1, 1) + seconds;
    const Date date{civil.year(), civil.month(),  civil.day(),
                    civil.hour(), civil.minute(), civil.second()};
    ASSERT_EQ(calendar.to_date(seconds), date);
    ASSERT_EQ(calendar.to_seconds(date), seconds);
    ASSERT_EQ(calendar.weekday(date).number, static_cast<int>(absl::GetWeekday(civil)) + 1);
  }
}

TEST(Calendar, KnownGregorianWeekdays) {
  const Calendar calendar = Calendar::gregorian();
  EXPECT_EQ(calendar.weekday({1970, 1, 1}).name, "Thursday");
  EXPECT_EQ(calendar.weekday({2022, 1, 3}).name, "Monday");
  EXPECT_EQ(calendar.weekday({1879, 5, 23}).name, "Friday");
  EXPECT_TRUE(calendar.is_leap_year(2000));
  EXPECT_FALSE(calendar.is_leap_year(1900));
}

TEST(Calendar, AnyShapeAgreesWithCountingDayByDay) {
  std::mt19937 random(2);
  for (int round = 0; round < 100; ++round) {
    const Spec spec = random_spec(random);
    const Calendar calendar = made(spec);
    const std::int64_t length =
        std::int64_t{spec.hours_in_day} * spec.minutes_in_hour * spec.seconds_in_minute;
    std::int64_t seconds = -std::ssize(count_days(spec, -12, 0)) * length;
    int weekday = 0;
    for (const Date& date : count_days(spec, -12, 12)) {
      ASSERT_EQ(calendar.to_seconds(date), seconds) << round;
      ASSERT_EQ(calendar.to_date(seconds), date) << round;
      seconds += length;
      const int today = calendar.weekday(date).number;
      ASSERT_EQ(today == 0, spec.months.at(static_cast<std::size_t>(date.month - 1)).outside_week);
      if (today == 0) continue;
      ASSERT_TRUE(weekday == 0 || today == weekday % std::ssize(spec.weekdays) + 1) << round;
      weekday = today;
    }
  }
}

TEST(Calendar, TheWeekCarriesOnAfterAFestival) {
  const Calendar calendar = made(festive());
  EXPECT_EQ(calendar.weekday({1, 1, 9}).name, "Tuesday");
  EXPECT_EQ(calendar.weekday({1, 2, 1}).number, 0);
  EXPECT_EQ(calendar.weekday({1, 4, 1}).name, "Wednesday");
}

TEST(Calendar, AMonthCanPinItsFirstWeekday) {
  const Calendar calendar = changed([](Spec& spec) { spec.months[1].first_weekday = 7; });
  EXPECT_EQ(calendar.weekday({1, 2, 2}).name, "Monday");
  EXPECT_EQ(calendar.weekday({2, 2, 2}).name, "Monday");
  EXPECT_EQ(calendar.weekday({1, 3, 1}).name, "Thursday");
}

TEST(Calendar, TheLargestShapeHoldsEveryYear) {
  const Calendar calendar = made({.months = {{"Long", 1, 100'000}},
                                  .weekdays = {"A", "B", "C"},
                                  .hours_in_day = 4,
                                  .minutes_in_hour = 100,
                                  .seconds_in_minute = 100,
                                  .leap = {Spec::LeapRule::every, 1, -max_year},
                                  .moons = {{.cycle = Spec::max_moon_cycle}}});
  const Date last{max_year, 1, 100'000, 3, 99, 99};
  EXPECT_EQ(calendar.to_seconds(last), 3'999'999'999'999'999'999);
  EXPECT_EQ(calendar.to_date(std::numeric_limits<std::int64_t>::max()), last);
  EXPECT_EQ(calendar.to_date(std::numeric_limits<std::int64_t>::min()), Date{-max_year});
  EXPECT_DOUBLE_EQ(calendar.moons(last)[0].fraction, 0.999'999);
  EXPECT_THAT(calendar.next(Every::minute, last), FailsWith("outside the years"));
}

TEST(Calendar, CheckNamesTheFieldAndQueriesUseTheNearestDate) {
  const Calendar calendar = made(festive());
  EXPECT_TRUE(calendar.check({2, 3, 1}).ok());
  EXPECT_THAT(calendar.check({3, 3, 1}), FailsWith("day is 1, but Spare Day of year 3 has 0 days"));
  EXPECT_THAT(calendar.check({1, 1, 0}), FailsWith("day is 0"));
  EXPECT_THAT(calendar.check({1, 1, 1, 24}), FailsWith("hour is 24, but must be from 0 to 23"));
  EXPECT_THAT(calendar.check({max_year + 1}), FailsWith("year is"));
  EXPECT_EQ(calendar.to_date(calendar.to_seconds({3, 3, 99, -1, 99})), (Date{3, 4, 10, 0, 59}));
  EXPECT_EQ(calendar.days_in_month(1, 5), 0);
}

TEST(Calendar, ABadDescriptionIsRefusedByField) {
  const auto after = [](const std::function<void(Spec&)>& change) {
    Spec spec = Calendar().spec();
    change(spec);
    return Calendar::create(spec).status();
  };
  EXPECT_THAT(Calendar::create({}), FailsWith("months: there must be at least one"));
  EXPECT_THAT(Calendar::create({.months = {{"Void", 0}}}), FailsWith("days in a year is 0"));
  EXPECT_THAT(after([](Spec& s) { s.months[1].days = -3; }),
              FailsWith("months[1] ('February'): days is -3"));
  EXPECT_THAT(after([](Spec& s) { s.months[0].days = 50'000; }), FailsWith("seconds in a year"));
  EXPECT_THAT(after([](Spec& s) { s.months[0].first_weekday = 8; }), FailsWith("first_weekday"));
  EXPECT_THAT(after([](Spec& s) { s.hours_in_day = 0; }), FailsWith("hours_in_day is 0"));
  EXPECT_THAT(after([](Spec& s) { s.leap = {Spec::LeapRule::every, 0}; }), FailsWith("leap.every"));
  EXPECT_THAT(after([](Spec& s) { s.seasons[0].day = 32; }), FailsWith("('Spring'): day is 32"));
  EXPECT_THAT(after([](Spec& s) { s.seasons[0].sunset = 5; }), FailsWith("sunset is 5"));
  EXPECT_THAT(after([](Spec& s) { s.moons[0].cycle = 0; }), FailsWith("cycle is 0"));
  EXPECT_THAT(after([](Spec& s) { s.moons[0].phases[2].length = -1; }), FailsWith("phases[2]"));
  EXPECT_THAT(after([](Spec& s) { s.weekdays.resize(1001); }), FailsWith("weekdays is 1001"));
  EXPECT_THAT(after([](Spec& s) { s.rate = -1; }), FailsWith("rate is -1/1"));
}

TEST(Calendar, AddCountsInTheCalendarsOwnUnits) {
  const Calendar gregorian = Calendar::gregorian();
  EXPECT_EQ(*gregorian.add({2024, 1, 31}, {.months = 1}), (Date{2024, 2, 29}));
  EXPECT_EQ(*gregorian.add({2024, 2, 29}, {.years = 1}), (Date{2025, 2, 28}));
  EXPECT_EQ(*gregorian.add({2024, 2, 29}, {.years = 1, .months = 1}), (Date{2025, 3, 29}));
  EXPECT_EQ(*gregorian.add({1, 1, 1}, {.minutes = -1}), (Date{0, 12, 31, 23, 59}));
  EXPECT_EQ(*made(festive()).add({1, 2, 1}, {.months = 1}), (Date{1, 4, 1}));
  EXPECT_EQ(*made(festive()).add({1, 2, 1}, {.months = 4}), (Date{2, 3, 1}));
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  for (const DateSpan& span : {DateSpan{.years = most}, {.months = -most}, {.minutes = most}}) {
    EXPECT_THAT(gregorian.add({}, span), FailsWith("outside the years"));
  }
}

TEST(Pattern, KnownNextDates) {
  const Calendar calendar = Calendar::gregorian();
  const auto next = [&](const When& when, const Date& date) { return *calendar.next(when, date); };
  EXPECT_EQ(next(DatePattern{.day = 5}, {1, 12, 20}), (Date{2, 1, 5}));
  EXPECT_EQ(next(DatePattern{.month = 2, .day = 14}, {1, 2, 14}), (Date{2, 2, 14}));
  EXPECT_EQ(next(DatePattern{.month = 2, .day = 29}, {1896, 3, 1}), (Date{1904, 2, 29}));
  EXPECT_EQ(next(DatePattern{.weekday = "Monday"}, {2022, 1, 3}), (Date{2022, 1, 10}));
  EXPECT_EQ(next(DatePattern{.day = 13, .weekday = "Friday"}, {2025, 7, 1}), (Date{2026, 2, 13}));
  EXPECT_EQ(next(DatePattern{2, 29, "Monday"}, {2072, 3, 1}), (Date{2112, 2, 29}));
  EXPECT_EQ(next(DatePattern{.month = 6}, {5, 6, 1}), (Date{6, 6, 1}));
  EXPECT_EQ(next(Every::season, {5, 12, 21}), (Date{6, 3, 20}));
  EXPECT_EQ(next(Every::dawn, {5, 6, 20, 12}), (Date{5, 6, 21, 4}));
  EXPECT_EQ(next(Every::dusk, {5, 12, 21}), (Date{5, 12, 21, 16}));
}

TEST(Pattern, WhatCanNeverMatchIsRefused) {
  const Calendar calendar = made(festive());
  const auto next = [&](const When& when) { return calendar.next(when, {}); };
  EXPECT_THAT(next(DatePattern{}), FailsWith("no field"));
  EXPECT_THAT(next(DatePattern{.day = 11}), FailsWith("no month has a day 11"));
  EXPECT_THAT(next(DatePattern{.month = 2, .weekday = "Monday"}),
              FailsWith("Lantern Night never has a day that is a Monday"));
  EXPECT_THAT(next(DatePattern{.weekday = "Mon"}), FailsWith("no weekday named 'Mon'"));
  EXPECT_THAT(next(DatePattern{.minute = 60}), FailsWith("minute is 60"));
  EXPECT_THAT(next(Every::season), FailsWith("no seasons"));
  EXPECT_THAT(next(Every::full_moon), FailsWith("no moon"));
  EXPECT_THAT(Calendar().next(MoonPattern{"Moon", "Blue"}, {}), FailsWith("no phase named 'Blue'"));
  // Its months are five weeks long, so the 13th is always a Saturday.
  EXPECT_THAT(Calendar::diku().next(DatePattern{.day = 13, .weekday = "Friday"}, {}),
              FailsWith("can never match"));
}

bool matches(const Calendar& calendar, const DatePattern& pattern, const Date& date) {
  return date.month == pattern.month.value_or(date.month) &&
         date.day == pattern.day.value_or(date.day) &&
         (pattern.weekday.empty() || calendar.weekday(date).name == pattern.weekday);
}

TEST(Pattern, AnyPatternAgreesWithTryingEachDay) {
  std::mt19937 random(3);
  const auto maybe = [&](std::size_t most) {
    return random() % 2 == 0 ? std::optional(static_cast<int>(random() % most) + 1) : std::nullopt;
  };
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    Spec spec = random_spec(random);
    if (spec.leap.rule == Spec::LeapRule::gregorian) spec.leap.rule = Spec::LeapRule::every;
    const Calendar calendar = made(spec);
    const DatePattern pattern{maybe(spec.months.size()), maybe(6), maybe(1) ? "1" : "",
                              spec.hours_in_day - 1};
    // Five weekdays and a leap year in five repeat within 25 years.
    const std::vector<Date> days = count_days(spec, -3, 24);
    const auto found = std::ranges::find_if(days.begin() + 1, days.end(), [&](const Date& day) {
      return matches(calendar, pattern, day);
    });
    const absl::StatusOr<Date> next =
        calendar.next(pattern, calendar.to_date(calendar.to_seconds(days[1]) - 1));
    ASSERT_EQ(next.ok(), found != days.end()) << round;
    refused += next.ok() ? 0 : 1;
    ASSERT_TRUE(!next.ok() ||
                *next == (Date{found->year, found->month, found->day, spec.hours_in_day - 1}))
        << round;
  }
  EXPECT_GT(refused, 10);
}

TEST(Sky, APhaseStartsOnJustTheDaysThatFirstShowIt) {
  std::mt19937 random(4);
  int starts = 0;
  for (std::size_t round = 0; round < 64; ++round) {
    const Calendar calendar = made(random_spec(random));
    const std::string phase = calendar.spec().moons[0].phases[round % 8].name;
    const std::vector<Date> days = count_days(calendar.spec(), -16, 16);
    Date last = days.front();
    for (std::size_t index = 1; index < days.size(); ++index) {
      if (calendar.moons(days[index])[0].phase != phase) continue;
      if (calendar.moons(days[index - 1])[0].phase == phase) continue;
      ASSERT_EQ(*calendar.next(MoonPattern{.phase = phase}, last), days[index]) << round;
      last = days[index];
      ++starts;
    }
    // Short years can reset a moon before it ever reaches the phase.
    const absl::StatusOr<Date> beyond = calendar.next(MoonPattern{.phase = phase}, last);
    ASSERT_TRUE(!beyond.ok() || *beyond > days.back()) << round;
  }
  EXPECT_GT(starts, 1000);
}

TEST(Sky, TheGregorianMoonIsFullAtKnownEclipses) {
  const Calendar calendar = Calendar::gregorian();
  EXPECT_EQ(*calendar.next(Every::full_moon, {2000, 1, 1}), (Date{2000, 1, 21}));
  EXPECT_TRUE(calendar.moons({2025, 3, 14})[0].full);
  EXPECT_EQ(calendar.moons({2024, 4, 8})[0].phase, "New Moon");
}

TEST(Sky, EveryFullMoonMeansAnyMoon) {
  const Calendar calendar = changed([](Spec& spec) {
    spec.moons = {{.name = "Slow", .cycle = 40 * Spec::moon_day},
                  {.name = "Quick", .cycle = 16 * Spec::moon_day}};
  });
  EXPECT_EQ(*calendar.next(Every::full_moon, {1, 1, 1}), (Date{1, 1, 9}));
  EXPECT_EQ(*calendar.next(Every::full_moon, {1, 1, 9}), (Date{1, 1, 21}));
  EXPECT_EQ(*calendar.next(MoonPattern{"Quick", "New Moon"}, {1, 1, 1}), (Date{1, 1, 17}));
}

TEST(Sky, AMoonResetsWithItsYearAndGainsADayInBetween) {
  const Calendar calendar = changed([](Spec& spec) {
    spec.moons = {{.cycle = 100 * Spec::moon_day,
                   .new_moon = {0, 1, 11},
                   .reset = Spec::MoonReset::every,
                   .reset_every = 4}};
  });
  EXPECT_DOUBLE_EQ(calendar.moons({8, 1, 11})[0].fraction, 0);
  EXPECT_DOUBLE_EQ(calendar.moons({9, 1, 11})[0].fraction, 0.6525);
  EXPECT_DOUBLE_EQ(calendar.moons({-4, 1, 12})[0].fraction, 0.01);
}

TEST(Sky, SeasonsWrapTheYearAndTheSunMovesBetweenThem) {
  Spec spec = festive();
  spec.seasons = {{"Dark", 4, 6, 30'000, 50'000}, {"Bright", 1, 6, 20'000, 70'000}};
  const Calendar calendar = made(spec);
  EXPECT_EQ(calendar.season({1, 1, 5}).name, "Dark");
  EXPECT_EQ(calendar.season({1, 1, 6}).number, 2);
  // New Year is five days into the ten of Dark: 25,000 and 60,000 seconds.
  EXPECT_EQ(calendar.daylight({1, 1, 1}).sunrise, (Date{1, 1, 1, 6, 56, 40}));
  EXPECT_EQ(calendar.daylight({1, 1, 1}).sunset, (Date{1, 1, 1, 16, 40}));
}

TEST(Sky, ASeasonOnALeapDayStartsADayLaterInOtherYears) {
  Spec spec = festive();
  spec.seasons = {{"Early", 1, 1}, {"Late", 3, 1}};
  EXPECT_EQ(*made(spec).next(Every::season, {1, 1, 1}), (Date{1, 4, 1}));
  EXPECT_EQ(*made(spec).next(Every::season, {2, 1, 1}), (Date{2, 3, 1}));
}

TEST(Sky, LightRisesThroughDawnAndFallsThroughDusk) {
  const auto light = [](int hour, int minute) {
    const Calendar::Daylight found = Calendar::diku().daylight({1, 1, 1, hour, minute});
    return std::pair(found.phase, found.fraction);
  };
  EXPECT_EQ(light(4, 59), std::pair(DayPhase::night, 0.0));
  EXPECT_EQ(light(5, 15), std::pair(DayPhase::dawn, 0.25));
  EXPECT_EQ(light(6, 0), std::pair(DayPhase::day, 1.0));
  EXPECT_EQ(light(21, 15), std::pair(DayPhase::dusk, 0.75));
  EXPECT_EQ(light(22, 0), std::pair(DayPhase::night, 0.0));
}

TEST(Sky, DuskCanPassMidnightAndAPolarNightHasNoDawn) {
  const Calendar late = changed([](Spec& spec) { spec.seasons = {{"", 1, 1, 7200, 84'600}}; });
  EXPECT_DOUBLE_EQ(late.daylight({1, 5, 5, 0, 15}).fraction, 0.25);

  const Calendar polar = changed([](Spec& spec) {
    spec.seasons = {{"", 1, 1, 43'200, 43'200}, {"", 2, 1, 43'200, 43'200}, {"", 2, 2}};
  });
  EXPECT_EQ(polar.daylight({1, 1, 9, 12}).phase, DayPhase::night);
  EXPECT_EQ(*polar.next(Every::dawn, {1, 1, 1}), (Date{1, 2, 2, 6}));
  const Calendar dark = changed([](Spec& spec) { spec.seasons = {{"", 1, 1, 9, 9}}; });
  EXPECT_THAT(dark.next(Every::dusk, {}), FailsWith("never rises"));
}

TEST(Format, TheDefaultSentence) {
  EXPECT_EQ(Calendar().describe({1, 2, 11, 0, 5}),
            "The current game time is 12:05 AM. The date is currently the 11th of February, "
            "Year 1.");
  const Calendar era = changed([](Spec& spec) { spec.year_suffix = " A.F."; });
  EXPECT_THAT(era.describe({}), ::testing::EndsWith("Year 1 A.F."));
}

TEST(Format, OrdinalsAreRight) {
  const Calendar calendar = made({.months = {{"Long", 400}}});
  std::string text;
  for (const int day : {1, 2, 3, 11, 12, 13, 21, 22, 23, 111}) {
    text += *calendar.format({1, 1, day}, "{day_ordinal} ");
  }
  EXPECT_EQ(text, "1st 2nd 3rd 11th 12th 13th 21st 22nd 23rd 111th ");
}

TEST(Format, TwelveHoursHalveAnyDay) {
  constexpr const char* pattern = "{hour12}:{minute} {am_pm}";
  EXPECT_EQ(*Calendar().format({1, 1, 1, 0, 5}, pattern), "12:05 AM");
  EXPECT_EQ(*Calendar().format({1, 1, 1, 12, 0}, pattern), "12:00 PM");
  EXPECT_EQ(*Calendar().format({1, 1, 1, 13, 7}, pattern), "1:07 PM");
  const Calendar decimal = made({.months = {{"", 9}}, .hours_in_day = 10, .minutes_in_hour = 1000});
  EXPECT_EQ(*decimal.format({1, 1, 1, 5, 7}, pattern), "5:007 PM");
  const Calendar odd = made({.months = {{"", 9}}, .hours_in_day = 25});
  EXPECT_EQ(*odd.format({1, 1, 1, 0, 5}, pattern), "0:05 AM");
  EXPECT_EQ(*odd.format({1, 1, 1, 24, 5}, pattern), "11:05 PM");
}

TEST(Format, EveryFieldAndMistake) {
  const Calendar calendar = changed([](Spec& spec) {
    spec.year_prefix = "AR ";
    spec.months[2].day_offset = 100;
  });
  const Date date{7, 3, 4, 5, 6, 7};
  EXPECT_EQ(*calendar.format(date, "{{{weekday}}} {day} {month} {year}, {season}"),
            "{Saturday} 104 March AR 7, Winter");
  EXPECT_EQ(*calendar.format(date, "{year_number:4}-{month_number:2} {hour:2}:{minute}:{second}"),
            "0007-03 05:06:07");
  EXPECT_EQ(*calendar.format({-7}, "{year_number:4}"), "-0007");
  EXPECT_THAT(calendar.format(date, "{dya}"), FailsWith("'{dya}' is not a field"));
  EXPECT_THAT(calendar.format(date, "{month:2}"), FailsWith("not a field"));
  EXPECT_THAT(calendar.format(date, "{day"), FailsWith("no partner"));
  EXPECT_THAT(calendar.format({1, 2, 30}, ""), FailsWith("day is 30"));
  EXPECT_EQ((std::ostringstream() << date).str(), "7-03-04 05:06:07");
}

}  // namespace
}  // namespace orrery::test
