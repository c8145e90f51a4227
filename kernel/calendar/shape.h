#pragma once

#include <absl/status/status.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "calendar/years.h"
#include "orrery/calendar_spec.h"
#include "orrery/date.h"

namespace orrery::calendars {

/// Counts days from the first of year 1.
using DayNumber = std::int64_t;

/// The item with this number, counted from 1.
template <class Item>
const Item& numbered(const std::vector<Item>& items, std::int64_t number) {
  return items[static_cast<std::size_t>(number - 1)];
}

/// A valid description, and the tables that convert its dates. Arguments must be valid too, except
/// where a function says otherwise.
class Shape {
 public:
  /// What all common years, or all leap years, share.
  struct Year {
    /// For each month, and then for the year's end.
    std::vector<int> days_before;
    std::vector<int> weekdays_before;
    /// The numbers of the months that have days.
    std::vector<int> months;
    /// The day of the year, from 0, on which each season of `season_order` starts.
    std::vector<int> season_starts;
  };

  explicit Shape(CalendarSpec spec);

  [[nodiscard]] const CalendarSpec& spec() const { return spec_; }
  [[nodiscard]] const LeapYears& leaps() const { return leaps_; }
  [[nodiscard]] const Year& layout(std::int64_t year) const {
    return leaps_.contains(year) ? leap_ : common_;
  }
  /// The seasons' numbers, in the order in which they start.
  [[nodiscard]] const std::vector<int>& season_order() const { return season_order_; }
  [[nodiscard]] const Tally& days() const { return days_; }
  [[nodiscard]] const Tally& months() const { return months_; }

  [[nodiscard]] std::int64_t minute_length() const { return spec_.seconds_in_minute; }
  [[nodiscard]] std::int64_t hour_length() const { return minute_length() * spec_.minutes_in_hour; }
  [[nodiscard]] std::int64_t day_length() const { return hour_length() * spec_.hours_in_day; }
  [[nodiscard]] std::int64_t first_second() const { return first_second_; }
  [[nodiscard]] std::int64_t last_second() const { return last_second_; }

  /// These two take any date.
  [[nodiscard]] absl::Status check(const Date& date) const;
  [[nodiscard]] Date nearest(Date date) const;

  [[nodiscard]] int days_in_month(std::int64_t year, int month) const;
  /// The day may lie past the month's end.
  [[nodiscard]] DayNumber day_number(const Date& date) const;
  [[nodiscard]] std::int64_t time_of_day(const Date& date) const;
  [[nodiscard]] std::int64_t to_seconds(const Date& date) const;
  [[nodiscard]] Date to_date(std::int64_t seconds) const;

  /// From 1, or 0 for a day outside the week.
  [[nodiscard]] int weekday(const Date& date) const;
  /// Where in the week a year starts, from 0.
  [[nodiscard]] std::int64_t week_position(std::int64_t year) const;

 private:
  CalendarSpec spec_;
  LeapYears leaps_;
  std::vector<int> season_order_;
  Year common_;
  Year leap_;
  Tally days_;
  Tally weekdays_;
  Tally months_;
  std::int64_t first_second_;
  std::int64_t last_second_;
};

}  // namespace orrery::calendars
