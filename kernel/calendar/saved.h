#pragma once

// A game clock's section of a save. docs/calendars.md has the layout.

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "calendar/timetable.h"

namespace orrery::calendars {

struct Saved {
  /// Hashes of the rules that give a second its date, and of those that place schedules on dates.
  std::uint64_t shape = 0;
  std::uint64_t details = 0;
  std::string calendar_name{};
  /// Null if it has ended.
  Pid clock{};
  Origin origin{};
  std::vector<std::pair<Pid, Schedule>> schedules{};
};

std::uint64_t hash_shape(const Dates& dates);
std::uint64_t hash_details(const Dates& dates);

std::string encode(const Saved& saved);
/// Checks the form of the bytes, but not what they say.
absl::StatusOr<Saved> decode(std::string_view bytes);
/// Checks the game clock of that name against the file's clocks and events. It needs no calendar.
absl::Status check_pids(const Saved& saved, std::string_view name, const LoadScope& scope);

}  // namespace orrery::calendars
