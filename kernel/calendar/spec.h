#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <string_view>

#include "orrery/calendar_spec.h"

namespace orrery::calendars {

/// Fails with "`field` is 3, but must be from 0 to 2".
absl::Status check_range(std::string_view field, std::int64_t value, std::int64_t least,
                         std::int64_t most);

/// Its limits keep every sum of seconds or of moon days within 64 bits.
absl::Status check_spec(const CalendarSpec& spec);

/// Gives a valid description its sunrises, sunsets, twilight and phases where it has none.
CalendarSpec with_defaults(CalendarSpec spec);

}  // namespace orrery::calendars
