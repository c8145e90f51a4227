#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "core/engine.h"
#include "core/image.h"
#include "support/text.h"

namespace orrery::core {

class Archivist::Capture {
 public:
  explicit Capture(const Engine& engine)
      : engine_(engine), events_(engine.events_), clocks_(engine.clocks_) {}

  absl::StatusOr<Image> of(const ClockNode& top) && {
    image_.whole = top.is_root();
    image_.now = clocks_.exact(top.is_root() ? top : clocks_.parent_of(top));
    image_.sequences_issued = engine_.sequencer_.issued;
    if (image_.whole) image_.events.reserve(events_.live_count());
    if (owes_a_hook(top)) {
      return absl::FailedPreconditionError(support::cat(
          engine_.describe_running(),
          " has been cancelled, but its cancel hook has yet to run: save from another event"));
    }
    add_clock(top, 0);
    if (!status_.ok()) return status_;
    if (image_.clocks.empty()) return absl::FailedPreconditionError("the clock is transient");
    add_holds();
    if (image_.whole) add_bookkeeping();
    return std::move(image_);
  }

 private:
  void refuse(Pid pid, std::string_view what) {
    status_.Update(absl::FailedPreconditionError(
        support::cat(describe(pid, engine_.name(pid)), what,
                     ", which cannot be saved: use a kind, or mark it transient")));
  }

  // The hook of a running event waits for its callback to return, and no file could hold that.
  [[nodiscard]] bool owes_a_hook(const ClockNode& top) const {
    const Engine::Running& running = engine_.running_;
    if (running.slot == nullptr || running.fate != Engine::Fate::ended || !running.reason ||
        !running.slot->has_extra()) {
      return false;
    }
    const Extra& extra = events_.extra(*running.slot);
    const bool hooked = Engine::tells_own_hook(extra, *running.reason) ||
                        engine_.tells_kind(extra, *running.reason);
    const ClockNode* const clock = clocks_.find(running.clock);
    return hooked && !extra.facts.transient &&
           (top.is_root() || (clock != nullptr && clocks_.within(*clock, top)));
  }

  [[nodiscard]] std::string_view kind_of(const Extra& extra) const {
    if (extra.facts.kind == no_index) return {};
    return engine_.kinds_[extra.facts.kind].name;
  }

  void add_clock(const ClockNode& clock, ClockPosition parent) {
    const Timebase& timebase = clock.timebase;
    ClockImage saved{.pid = clock.pid(),
                     .parent = parent,
                     .name = {},
                     .kind = {},
                     .payload = {},
                     .parent_origin = timebase.parent_origin,
                     .local_origin = timebase.local_origin,
                     .numerator = timebase.numerator,
                     .denominator = timebase.denominator,
                     .remainder = timebase.remainder,
                     .check_every = clock.checks.every,
                     .check_phase = clock.checks.phase,
                     .already_run = clock.already_run,
                     .stopped = timebase.stopped,
                     .paused = clock.paused,
                     .end_when_drained = clock.end_when_drained};
    // As a load will have it, so that equal worlds give equal bytes.
    if (clock.parent == 0) saved.already_run = std::max(saved.already_run, engine_.now());
    if (clock.extra != no_index) {
      const Extra& extra = events_.extra(clock.extra);
      if (extra.facts.transient) return;
      if (extra.facts.hook != no_index) refuse(clock.pid(), " has a closure as its cancel hook");
      saved.name = extra.name;
      saved.kind = kind_of(extra);
      saved.payload = extra.payload;
    }
    const auto position = static_cast<ClockPosition>(image_.clocks.size());
    image_.clocks.push_back(saved);
    if (clock.is_root() || clock.holds > 0) held_clocks_[clock.pid()] = position;
    const std::size_t events_before = image_.events.size();
    add_events(clock, position);
    clocks_.for_each_child(clock, [&](const ClockNode& child) { add_clock(child, position); });
    const bool in_use =
        clock.running() || clock.queue.live_count() > 0 || clock.first_child != no_index;
    const bool left_empty =
        image_.events.size() == events_before && image_.clocks.size() == position + 1;
    image_.clocks[position].drained = clock.end_when_drained && in_use && left_empty;
  }

  // In firing order, so that the bytes do not depend on the queue's insides.
  void add_events(const ClockNode& clock, ClockPosition position) {
    entries_.clear();
    clocks_.list_events(clock, entries_);
    if (engine_.open_on(clock)) {
      if (std::optional<Entry> next = engine_.next_call(engine_.running_.index)) {
        Sequencer sequencer = engine_.sequencer_;
        next->order = sequencer.next(priority_of(next->order));
        image_.sequences_issued = sequencer.issued;
        entries_.push_back(*next);
      }
    }
    for (const Entry& entry : entries_) add_event(entry, position);
  }

