#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <vector>

namespace orrery::testing {

/// Empty if ORRERY_SEEDS is.
const absl::StatusOr<std::vector<std::uint64_t>>& seeds_from_environment();

}  // namespace orrery::testing
