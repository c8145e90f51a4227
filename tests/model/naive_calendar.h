#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "orrery/calendar_spec.h"
#include "orrery/date.h"

namespace orrery::model {

/// The divisor is positive.
std::int64_t divide_down(std::int64_t dividend, std::int64_t divisor);

/// The dates of docs/calendars.md, as a list that is written out day by day. It has no seasons, sun
/// or moons. Its seconds count from the start of `first_weekday_year`.
class NaiveCalendar {
 public:
  explicit NaiveCalendar(CalendarSpec spec);

  /// Empty if there is no such date.
  std::optional<std::int64_t> second_of(const Date& date);
  Date date_at(std::int64_t second);
  int weekday_at(std::int64_t second);

  // For what recurs: a rollover or a pattern.

  /// The first match after `second`.
  std::optional<std::int64_t> next(const When& when, std::int64_t second);
  /// The last match up to and including `second`.
  std::optional<std::int64_t> last(const When& when, std::int64_t second);

 private:
  struct Day {
    std::int64_t year = 0;
    int month = 0;
    int day = 0;
    /// From 1; zero for none.
    int weekday = 0;
    bool starts_year = false;
  };

  [[nodiscard]] bool is_leap(std::int64_t year) const;
  [[nodiscard]] int length_of(const CalendarSpec::Month& month, std::int64_t year) const;
  std::vector<Day> days_of(std::int64_t year, int& next_weekday) const;
  void write_next_year();
  void write_previous_year();
  Day day_at(std::int64_t number);
  [[nodiscard]] bool falls_on(const When& when, const Day& day) const;
  [[nodiscard]] bool falls_at(const When& when, int minute_of_day) const;
  std::optional<std::int64_t> search(const When& when, std::int64_t minute, int step);

  CalendarSpec spec_;
  std::int64_t minutes_in_day_;
  std::int64_t seconds_in_day_;
  /// Where the week stands before and after the list.
  int first_weekday_;
  int next_weekday_;
  /// Whole years, and the number of their first day.
  std::vector<Day> days_;
  std::int64_t first_day_ = 0;
};

}  // namespace orrery::model
