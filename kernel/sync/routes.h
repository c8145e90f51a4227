#pragma once

#include <span>
#include <vector>

#include "sync/fit.h"

namespace orrery::sync {

/// Cuts the samples wherever the least round trip changes by more than queueing explains.
/// It looks at round trips alone, since those do not depend on the skew. A few samples beside each
/// cut are left out.
std::vector<std::span<const Sample>> split_into_routes(std::span<const Sample> samples);

}  // namespace orrery::sync
