#pragma once

#include <orrery/calendar.h>

#include <ostream>

namespace almanac {

/// Prints the date as a sentence, the weekday, season, sun and moons, and the month as a grid.
void print_page(std::ostream& out, const orrery::Calendar& calendar, const orrery::Date& date);

}  // namespace almanac
