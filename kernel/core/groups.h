#pragma once

// Events by tag. These are the calls of `Clock` with the same names.

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/state.h"

namespace orrery::core {

[[nodiscard]] std::vector<Pid> tagged(State& state, const ClockNode& top, std::string_view tag,
                                      Reach reach);
std::size_t cancel_tagged(State& state, const ClockNode& clock, std::string_view tag, Reach reach);
std::size_t delay_tagged(State& state, const ClockNode& clock, std::string_view tag, Time duration,
                         Reach reach);

}  // namespace orrery::core
