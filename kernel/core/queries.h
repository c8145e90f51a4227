#pragma once

// Looking things up. Most of these are the calls of `Scheduler` and `Clock` with the same names.

#include <cstddef>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "core/state.h"

namespace orrery::core {

inline constexpr std::size_t all_of_them = std::numeric_limits<std::size_t>::max();

/// Puts the next calls of the earliest `most` of a clock's events of a name in `State::scratch`, in
/// firing order.
void list_named(State& state, ClockNode& clock, std::string_view name, std::size_t most);

[[nodiscard]] Pid find_event(State& state, ClockNode& clock, std::string_view name);
[[nodiscard]] Pid find_clock(State& state, std::string_view name);
[[nodiscard]] std::size_t pending(const State& state);
[[nodiscard]] std::optional<Time> next_due(State& state);
[[nodiscard]] std::optional<Time> remaining(const State& state, Pid pid);
[[nodiscard]] std::string_view name(const State& state, Pid pid);
[[nodiscard]] std::optional<EventInfo> info(const State& state, Pid pid);
[[nodiscard]] std::vector<EventInfo> list_events(const State& state, const ClockNode& clock);
/// The kind and payload of a live event, or of the work that it passes on.
[[nodiscard]] std::optional<Kind> work_of(const State& state, Pid pid);

}  // namespace orrery::core
