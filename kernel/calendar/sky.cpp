#include "calendar/sky.h"

#include <algorithm>
#include <vector>

namespace orrery::calendars {
namespace {

using Moon = CalendarSpec::Moon;
constexpr std::int64_t moon_day = CalendarSpec::moon_day;

// A phase of a day or more shows in the first cycle. A shorter one can fall between two days, and
// resets can cut a cycle short, for a long time or for ever.
constexpr int most_cycles_searched = 4 * CalendarSpec::max_period;

// Rounds to the nearest second.
std::int64_t blend(std::int64_t from, std::int64_t to, std::int64_t part, std::int64_t whole) {
  return from + floor_div(2 * (to - from) * part + whole, 2 * whole);
}

double ratio(std::int64_t part, std::int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

bool resets(const Shape& shape, const Moon& moon) {
  return moon.reset == CalendarSpec::MoonReset::every ||
         (moon.reset == CalendarSpec::MoonReset::leap_year && shape.leaps().any());
}

std::int64_t start_of_phase(const Moon& moon, std::size_t phase) {
  // The first phase takes what the others leave over, so it starts where the last one ends.
  const std::size_t earlier = phase == 0 ? moon.phases.size() : phase;
  std::int64_t start = 0;
  for (std::size_t index = 0; index < earlier; ++index) start += moon.phases[index].length;
  return std::min(start, moon.cycle);
}

}  // namespace

SeasonSpan season_on(const Shape& shape, DayNumber day) {
  const std::vector<int>& order = shape.season_order();
  const std::int64_t year = shape.days().year_of(day);
  const std::vector<int>& starts = shape.layout(year).season_starts;
  const std::int64_t begun =
      std::ranges::upper_bound(starts, day - shape.days().before(year)) - starts.begin();

  // Position 0 is the year's first season, so -1 is the last one of the year before.
  const auto place = [&](std::int64_t position) {
    return floor_mod(position, std::ssize(order)) + 1;
  };
  const auto start = [&](std::int64_t position) {
    const std::int64_t its_year = year + floor_div(position, std::ssize(order));
    return shape.days().before(its_year) +
           numbered(shape.layout(its_year).season_starts, place(position));
  };
  return {.number = numbered(order, place(begun - 1)),
          .next_number = numbered(order, place(begun)),
          .first = start(begun - 1),
          .end = start(begun)};
}

Sun sun_on(const Shape& shape, DayNumber day) {
  const std::vector<CalendarSpec::Season>& seasons = shape.spec().seasons;
  if (seasons.empty()) return {shape.day_length() / 4, shape.day_length() * 3 / 4};
  const SeasonSpan span = season_on(shape, day);
  const auto between = [&](std::optional<int> CalendarSpec::Season::* time) {
    return blend((numbered(seasons, span.number).*time).value_or(0),
                 (numbered(seasons, span.next_number).*time).value_or(0), day - span.first,
                 span.end - span.first);
  };
  return {between(&CalendarSpec::Season::sunrise), between(&CalendarSpec::Season::sunset)};
}

Calendar::Daylight daylight_at(const Shape& shape, std::int64_t seconds) {
  const std::int64_t length = shape.day_length();
  const std::int64_t twilight = shape.spec().twilight.value_or(0);
  const DayNumber day = floor_div(seconds, length);
  const std::int64_t time = floor_mod(seconds, length);
  const Sun today = sun_on(shape, day);
  Calendar::Daylight light{.sunrise = shape.to_date(day * length + today.rise),
                           .sunset = shape.to_date(day * length + today.set)};

  if (time >= today.rise && time < today.set) {
    const std::int64_t dawn = std::min(twilight, today.set - today.rise);
    const std::int64_t since = time - today.rise;
    light.phase = since < dawn ? DayPhase::dawn : DayPhase::day;
    light.fraction = since < dawn ? ratio(since, dawn) : 1;
    return light;
  }
  // Dusk can last past midnight.
  const bool evening = time >= today.set;
  const Sun last = evening ? today : sun_on(shape, day - 1);
  const Sun coming = evening ? sun_on(shape, day + 1) : today;
  const std::int64_t dusk = std::min(twilight, length - last.set + coming.rise);
  const std::int64_t since = time - last.set + (evening ? 0 : length);
  if (last.shines() && since < dusk) {
    light.phase = DayPhase::dusk;
    light.fraction = ratio(dusk - since, dusk);
  }
  return light;
}

std::int64_t moon_position(const Shape& shape, const Moon& moon, DayNumber day) {
  Date origin = moon.new_moon;
  std::int64_t gain = 0;
  if (resets(shape, moon)) {
    const std::int64_t year = shape.days().year_of(day);
    const bool by_count = moon.reset == CalendarSpec::MoonReset::every;
    origin.year = by_count ? year - floor_mod(year, moon.reset_every) : shape.leaps().latest(year);
    gain = (year - origin.year) * moon_day / (by_count ? moon.reset_every : shape.leaps().gap());
  }
  // Reducing the days first changes nothing modulo the cycle, and keeps the product in range.
  const std::int64_t days = floor_mod(day - shape.day_number(origin), moon.cycle);
  return floor_mod(days * moon_day + gain + moon.offset, moon.cycle);
}

std::size_t phase_at(const Moon& moon, std::int64_t position) {
  for (std::size_t index = 0; index < moon.phases.size(); ++index) {
    position -= moon.phases[index].length;
    if (position < 0) return index;
  }
  return 0;
}

std::optional<DayNumber> next_phase_start(const Shape& shape, const Moon& moon, std::size_t phase,
                                          DayNumber day) {
  const std::int64_t start = start_of_phase(moon, phase);
  for (int step = 0; step < most_cycles_searched; ++step) {
    const std::int64_t position = moon_position(shape, moon, day);
    if (phase_at(moon, position) == phase &&
        phase_at(moon, moon_position(shape, moon, day - 1)) != phase) {
      return day;
    }
    const std::int64_t ahead = floor_mod(start - position - 1, moon.cycle) + 1;
    const DayNumber crossing = day + ceil_div(ahead, moon_day);
    // A moon that resets can jump into any phase at New Year.
    day = resets(shape, moon)
              ? std::min(crossing, shape.days().before(shape.days().year_of(day) + 1))
              : crossing;
  }
  return std::nullopt;
}

}  // namespace orrery::calendars
