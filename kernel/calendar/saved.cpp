#include "calendar/saved.h"

#include <optional>
#include <unordered_set>
#include <variant>

#include "calendar/years.h"
#include "orrery/bytes.h"
#include "support/hash.h"
#include "support/text.h"

namespace orrery::calendars {
namespace {

constexpr std::uint32_t version = 1;

// A field of a valid pattern is never negative.
constexpr int unset = -1;

void write(ByteWriter& out, Every every) { out.write(every); }

void write(ByteWriter& out, const DatePattern& pattern) {
  out.write(pattern.month.value_or(unset), pattern.day.value_or(unset), pattern.weekday,
            pattern.hour.value_or(unset), pattern.minute.value_or(unset));
}

void write(ByteWriter& out, const MoonPattern& pattern) { out.write(pattern.moon, pattern.phase); }

void write(ByteWriter& out, const Date& date) {
  out.write(date.year, date.month, date.day, date.hour, date.minute, date.second);
}

std::optional<int> read_field(ByteReader& in) {
  int value = 0;
  in.read(value);
  return value == unset ? std::nullopt : std::optional(value);
}

void read(ByteReader& in, Every& every) { in.read(every); }

void read(ByteReader& in, DatePattern& pattern) {
  pattern.month = read_field(in);
  pattern.day = read_field(in);
  in.read(pattern.weekday);
  pattern.hour = read_field(in);
  pattern.minute = read_field(in);
}

void read(ByteReader& in, MoonPattern& pattern) { in.read(pattern.moon, pattern.phase); }

void read(ByteReader& in, Date& date) {
  in.read(date.year, date.month, date.day, date.hour, date.minute, date.second);
}

/// Stands in place of the index of a pattern that goes on with these fields.
constexpr std::size_t longer_pattern = 4;
auto later_fields(auto& pattern) {
  return std::tie(pattern.last_day, pattern.every_hours, pattern.every_days);
}

/// Makes `when` the alternative with that index. False if there is none.
bool select(When& when, std::size_t index) {
  if (index == longer_pattern) index = 1;
  if (index == 1) when.emplace<1>();
  if (index == 2) when.emplace<2>();
  if (index == 3) when.emplace<3>();
  return when.index() == index;
}

}  // namespace

std::uint64_t hash_shape(const Dates& dates) {
  const CalendarSpec& spec = dates.calendar().spec();
  ByteWriter out;
  if (dates.zone()) out.write(std::string_view("real time"));
  out.write(spec.hours_in_day, spec.minutes_in_hour, spec.seconds_in_minute, spec.leap.rule);
  const bool leaps = spec.leap.rule != CalendarSpec::LeapRule::none;
  if (leaps) out.write(LeapYears(spec.leap).period(), spec.leap.from);
  for (const CalendarSpec::Month& month : spec.months) {
    out.write(month.days, leaps ? month.leap_days.value_or(month.days) : 0);
  }
  return support::mix(0, out.bytes());
}

std::uint64_t hash_details(const Dates& dates) {
  const CalendarSpec& spec = dates.calendar().spec();
  ByteWriter out;
  if (const auto& zone = dates.zone()) out.write(zone->name());
  out.write(spec.first_weekday, spec.first_weekday_year, spec.weekdays.size(), spec.seasons.size());
  for (const std::string& weekday : spec.weekdays) out.write(weekday);
  for (const CalendarSpec::Month& month : spec.months) {
    out.write(month.outside_week, month.first_weekday.value_or(0));
  }
  for (const CalendarSpec::Season& season : spec.seasons) {
    out.write(season.month, season.day, season.sunrise.value_or(0), season.sunset.value_or(0));
  }
  for (const CalendarSpec::Moon& moon : spec.moons) {
    write(out, moon.new_moon);
    out.write(moon.name, moon.cycle, moon.offset, moon.reset, moon.reset_every, moon.phases.size());
    for (const CalendarSpec::Phase& phase : moon.phases) {
      out.write(phase.name, phase.length, phase.full);
    }
  }
  return support::mix(0, out.bytes());
}

std::string encode(const Saved& saved) {
  ByteWriter out;
  out.write(version, saved.shape, saved.details, saved.calendar_name, saved.clock,
            saved.origin.second, saved.origin.time, saved.schedules.size());
  for (const auto& [pid, schedule] : saved.schedules) {
    const DatePattern* const pattern = std::get_if<DatePattern>(&schedule.when);
    const bool longer =
        pattern != nullptr && (pattern->last_day || pattern->every_hours || pattern->every_days);
    out.write(pid, schedule.work.kind, schedule.work.payload,
              longer ? longer_pattern : schedule.when.index());
    std::visit([&](const auto& when) { write(out, when); }, schedule.when);
    if (longer) out.write(later_fields(*pattern));
  }
  return out.take();
}

absl::StatusOr<Saved> decode(std::string_view bytes) {
  ByteReader in(bytes);
  std::uint32_t found_version = 0;
  if (in.read(found_version) && found_version != version) {
    return absl::FailedPreconditionError(
        support::cat("it has version ", found_version, ", but this program reads ", version));
  }
  Saved saved;
  in.read(saved.shape, saved.details, saved.calendar_name, saved.clock, saved.origin.second,
          saved.origin.time);
  for (std::size_t left = in.read_count(5); left > 0 && in.ok(); --left) {
    auto& [pid, schedule] = saved.schedules.emplace_back();
    std::size_t index = 0;
    in.read(pid, schedule.work.kind, schedule.work.payload, index);
    if (!select(schedule.when, index)) return absl::DataLossError("a schedule is of no known sort");
    std::visit([&](auto& when) { read(in, when); }, schedule.when);
    if (index == longer_pattern) {
      auto fields = later_fields(std::get<DatePattern>(schedule.when));
      in.read(fields);
    }
  }
  if (absl::Status status = in.finish(); !status.ok()) return status;
  return saved;
}

absl::Status check_pids(const Saved& saved, std::string_view name, const LoadScope& scope) {
  using support::cat;
  const std::optional<LoadScope::Item> clock = scope.find(saved.clock);
  const bool ended = !saved.clock && scope.whole;
  if (!ended &&
      (!clock || !clock->is_clock || clock->name != name || (scope.whole && !clock->parent))) {
    return absl::DataLossError("its clock is missing or is not its own");
  }
  const std::string kind = cat(timetable_prefix, name);
  std::unordered_set<Pid> seen;
  for (const auto& [pid, schedule] : saved.schedules) {
    const std::optional<LoadScope::Item> event = scope.find(pid);
    if (!event || !seen.insert(pid).second) {
      return absl::DataLossError(cat("event ", pid.value(), " is missing or listed twice"));
    }
    if (event->is_clock || event->parent != saved.clock || event->kind != kind) {
      return absl::DataLossError(cat("event ", pid.value(), " is not one of its schedules"));
    }
    if (schedule.work.payload.size() > max_payload_bytes || is_timetable_kind(schedule.work.kind)) {
      return absl::DataLossError(cat("the work of event ", pid.value(), " is not allowed"));
    }
  }
  return absl::OkStatus();
}

}  // namespace orrery::calendars
