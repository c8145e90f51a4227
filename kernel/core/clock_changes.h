#pragma once

// Making and changing clocks. These are the calls of `Clock` with the same names.

#include <string_view>

#include "core/state.h"
#include "orrery/clock.h"

namespace orrery::core {

/// Whether the clock is not the root; if it is, `call` is refused.
bool require_changeable(State& state, const ClockNode& clock, std::string_view call);

Pid add_clock(State& state, ClockNode& parent, const ClockOptions& options);
bool set_rate(State& state, ClockNode& clock, Rate rate);
bool set_paused(State& state, ClockNode& clock, bool paused);
bool move_to(State& state, ClockNode& clock, ClockNode& parent);
bool jump(State& state, ClockNode& clock, Time distance);
bool delay(State& state, ClockNode& clock, Time duration);

}  // namespace orrery::core
