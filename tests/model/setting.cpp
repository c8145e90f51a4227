#include "model/setting.h"

#include <algorithm>
#include <string>

#include "orrery/calendar.h"
#include "queue/queue.h"

namespace orrery::model {
namespace {

CalendarSpec::Month random_month(Dice& dice, int number, int week) {
  CalendarSpec::Month month{"Month " + std::to_string(number), dice.below(7)};
  if (dice.one_in(3)) month.leap_days = dice.below(7);
  month.outside_week = dice.one_in(5);
  if (!month.outside_week && dice.one_in(6)) month.first_weekday = 1 + dice.below(week);
  return month;
}

/// Short in every unit, so that a program sees years go by.
CalendarSpec invented_calendar(Dice& dice) {
  CalendarSpec spec{.name = "Invented"};
  const int week = 1 + dice.below(7);
  for (int day = 1; day <= week; ++day) spec.weekdays.push_back("Day " + std::to_string(day));
  const int months = dice.below(5);
  for (int month = 1; month <= months; ++month)
    spec.months.push_back(random_month(dice, month, week));
  spec.months.push_back({"Last", 1 + dice.below(9)});
  spec.hours_in_day = 1 + dice.below(10);
  spec.minutes_in_hour = 1 + dice.below(10);
  spec.seconds_in_minute = dice.pick({1, 2, 7, 100});
  spec.leap = {CalendarSpec::LeapRule::every, 2 + dice.below(4), dice.below(9) - 4};
  return spec;
}

GameSpec random_game(Dice& dice, Micros scale) {
  GameSpec game;
  CalendarSpec& spec = game.calendar;
  spec = dice.one_in(2) ? invented_calendar(dice)
                        : dice.pick({Calendar(), Calendar::gregorian(), Calendar::diku()}).spec();
  // Shortly before year 0, a century with a leap day and one without, and far out on both sides.
  spec.first_weekday_year = dice.pick({1, -3, 1998, 2098, -900'000'003, 900'000'097});
  spec.first_weekday = 1 + dice.below(static_cast<int>(spec.weekdays.size()));
  game.start = {.year = spec.first_weekday_year + dice.below(5) - 1,
                .month = static_cast<int>(spec.months.size()),
                .day = spec.months.back().days,
                .hour = dice.one_in(2) ? spec.hours_in_day - 1 : 0,
                .minute = dice.below(spec.minutes_in_hour)};
  game.rate = random_game_rate(dice, scale, spec);
  return game;
}

}  // namespace

Ratio random_game_rate(Dice& dice, Micros scale, const CalendarSpec& calendar) {
  if (scale >= one_second && dice.one_in(3)) return dice.pick<Ratio>({{1, 1}, {60, 1}, {3600, 75}});
  const Micros minute = one_second * calendar.seconds_in_minute;
  const Micros hour = minute * calendar.minutes_in_hour;
  const Micros day = hour * calendar.hours_in_day;
  const Micros span = dice.pick({minute, hour, day, 30 * day});
  return {static_cast<int>(std::clamp<Micros>(span / scale, 1, INT32_MAX)), 1 + dice.below(7)};
}

Setting random_setting(Dice& dice, Size size) {
  Setting setting;
  // At the last, periods lie on both sides of the longest stride, 2^32 - 1.
  setting.scale = dice.pick<Micros>({3, 20, 1000, 1'000'000, 1'000'000'000, 4'000'000'000});
  setting.events = dice.pick<std::size_t>({5, 20, 20, 120});
  setting.clocks = dice.pick<std::size_t>({0, 3, 6, 6});
  setting.actors = dice.pick<std::size_t>({0, 0, 1, 3, 5});
  setting.rules = {.normal_speed = dice.pick({1, 10, 12, 100}),
                   .queue_cap = dice.pick<std::size_t>({2, 5, 32}),
                   .watch_every = 1 + dice.below(setting.scale)};
  for (int count = dice.pick({0, 0, 1, 1, 2}); count > 0; --count) {
    setting.games.push_back(random_game(dice, setting.scale));
  }
  if (size == Size::small) return setting;

  setting.prefilled = true;
  setting.crowd = queue::Queue::most_in_tournament + 500;
  setting.crowd_on_root = size == Size::huge || dice.one_in(2);
  setting.events = 10'000;
  setting.budget = 200;
  if (size == Size::huge) {
    setting.events = 20'000;
    setting.clocks = 6000;
    setting.actors = 500;
    setting.budget = 2000;
  }
  return setting;
}

}  // namespace orrery::model
