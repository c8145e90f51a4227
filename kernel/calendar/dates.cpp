#include "calendar/dates.h"

namespace orrery::calendars {

namespace {

absl::Time instant_of(std::int64_t second) {
  return absl::FromUnixSeconds(second - Dates::second_of_1970);
}

std::int64_t second_at(absl::Time instant) {
  return absl::ToUnixSeconds(instant) + Dates::second_of_1970;
}

bool comes_each_hour(const When& when) {
  if (const Every* const every = std::get_if<Every>(&when)) return *every <= Every::hour;
  const DatePattern* const pattern = std::get_if<DatePattern>(&when);
  if (pattern == nullptr || pattern->every_days) return false;
  return pattern->every_hours ? pattern->every_hours == 1 : pattern->minute && !pattern->hour;
}

}  // namespace

std::int64_t Dates::offset_at(std::int64_t second) const {
  return zone_ ? zone_->At(instant_of(second)).offset : 0;
}

Date Dates::date_at(std::int64_t second) const {
  return calendar_.to_date(second + offset_at(second));
}

std::int64_t Dates::second_of(const Date& date) const {
  const std::int64_t local = calendar_.to_seconds(date);
  return zone_ ? second_at(absl::FromCivil(absl::CivilSecond(1, 1, 1) + local, *zone_)) : local;
}

std::optional<std::int64_t> Dates::next_local(const When& when, std::int64_t after) const {
  const absl::StatusOr<Date> next = calendar_.next(when, calendar_.to_date(after));
  return next.ok() ? std::optional(calendar_.to_seconds(*next)) : std::nullopt;
}

// What comes each hour goes by real hours, so it runs in both of a repeated hour.
std::optional<std::int64_t> Dates::next_in_each_hour(const When& when, std::int64_t after) const {
  while (true) {
    const std::int64_t offset = offset_at(after + 1);
    const std::optional<std::int64_t> local = next_local(when, after + offset);
    if (!local) return std::nullopt;
    absl::TimeZone::CivilTransition change;
    if (!zone_ || !zone_->NextTransition(instant_of(after + 1), &change)) return *local - offset;
    const std::int64_t changes_at = change.from - absl::CivilSecond(1, 1, 1) - offset;
    if (*local - offset < changes_at) return *local - offset;
    after = changes_at - 1;
  }
}

std::optional<std::int64_t> Dates::next(const When& when, std::int64_t after) const {
  if (!zone_) return next_local(when, after);
  if (comes_each_hour(when)) return next_in_each_hour(when, after);
  // A time of day comes once: at its first passing, or if it is left out, at the end of the gap.
  std::optional<std::int64_t> local = after + offset_at(after);
  while ((local = next_local(when, *local))) {
    const std::int64_t second = second_of(calendar_.to_date(*local));
    if (second > after) return second;
  }
  return std::nullopt;
}

std::int64_t Dates::last(const When& when, std::int64_t known, std::int64_t until) const {
  while (known < until) {
    const std::int64_t middle = known + (until - known) / 2;
    const std::optional<std::int64_t> match = next(when, middle);
    if (match && *match <= until) {
      known = *match;
    } else {
      until = middle;
    }
  }
  return known;
}

std::int64_t Dates::interval(const When& when) const {
  const CalendarSpec& spec = calendar_.spec();
  const std::int64_t minute = spec.seconds_in_minute;
  const std::int64_t hour = minute * spec.minutes_in_hour;
  const std::int64_t day = hour * spec.hours_in_day;
  if (const Every* const every = std::get_if<Every>(&when)) {
    if (*every == Every::minute) return minute;
    if (*every == Every::hour) return hour;
    return *every == Every::day ? day : 0;
  }
  const DatePattern* const pattern = std::get_if<DatePattern>(&when);
  if (pattern == nullptr || pattern->month || pattern->day || pattern->last_day ||
      !pattern->weekday.empty()) {
    return 0;
  }
  if (pattern->every_hours) return *pattern->every_hours * hour;
  if (pattern->every_days) return *pattern->every_days * day;
  return pattern->hour ? day : hour;
}

std::int64_t Dates::count(const When& when, std::int64_t first, std::int64_t last) const {
  if (const std::int64_t step = interval(when); step > 0) {
    // To the nearest, since a zone's offset can change by part of an hour.
    if (!zone_ || comes_each_hour(when)) return (last - first + step / 2) / step;
    // These are even in local time. Either end may have been put off to the end of a gap, so it
    // goes by the matches that follow them.
    const auto following = [&](std::int64_t second) {
      const std::int64_t local = second + offset_at(second);
      return next_local(when, local).value_or(local + step);
    };
    return (following(last) - following(first)) / step;
  }
  std::int64_t matches = 0;
  for (; first < last; ++matches) first = next(when, first).value_or(last);
  return matches;
}

}  // namespace orrery::calendars
