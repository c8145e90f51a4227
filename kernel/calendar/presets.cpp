#include <string>
#include <vector>

#include "orrery/calendar.h"
#include "support/text.h"

namespace orrery {
namespace {

constexpr int hour = 3600;

std::vector<std::string> usual_week() {
  return {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
}

CalendarSpec default_spec() {
  CalendarSpec spec{.name = "Default", .weekdays = usual_week()};
  spec.months = {{"January", 31},   {"February", 28}, {"March", 31},    {"April", 30},
                 {"May", 31},       {"June", 30},     {"July", 31},     {"August", 31},
                 {"September", 30}, {"October", 31},  {"November", 30}, {"December", 31}};
  spec.seasons = {{"Spring", 3, 20, 6 * hour, 18 * hour},
                  {"Summer", 6, 21, 4 * hour, 20 * hour},
                  {"Autumn", 9, 22, 6 * hour, 18 * hour},
                  {"Winter", 12, 21, 8 * hour, 16 * hour}};
  // The mean synodic month.
  spec.moons.push_back({.name = "Moon", .cycle = 29'530'589});
  return spec;
}

CalendarSpec gregorian_spec() {
  CalendarSpec spec = default_spec();
  spec.name = "Gregorian";
  spec.leap.rule = CalendarSpec::LeapRule::gregorian;
  spec.months[1].leap_days = 29;
  // The mean new moon fell at about 14:20 UTC. Counting from the end of that day gives each
  // principal phase to the day in which it falls.
  spec.moons[0].new_moon = {2000, 1, 6};
  spec.moons[0].offset = 400'000;
  return spec;
}

CalendarSpec diku_spec() {
  CalendarSpec spec{.name = "Diku", .weekdays = usual_week(), .rate = {hour, 75}};
  for (int month = 1; month <= 17; ++month) {
    spec.months.push_back({support::cat("Month ", month), 35});
  }
  spec.seasons = {{"Spring", 5, 1, 5 * hour, 21 * hour},
                  {"Summer", 9, 1, 5 * hour, 21 * hour},
                  {"Autumn", 13, 1, 5 * hour, 21 * hour},
                  {"Winter", 17, 1, 5 * hour, 21 * hour}};
  return spec;
}

}  // namespace

Calendar::Calendar() {
  // Every `GameClockOptions` makes one, so they share their tables.
  static const Calendar shared(default_spec());
  shape_ = shared.shape_;
}

Calendar Calendar::gregorian() { return Calendar(gregorian_spec()); }

Calendar Calendar::diku() { return Calendar(diku_spec()); }

}  // namespace orrery
