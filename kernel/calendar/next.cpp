#include "calendar/next.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "calendar/sky.h"
#include "calendar/spec.h"
#include "support/text.h"

namespace orrery::calendars {
namespace {

using Found = absl::StatusOr<std::int64_t>;
using support::cat;
using support::quote;

template <class... Pieces>
absl::Status impossible(const Pieces&... pieces) {
  return absl::InvalidArgumentError(cat(pieces...));
}

/// The part of a pattern that chooses days. Zero matches anything.
struct DayRule {
  static constexpr int last = -1;

  int month = 0;
  int day = 0;
  int weekday = 0;
};

std::optional<int> first_in_month(const Shape& shape, const DayRule& rule, Date from) {
  const int day = rule.day == DayRule::last ? shape.days_in_month(from.year, from.month) : rule.day;
  if (rule.day != 0 && day < from.day) return std::nullopt;
  if (rule.day != 0) from.day = day;
  if (rule.weekday != 0) {
    const int weekday = shape.weekday(from);
    if (weekday == 0 || (rule.day != 0 && weekday != rule.weekday)) return std::nullopt;
    from.day +=
        static_cast<int>(floor_mod(rule.weekday - weekday, std::ssize(shape.spec().weekdays)));
  }
  if (from.day > shape.days_in_month(from.year, from.month)) return std::nullopt;
  return from.day;
}

std::optional<DayNumber> first_in_year(const Shape& shape, const DayRule& rule, const Date& from) {
  for (const int month : shape.layout(from.year).months) {
    if (month < from.month || (rule.month != 0 && month != rule.month)) continue;
    const Date start{from.year, month, month == from.month ? from.day : 1};
    if (const std::optional<int> day = first_in_month(shape, rule, start)) {
      return shape.day_number({from.year, month, *day});
    }
  }
  return std::nullopt;
}

// Two years are alike if both are leap or common and they start on the same weekday. Every sort
// that occurs at all does so within one leap period for each weekday.
std::optional<DayNumber> first_day(const Shape& shape, const DayRule& rule, DayNumber from) {
  const Date start = shape.to_date(from * shape.day_length());
  if (const std::optional<DayNumber> day = first_in_year(shape, rule, start)) return day;

  const std::int64_t week = rule.weekday == 0 ? 1 : std::ssize(shape.spec().weekdays);
  std::vector<bool> tried(static_cast<std::size_t>(2 * week));
  for (std::int64_t ahead = 1; ahead <= shape.leaps().period() * week; ++ahead) {
    const std::int64_t year = start.year + ahead;
    const auto sort = static_cast<std::size_t>(shape.week_position(year) % week +
                                               (shape.leaps().contains(year) ? week : 0));
    if (tried[sort]) continue;
    tried[sort] = true;
    if (const std::optional<DayNumber> day = first_in_year(shape, rule, {year})) return day;
  }
  return std::nullopt;
}

absl::Status check_time_of_day(const CalendarSpec& spec, const DatePattern& pattern) {
  absl::Status status = check_range("hour", pattern.hour.value_or(0), 0, spec.hours_in_day - 1);
  status.Update(check_range("minute", pattern.minute.value_or(0), 0, spec.minutes_in_hour - 1));
  return status;
}

absl::StatusOr<DayRule> day_rule(const Shape& shape, const DatePattern& pattern) {
  const CalendarSpec& spec = shape.spec();
  const bool below_month =
      pattern.day || pattern.last_day || !pattern.weekday.empty() || pattern.hour || pattern.minute;
  if (!pattern.month && !below_month) return impossible("the pattern has no field set");
  absl::Status status = check_range("month", pattern.month.value_or(1), 1, std::ssize(spec.months));
  status.Update(check_range("day", pattern.day.value_or(1), 1, CalendarSpec::max_days_in_year));
  status.Update(check_time_of_day(spec, pattern));
  if (!status.ok()) return status;

  DayRule rule{pattern.month.value_or(0), pattern.day.value_or(below_month ? 0 : 1)};
  if (pattern.last_day && pattern.day) return impossible("the pattern has both day and last_day");
  if (pattern.last_day) rule.day = DayRule::last;
  if (!pattern.weekday.empty()) {
    const auto found = std::ranges::find(spec.weekdays, pattern.weekday);
    if (found == spec.weekdays.end()) {
      return impossible("the calendar has no weekday named ", quote(pattern.weekday));
    }
    rule.weekday = static_cast<int>(found - spec.weekdays.begin()) + 1;
  }
  return rule;
}

/// The first matching second of a day from `time` on; the day's length or more if there is none.
std::int64_t first_time(const Shape& shape, const DatePattern& pattern, std::int64_t time) {
  const std::int64_t step =
      pattern.minute && !pattern.hour ? shape.hour_length() : shape.day_length();
  const std::int64_t first =
      shape.time_of_day({.hour = pattern.hour.value_or(0), .minute = pattern.minute.value_or(0)});
  return first + ceil_div(time - first, step) * step;
}

absl::Status no_such_day(const Shape& shape, const DayRule& rule) {
  const CalendarSpec& spec = shape.spec();
  return impossible(
      "the pattern can never match: ",
      rule.month == 0 ? "no month has" : cat(numbered(spec.months, rule.month).name, " never has"),
      rule.day > 0 ? cat(" a day ", rule.day) : cat(rule.day == 0 ? " a" : " a last", " day"),
      rule.weekday == 0 ? "" : cat(" that is a ", numbered(spec.weekdays, rule.weekday)));
}

Found match_nth(const Shape& shape, const DatePattern& pattern, std::int64_t from) {
  if (pattern.month || pattern.day || pattern.last_day || !pattern.weekday.empty() ||
      (pattern.every_hours && pattern.every_days)) {
    return impossible("only hour and minute can go with every_hours or with every_days");
  }
  const int count = pattern.every_hours.value_or(pattern.every_days.value_or(0));
  absl::Status status =
      check_range(pattern.every_hours ? "every_hours" : "every_days", count, 1, 1'000'000);
  status.Update(check_time_of_day(shape.spec(), pattern));
  if (!status.ok()) return status;
  const std::int64_t step =
      count * (pattern.every_hours ? shape.hour_length() : shape.day_length());
  const std::int64_t first =
      shape.time_of_day({.hour = pattern.hour.value_or(0), .minute = pattern.minute.value_or(0)});
  return first + ceil_div(from - first, step) * step;
}

Found match(const Shape& shape, const DatePattern& pattern, std::int64_t from) {
  if (pattern.every_hours || pattern.every_days) return match_nth(shape, pattern, from);
  const absl::StatusOr<DayRule> rule = day_rule(shape, pattern);
  if (!rule.ok()) return rule.status();
  const std::int64_t length = shape.day_length();
  const DayNumber today = floor_div(from, length);
  const std::int64_t time = first_time(shape, pattern, floor_mod(from, length));
  const std::optional<DayNumber> day = first_day(shape, *rule, time < length ? today : today + 1);
  if (!day) return no_such_day(shape, *rule);
  return *day * length + (*day == today ? time : first_time(shape, pattern, 0));
}

Found match(const Shape& shape, const MoonPattern& pattern, std::int64_t from) {
  const std::vector<CalendarSpec::Moon>& moons = shape.spec().moons;
  if (moons.empty()) return impossible("the calendar has no moon");
  const auto moon = pattern.moon.empty()
                        ? moons.begin()
                        : std::ranges::find(moons, pattern.moon, &CalendarSpec::Moon::name);
  if (moon == moons.end())
    return impossible("the calendar has no moon named ", quote(pattern.moon));
  const auto phase = std::ranges::find(moon->phases, pattern.phase, &CalendarSpec::Phase::name);
  if (phase == moon->phases.end()) {
    return impossible(quote(moon->name), " has no phase named ", quote(pattern.phase));
  }
  const std::optional<DayNumber> day =
      next_phase_start(shape, *moon, static_cast<std::size_t>(phase - moon->phases.begin()),
                       ceil_div(from, shape.day_length()));
  if (!day) return impossible(quote(moon->name), " never enters ", quote(pattern.phase));
  return *day * shape.day_length();
}

Found full_moon(const Shape& shape, std::int64_t from) {
  std::optional<DayNumber> first;
  for (const CalendarSpec::Moon& moon : shape.spec().moons) {
    for (std::size_t phase = 0; phase < moon.phases.size(); ++phase) {
      if (!moon.phases[phase].full) continue;
      const std::optional<DayNumber> day =
          next_phase_start(shape, moon, phase, ceil_div(from, shape.day_length()));
      if (day && (!first || *day < *first)) first = day;
    }
  }
  if (!first) return impossible("the calendar has no moon that turns full");
  return *first * shape.day_length();
}

Found sun_event(const Shape& shape, std::int64_t Sun::* event, std::int64_t from) {
  const DayNumber today = floor_div(from, shape.day_length());
  // The sun can stay down for a season, but any light shows in every year.
  const DayNumber end = shape.days().before(shape.days().year_of(today) + 2);
  for (DayNumber day = today; day < end; ++day) {
    const Sun sun = sun_on(shape, day);
    const std::int64_t second = day * shape.day_length() + sun.*event;
    if (sun.shines() && second >= from) return second;
  }
  return impossible("the sun never rises in this calendar");
}

Found match(const Shape& shape, Every every, std::int64_t from) {
  const auto multiple = [&](std::int64_t length) { return ceil_div(from, length) * length; };
  const DayNumber last_day = floor_div(from - 1, shape.day_length());
  switch (every) {
    case Every::minute:
      return multiple(shape.minute_length());
    case Every::hour:
      return multiple(shape.hour_length());
    case Every::day:
      return multiple(shape.day_length());
    case Every::month:
      return match(shape, DatePattern{.day = 1}, from);
    case Every::year:
      return shape.days().before(shape.days().year_of(last_day) + 1) * shape.day_length();
    case Every::season:
      if (shape.spec().seasons.empty()) return impossible("the calendar has no seasons");
      return season_on(shape, last_day).end * shape.day_length();
    case Every::dawn:
      return sun_event(shape, &Sun::rise, from);
    case Every::dusk:
      return sun_event(shape, &Sun::set, from);
    case Every::full_moon:
      return full_moon(shape, from);
  }
  return impossible("the value is not one of those of Every");
}

Found match(const Shape& shape, const Date& date, std::int64_t /*from*/) {
  if (absl::Status status = shape.check(date); !status.ok()) return status;
  return shape.to_seconds(date);
}

}  // namespace

Found first_match(const Shape& shape, const When& when, std::int64_t from) {
  return std::visit([&](const auto& each) { return match(shape, each, from); }, when);
}

}  // namespace orrery::calendars
