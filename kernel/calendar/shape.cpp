#include "calendar/shape.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "calendar/spec.h"
#include "support/text.h"

namespace orrery::calendars {
namespace {

using support::cat;

std::vector<int> order_seasons(const CalendarSpec& spec) {
  std::vector<int> order(spec.seasons.size());
  std::iota(order.begin(), order.end(), 1);
  std::ranges::sort(order, {}, [&](int number) {
    const CalendarSpec::Season& season = numbered(spec.seasons, number);
    return std::tuple(season.month, season.day, number);
  });
  return order;
}

Shape::Year lay_out(const CalendarSpec& spec, const std::vector<int>& season_order, bool leap) {
  Shape::Year year{{0}, {0}, {}, {}};
  int number = 0;
  for (const CalendarSpec::Month& month : spec.months) {
    const int days = leap ? month.leap_days.value_or(month.days) : month.days;
    ++number;
    year.days_before.push_back(year.days_before.back() + days);
    year.weekdays_before.push_back(year.weekdays_before.back() + (month.outside_week ? 0 : days));
    if (days > 0) year.months.push_back(number);
  }
  for (const int each : season_order) {
    const CalendarSpec::Season& season = numbered(spec.seasons, each);
    year.season_starts.push_back(std::min(numbered(year.days_before, season.month) + season.day - 1,
                                          numbered(year.days_before, season.month + 1)));
  }
  return year;
}

}  // namespace

Shape::Shape(CalendarSpec spec)
    : spec_(std::move(spec)),
      leaps_(spec_.leap),
      season_order_(order_seasons(spec_)),
      common_(lay_out(spec_, season_order_, false)),
      leap_(lay_out(spec_, season_order_, leaps_.any())),
      days_(leaps_, common_.days_before.back(), leap_.days_before.back()),
      weekdays_(leaps_, common_.weekdays_before.back(), leap_.weekdays_before.back()),
      months_(leaps_, std::ssize(common_.months), std::ssize(leap_.months)),
      first_second_(days_.before(-max_year) * day_length()),
      last_second_(days_.before(max_year + 1) * day_length() - 1) {}

absl::Status Shape::check(const Date& date) const {
  absl::Status status = check_range("year", date.year, -max_year, max_year);
  status.Update(check_range("month", date.month, 1, std::ssize(spec_.months)));
  if (!status.ok()) return status;
  if (const int days = days_in_month(date.year, date.month); date.day > days) {
    return absl::InvalidArgumentError(cat("day is ", date.day, ", but ",
                                          numbered(spec_.months, date.month).name, " of year ",
                                          date.year, " has ", days, days == 1 ? " day" : " days"));
  }
  if (date.day < 1) {
    return absl::InvalidArgumentError(cat("day is ", date.day, ", but days count from 1"));
  }
  status.Update(check_range("hour", date.hour, 0, spec_.hours_in_day - 1));
  status.Update(check_range("minute", date.minute, 0, spec_.minutes_in_hour - 1));
  status.Update(check_range("second", date.second, 0, spec_.seconds_in_minute - 1));
  return status;
}

Date Shape::nearest(Date date) const {
  date.year = std::clamp(date.year, -max_year, max_year);
  const std::vector<int>& months = layout(date.year).months;
  date.month = *std::ranges::lower_bound(months, std::min(date.month, months.back()));
  date.day = std::clamp(date.day, 1, days_in_month(date.year, date.month));
  date.hour = std::clamp(date.hour, 0, spec_.hours_in_day - 1);
  date.minute = std::clamp(date.minute, 0, spec_.minutes_in_hour - 1);
  date.second = std::clamp(date.second, 0, spec_.seconds_in_minute - 1);
  return date;
}

int Shape::days_in_month(std::int64_t year, int month) const {
  const std::vector<int>& before = layout(year).days_before;
  return numbered(before, month + 1) - numbered(before, month);
}

DayNumber Shape::day_number(const Date& date) const {
  return days_.before(date.year) + numbered(layout(date.year).days_before, date.month) + date.day -
         1;
}

std::int64_t Shape::time_of_day(const Date& date) const {
  return date.hour * hour_length() + date.minute * minute_length() + date.second;
}

std::int64_t Shape::to_seconds(const Date& date) const {
  return day_number(date) * day_length() + time_of_day(date);
}

Date Shape::to_date(std::int64_t seconds) const {
  const DayNumber day = floor_div(seconds, day_length());
  const std::int64_t time = floor_mod(seconds, day_length());
  const std::int64_t year = days_.year_of(day);
  const std::int64_t day_of_year = day - days_.before(year);
  const std::vector<int>& before = layout(year).days_before;
  const std::int64_t month = std::ranges::upper_bound(before, day_of_year) - before.begin();
  return {.year = year,
          .month = static_cast<int>(month),
          .day = static_cast<int>(day_of_year - numbered(before, month) + 1),
          .hour = static_cast<int>(time / hour_length()),
          .minute = static_cast<int>(time % hour_length() / minute_length()),
          .second = static_cast<int>(time % minute_length())};
}

std::int64_t Shape::week_position(std::int64_t year) const {
  if (spec_.weekdays.empty()) return 0;
  const std::int64_t days = weekdays_.before(year) - weekdays_.before(spec_.first_weekday_year);
  return floor_mod(days + spec_.first_weekday - 1, std::ssize(spec_.weekdays));
}

int Shape::weekday(const Date& date) const {
  const CalendarSpec::Month& month = numbered(spec_.months, date.month);
  if (month.outside_week || spec_.weekdays.empty()) return 0;
  const std::int64_t first =
      month.first_weekday
          ? *month.first_weekday - 1
          : week_position(date.year) + numbered(layout(date.year).weekdays_before, date.month);
  return static_cast<int>((first + date.day - 1) % std::ssize(spec_.weekdays)) + 1;
}

}  // namespace orrery::calendars
