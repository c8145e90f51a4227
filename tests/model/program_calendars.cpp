// What a program does with game clocks.

#include <algorithm>

#include "model/program.h"

namespace orrery::model {
namespace {

/// Often a day that some or all months lack.
int random_day(Dice& dice, const CalendarSpec& calendar) {
  const int usual = calendar.months.back().days;
  return dice.one_in(4) ? std::max(usual + 1 - dice.below(5), 1) : 1 + dice.below(usual);
}

int random_month_number(Dice& dice, const CalendarSpec& calendar) {
  return 1 + dice.below(static_cast<int>(calendar.months.size()));
}

}  // namespace

// A game clock is never moved, since beneath another it could outrun the naive list of days.
void Program::add_game(const GameSpec& spec) {
  int parent = root_id;
  if (dice_.one_in(3)) {
    parent = ++last_clock_;
    ClockSpec zone = clock_spec();
    zone.rate = {1 + dice_.below(3), 1 + dice_.below(3)};
    clocks().add_clock(parent, root_id, zone);
  }
  calendars().add(++last_clock_, parent, spec);
  games_.push_back(last_clock_);
}

// It need not exist.
Date Program::date_near(Date date, const CalendarSpec& calendar) {
  const int unit = dice_.below(12);
  if (unit == 0) date.year += dice_.below(3) - 1;
  if (unit < 2) date.month = random_month_number(dice_, calendar);
  if (unit < 4) date.day = random_day(dice_, calendar);
  // Half of them lie on a boundary.
  const bool on_boundary = dice_.one_in(2);
  if (unit < 7) date.hour = on_boundary && unit < 4 ? 0 : dice_.below(calendar.hours_in_day + 1);
  if (unit < 10) date.minute = on_boundary && unit < 7 ? 0 : dice_.below(calendar.minutes_in_hour);
  date.second = on_boundary ? 0 : dice_.below(calendar.seconds_in_minute);
  return date;
}

DatePattern Program::pattern(const CalendarSpec& calendar) {
  const auto fields = static_cast<unsigned>(1 + dice_.below(31));
  DatePattern drawn;
  if ((fields & 1U) != 0) drawn.month = random_month_number(dice_, calendar);
  if ((fields & 2U) != 0) drawn.day = random_day(dice_, calendar);
  if ((fields & 4U) != 0) drawn.weekday = calendar.weekdays[dice_.below(calendar.weekdays.size())];
  if ((fields & 8U) != 0) drawn.hour = dice_.below(calendar.hours_in_day);
  if ((fields & 16U) != 0) drawn.minute = dice_.below(calendar.minutes_in_hour);
  return drawn;
}

void Program::add_schedule(int game, const CalendarSpec& calendar) {
  When when = dice_.pick({Every::minute, Every::hour, Every::day, Every::month, Every::year});
  const int roll = dice_.below(5);
  if (roll < 2) when = pattern(calendar);
  if (roll == 2) when = date_near(calendars().date(game), calendar);
  const auto chosen = dice_.one_in(5) ? std::optional(priority()) : std::nullopt;
  const bool added = calendars().on(game, ++last_event_, when, chosen);
  see("on", added);
  if (!added) return;
  see("first in", clocks().remaining(last_event_).value_or(-1));
  schedules_.push_back(last_event_);
  cull(schedules_, 8, "cancel schedule", [&](int victim) { return clocks().cancel(victim); });
}

void Program::change_game() {
  const std::size_t which = dice_.below(games_.size());
  const int game = games_[which];
  const CalendarSpec& calendar = setting_.games[which].calendar;
  see("game", game);
  const int roll = dice_.below(16);
  if (roll < 5) {
    add_schedule(game, calendar);
  } else if (roll < 7) {
    see("game rate", clocks().set_rate(game, random_game_rate(dice_, setting_.scale, calendar)));
  } else if (roll < 10) {
    see("game paused", clocks().set_paused(game, dice_.one_in(5)));
  } else if (roll < 13) {
    const SetDateOptions options{
        dice_.pick({IfSkipped::drop, IfSkipped::run_once, IfSkipped::run_each}), dice_.one_in(2)};
    const Date date = date_near(calendars().date(game), calendar);
    see("set_date", calendars().set_date(game, date, options));
    for (const int schedule : schedules_) see("next in", clocks().remaining(schedule).value_or(-1));
  } else {
    see_date(calendars().date(game));
    see("weekday", calendars().weekday(game));
  }
}

void Program::see_date(const Date& date) {
  see("year", date.year);
  see("month", date.month);
  see("day", date.day);
  see("hour", date.hour);
  see("minute", date.minute);
  see("second", date.second);
}

void Program::on_date(int schedule, const Date& date) {
  see("schedule ran", schedule);
  see_date(date);
  react();
}

}  // namespace orrery::model
