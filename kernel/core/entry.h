#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "orrery/event.h"
#include "orrery/pid.h"
#include "orrery/time.h"
#include "support/hash.h"

namespace orrery::core {

/// A position in one of the engine's tables.
using Index = std::uint32_t;
inline constexpr Index no_index = 0x7FFF'FFFF;

/// A pid is a generation above an index above one bit that tells clocks from events. A table
/// position whose generations run out is never used again.
inline constexpr std::uint32_t retired_generation = 0x7FFF'FFFF;

constexpr Pid event_pid(Index index, std::uint32_t generation) {
  return Pid(std::uint64_t{generation} << 32U | index << 1U);
}
constexpr Pid clock_pid(Index index, std::uint32_t generation) {
  return Pid(event_pid(index, generation).value() | 1U);
}
constexpr bool is_clock(Pid pid) { return (pid.value() & 1U) != 0; }
constexpr Index index_of(Pid pid) { return static_cast<Index>(pid.value()) >> 1U; }
constexpr std::uint32_t generation_of(Pid pid) {
  return static_cast<std::uint32_t>(pid.value() >> 32U);
}

/// Priority, inverted, above a sequence number, so that one comparison breaks a tie.
using Order = std::uint64_t;
inline constexpr Order no_order = std::numeric_limits<Order>::max();
inline constexpr unsigned sequence_bits = 61;
inline constexpr std::uint64_t sequence_mask = (std::uint64_t{1} << sequence_bits) - 1;

constexpr Order make_order(Priority priority, std::uint64_t sequence) {
  return (static_cast<Order>(Priority::highest) - static_cast<Order>(priority)) << sequence_bits |
         sequence;
}
constexpr Priority priority_of(Order order) {
  return static_cast<Priority>(static_cast<Order>(Priority::highest) - (order >> sequence_bits));
}

/// Hands out scheduler-wide sequence numbers, in order or shuffled.
struct Sequencer {
  std::uint64_t issued = 0;
  std::optional<std::uint64_t> shuffle;

  Order next(Priority priority) {
    const std::uint64_t sequence = issued++;
    if (shuffle) [[unlikely]] {
      return make_order(priority, permute(sequence, support::scramble(*shuffle)));
    }
    return make_order(priority, sequence);
  }

  // Each step is reversible in 61 bits, so no two events get one number.
  static constexpr std::uint64_t permute(std::uint64_t bits, std::uint64_t key) {
    for (int round = 0; round < 3; ++round) {
      bits = ((bits + key) * multiplier) & sequence_mask;
      bits ^= bits >> 31U;
    }
    return bits;
  }

  /// Whether `next` has returned this order.
  [[nodiscard]] constexpr bool has_issued(Order order) const {
    std::uint64_t bits = order & sequence_mask;
    for (int round = 0; shuffle && round < 3; ++round) {
      bits = ((bits ^ bits >> 31U) * inverse - support::scramble(*shuffle)) & sequence_mask;
    }
    return bits < issued;
  }

  static constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15U;
  static constexpr std::uint64_t inverse = 0xF1DE83E19937733DU;
  static_assert(multiplier * inverse == 1);
};

/// What a clock's queue holds: one of its own events, or the offer of a child clock.
/// A cancelled entry stays until it surfaces or is purged; its target no longer matches it.
struct Entry {
  Time time;
  Order order;
  /// The event's slot, or the child clock.
  Index index;
  /// Zero for an event; for an offer, the child's count of offers, which is odd.
  std::uint32_t stamp;

  [[nodiscard]] constexpr bool is_offer() const { return stamp != 0; }
};

inline constexpr Entry no_entry{never, no_order, no_index, 0};

constexpr bool before(const Entry& first, const Entry& second) {
  return first.time < second.time || (first.time == second.time && first.order < second.order);
}

}  // namespace orrery::core
