#pragma once

// Counting across years in closed form.

#include <cstdint>

#include "orrery/calendar_spec.h"

namespace orrery::calendars {

// Each divisor is positive.
constexpr std::int64_t floor_div(std::int64_t a, std::int64_t b) {
  return a / b - (a % b < 0 ? 1 : 0);
}
constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) {
  return a / b + (a % b > 0 ? 1 : 0);
}
constexpr std::int64_t floor_mod(std::int64_t a, std::int64_t b) {
  return a % b + (a % b < 0 ? b : 0);
}

class LeapYears {
 public:
  using Rule = CalendarSpec::LeapRule;

  explicit LeapYears(CalendarSpec::Leap leap) : leap_(leap) {}

  [[nodiscard]] bool any() const { return leap_.rule != Rule::none; }

  /// The usual number of years from one leap year to the next.
  [[nodiscard]] std::int64_t gap() const { return leap_.rule == Rule::gregorian ? 4 : period(); }

  /// The years after which the pattern repeats.
  [[nodiscard]] std::int64_t period() const {
    if (leap_.rule == Rule::gregorian) return 400;
    return any() ? leap_.every : 1;
  }

  /// Grows by one after each leap year.
  [[nodiscard]] std::int64_t before(std::int64_t year) const {
    const std::int64_t years = year - leap_.from;
    if (leap_.rule == Rule::gregorian) {
      return ceil_div(years, 4) - ceil_div(years, 100) + ceil_div(years, 400);
    }
    return any() ? ceil_div(years, leap_.every) : 0;
  }

  [[nodiscard]] bool contains(std::int64_t year) const { return before(year + 1) != before(year); }

  /// The last leap year up to and including `year`. There must be `any`.
  [[nodiscard]] std::int64_t latest(std::int64_t year) const {
    const std::int64_t candidate = year - floor_mod(year - leap_.from, gap());
    return contains(candidate) ? candidate : candidate - gap();
  }

 private:
  CalendarSpec::Leap leap_;
};

/// A running total of something, such as days, of which common and leap years each have a fixed
/// number. It is zero at the start of year 1.
class Tally {
 public:
  Tally(LeapYears leaps, std::int64_t in_common_year, std::int64_t in_leap_year)
      : leaps_(leaps),
        each_(in_common_year),
        extra_(in_leap_year - in_common_year),
        leaps_before_one_(leaps.before(1)) {}

  [[nodiscard]] std::int64_t before(std::int64_t year) const {
    return (year - 1) * each_ + (leaps_.before(year) - leaps_before_one_) * extra_;
  }

  /// The year in which the total passes `count`. Every year must add something.
  [[nodiscard]] std::int64_t year_of(std::int64_t count) const {
    // A guess from the mean year can be far out, since leap years may have any length. Halving one
    // period takes at most ten steps.
    std::int64_t span = leaps_.period();
    std::int64_t year = 1 + floor_div(count, before(1 + span)) * span;
    while (span > 1) {
      const std::int64_t half = span / 2;
      if (before(year + half) <= count) year += half;
      span -= half;
    }
    return year;
  }

 private:
  LeapYears leaps_;
  std::int64_t each_;
  std::int64_t extra_;
  std::int64_t leaps_before_one_;
};

}  // namespace orrery::calendars
