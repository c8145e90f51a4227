#pragma once

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <cstdint>
#include <optional>
#include <utility>

#include "orrery/calendar.h"

namespace orrery::calendars {

/// Between dates and a count of seconds that runs evenly. With a time zone the dates are local, so
/// some come twice and some never, and the seconds are those of UTC since the start of year 1.
class Dates {
 public:
  static constexpr std::int64_t second_of_1970 = 62'135'596'800;

  explicit Dates(const Calendar& calendar) : calendar_(calendar) {}
  explicit Dates(absl::TimeZone zone) : calendar_(Calendar::gregorian()), zone_(zone) {}

  [[nodiscard]] const Calendar& calendar() const { return calendar_; }
  [[nodiscard]] const std::optional<absl::TimeZone>& zone() const { return zone_; }

  [[nodiscard]] Date date_at(std::int64_t second) const;
  /// The first second at which it is that date or later.
  [[nodiscard]] std::int64_t second_of(const Date& date) const;

  /// The first match of a recurring schedule after a second, if the calendar's years hold one.
  [[nodiscard]] std::optional<std::int64_t> next(const When& when, std::int64_t after) const;
  /// The last match up to `until`, given one at `known`.
  [[nodiscard]] std::int64_t last(const When& when, std::int64_t known, std::int64_t until) const;
  /// The number of matches from one at `first` up to, but not including, one at `last`.
  [[nodiscard]] std::int64_t count(const When& when, std::int64_t first, std::int64_t last) const;

 private:
  [[nodiscard]] std::int64_t offset_at(std::int64_t second) const;
  [[nodiscard]] std::optional<std::int64_t> next_local(const When& when, std::int64_t after) const;
  [[nodiscard]] std::optional<std::int64_t> next_in_each_hour(const When& when,
                                                              std::int64_t after) const;
  /// The distance between matches, if it is always the same; otherwise zero.
  [[nodiscard]] std::int64_t interval(const When& when) const;

  Calendar calendar_;
  std::optional<absl::TimeZone> zone_;
};

}  // namespace orrery::calendars
