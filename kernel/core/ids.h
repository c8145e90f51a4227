#pragma once

// How pids and queue entries name the places of the core's tables.

#include <cstdint>

#include "orrery/pid.h"
#include "queue/entry.h"
#include "support/table.h"

namespace orrery::core {

using queue::Entry;
using queue::Order;
using support::Index;
using support::no_index;

/// A pid is a generation above an index above one bit that tells clocks from events. A place whose
/// generations run out is never used again.
inline constexpr std::uint32_t retired_generation = 0x3FFF'FFFF;

constexpr Pid event_pid(Index index, std::uint32_t generation) {
  return Pid(std::uint64_t{generation} << 32U | index << 1U);
}
constexpr Pid clock_pid(Index index, std::uint32_t generation) {
  return Pid(event_pid(index, generation).value() | 1U);
}
inline constexpr Pid root_pid = clock_pid(0, 0);

constexpr bool is_clock(Pid pid) { return (pid.value() & 1U) != 0; }
constexpr Index index_of(Pid pid) { return static_cast<Index>(pid.value()) >> 1U; }
constexpr std::uint32_t generation_of(Pid pid) {
  return static_cast<std::uint32_t>(pid.value() >> 32U);
}

/// The target of an entry in a clock's queue is the index of one of its own events; or for the
/// *offer* of a child clock, that clock's index with this bit.
inline constexpr std::uint32_t offer_bit = 0x8000'0000;

constexpr bool is_offer(std::uint32_t target) { return (target & offer_bit) != 0; }
constexpr Index offering_clock(std::uint32_t target) { return target & ~offer_bit; }

}  // namespace orrery::core
