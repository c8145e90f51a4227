#pragma once

#include <vector>

#include "core/engine.h"

namespace orrery::core {

/// Lets a clock live through `distance` of its own time while its parent's stands still, even if it
/// or a clock above it is stopped. The clock goes from one event to the next, so what those events
/// do to speeds counts as it would have.
///
/// If the game's code is on the stack, this happens between two events, ahead of all deferred work.
/// Otherwise it happens now, and the result lists the events that were skipped and cancelled.
std::vector<EventInfo> catch_up(Engine& engine, const ClockNode& clock, Time distance,
                                IfMissed usual);

}  // namespace orrery::core
