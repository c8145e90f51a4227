#pragma once

#include <absl/container/btree_map.h>
#include <absl/status/status.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "core/clock_tree.h"
#include "core/entry.h"
#include "core/event_store.h"
#include "core/kind_table.h"
#include "core/name_index.h"
#include "core/zero_delay_guard.h"
#include "orrery/observer.h"
#include "orrery/scheduler.h"
#include "support/builtins.h"

namespace orrery::core {

/// One event to schedule, whichever call asked for it.
struct Request {
  /// A delay, or with `absolute` a time.
  Time when{};
  bool absolute = false;
  /// Set for a continuous event.
  std::optional<Time> period{};
  std::int64_t count = endless;
  std::string_view name{};
  Priority priority = Priority::normal;
  IfExists if_exists = IfExists::add;
  bool transient = false;
  const CancelHook* on_cancel = nullptr;
};

/// Everything behind a `Scheduler`. Each group of functions below has its own source file.
///
/// User code (callbacks, hooks, destructors, the error handler) may call back in at any time, so
/// it is only ever run when the tables are consistent, and never under a reference that it could
/// make stale.
class Engine {
 public:
  Engine(Scheduler& scheduler, SchedulerOptions options);

  /// Null if the handle is, or its scheduler is gone, or this thread may not use it.
  static ORRERY_INLINE Engine* of(const Clock& clock) {
    auto* const engine = clock.anchor_.get<Engine>();
    return engine == nullptr ? nullptr : engine->admit();
  }

  /// As `of`, for the short ways: null also if the scheduler is confined to a thread.
  static ORRERY_INLINE Engine* quickly_of(const Clock& clock) {
    auto* const engine = clock.anchor_.get<Engine>();
    const bool usable =
        engine != nullptr && engine->owner_.load(std::memory_order_acquire) == std::thread::id();
    return usable ? engine : nullptr;
  }

  [[nodiscard]] static bool on_another_thread(const Clock& clock) {
    const auto* const engine = clock.anchor_.get<Engine>();
    const std::thread::id owner = engine == nullptr ? std::thread::id() : engine->owner_.load();
    return owner != std::thread::id() && owner != std::this_thread::get_id();
  }

  [[nodiscard]] Scheduler& scheduler() const { return *scheduler_; }
  [[nodiscard]] Clock handle(Pid clock) const { return {scheduler_->root_.anchor_, clock}; }
  [[nodiscard]] ClockTree& clocks() { return clocks_; }
  [[nodiscard]] Time now() const { return clocks_.root().reading; }
  /// Whether user code called by the engine is on the stack.
  [[nodiscard]] bool busy() const { return in_run_ || burying_ || reporting_; }

  // engine.cpp: errors, threads, observers, sections and kinds.

  void report(const absl::Status& error);
  /// Reports a refused call, naming the running event, and returns false.
  bool refuse(absl::StatusCode code, std::string_view call, std::string_view why);
  /// The clock behind a handle of this scheduler; otherwise refuses `call` and returns null.
  ClockNode* require(const Clock& clock, std::string_view call);
  /// Refuses a call on a handle that leads to no clock. `engine` is what `of` gave.
  static void refuse_missing(const Clock& clock, Engine* engine, std::string_view call);
  void set_error_handler(ErrorHandler handler);
  void confine_to(std::thread::id thread) { owner_.store(thread, std::memory_order_release); }
  void add_observer(Observer& observer);
  /// Removes an observer, if the scheduler of `root` still exists.
  static void forget(const Clock& root, const Observer& observer);
  bool add_section(std::string_view name, Section& section);
  void remove_section(const Section& section);
  bool add_kind(KindRecord kind);
  bool remove_kind(std::string_view name);
  [[nodiscard]] std::optional<KindOptions> find_kind(std::string_view name) const;

  // engine_schedule.cpp: making and moving events.

  /// The short way to `book` on the root, which calls nothing. Null if it does not apply.
  ORRERY_INLINE detail::Booking try_book(Time delay, const detail::CallbackOps& ops);
  detail::Booking book(ClockNode& clock, Time now, Time due, const detail::CallbackOps& ops);
  Pid schedule(ClockNode& clock, const Request& request, const detail::WorkRef& work);
  bool reschedule(Pid pid, Time when, bool absolute, RescheduleOptions options);
  bool set_period(Pid pid, Time period);

  // engine_cancel.cpp: ending events and clocks.

  /// The short way to cancel a simple event. False if it does not apply.
  ORRERY_INLINE bool try_cancel(Pid pid);
  bool cancel(Pid pid, CancelReason reason);
  void discard_all(std::span<const Pid> pids);
  std::size_t cancel_named(ClockNode& clock, std::string_view name, CancelReason reason,
                           Pid spared);

  // engine_clocks.cpp: making and changing clocks.

