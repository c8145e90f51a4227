#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "orrery/event.h"
#include "orrery/pid.h"
#include "orrery/time.h"
#include "support/builtins.h"
#include "support/hash.h"

namespace orrery::core {

/// A position in one of the engine's tables.
using Index = std::uint32_t;
inline constexpr Index no_index = 0x7FFF'FFFF;

/// A pid is a generation above an index above one bit that tells clocks from events. A table
/// position whose generations run out is never used again.
inline constexpr std::uint32_t retired_generation = 0x3FFF'FFFF;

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

  Order next(Priority priority) { return next_like(make_order(priority, 0)); }

  /// With the priority of another order.
  ORRERY_INLINE Order next_like(Order other) {
    std::uint64_t sequence = issued++;
    if (shuffle) [[unlikely]] {
      sequence = permute(sequence, *shuffle);
    }
    return (other & ~sequence_mask) | sequence;
  }

  // Each step is reversible in 61 bits, so no two events get one number.
  ORRERY_NOINLINE static std::uint64_t permute(std::uint64_t bits, std::uint64_t seed) {
    const std::uint64_t key = support::scramble(seed);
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

/// A slot's generation above two bits of state. Tags lie together, apart from the slots, so that
/// cancelling a simple event, or asking whether it is cancelled, does not wait for its slot.
struct Tag {
  enum State : std::uint8_t {
    vacant = 0,
    /// Pending or running; its slot tells the rest.
    general = 1,
    /// Queued on the root as it was first scheduled, with no `Extra` and no destructor.
    simple = 3,
  };

  static constexpr std::uint32_t make(std::uint32_t generation, State state) {
    return generation << 2U | state;
  }
  static constexpr std::uint32_t generation(std::uint32_t tag) { return tag >> 2U; }
  static constexpr State state(std::uint32_t tag) { return static_cast<State>(tag & 3U); }
  static constexpr std::uint32_t as(std::uint32_t tag, State state) { return (tag & ~3U) | state; }
  /// Vacant, in the next generation.
  static constexpr std::uint32_t ended(std::uint32_t tag) { return (tag | 3U) + 1; }
};

/// What a clock's queue holds: one of its own events, or the offer of a child clock.
/// A cancelled entry stays until it surfaces or is purged; its target no longer matches it.
struct Entry {
  Time time;
  Order order;
  /// The event's slot; or the child clock, with `offer_flag`.
  Index target;
  /// The event's `Tag`, or four times the child's count of offers, when the entry was made.
  std::uint32_t stamp;

  static constexpr Index offer_flag = 0x8000'0000;
  [[nodiscard]] constexpr bool is_offer() const { return (target & offer_flag) != 0; }
  [[nodiscard]] constexpr bool is_simple() const {
    return (stamp & (Tag::simple ^ Tag::general)) != 0;
  }
  [[nodiscard]] constexpr Index child() const { return target & ~offer_flag; }
};

inline constexpr Entry no_entry{never, no_order, 0, 0};

constexpr bool before(const Entry& first, const Entry& second) {
  return first.time < second.time || (first.time == second.time && first.order < second.order);
}

}  // namespace orrery::core
