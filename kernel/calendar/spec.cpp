#include "calendar/spec.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "calendar/shape.h"
#include "support/text.h"

namespace orrery::calendars {
namespace {

using Spec = CalendarSpec;
using support::cat;

// Three factors of this size still fit in 64 bits.
constexpr int max_unit = 1'000'000;

std::int64_t day_length(const Spec& spec) {
  return std::int64_t{spec.hours_in_day} * spec.minutes_in_hour * spec.seconds_in_minute;
}

int sunrise_of(const Spec& spec, const Spec::Season& season) {
  return season.sunrise.value_or(static_cast<int>(day_length(spec) / 4));
}

int sunset_of(const Spec& spec, const Spec::Season& season) {
  return season.sunset.value_or(static_cast<int>(day_length(spec) * 3 / 4));
}

template <class Item, class Check>
absl::Status check_each(std::string_view list, const std::vector<Item>& items, const Check& check) {
  absl::Status status =
      check_range(cat("the number of ", list), std::ssize(items), 0, Spec::max_items);
  for (std::size_t index = 0; status.ok() && index < items.size(); ++index) {
    status = support::with_context(
        cat(list, "[", index, "] (", support::quote(items[index].name), ")"), check(items[index]));
  }
  return status;
}

absl::Status check_day(const Spec& spec) {
  absl::Status status = check_range("hours_in_day", spec.hours_in_day, 1, max_unit);
  status.Update(check_range("minutes_in_hour", spec.minutes_in_hour, 1, max_unit));
  status.Update(check_range("seconds_in_minute", spec.seconds_in_minute, 1, max_unit));
  if (!status.ok()) return status;
  status =
      check_range("the number of seconds in a day", day_length(spec), 1, Spec::max_seconds_in_day);
  status.Update(check_range("twilight", spec.twilight.value_or(0), 0, day_length(spec)));
  return status;
}

absl::Status check_week(const Spec& spec) {
  const std::int64_t count = std::ssize(spec.weekdays);
  absl::Status status = check_range("the number of weekdays", count, 0, Spec::max_items);
  if (count > 0) status.Update(check_range("first_weekday", spec.first_weekday, 1, count));
  status.Update(check_range("first_weekday_year", spec.first_weekday_year, -max_year, max_year));
  return status;
}

absl::Status check_leap(const Spec::Leap& leap) {
  if (leap.rule > Spec::LeapRule::gregorian) {
    return absl::InvalidArgumentError("leap.rule is not one of the three rules");
  }
  absl::Status status = check_range("leap.from", leap.from, -max_year, max_year);
  if (leap.rule == Spec::LeapRule::every) {
    status.Update(check_range("leap.every", leap.every, 1, Spec::max_period));
  }
  return status;
}

absl::Status check_month(const Spec& spec, const Spec::Month& month) {
  constexpr int most = Spec::max_days_in_year;
  absl::Status status = check_range("days", month.days, 0, most);
  status.Update(check_range("leap_days", month.leap_days.value_or(0), 0, most));
  status.Update(check_range("day_offset", month.day_offset, -most, most));
  if (month.first_weekday) {
    status.Update(check_range("first_weekday", *month.first_weekday, 1, std::ssize(spec.weekdays)));
  }
  return status;
}

absl::Status check_year(const Spec& spec, bool leap) {
  std::int64_t days = 0;
  for (const Spec::Month& month : spec.months) {
    days += leap ? month.leap_days.value_or(month.days) : month.days;
  }
  const std::string_view year = leap ? "a leap year" : "a year";
  absl::Status status =
      check_range(cat("the number of days in ", year), days, 1, Spec::max_days_in_year);
  status.Update(check_range(cat("the number of seconds in ", year), days * day_length(spec), 1,
                            Spec::max_seconds_in_year));
  return support::with_context("months", status);
}

absl::Status check_season(const Spec& spec, const Spec::Season& season) {
  absl::Status status = check_range("month", season.month, 1, std::ssize(spec.months));
  if (!status.ok()) return status;
  const Spec::Month& month = numbered(spec.months, season.month);
  const int sunrise = sunrise_of(spec, season);
  status =
      check_range("day", season.day, 1, std::max({month.days, month.leap_days.value_or(0), 1}));
  status.Update(check_range("sunrise", sunrise, 0, day_length(spec) - 1));
  status.Update(check_range("sunset", sunset_of(spec, season), sunrise, day_length(spec) - 1));
  return status;
}

absl::Status check_moon(const Spec& spec, const Spec::Moon& moon) {
  constexpr std::int64_t most = Spec::max_moon_cycle;
  if (moon.reset > Spec::MoonReset::every) {
    return absl::InvalidArgumentError("reset is not one of the three choices");
  }
  absl::Status status = check_range("cycle", moon.cycle, 1, most);
  status.Update(check_range("offset", moon.offset, -most, most));
  status.Update(check_range("new_moon.year", moon.new_moon.year, -max_year, max_year));
  status.Update(check_range("new_moon.month", moon.new_moon.month, 1, std::ssize(spec.months)));
  status.Update(check_range("new_moon.day", moon.new_moon.day, 1, Spec::max_days_in_year));
  if (moon.reset == Spec::MoonReset::every) {
    status.Update(check_range("reset_every", moon.reset_every, 1, Spec::max_period));
  }
  status.Update(check_each("phases", moon.phases, [](const Spec::Phase& phase) {
    return check_range("length", phase.length, 0, Spec::max_moon_cycle);
  }));
  return status;
}

// The four principal phases last a day each, unless the cycle is too short for that.
std::vector<Spec::Phase> usual_phases(std::int64_t cycle) {
  const std::int64_t brief = std::min(Spec::moon_day, cycle / 8);
  const std::int64_t rest = cycle / 4 - brief;
  return {{"New Moon", brief},        {"Waxing Crescent", rest},
          {"First Quarter", brief},   {"Waxing Gibbous", rest},
          {"Full Moon", brief, true}, {"Waning Gibbous", rest},
          {"Last Quarter", brief},    {"Waning Crescent", rest + cycle % 4}};
}

}  // namespace

absl::Status check_range(std::string_view field, std::int64_t value, std::int64_t least,
                         std::int64_t most) {
  if (value >= least && value <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(
      cat(field, " is ", value, ", but must be from ", least, " to ", most));
}

absl::Status check_spec(const Spec& spec) {
  if (spec.months.empty()) return absl::InvalidArgumentError("months: there must be at least one");
  if (!spec.rate.valid()) {
    return absl::InvalidArgumentError(cat("rate is ", spec.rate.numerator(), "/",
                                          spec.rate.denominator(), ", which no clock accepts"));
  }
  absl::Status status = check_day(spec);
  status.Update(check_week(spec));
  status.Update(check_leap(spec.leap));
  status.Update(check_each("months", spec.months,
                           [&](const Spec::Month& month) { return check_month(spec, month); }));
  // The rest multiplies what has been checked so far.
  if (!status.ok()) return status;
  status.Update(check_year(spec, false));
  if (spec.leap.rule != Spec::LeapRule::none) status.Update(check_year(spec, true));
  status.Update(check_each("seasons", spec.seasons,
                           [&](const Spec::Season& season) { return check_season(spec, season); }));
  status.Update(check_each("moons", spec.moons,
                           [&](const Spec::Moon& moon) { return check_moon(spec, moon); }));
  return status;
}

Spec with_defaults(Spec spec) {
  spec.twilight = spec.twilight.value_or(static_cast<int>(day_length(spec) / 24));
  for (Spec::Season& season : spec.seasons) {
    season.sunrise = sunrise_of(spec, season);
    season.sunset = sunset_of(spec, season);
  }
  for (Spec::Moon& moon : spec.moons) {
    if (moon.phases.empty()) moon.phases = usual_phases(moon.cycle);
  }
  return spec;
}

}  // namespace orrery::calendars
