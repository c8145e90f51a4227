#pragma once

// What the core keeps of an event.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ids.h"
#include "core/kinds.h"
#include "core/names.h"
#include "orrery/detail/callback.h"
#include "orrery/event.h"
#include "support/builtins.h"
#include "support/short_text.h"

namespace orrery::core {

/// The options of an event that never change, in one byte.
class Traits {
 public:
  constexpr Traits() = default;
  constexpr Traits(bool transient, bool self_armed, IfThrows if_throws,
                   std::optional<IfMissed> if_missed)
      : bits_(static_cast<std::uint8_t>(
            (transient ? 1U : 0U) | (self_armed ? 2U : 0U) |
            (if_throws == IfThrows::carry_on ? 4U : 0U) |
            (if_missed ? std::min(static_cast<unsigned>(*if_missed), 30U) + 1U : 0U) << 3U)) {}

  [[nodiscard]] constexpr bool transient() const { return (bits_ & 1U) != 0; }
  [[nodiscard]] constexpr bool self_armed() const { return (bits_ & 2U) != 0; }
  [[nodiscard]] constexpr IfThrows if_throws() const {
    return (bits_ & 4U) != 0 ? IfThrows::carry_on : IfThrows::end;
  }
  [[nodiscard]] constexpr std::optional<IfMissed> if_missed() const {
    if (bits_ >> 3U == 0) return std::nullopt;
    return static_cast<IfMissed>((bits_ >> 3U) - 1);
  }

  /// False if it was given an `IfMissed` that does not exist.
  [[nodiscard]] constexpr bool valid() const {
    return bits_ >> 3U <= static_cast<unsigned>(IfMissed::freeze) + 1;
  }

  friend constexpr bool operator==(Traits, Traits) = default;

 private:
  std::uint8_t bits_ = 0;
};

/// One event, in one cache line. A one-shot event of a kind, or with a name, needs nothing else.
struct alignas(64) Slot {
  static constexpr std::uint32_t extra_bit = 0x8000'0000;
  static constexpr std::uint8_t long_payload = 0xFF;

  /// A closure's captures, or a kind's payload and a zero byte.
  std::array<char, detail::inline_capture_bytes> storage;
  /// For an event of a kind, its `KindRecord`.
  const detail::CallbackOps* ops;
  /// The time and order of its entry, or while it runs, of the one that it had.
  Time due;
  Order order;
  /// Its `NameId`; or with `extra_bit`, the index of its `Extra`.
  std::uint32_t link;
  queue::Place place;
  /// With `long_payload`, the bytes are kept by its `Rare`.
  std::uint8_t payload_size;
  Traits traits;

  /// It must fit. The new bytes may be part of the old.
  ORRERY_INLINE void set_short_payload(std::string_view payload) {
    support::copy_short(storage.data(), payload);
    storage[payload.size()] = 0;
    payload_size = static_cast<std::uint8_t>(payload.size());
  }

  [[nodiscard]] bool has_extra() const { return (link & extra_bit) != 0; }
  /// Null for a closure.
  [[nodiscard]] const KindRecord* kind() const {
    return ops->shared == nullptr ? nullptr : static_cast<const KindRecord*>(ops);
  }
  /// Whether cancelling it, or its running its course, only frees the slot and the name.
  [[nodiscard]] bool cancels_quietly() const { return !has_extra() && ops->cancels_quietly; }
  [[nodiscard]] bool finishes_quietly() const { return !has_extra() && ops->finishes_quietly; }
};
static_assert(sizeof(Slot) == 64 && detail::inline_payload_bytes < sizeof(Slot::storage));

inline constexpr std::int64_t endless = std::numeric_limits<std::int64_t>::max();

/// What only some events have.
struct alignas(64) Extra {
  /// Zero for a one-shot event, which leaves `calls` and `count` unused.
  Time period{};
  /// The due time of the last call; before the first, the time of scheduling. For a one-shot event
  /// it is the time from which downtime has put it off, or `never`.
  Time previous = never;
  std::int64_t calls = 0;
  std::int64_t count = endless;
  /// The calls before the next one that downtime left out.
  std::int64_t missed = 0;
  /// Its family in the `ZeroDelayGuard`, or zero.
  std::uint64_t family = 0;
  NameId name = no_name;
  /// In the `HookStore`.
  Index hooks = no_index;
  Index rare = no_index;
  /// In `Holds`.
  Index hold = no_index;

  [[nodiscard]] bool continuous() const { return period != Time::zero(); }
  /// Whether a call follows the one that is running.
  [[nodiscard]] bool repeats() const { return continuous() && calls < count - 1; }

  void count_call(Time due) {
    previous = continuous() ? due : never;
    calls += calls < endless - 1 ? 1 : 0;
    missed = 0;
  }
};
static_assert(sizeof(Extra) == 64);

/// What few events with an `Extra` have.
struct Rare {
  std::string long_payload;
  /// None is there twice.
  std::vector<NameId> tags;
  /// The range of a period that is drawn as each call starts, and the stream that it comes from.
  Time shortest{};
  Time longest{};
  NameId stream = no_name;

  [[nodiscard]] bool drawn() const { return stream != no_name; }
};

}  // namespace orrery::core