  Pid add_clock(ClockNode& parent, const ClockOptions& options);
  bool set_rate(ClockNode& clock, Rate rate);
  bool set_paused(ClockNode& clock, bool paused);
  bool move(ClockNode& clock, ClockNode& parent);
  bool jump(ClockNode& clock, Time distance);
  bool release(Pid pid);

  // engine_run.cpp: running.

  RunResult run_until(Time time, const RunOptions& options);
  absl::Status input(const Input& input);
  /// As `reschedule` for the running event, by a shorter way.
  bool rearm(Time delay);
  void stop();
  std::optional<Time> next_due();

  // engine_query.cpp: looking things up.

  [[nodiscard]] std::size_t pending() const;
  [[nodiscard]] std::optional<Time> remaining(Pid pid) const;
  [[nodiscard]] std::string_view name(Pid pid) const;
  [[nodiscard]] std::optional<EventInfo> info(Pid pid) const;
  [[nodiscard]] std::vector<EventInfo> events(const ClockNode& clock) const;
  [[nodiscard]] Pid find_event(ClockNode& clock, std::string_view name);
  [[nodiscard]] Pid find_clock(std::string_view name) const;

 private:
  friend class orrery::Event;
  friend class Archivist;

  /// What the running callback has done to its own event.
  enum class Fate : std::uint8_t { open, queued, ended };

  struct Running {
    /// Null between callbacks.
    Slot* slot = nullptr;
    Time due{};
    Index index = 0;
    std::uint32_t tag = 0;
    Pid clock = clock_pid(0, 0);

    ZeroDelayGuard::Member member;
    Fate fate = Fate::open;
    bool held = false;
    /// As `Ended::reason`, when the fate is `ended`.
    std::optional<CancelReason> reason;
    /// Set for an event from `input`, until the observers have been told.
    const Input* input = nullptr;

    [[nodiscard]] Pid pid() const { return event_pid(index, Tag::generation(tag)); }
  };

  /// An event or clock that has ended, but whose hook and destructor have yet to run.
  struct Ended {
    Pid pid;
    Index extra = no_index;
    /// Empty if it ran its course.
    std::optional<CancelReason> reason;
  };

  // engine.cpp
  ORRERY_INLINE Engine* admit() {
    const std::thread::id owner = owner_.load(std::memory_order_acquire);
    return owner == std::thread::id() || on_thread(owner) ? this : nullptr;
  }
  static bool on_thread(std::thread::id owner);
  [[nodiscard]] std::string describe_running() const;
  template <class Tell>
  void tell_observers(const Tell& tell);
  absl::Status check_name_and_kind(std::string_view name, const Kind* kind,
                                   Index& kind_index) const;

  // engine_schedule.cpp
  ORRERY_INLINE void enqueue(ClockNode& clock, Index index, Slot& slot, Time due, Order order) {
    slot.due = due;
    slot.order = order;
    clocks_.push(clock, {due, order, index, events_.tag(index)});
  }
  absl::Status check(const Request& request, const detail::WorkRef& work, Index& kind) const;
  bool admit_zero_delay(std::string_view name);
  Pid add_event(ClockNode& clock, const Request& request, const detail::WorkRef& work, Index kind);
  void extend(Pid pid, const Request& request, Time now);
  void make_kind(Slot& slot, Index kind, std::string_view payload);

  // engine_cancel.cpp
  void end_queued(Index index, CancelReason reason);
  void end_event(Index index, std::optional<CancelReason> reason);
  void end_clock(ClockNode& clock, CancelReason reason);
  void end_subtree(ClockNode& clock, CancelReason reason);
  void end_if_drained(Pid clock);
  void bury();
  static bool tells_own_hook(const Extra& extra, CancelReason reason);
  [[nodiscard]] bool tells_kind(const Extra& extra, CancelReason reason) const;
  void run_hook(const Ended& ended);

  // engine_clocks.cpp
  bool changeable(const ClockNode& clock, std::string_view call);
  void update_stopped(ClockNode& clock);
  bool hold(ClockNode& clock);
  void add_hold(Pid event, ClockNode& clock);
  void drop_hold(Pid event);
  [[nodiscard]] bool is_holding(Pid event) const;

  // engine_run.cpp
  template <bool Watched>
  std::optional<StopReason> run_events(Time limit, const RunOptions& options, std::size_t& total);
  std::size_t run_simple_events(Wheel& wheel, Time limit, std::size_t budget);
  template <bool Watched>
  void fire(ClockNode& clock, const Entry& entry);
  void enter(Slot& slot, const Entry& entry);
  void invoke(Slot& slot);
  void requeue(ClockNode& clock, Slot& slot, Time due);
  void repeat(ClockNode& clock, Slot& slot);
  void conclude();
  void fail();
  bool condition_holds(const RunOptions& options);

