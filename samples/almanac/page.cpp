#include "page.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace almanac {
namespace {

using orrery::Calendar;
using orrery::Date;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

std::size_t characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

/// A name of four letters is clearer whole than cut to three.
std::string abbreviate(std::string_view name) {
  if (characters(name) <= 4) return std::string(name);
  std::string start;
  for (const char byte : name) {
    if (starts_character(byte) && characters(start) == 3) break;
    start += byte;
  }
  return start;
}

void print_facts(std::ostream& out, const Calendar& calendar, const Date& date) {
  if (!calendar.spec().weekdays.empty()) {
    const Calendar::Item weekday = calendar.weekday(date);
    out << "Weekday: " << (weekday.number == 0 ? "none (outside the week)" : weekday.name) << '\n';
  }
  if (const Calendar::Item season = calendar.season(date); season.number != 0) {
    out << "Season:  " << season.name << '\n';
  }
  const Calendar::Daylight light = calendar.daylight(date);
  const auto time = [&](const Date& at) {
    return *calendar.format(at, "{hour12}:{minute} {am_pm}");
  };
  if (light.sunrise == light.sunset) {
    out << "Sun:     does not rise\n";
  } else {
    out << "Sun:     rises at " << time(light.sunrise) << ", sets at " << time(light.sunset)
        << '\n';
  }
  for (const Calendar::MoonPhase& moon : calendar.moons(date)) {
    out << "Moon:    " << moon.phase;
    if (moon.moon != "Moon") out << " (" << moon.moon << ')';
    out << '\n';
  }
}

/// Aligns the cells to the right in equal columns.
void print_rows(std::ostream& out, const std::vector<std::string>& cells, std::size_t columns) {
  std::size_t width = 0;
  for (const std::string& cell : cells) width = std::max(width, characters(cell));
  for (std::size_t first = 0; first < cells.size(); first += columns) {
    std::string row;
    for (std::size_t at = first; at < std::min(first + columns, cells.size()); ++at) {
      row.append(width + 1 - characters(cells[at]), ' ').append(cells[at]);
    }
    out << row.substr(0, row.find_last_not_of(' ') + 1) << '\n';
  }
}

void print_month(std::ostream& out, const Calendar& calendar, const Date& today) {
  constexpr std::size_t columns_without_week = 10;
  const std::vector<std::string>& weekdays = calendar.spec().weekdays;
  const int first_weekday = calendar.weekday({today.year, today.month, 1}).number;

  // Each cell ends with a space or a bracket, so that today's digits stay in their column.
  std::vector<std::string> cells;
  if (first_weekday != 0) {
    for (const std::string& weekday : weekdays) cells.push_back(abbreviate(weekday) + ' ');
    cells.resize(cells.size() + static_cast<std::size_t>(first_weekday - 1));
  }
  for (int day = 1; day <= calendar.days_in_month(today.year, today.month); ++day) {
    const char* const pattern = day == today.day ? "[{day}]" : "{day} ";
    cells.push_back(*calendar.format({today.year, today.month, day}, pattern));
  }
  out << *calendar.format(today, "{month}, Year {year}") << '\n';
  print_rows(out, cells, first_weekday == 0 ? columns_without_week : weekdays.size());
}

}  // namespace

void print_page(std::ostream& out, const Calendar& calendar, const Date& date) {
  out << calendar.describe(date) << '\n';
  print_facts(out, calendar, date);
  out << '\n';
  print_month(out, calendar, date);
}

}  // namespace almanac
