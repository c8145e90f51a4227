#pragma once

#include <cstdint>
#include <limits>

#include "orrery/time.h"

namespace orrery::queue {

/// Breaks a tie between two times: lower goes first. Its top bits are a rank, of which there are
/// few, and the rest a sequence number, which mostly rises from one entry to the next.
using Order = std::uint64_t;
inline constexpr Order no_order = std::numeric_limits<Order>::max();
inline constexpr unsigned sequence_bits = 61;
inline constexpr std::uint64_t sequence_mask = (std::uint64_t{1} << sequence_bits) - 1;

/// What a queue holds. The time is not negative, and the last two fields are its user's.
struct Entry {
  Time time;
  Order order;
  std::uint32_t target;
  /// Lets the user tell this entry from others that the same target has had.
  std::uint32_t stamp;
};

/// Comes after every real entry, also one that is due `never`.
inline constexpr Entry no_entry{never, no_order, 0, 0};

/// Where a queue has put an entry, which its user keeps in order to remove it.
using Place = std::uint16_t;

constexpr bool before(const Entry& first, const Entry& second) {
  return first.time < second.time || (first.time == second.time && first.order < second.order);
}

}  // namespace orrery::queue
