#pragma once

#include <absl/status/statusor.h>

#include <cstdint>

#include "calendar/shape.h"
#include "orrery/date.h"

namespace orrery::calendars {

/// The second of the first match from `from` on, which may lie beyond the last year. For a single
/// date it is that date's, wherever it lies. It fails if nothing can ever match.
absl::StatusOr<std::int64_t> first_match(const Shape& shape, const When& when, std::int64_t from);

}  // namespace orrery::calendars
