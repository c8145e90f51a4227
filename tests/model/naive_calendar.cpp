#include "model/naive_calendar.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>
#include <variant>

namespace orrery::model {
namespace {

/// The longest wait in any calendar that the programs use is 40 years, for a 29 February that is a
/// given weekday.
constexpr std::int64_t years_to_search = 41;

}  // namespace

std::int64_t divide_down(std::int64_t dividend, std::int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

NaiveCalendar::NaiveCalendar(CalendarSpec spec)
    : spec_(std::move(spec)),
      minutes_in_day_(std::int64_t{spec_.hours_in_day} * spec_.minutes_in_hour),
      seconds_in_day_(minutes_in_day_ * spec_.seconds_in_minute),
      first_weekday_(spec_.first_weekday),
      next_weekday_(spec_.first_weekday),
      days_(days_of(spec_.first_weekday_year, next_weekday_)) {}

bool NaiveCalendar::is_leap(std::int64_t year) const {
  const std::int64_t since = year - spec_.leap.from;
  if (spec_.leap.rule == CalendarSpec::LeapRule::gregorian) {
    return since % 4 == 0 && (since % 100 != 0 || since % 400 == 0);
  }
  return spec_.leap.rule == CalendarSpec::LeapRule::every && since % spec_.leap.every == 0;
}

int NaiveCalendar::length_of(const CalendarSpec::Month& month, std::int64_t year) const {
  return is_leap(year) ? month.leap_days.value_or(month.days) : month.days;
}

// Moves `next_weekday` on to that of the next year's start.
std::vector<NaiveCalendar::Day> NaiveCalendar::days_of(std::int64_t year, int& next_weekday) const {
  std::vector<Day> days;
  const int week = static_cast<int>(spec_.weekdays.size());
  int number = 0;
  for (const CalendarSpec::Month& month : spec_.months) {
    ++number;
    int weekday = month.first_weekday.value_or(next_weekday);
    for (int day = 1, length = length_of(month, year); day <= length; ++day) {
      days.push_back({year, number, day, month.outside_week ? 0 : weekday, days.empty()});
      if (month.outside_week) continue;
      weekday = weekday == week ? 1 : weekday + 1;
      next_weekday = next_weekday == week ? 1 : next_weekday + 1;
    }
  }
  return days;
}

void NaiveCalendar::write_next_year() {
  const std::vector<Day> days = days_of(days_.back().year + 1, next_weekday_);
  days_.insert(days_.end(), days.begin(), days.end());
}

void NaiveCalendar::write_previous_year() {
  const std::int64_t year = days_.front().year - 1;
  const int week = static_cast<int>(spec_.weekdays.size());
  for (const CalendarSpec::Month& month : spec_.months) {
    for (int left = month.outside_week ? 0 : length_of(month, year); left > 0; --left) {
      first_weekday_ = first_weekday_ == 1 ? week : first_weekday_ - 1;
    }
  }
  int weekday = first_weekday_;
  const std::vector<Day> days = days_of(year, weekday);
  days_.insert(days_.begin(), days.begin(), days.end());
  first_day_ -= std::ssize(days);
}

NaiveCalendar::Day NaiveCalendar::day_at(std::int64_t number) {
  while (number < first_day_) write_previous_year();
  while (number >= first_day_ + std::ssize(days_)) write_next_year();
  return days_[static_cast<std::size_t>(number - first_day_)];
}

std::optional<std::int64_t> NaiveCalendar::second_of(const Date& date) {
  while (date.year < days_.front().year) write_previous_year();
  while (date.year > days_.back().year) write_next_year();
  const auto found = std::ranges::equal_range(
      days_, std::tuple(date.year, date.month, date.day), {},
      [](const Day& each) { return std::tuple(each.year, each.month, each.day); });
  if (found.empty() || date.hour >= spec_.hours_in_day || date.minute >= spec_.minutes_in_hour ||
      date.second >= spec_.seconds_in_minute) {
    return std::nullopt;
  }
  const std::int64_t day = first_day_ + (found.begin() - days_.begin());
  const std::int64_t hours = day * spec_.hours_in_day + date.hour;
  return (hours * spec_.minutes_in_hour + date.minute) * spec_.seconds_in_minute + date.second;
}

Date NaiveCalendar::date_at(std::int64_t second) {
  const std::int64_t number = divide_down(second, seconds_in_day_);
  const Day day = day_at(number);
  const auto time = static_cast<int>(second - number * seconds_in_day_);
  const int minute = time / spec_.seconds_in_minute;
  return {day.year,
          day.month,
          day.day,
          minute / spec_.minutes_in_hour,
          minute % spec_.minutes_in_hour,
          time % spec_.seconds_in_minute};
}

int NaiveCalendar::weekday_at(std::int64_t second) {
  return day_at(divide_down(second, seconds_in_day_)).weekday;
}

bool NaiveCalendar::falls_on(const When& when, const Day& day) const {
  if (const Every* const every = std::get_if<Every>(&when)) {
    if (*every == Every::year) return day.starts_year;
    return *every != Every::month || day.day == 1;
  }
  const auto& pattern = std::get<DatePattern>(when);
  if (pattern.month && pattern.month != day.month) return false;
  if (pattern.day && pattern.day != day.day) return false;
  if (!pattern.weekday.empty()) {
    return day.weekday != 0 &&
           spec_.weekdays.at(static_cast<std::size_t>(day.weekday - 1)) == pattern.weekday;
  }
  return pattern.day || pattern.hour || pattern.minute || day.day == 1;
}

bool NaiveCalendar::falls_at(const When& when, int minute_of_day) const {
  const int hour = minute_of_day / spec_.minutes_in_hour;
  const int minute = minute_of_day % spec_.minutes_in_hour;
  if (const Every* const every = std::get_if<Every>(&when)) {
    return *every == Every::minute || (minute == 0 && (*every == Every::hour || hour == 0));
  }
  const auto& pattern = std::get<DatePattern>(when);
  const bool any_hour = pattern.minute && !pattern.hour;
  return minute == pattern.minute.value_or(0) && (any_hour || hour == pattern.hour.value_or(0));
}

// Walks from a minute, forwards or backwards.
std::optional<std::int64_t> NaiveCalendar::search(const When& when, std::int64_t minute, int step) {
  std::int64_t number = divide_down(minute, minutes_in_day_);
  auto time = static_cast<int>(minute - number * minutes_in_day_);
  const std::int64_t first_year = day_at(number).year;
  for (; std::abs(day_at(number).year - first_year) <= years_to_search; number += step) {
    const bool right_day = falls_on(when, day_at(number));
    for (; right_day && time >= 0 && time < minutes_in_day_; time += step) {
      if (falls_at(when, time)) return (number * minutes_in_day_ + time) * spec_.seconds_in_minute;
    }
    time = step > 0 ? 0 : static_cast<int>(minutes_in_day_ - 1);
  }
  return std::nullopt;
}

std::optional<std::int64_t> NaiveCalendar::next(const When& when, std::int64_t second) {
  return search(when, divide_down(second, spec_.seconds_in_minute) + 1, 1);
}

std::optional<std::int64_t> NaiveCalendar::last(const When& when, std::int64_t second) {
  return search(when, divide_down(second, spec_.seconds_in_minute), -1);
}

}  // namespace orrery::model
