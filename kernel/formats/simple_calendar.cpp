// The file counts months and days from 0, and a `CalendarSpec` from 1.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "formats/encoding.h"
#include "formats/file.h"
#include "formats/json.h"
#include "formats/number.h"
#include "orrery/formats.h"

namespace orrery {
namespace {

using formats::JsonNode;
using formats::same_name;
using support::cat;
using Spec = CalendarSpec;

constexpr int max_days = Spec::max_days_in_year;
constexpr std::int64_t max_cycle_days = Spec::max_moon_cycle / Spec::moon_day;
static_assert(Spec::moon_day == formats::million);

std::vector<JsonNode> items_if_any(const JsonNode& list) {
  return list ? list.items() : std::vector<JsonNode>();
}
std::string text_if_any(const JsonNode& node) { return node ? node.text() : ""; }
bool is_set(const JsonNode& node) { return node && node.boolean(); }
int read_year(const JsonNode& node) { return node.integer(-max_year, max_year); }
std::string read_name(const JsonNode& item) {
  return std::string(formats::trim(item["name"].text()));
}

std::int64_t day_length(const Spec& spec) {
  return std::int64_t{spec.hours_in_day} * spec.minutes_in_hour * spec.seconds_in_minute;
}

int read_time_of_day(const JsonNode& node) {
  return node ? node.integer(0, Spec::max_seconds_in_day) : 0;
}

void read_time(const JsonNode& time, Spec& spec) {
  constexpr int most = 1'000'000;
  // Without a ratio, the program that wrote the file keeps real time.
  spec.rate = 1;
  if (!time) return;
  spec.hours_in_day = time["hoursInDay"].integer(1, most);
  spec.minutes_in_hour = time["minutesInHour"].integer(1, most);
  spec.seconds_in_minute = time["secondsInMinute"].integer(1, most);
  if (day_length(spec) > Spec::max_seconds_in_day) {
    time.refuse(cat("its day must have at most ", Spec::max_seconds_in_day, " seconds"));
  }
  if (const JsonNode ratio = time["gameTimeRatio"]) {
    spec.rate = {ratio.millionths(0, Rate::max_term), formats::million};
    if (!spec.rate.valid()) ratio.refuse("a number that large must have fewer decimals");
  }
}

void read_week_and_years(const JsonNode& calendar, Spec& spec) {
  for (const JsonNode& weekday : items_if_any(calendar["weekdays"])) {
    spec.weekdays.push_back(read_name(weekday));
  }
  const JsonNode year = calendar["year"];
  spec.year_prefix = text_if_any(year["prefix"]);
  spec.year_suffix = text_if_any(year["postfix"]);
  spec.first_weekday_year = year["yearZero"] ? read_year(year["yearZero"]) : 0;
  // Removing weekdays in the editor can leave this past the last one, where it wraps.
  if (const JsonNode first = year["firstWeekday"]; first && !spec.weekdays.empty()) {
    spec.first_weekday =
        first.integer(0, Spec::max_items) % static_cast<int>(spec.weekdays.size()) + 1;
  }
}

Spec::Leap read_leap(const JsonNode& node) {
  Spec::Leap leap;
  const std::string rule = node ? node["rule"].text() : "none";
  if (same_name(rule, "none")) return leap;
  if (const JsonNode from = node["startingYear"]) leap.from = read_year(from);
  if (same_name(rule, "gregorian")) {
    leap.rule = Spec::LeapRule::gregorian;
  } else if (same_name(rule, "custom")) {
    leap.every = node["customMod"].integer(0, Spec::max_period);
    if (leap.every > 0) leap.rule = Spec::LeapRule::every;
  } else {
    node["rule"].refuse("must be none, gregorian or custom");
  }
  return leap;
}

Spec::Month read_month(const JsonNode& node, const Spec& spec) {
  Spec::Month month{read_name(node), node["numberOfDays"].integer(0, max_days)};
  if (const JsonNode days = node["numberOfLeapYearDays"])
    month.leap_days = days.integer(0, max_days);
  month.outside_week = is_set(node["intercalary"]) && !is_set(node["intercalaryInclude"]);
  if (const JsonNode first = node["startingWeekday"]; first && !spec.weekdays.empty()) {
    month.first_weekday = first.integer(1, std::ssize(spec.weekdays));
  }
  if (const JsonNode offset = node["numericRepresentationOffset"]) {
    month.day_offset = offset.integer(-max_days, max_days);
  }
  return month;
}

Spec::Season read_season(const JsonNode& node, const Spec& spec) {
  const int index = node["startingMonth"].integer(0, std::ssize(spec.months) - 1);
  const Spec::Month& month = spec.months.at(static_cast<std::size_t>(index));
  const int days = std::max({month.days, month.leap_days.value_or(0), 1});
  Spec::Season season{read_name(node), index + 1, node["startingDay"].integer(0, days - 1) + 1};

  const int sunrise = read_time_of_day(node["sunriseTime"]);
  const int sunset = read_time_of_day(node["sunsetTime"]);
  if (sunset < sunrise) node["sunsetTime"].refuse(cat("must not be before sunriseTime, ", sunrise));
  // Both are zero until the user sets them, and stay as they were when the day is made shorter.
  if (sunset > 0 && sunset <= day_length(spec)) {
    const int last_second = static_cast<int>(day_length(spec) - 1);
    season.sunrise = std::min(sunrise, last_second);
    season.sunset = std::min(sunset, last_second);
  }
  return season;
}

Spec::Phase read_phase(const JsonNode& node) {
  Spec::Phase phase{read_name(node), node["length"].millionths(0, max_cycle_days)};
  // The name may be in any language, but the icon is not.
  phase.full = node["icon"] ? same_name(node["icon"].text(), "full")
                            : same_name(phase.name, "Full Moon") || same_name(phase.name, "Full");
  return phase;
}

void read_first_new_moon(const JsonNode& node, const Spec& spec, Spec::Moon& moon) {
  // Published presets have a month of -1, which the program takes as the first, and days past the
  // month's end.
  moon.new_moon = {read_year(node["year"]),
                   std::max(node["month"].integer(-1, std::ssize(spec.months) - 1), 0) + 1,
                   std::max(node["day"].integer(-1, max_days - 1), 0) + 1};
  const std::string reset = node["yearReset"] ? node["yearReset"].text() : "none";
  if (same_name(reset, "leap-year")) {
    moon.reset = Spec::MoonReset::leap_year;
  } else if (same_name(reset, "x-years")) {
    moon.reset = Spec::MoonReset::every;
    moon.reset_every = node["yearX"].integer(1, Spec::max_period);
  } else if (!same_name(reset, "none")) {
    node["yearReset"].refuse("must be none, leap-year or x-years");
  }
}

Spec::Moon read_moon(const JsonNode& node, const Spec& spec) {
  Spec::Moon moon{read_name(node), node["cycleLength"].millionths(0, max_cycle_days)};
  if (moon.cycle == 0) node["cycleLength"].refuse("must be above 0");
  if (const JsonNode adjust = node["cycleDayAdjust"]) {
    moon.offset = adjust.millionths(-max_cycle_days, max_cycle_days);
  }
  read_first_new_moon(node["firstNewMoon"], spec, moon);
  for (const JsonNode& phase : items_if_any(node["phases"]))
    moon.phases.push_back(read_phase(phase));
  return moon;
}

Spec read_spec(const JsonNode& node) {
  Spec spec{.name = text_if_any(node["name"]), .leap = read_leap(node["leapYear"])};
  read_time(node["time"], spec);
  read_week_and_years(node, spec);
  for (const JsonNode& month : node["months"].items())
    spec.months.push_back(read_month(month, spec));
  if (spec.months.empty()) {
    node["months"].refuse("there must be at least one");
    return spec;
  }
  for (const JsonNode& season : items_if_any(node["seasons"])) {
    spec.seasons.push_back(read_season(season, spec));
  }
  for (const JsonNode& moon : items_if_any(node["moons"]))
    spec.moons.push_back(read_moon(moon, spec));
  return spec;
}

Date read_date(const JsonNode& node, const Calendar& calendar) {
  const Spec& spec = calendar.spec();
  const Date day{read_year(node["year"]), node["month"].integer(0, std::ssize(spec.months) - 1) + 1,
                 node["day"].integer(0, max_days) + 1};
  if (const int days = calendar.days_in_month(day.year, day.month); day.day > days) {
    node["day"].refuse(cat("days count from 0 here, and ",
                           spec.months.at(static_cast<std::size_t>(day.month - 1)).name,
                           " of year ", day.year, " has ", days));
  }
  const int seconds = node["seconds"] ? node["seconds"].integer(0, day_length(spec) - 1) : 0;
  return calendar.to_date(calendar.to_seconds(day) + seconds);
}

JsonNode choose_export(const JsonNode& root, std::string_view name) {
  if (const JsonNode version = root["exportVersion"];
      version && version.integer(0, max_year) != 2) {
    version.refuse("only version 2 is known");
  }
  const JsonNode list = root["calendars"];
  std::string names;
  for (const JsonNode& each : list.items()) {
    const std::string its_name = text_if_any(each["name"]);
    if (name.empty() || its_name == name || text_if_any(each["id"]) == name) return each;
    names += cat(names.empty() ? "" : ", ", support::quote(its_name));
  }
  list.refuse(names.empty() ? "the export must include a calendar"
                            : cat("none is named ", support::quote(name), "; there are ", names));
  return root;
}

JsonNode choose(const JsonNode& root, std::string_view name) {
  if (root["calendars"] || root["exportVersion"]) return choose_export(root, name);
  if (root["monthSettings"]) {
    root["exportVersion"].refuse(
        "must be 2: import this file into Simple Calendar 2 and export it");
  } else if (!root["calendar"] && !root["months"]) {
    root["calendar"].refuse("a preset of Simple Calendar has it, and an export has 'calendars'");
  }
  JsonNode only = root["calendar"] ? root["calendar"] : root;
  if (!name.empty() && text_if_any(only["name"]) != name && text_if_any(only["id"]) != name) {
    only["name"].refuse(cat(support::quote(name), " was asked for"));
  }
  return only;
}

}  // namespace

absl::StatusOr<CalendarFile> parse_calendar(std::string_view bytes,
                                            const CalendarFileOptions& options) {
  const absl::StatusOr<std::shared_ptr<const nlohmann::json>> document = formats::parse_json(bytes);
  if (!document.ok()) return document.status();
  absl::Status status;
  const JsonNode node = choose(JsonNode(**document, status), options.name);
  Spec spec = read_spec(node);
  if (!status.ok()) return status;
  const absl::StatusOr<Calendar> calendar = Calendar::create(std::move(spec));
  if (!calendar.ok()) return calendar.status();

  CalendarFile file{*calendar};
  if (const JsonNode date = node["currentDate"]) file.date = read_date(date, *calendar);
  if (!status.ok()) return status;
  return file;
}

absl::StatusOr<CalendarFile> load_calendar(const std::filesystem::path& path,
                                           const CalendarFileOptions& options) {
  return formats::parse_file(
      path, max_json_bytes, [&](std::string_view bytes) { return parse_calendar(bytes, options); });
}

}  // namespace orrery
