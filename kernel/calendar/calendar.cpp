#include "orrery/calendar.h"

#include <absl/numeric/int128.h>

#include <algorithm>
#include <optional>
#include <ostream>
#include <utility>

#include "calendar/next.h"
#include "calendar/shape.h"
#include "calendar/sky.h"
#include "calendar/spec.h"
#include "support/text.h"

namespace orrery {
namespace {

using calendars::numbered;
using calendars::Shape;

absl::Status beyond_the_years() {
  return absl::OutOfRangeError(
      support::cat("the date would lie outside the years from ", -max_year, " to ", max_year));
}

std::optional<Date> add_years(const Shape& shape, Date date, std::int64_t years) {
  if (years > max_year - date.year || years < -max_year - date.year) return std::nullopt;
  date.year += years;
  // The day stays, in case adding months leads to one that has it.
  date.month = shape.nearest(date).month;
  return date;
}

// Only the months that a year has are counted.
std::optional<Date> add_months(const Shape& shape, Date date, std::int64_t months) {
  const calendars::Tally& tally = shape.months();
  const std::vector<int>& present = shape.layout(date.year).months;
  const std::int64_t from =
      tally.before(date.year) + (std::ranges::lower_bound(present, date.month) - present.begin());
  if (months >= tally.before(max_year + 1) - from || months < tally.before(-max_year) - from) {
    return std::nullopt;
  }
  date.year = tally.year_of(from + months);
  date.month =
      numbered(shape.layout(date.year).months, from + months - tally.before(date.year) + 1);
  return shape.nearest(date);
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Date& date) {
  const auto two = [](int field) { return absl::Dec(field, absl::kZeroPad2); };
  return out << support::cat(date.year, "-", two(date.month), "-", two(date.day), " ",
                             two(date.hour), ":", two(date.minute), ":", two(date.second));
}

Calendar::Calendar(CalendarSpec valid)
    : shape_(std::make_shared<const Shape>(calendars::with_defaults(std::move(valid)))) {}

absl::StatusOr<Calendar> Calendar::create(CalendarSpec spec) {
  if (absl::Status status = calendars::check_spec(spec); !status.ok()) return status;
  return Calendar(std::move(spec));
}

const CalendarSpec& Calendar::spec() const { return shape_->spec(); }

absl::Status Calendar::check(const Date& date) const { return shape_->check(date); }

std::int64_t Calendar::to_seconds(const Date& date) const {
  return shape_->to_seconds(shape_->nearest(date));
}

Date Calendar::to_date(std::int64_t seconds) const {
  return shape_->to_date(std::clamp(seconds, shape_->first_second(), shape_->last_second()));
}

absl::StatusOr<Date> Calendar::add(const Date& date, const DateSpan& span) const {
  if (absl::Status status = check(date); !status.ok()) return status;
  std::optional<Date> moved = add_years(*shape_, date, span.years);
  if (moved) moved = add_months(*shape_, *moved, span.months);
  if (!moved) return beyond_the_years();
  const absl::int128 seconds = absl::int128(span.days) * shape_->day_length() +
                               absl::int128(span.hours) * shape_->hour_length() +
                               absl::int128(span.minutes) * shape_->minute_length() + span.seconds +
                               shape_->to_seconds(*moved);
  if (seconds < shape_->first_second() || seconds > shape_->last_second()) {
    return beyond_the_years();
  }
  return shape_->to_date(static_cast<std::int64_t>(seconds));
}

absl::StatusOr<Date> Calendar::next(const When& when, const Date& after) const {
  if (absl::Status status = check(after); !status.ok()) return status;
  const std::int64_t from = shape_->to_seconds(after) + 1;
  const absl::StatusOr<std::int64_t> found = calendars::first_match(*shape_, when, from);
  if (!found.ok()) return found.status();
  if (*found < from) return absl::OutOfRangeError("the date has passed");
  if (*found > shape_->last_second()) return beyond_the_years();
  return shape_->to_date(*found);
}

bool Calendar::is_leap_year(std::int64_t year) const {
  return shape_->leaps().contains(std::clamp(year, -max_year, max_year));
}

int Calendar::days_in_month(std::int64_t year, int month) const {
  if (month < 1 || month > std::ssize(spec().months)) return 0;
  return shape_->days_in_month(std::clamp(year, -max_year, max_year), month);
}

Calendar::Item Calendar::weekday(const Date& date) const {
  const int number = shape_->weekday(shape_->nearest(date));
  return number == 0 ? Item() : Item{number, numbered(spec().weekdays, number)};
}

Calendar::Item Calendar::season(const Date& date) const {
  if (spec().seasons.empty()) return {};
  const int number = season_on(*shape_, shape_->day_number(shape_->nearest(date))).number;
  return {number, numbered(spec().seasons, number).name};
}

Calendar::Daylight Calendar::daylight(const Date& date) const {
  return daylight_at(*shape_, to_seconds(date));
}

std::vector<Calendar::MoonPhase> Calendar::moons(const Date& date) const {
  const calendars::DayNumber day = shape_->day_number(shape_->nearest(date));
  std::vector<MoonPhase> phases;
  phases.reserve(spec().moons.size());
  for (const CalendarSpec::Moon& moon : spec().moons) {
    const std::int64_t position = moon_position(*shape_, moon, day);
    const CalendarSpec::Phase& phase = moon.phases[calendars::phase_at(moon, position)];
    phases.push_back({moon.name, phase.name, phase.full,
                      static_cast<double>(position) / static_cast<double>(moon.cycle)});
  }
  return phases;
}

}  // namespace orrery