  void add_event(const Entry& entry, ClockPosition position) {
    const Slot& slot = events_[entry.target];
    const Pid pid = events_.pid(entry.target);
    const Extra* const extra = slot.has_extra() ? &events_.extra(slot) : nullptr;
    if (extra != nullptr && extra->facts.transient) return;
    if (extra == nullptr || extra->facts.kind == no_index) {
      refuse(pid, " is a closure");
      return;
    }
    const Extra::Facts& facts = extra->facts;
    if (facts.hook != no_index) refuse(pid, " has a closure as its cancel hook");

    EventImage& saved = image_.events.emplace_back();
    saved.pid = pid;
    saved.clock = position;
    saved.due = entry.time;
    saved.priority = priority_of(entry.order);
    saved.sequence = entry.order & sequence_mask;
    saved.name = extra->name;
    saved.kind = kind_of(*extra);
    saved.payload = extra->payload;
    if (facts.period != Time::zero()) {
      const bool in_call = &slot == engine_.running_.slot && !engine_.running_.held;
      saved.period = facts.period;
      saved.previous = in_call ? engine_.running_.due : facts.progress.previous;
      saved.calls = facts.progress.calls + (in_call ? 1 : 0);
      saved.count = facts.count == endless ? 0 : facts.count;
    }
    if (image_.whole && engine_.is_queued(slot)) {
      saved.family = engine_.guard_.saved_number(facts.family, image_.now);
    }
    if (facts.holding) holders_.push_back(image_.events.size() - 1);
  }

  // After all the clocks, since an event can have been moved from beneath the one that it holds.
  // A hold on a clock that is not saved is made again when the event next runs.
  void add_holds() {
    for (const std::size_t at : holders_) {
      EventImage& saved = image_.events[at];
      const auto held = held_clocks_.find(engine_.holds_.at(saved.pid));
      if (held != held_clocks_.end()) saved.holds = held->second;
    }
  }

  void add_bookkeeping() {
    image_.shuffle_ties = engine_.sequencer_.shuffle;
    ZeroDelayGuard::Saved guard = engine_.guard_.save(image_.now);
    image_.family_sizes = std::move(guard.sizes);
    image_.jumps = guard.jumps;
    const std::span<const Index> free_slots = events_.free_slots();
    image_.next_event_pids = vacancies(
        image_.events, events_.size(), {free_slots.rbegin(), free_slots.rend()}, [&](Index index) {
          return event_pid(index,
                           generation_of(events_.pid(index)) + (events_.live(index) ? 1 : 0));
        });
    std::vector<Index> free_clocks;
    for (Index at = clocks_.first_free(); at != no_index; at = clocks_[at].parent) {
      free_clocks.push_back(at);
    }
    image_.next_clock_pids =
        vacancies(image_.clocks, clocks_.size(), free_clocks, [&](Index index) {
          const ClockNode& clock = clocks_[index];
          return clock_pid(index, clock.generation + (clock.self == no_index ? 0 : 1));
        });
  }

  // The places of transient things come first, to be taken again when the game recreates them.
  template <class Saved, class NextPid>
  static std::vector<Pid> vacancies(const std::vector<Saved>& saved, Index size,
                                    const std::vector<Index>& free, const NextPid& next_pid) {
    std::vector<bool> listed(size);
    for (const Saved& each : saved) listed[index_of(each.pid)] = true;
    for (const Index at : free) listed[at] = true;
    std::vector<Pid> pids;
    for (Index at = 1; at < size; ++at) {
      if (!listed[at]) pids.push_back(next_pid(at));
    }
    for (const Index at : free) pids.push_back(next_pid(at));
    return pids;
  }

  const Engine& engine_;
  const EventStore& events_;
  const ClockTree& clocks_;
  Image image_;
  absl::Status status_;
  absl::flat_hash_map<Pid, ClockPosition> held_clocks_;
  /// Positions among the saved events.
  std::vector<std::size_t> holders_;
  std::vector<Entry> entries_;
};

absl::StatusOr<Archivist> Archivist::of(const Clock& clock) {
  Engine* const engine = Engine::of(clock);
  if (engine == nullptr || !clock.alive()) {
    return absl::FailedPreconditionError(
        "the clock is null or has ended, or this thread may not use its scheduler");
  }
  return Archivist(*engine, clock.pid());
}

absl::StatusOr<Image> Archivist::capture() const {
  if (engine_->burying_) {
    return absl::FailedPreconditionError(
        "a cancel hook or a capture's destructor is running: save from an event");
  }
  return Capture(*engine_).of(engine_->clocks_[index_of(clock_)]);
}

std::vector<std::pair<std::string, Section*>> Archivist::sections() const {
  return engine_->sections_;
}

bool Archivist::busy() const { return engine_->busy(); }

}  // namespace orrery::core
