#pragma once

// Seasons, the sun and moons.

#include <cstddef>
#include <cstdint>
#include <optional>

#include "calendar/shape.h"
#include "orrery/calendar.h"

namespace orrery::calendars {

/// One passage of a season, from `first` up to but not including `end`.
struct SeasonSpan {
  int number = 0;
  int next_number = 0;
  DayNumber first = 0;
  DayNumber end = 0;
};

/// The calendar must have seasons.
SeasonSpan season_on(const Shape& shape, DayNumber day);

/// In seconds after midnight.
struct Sun {
  std::int64_t rise = 0;
  std::int64_t set = 0;

  [[nodiscard]] bool shines() const { return rise < set; }
};

Sun sun_on(const Shape& shape, DayNumber day);

Calendar::Daylight daylight_at(const Shape& shape, std::int64_t seconds);

/// How far the moon is into its cycle, in `moon_day`s.
std::int64_t moon_position(const Shape& shape, const CalendarSpec::Moon& moon, DayNumber day);

/// The index of the phase at a position.
std::size_t phase_at(const CalendarSpec::Moon& moon, std::int64_t position);

/// The first day from `day` on that shows the phase when the day before did not.
std::optional<DayNumber> next_phase_start(const Shape& shape, const CalendarSpec::Moon& moon,
                                          std::size_t phase, DayNumber day);

}  // namespace orrery::calendars
