#pragma once

#include <absl/numeric/int128.h>

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "model/world.h"

namespace orrery::model {

/// `time + delay`, where a negative delay means none and the sum saturates.
Micros after(Micros time, Micros delay);

/// docs/guarantees.md, written for clarity alone. There is no queue: after every change, a scan of
/// the whole tree finds what comes next.
class NaiveClocks final : public ClockLayer {
 public:
  explicit NaiveClocks(Listener& listener);

  bool add_clock(int id, int parent, const ClockSpec& spec) override;
  bool cancel_clock(int id) override;
  bool set_rate(int id, Ratio rate) override;
  bool set_paused(int id, bool paused) override;
  bool jump(int id, Micros distance) override;
  bool move(int id, int parent) override;
  [[nodiscard]] Micros now(int id) const override;

  bool schedule(int id, int clock, const EventSpec& spec) override;
  bool reschedule(int id, Micros delay, std::optional<Priority> priority) override;
  bool set_period(int id, Micros period) override;
  bool cancel(int id) override;
  bool release(int id) override;
  [[nodiscard]] std::optional<Micros> remaining(int id) const override;
  bool hold(int clock) override;
  [[nodiscard]] Call call() const override;

  std::size_t run_until(Micros end, std::size_t budget);
  [[nodiscard]] Micros next_due() const;
  [[nodiscard]] std::size_t pending() const;

  // For the naive actors and game clocks.

  bool schedule(int id, int clock, const EventSpec& spec, std::function<void()> work);
  /// The hook is not told if the clock ends with one above it.
  void when_ended(int id, std::function<void(bool drained)> hook);
  void when_paused(int id, std::function<void()> hook) {
    changeable(id)->on_pause = std::move(hook);
  }
  [[nodiscard]] bool has_clock(int id) const { return clocks_.contains(id); }
  [[nodiscard]] bool is_empty(int id) const;
  [[nodiscard]] bool within(int id, int ancestor) const;
  [[nodiscard]] int parent_of(int id) const { return clocks_.at(id).parent->id; }
  [[nodiscard]] Micros exact(int id) const { return clocks_.at(id).exact; }
  [[nodiscard]] Micros due(int id) const { return events_.at(id).due; }
  [[nodiscard]] bool is_holding(int id) const { return holds_.contains(id); }

 private:
  /// An event's place in the one order.
  struct Place {
    Micros time = forever;
    int rank = 0;
    std::uint64_t sequence = 0;
    int event = 0;

    auto operator<=>(const Place&) const = default;
  };
  struct Event {
    int id = 0;
    int clock = root_id;
    Micros due = 0;
    Priority priority = Priority::normal;
    std::uint64_t sequence = 0;
    Micros period = 0;
    std::int64_t count = 1;
    std::int64_t calls = 0;
    Micros last_call = 0;
    /// False while it runs, unless its callback has put it back.
    bool queued = true;
    std::function<void()> work;
  };
  struct Clock {
    int id = root_id;
    Clock* parent = nullptr;
    std::vector<Clock*> children;
    std::vector<const Event*> events;
    Ratio rate;
    /// The exact time in units of 1/den, and rounded down, when the parent's was `parent_seen`.
    absl::int128 fractions = 0;
    Micros exact = 0;
    Micros parent_seen = 0;
    /// These two are in the parent's time. No offer is made before either.
    Micros last_change = 0;
    Micros already_run = 0;
    Micros check_every = 0;
    absl::int128 check_zero = 0;
    bool paused = false;
    /// Paused or held.
    bool stopped = false;
    bool end_when_drained = false;
    std::function<void(bool)> on_end;
    std::function<void()> on_pause;
    /// Set while an event runs on it or beneath it.
    std::optional<Micros> reading;
    /// What the last scan found first on it.
    Place first;

    [[nodiscard]] Micros now() const { return reading.value_or(exact); }
  };
  struct Running {
    int event = 0;
    int clock = root_id;
    Call call;
    bool held = false;
  };

  /// Null for the root, and for a clock that has ended.
  Clock* changeable(int id);
  static void pass_time_down(Clock& clock);
  [[nodiscard]] static Place offer(const Clock& clock);
  void scan(Clock& clock);
  /// Ends every change, and so returns true.
  bool rescan();
  [[nodiscard]] bool is_held(int id) const;

  void erase_event(int id);
  void erase_clock(Clock& clock);
  void end_clock(Clock& clock, bool drained);
  void end_if_drained(int id);
  void run(int id);
  void conclude(Event& event, Micros due, bool held);

  Listener& listener_;
  std::map<int, Clock> clocks_;
  Clock& root_;
  std::map<int, Event> events_;
  /// The clock that each holding event holds.
  std::map<int, int> holds_;
  std::uint64_t sequence_ = 0;
  std::optional<Running> running_;
};

}  // namespace orrery::model
