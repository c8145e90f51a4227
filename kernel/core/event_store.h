#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "core/entry.h"
#include "core/table.h"
#include "orrery/detail/callback.h"
#include "orrery/event.h"
#include "support/builtins.h"

namespace orrery::core {

/// One event, in one cache line. A plain one-shot event needs nothing else.
struct alignas(64) Slot {
  static constexpr std::uint32_t extra_flag = 0x8000'0000;

  std::array<std::byte, detail::inline_capture_bytes> storage;
  /// Null when `storage` holds no callback.
  const detail::CallbackOps* ops = nullptr;
  /// `no_order` once the event has ended, which is what makes its queue entry dead.
  Order order = no_order;
  Time due{};
  std::uint32_t generation = 0;
  /// The event's clock; or its `Extra`, with `extra_flag`; or, in a free slot, the next free one.
  std::uint32_t link = no_index;

  [[nodiscard]] bool has_extra() const { return (link & extra_flag) != 0; }
};
static_assert(sizeof(Slot) == 64);

inline constexpr std::int64_t endless = std::numeric_limits<std::int64_t>::max();

/// What only some events and clocks have. Running an event reads only the first cache line.
struct alignas(64) Extra {
  struct Facts {
    /// Zero for a one-shot event.
    Time period{};
    /// The due time of the last call; before the first, the time of scheduling.
    Time previous{};
    std::int64_t calls = 0;
    std::int64_t count = endless;
    /// The `ZeroDelayGuard` family, or zero.
    std::uint64_t family = 0;
    Index clock = no_index;
    Index kind = no_index;
    Index hook = no_index;
    /// Neighbours in the `NameIndex`, if `indexed`.
    Index previous_namesake = no_index;
    Index next_namesake = no_index;
    bool indexed = false;
    bool transient = false;
    bool holding = false;
  };

  Facts facts;
  std::string name;
  std::string payload;
};

/// Owns every event's slot. Slots are reused last in, first out, at the moment an event ends, so
/// pids depend only on the calls made.
class EventStore {
 public:
  EventStore();
  EventStore(const EventStore&) = delete;
  EventStore& operator=(const EventStore&) = delete;
  ~EventStore();

  Slot& operator[](Index index) const { return slots_[index]; }
  [[nodiscard]] Index size() const { return slots_.size(); }
  [[nodiscard]] Index first_free() const { return free_; }
  [[nodiscard]] Pid pid(Index index) const { return event_pid(index, slots_[index].generation); }

  /// The slot of an event that has not ended, or null.
  [[nodiscard]] ORRERY_INLINE Slot* find(Pid pid) const {
    if (is_clock(pid) || index_of(pid) >= slots_.size()) return nullptr;
    Slot& slot = slots_[index_of(pid)];
    return slot.generation == generation_of(pid) && slot.order != no_order ? &slot : nullptr;
  }

  /// The slot that `take` will use. It stays free until then, so building in it may throw.
  ORRERY_INLINE Index vacant() {
    if (free_ == no_index) [[unlikely]] {
      grow();
    }
    return free_;
  }
  ORRERY_INLINE void take(const Slot& vacant_slot) { free_ = vacant_slot.link; }

  /// Makes the pid and the queue entry stale. The callback stays until `give_back`.
  static ORRERY_INLINE void end(Slot& slot) {
    slot.order = no_order;
    ++slot.generation;
  }
  ORRERY_INLINE void give_back(Index index, Slot& slot) {
    slot.ops = nullptr;
    slot.link = free_;
    if (slot.generation != retired_generation) [[likely]] {
      free_ = index;
    }
  }

  [[nodiscard]] Extra& extra(Index extra_index) const { return extras_[extra_index]; }
  [[nodiscard]] Extra& extra(const Slot& slot) const { return extras_[extra_index(slot)]; }
  [[nodiscard]] static Index extra_index(const Slot& slot) { return slot.link & ~Slot::extra_flag; }
  [[nodiscard]] Index clock_of(const Slot& slot) const {
    return slot.has_extra() ? extra(slot).facts.clock : slot.link;
  }
  /// Gives the event an `Extra` if it has none.
  Extra& ensure_extra(Slot& slot);
  Index take_extra() { return extras_.take(); }
  /// The extra's hook must have been taken.
  void give_back_extra(Index extra_index);

  void set_hook(Extra& owner, const CancelHook& hook);
  /// Empty if there was none.
  CancelHook take_hook(Extra& owner);

  /// For a load: forgets every event, none of which may need a destructor or have a hook, and makes
  /// `count` slots that are not on the free list.
  void reset(Index count);

 private:
  void grow();

  Table<Slot> slots_;
  Index free_ = no_index;
  Pool<Extra> extras_;
  Pool<CancelHook> hooks_;
};

}  // namespace orrery::core