  // engine_query.cpp
  [[nodiscard]] bool is_queued(const Slot& slot) const {
    return &slot != running_.slot || running_.fate == Fate::queued;
  }
  /// Whether an event of this clock is running, and is neither queued again nor ended.
  [[nodiscard]] bool open_on(const ClockNode& clock) const {
    return running_.slot != nullptr && running_.fate == Fate::open && running_.clock == clock.pid();
  }
  /// Whether the running event will be called again unless its callback intervenes.
  [[nodiscard]] ORRERY_INLINE bool running_repeats() const {
    return running_.slot->has_extra() && events_.extra(*running_.slot).facts.repeats();
  }
  /// The entry of an event's next call; empty for a running event with none to come.
  [[nodiscard]] std::optional<Entry> next_call(Index index) const;
  /// Of a continuous event that has a call to come; empty if it is endless.
  [[nodiscard]] std::optional<std::int64_t> calls_left(const Slot& slot) const;
  [[nodiscard]] std::string_view name_of(const Extra& extra) const;
  [[nodiscard]] std::string_view name_of(const Slot& slot) const;
  /// The next calls of the clock's events of that name, in firing order, in `scratch_`.
  void list_named(ClockNode& clock, std::string_view name);
  void index_event(Index index);
  void unindex_event(Index index);
  void index_clock(const ClockNode& clock);
  void unindex_clock(const ClockNode& clock);

  std::atomic<std::thread::id> owner_;
  Running running_;
  Sequencer sequencer_;
  /// Set when the run loop must look up: for a stop, a hold on the root, or a new observer.
  bool attention_ = false;
  bool stop_requested_ = false;
  bool in_run_ = false;
  bool in_event_ = false;
  bool burying_ = false;
  bool reporting_ = false;
  Event event_{*this};
  EventStore events_;
  ClockTree clocks_{events_};

  Scheduler* scheduler_;
  /// Shared, so that a handler can replace itself.
  std::shared_ptr<const ErrorHandler> on_error_;
  std::size_t errors_ = 0;
  ZeroDelayGuard guard_;
  KindTable kinds_;
  NameIndex event_names_;
  NameIndex clock_names_;
  /// Each event that holds a clock, and that clock.
  absl::btree_map<Pid, Pid> holds_;
  Pid root_holder_;
  /// The holds of events that ended with their clock, until the tree is whole again.
  std::vector<Pid> orphaned_holds_;
  std::vector<Ended> ended_;
  std::vector<Entry> scratch_;
  /// A removed observer leaves a null behind, since the list may be in use.
  std::vector<Observer*> observers_;
  std::size_t observer_count_ = 0;
  /// In the order of adding.
  std::vector<std::pair<std::string, Section*>> sections_;
};

ORRERY_INLINE detail::Booking Engine::try_book(Time delay, const detail::CallbackOps& ops) {
  const ClockNode& root = clocks_.root();
  Wheel* const wheel = root.queue.wheel();
  if (wheel == nullptr || sequencer_.shuffle || !events_.has_free() || delay <= Time::zero()) {
    return {};
  }
  // A sum that overflows comes out negative, which the wheel refuses.
  const Time due(static_cast<Time::rep>(static_cast<std::uint64_t>(root.reading.count()) +
                                        static_cast<std::uint64_t>(delay.count())));
  Entry* const entry = wheel->try_push(due);
  if (entry == nullptr) return {};
  const Index index = events_.take_free();
  Slot& slot = events_[index];
  slot.due = entry->time = due;
  slot.order = entry->order = make_order(Priority::normal, sequencer_.issued++);
  slot.ops = &ops;
  slot.link = 0;
  entry->target = index;
  const std::uint32_t tag = events_.tag(index) |=
      ops.destroy == nullptr ? Tag::simple : Tag::general;
  entry->stamp = tag;
  return {event_pid(index, Tag::generation(tag)), slot.storage.data()};
}

ORRERY_INLINE bool Engine::try_cancel(Pid pid) {
  if (!events_.is_simple(pid)) return false;
  // The next event will be written there.
  support::prefetch(&events_[index_of(pid)]);
  events_.discard(index_of(pid), Tag::make(generation_of(pid), Tag::simple));
  clocks_.abandon(clocks_.root());
  return true;
}

template <class Tell>
void Engine::tell_observers(const Tell& tell) {
  // By index: an observer may add another.
  for (std::size_t at = 0; at < observers_.size(); ++at) {  // NOLINT(modernize-loop-convert)
    try {
      if (observers_[at] != nullptr) tell(*observers_[at]);
    } catch (...) {
      report(support::exception_status("an observer"));
    }
  }
}

/// As "event 'bomb' (pid 2)".
std::string describe(Pid pid, std::string_view name);

}  // namespace orrery::core
