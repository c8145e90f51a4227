#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "core/entry.h"
#include "core/table.h"
#include "orrery/detail/callback.h"
#include "orrery/event.h"
#include "support/builtins.h"

namespace orrery::core {

/// One event, in one cache line. A plain one-shot event needs nothing else.
struct alignas(64) Slot {
  static constexpr std::uint32_t extra_flag = 0x8000'0000;
  static constexpr Time longest_stride{std::numeric_limits<std::uint32_t>::max()};
  /// Before this time, adding a stride cannot saturate.
  static constexpr Time stride_limit = never - longest_stride;

  std::array<std::byte, detail::inline_capture_bytes> storage;
  /// In a vacant slot, null or with nothing to destroy.
  const detail::CallbackOps* ops = nullptr;
  /// Tells the event's queue entry from those it had before it was rescheduled or ended.
  Order order = no_order;
  Time due{};
  /// The event's clock; or its `Extra`, with `extra_flag`.
  std::uint32_t link = 0;
  /// The period of an endless closure that is repeating undisturbed; otherwise zero. Such an event
  /// runs without its `Extra`, whose `Progress` falls behind.
  std::uint32_t stride = 0;

  [[nodiscard]] bool has_extra() const { return (link & extra_flag) != 0; }
};
static_assert(sizeof(Slot) == 64);

inline constexpr std::int64_t endless = std::numeric_limits<std::int64_t>::max();

/// How far a continuous event has come.
struct Progress {
  /// The due time of the last call; before the first, the time of scheduling.
  Time previous{};
  std::int64_t calls = 0;
};

/// What only some events and clocks have. Running an event reads only the first cache line.
struct alignas(64) Extra {
  struct Facts {
    /// Zero for a one-shot event.
    Time period{};
    Progress progress;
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

    /// Whether a call follows the one that is running.
    [[nodiscard]] bool repeats() const {
      return period != Time::zero() && progress.calls < count - 1;
    }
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
  [[nodiscard]] std::uint32_t& tag(Index index) { return tags_[index]; }
  [[nodiscard]] const std::uint32_t& tag(Index index) const { return tags_[index]; }
  [[nodiscard]] bool live(Index index) const { return Tag::state(tags_[index]) != Tag::vacant; }
  [[nodiscard]] Pid pid(Index index) const {
    return event_pid(index, Tag::generation(tags_[index]));
  }
  /// The number of events that have not ended.
  [[nodiscard]] std::size_t live_count() const { return size() - free_count_ - set_aside_; }
  /// The slots that will be used next, last first.
  [[nodiscard]] std::span<const Index> free_slots() const { return {free_.data(), free_count_}; }

  /// The slot of an event that has not ended, or null.
  [[nodiscard]] ORRERY_INLINE Slot* find(Pid pid) const {
    const Index index = index_of(pid);
    return index < size() && this->pid(index) == pid && live(index) ? &slots_[index] : nullptr;
  }
  [[nodiscard]] ORRERY_INLINE bool is_simple(Pid pid) const {
    const std::uint64_t tag = std::uint64_t{generation_of(pid)} << 2U | Tag::simple;
    return !is_clock(pid) && index_of(pid) < size() && tags_[index_of(pid)] == tag;
  }
  /// Whether the queue entry of an event that is not simple is still its own.
  [[nodiscard]] ORRERY_INLINE bool is_current(const Entry& entry) const {
    return slots_[entry.target].order == entry.order;
  }

  [[nodiscard]] bool has_free() const { return free_count_ != 0; }
  /// Takes a free slot, which must exist. The caller sets its state.
  Index take_free() { return free_[--free_count_]; }
  ORRERY_INLINE Index take(Tag::State state) {
    if (!has_free()) [[unlikely]] {
      grow();
    }
    const Index index = take_free();
    tags_[index] |= state;
    return index;
  }

  /// Makes the pid and the queue entry stale. The callback stays until `give_back`.
  void end(Index index) {
    tags_[index] = Tag::ended(tags_[index]);
    slots_[index].order = no_order;
    ++set_aside_;
  }
  void give_back(Index index) {
    slots_[index].ops = nullptr;
    slots_[index].stride = 0;
    --set_aside_;
    add_free(index, tags_[index]);
  }
  /// Both at once, for an event with nothing to destroy, whose tag is `tag`.
  ORRERY_INLINE void discard(Index index, std::uint32_t tag) {
    tags_[index] = Tag::ended(tag);
    add_free(index, Tag::ended(tag));
  }

  [[nodiscard]] Extra& extra(Index extra_index) const { return extras_[extra_index]; }
  [[nodiscard]] Extra& extra(const Slot& slot) const { return extras_[extra_index(slot)]; }
  [[nodiscard]] static Index extra_index(const Slot& slot) { return slot.link & ~Slot::extra_flag; }
  [[nodiscard]] Index clock_of(const Slot& slot) const {
    return slot.has_extra() ? extra(slot).facts.clock : slot.link;
  }
  /// Of an event that has an `Extra`.
  [[nodiscard]] Progress progress(const Slot& slot) const;
  /// Ends an event's stride, if it has one. Call it before changing its time or its facts.
  ORRERY_INLINE void break_stride(Slot& slot) const {
    if (slot.stride == 0) return;
    extra(slot).facts.progress = progress(slot);
    slot.stride = 0;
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
  /// `count` slots. Each but the first must then be given to `restore`.
  void reset(Index count);
  /// Vacant slots are used in the reverse of the order in which they are restored.
  void restore(Pid pid, Tag::State state);

 private:
  void grow();
  ORRERY_INLINE void add_free(Index index, std::uint32_t tag) {
    if (tag == Tag::make(retired_generation, Tag::vacant)) [[unlikely]] {
      ++set_aside_;
    } else {
      free_[free_count_++] = index;
    }
  }

  Table<Slot> slots_;
  std::vector<std::uint32_t> tags_;
  /// A stack with room for every slot.
  std::vector<Index> free_;
  std::size_t free_count_ = 0;
  /// Slots neither live nor free: the first, the retired, and those that await `give_back`.
  std::size_t set_aside_ = 0;
  Pool<Extra> extras_;
  Pool<CancelHook> hooks_;
};

}  // namespace orrery::core
