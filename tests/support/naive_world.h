#pragma once

// The guarantees, written for clarity alone: no queue, no cached offer, a scan for every step.
// It shares no code with the kernel.

#include <absl/numeric/int128.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace orrery::test {

class NaiveWorld {
 public:
  using Micros = std::int64_t;
  static constexpr Micros never = INT64_MAX;

  struct ClockSpec {
    int num = 1;
    int den = 1;
    Micros check_every = 0;
    Micros start = 0;
    bool end_when_drained = false;
  };
  struct EventSpec {
    Micros delay = 0;
    int priority = 3;
    Micros period = 0;
    std::int64_t count = INT64_MAX;
  };

  /// Clock 0 is the root. The caller chooses the other ids, and those of events.
  explicit NaiveWorld(std::function<void(int)> on_event) : on_event_(std::move(on_event)) {
    clocks_[0].reading = 0;
  }

  bool add_clock(int id, int parent, const ClockSpec& spec) {
    if (!clocks_.contains(parent)) return false;
    const int common = std::gcd(spec.num, spec.den);
    Clock& clock = clocks_[id];
    clock.parent = parent;
    clock.num = spec.num / common;
    clock.den = spec.den / common;
    clock.fractions = absl::int128(spec.start) * clock.den;
    clock.check_every = spec.check_every;
    clock.check_zero = clock.last_change = clock.parent_seen = exact(parent);
    clock.end_when_drained = spec.end_when_drained;
    return true;
  }

  bool schedule(int id, int clock, const EventSpec& spec) {
    return clocks_.contains(clock) && change([&] {
             events_[id] = {clock,         sum(now(clock), spec.delay),
                            spec.priority, ++sequence_,
                            spec.period,   spec.period == 0 ? 1 : spec.count};
           });
  }

  bool reschedule(int id, Micros delay) {
    return events_.contains(id) && change([&] {
             Event& event = events_.at(id);
             event.due = sum(now(event.clock), delay);
             event.sequence = ++sequence_;
             event.queued = true;
             event.holds = 0;
           });
  }

  bool cancel(int id) {
    if (!remaining(id)) return false;
    const int clock = events_.at(id).clock;
    return change([&] { events_.erase(id); }) && end_drained(clock);
  }

  bool cancel_clock(int id) {
    if (id == 0 || !clocks_.contains(id)) return false;
    const int parent = clocks_.at(id).parent;
    return change([&] { erase_clock(id); }) && end_drained(parent);
  }

  bool set_rate(int id, int num, int den) {
    if (id == 0 || !clocks_.contains(id)) return false;
    Clock& clock = clocks_.at(id);
    if (std::int64_t{num} * clock.den == std::int64_t{clock.num} * den) return true;
    return change([&] {
      const int common = std::gcd(num, den);
      clock.num = num / common;
      if (num != 0) {
        clock.fractions = clock.fractions * (den / common) / clock.den;
        clock.den = den / common;
      }
      clock.last_change = exact(clock.parent);
    });
  }

  bool set_paused(int id, bool paused) {
    return id != 0 && clocks_.contains(id) && change([&] { clocks_.at(id).paused = paused; });
  }

  bool jump(int id, Micros distance) {
    if (id == 0 || !clocks_.contains(id)) return false;
    return distance == 0 || change([&] {
             Clock& clock = clocks_.at(id);
             clock.fractions += absl::int128(distance) * clock.den;
             clock.last_change = exact(clock.parent);
           });
  }

  bool move(int id, int parent) {
    if (id == 0 || !clocks_.contains(id) || !clocks_.contains(parent)) return false;
    Clock& clock = clocks_.at(id);
    const int old_parent = clock.parent;
    if (parent == old_parent) return true;
    return !within(parent, id) && change([&] {
      clock.check_zero += absl::int128(exact(parent)) - exact(old_parent);
      clock.parent = parent;
      clock.already_run = clock.last_change = clock.parent_seen = exact(parent);
    }) && end_drained(old_parent);
  }

  /// The running event holds a clock other than the root.
  bool hold(int id, int clock) {
    if (!events_.contains(id) || !clocks_.contains(clock)) return false;
    Event& event = events_.at(id);
    return !event.queued && within(event.clock, clock) && change([&] {
      event.queued = true;
      event.holds = clock;
      ++event.calls_left;
    });
  }

  bool release(int id) {
    return events_.contains(id) && events_.at(id).holds != 0 &&
           change([&] { events_.at(id).holds = 0; });
  }

  [[nodiscard]] Micros now(int id) const {
    return clocks_.contains(id) ? clocks_.at(id).reading.value_or(exact(id)) : 0;
  }

  [[nodiscard]] std::optional<Micros> remaining(int id) const {
    if (!events_.contains(id)) return std::nullopt;
    const Event& event = events_.at(id);
    if (!event.queued && event.calls_left <= 0) return std::nullopt;
    const Micros due = event.queued ? event.due : sum(event.due, event.period);
    return due == never ? never : std::max<Micros>(due - now(event.clock), 0);
  }

  [[nodiscard]] std::size_t pending() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        events_, [&](const auto& entry) { return remaining(entry.first).has_value(); }));
  }

  [[nodiscard]] Micros next_due() const { return head(0).time; }

  /// Returns the number of events run.
  std::size_t run_until(Micros end, std::size_t budget) {
    for (std::size_t count = 0;; ++count) {
      const Head next = head(0);
      if (next.time > end) {
        set_root(end);
        return count;
      }
      if (count == budget) return count;
      set_root(next.time);
      run(next.event);
    }
  }

 private:
  struct Clock {
    int parent = 0;
    int num = 1;
    int den = 1;
    /// The exact time, in units of 1/den, when the parent's was `parent_seen`.
    absl::int128 fractions = 0;
    Micros parent_seen = 0;
    /// These two are in the parent's time. No offer is made before either.
    Micros last_change = 0;
    Micros already_run = 0;
    Micros check_every = 0;
    absl::int128 check_zero = 0;
    bool paused = false;
    bool stopped = false;
    bool end_when_drained = false;
    std::optional<Micros> reading;
  };
  struct Event {
    int clock = 0;
    Micros due = 0;
    int priority = 0;
    std::uint64_t sequence = 0;
    Micros period = 0;
    std::int64_t calls_left = 0;
    bool queued = true;
    int holds = 0;
  };
  struct Head {
    Micros time = never;
    int rank = 0;
    std::uint64_t sequence = 0;
    int event = -1;

    auto operator<=>(const Head&) const = default;
  };

  static Micros clamp(absl::int128 time) {
    return time >= never ? never : static_cast<Micros>(time);
  }
  static Micros sum(Micros time, Micros delay) {
    return clamp(absl::int128(time) + std::max<Micros>(delay, 0));
  }
  static absl::int128 divide_up(absl::int128 dividend, absl::int128 divisor) {
    return dividend / divisor + (dividend % divisor > 0 ? 1 : 0);
  }

  [[nodiscard]] Micros exact(int id) const {
    const Clock& clock = clocks_.at(id);
    return id == 0 ? clock.reading.value_or(0) : clamp(clock.fractions / clock.den);
  }

  [[nodiscard]] bool within(int id, int ancestor) const {
    return id == ancestor || (id != 0 && within(clocks_.at(id).parent, ancestor));
  }

  [[nodiscard]] std::vector<int> children(int id) const {
    std::vector<int> found;
    for (const auto& [child, clock] : clocks_) {
      if (child != 0 && clock.parent == id) found.push_back(child);
    }
    return found;
  }

  void pass_time_down(int id) {
    for (const int child : children(id)) {
      Clock& clock = clocks_.at(child);
      if (!clock.stopped)
        clock.fractions += absl::int128(exact(id) - clock.parent_seen) * clock.num;
      clock.parent_seen = exact(id);
      pass_time_down(child);
    }
  }

  void set_root(Micros time) {
    clocks_.at(0).reading = time;
    pass_time_down(0);
  }

  [[nodiscard]] Head offer(int id) const {
    const Clock& clock = clocks_.at(id);
    Head next = head(id);
    if (next.time == never || clock.stopped || clock.num == 0) return {};
    const absl::int128 missing = absl::int128(next.time) * clock.den - clock.fractions;
    absl::int128 time = std::max<absl::int128>(clock.parent_seen + divide_up(missing, clock.num),
                                               std::max(clock.last_change, clock.already_run));
    if (clock.check_every > 0) {
      time = clock.check_zero +
             divide_up(time - clock.check_zero, clock.check_every) * clock.check_every;
    }
    next.time = clamp(time);
    return next;
  }

  [[nodiscard]] Head head(int id) const {
    Head best;
    for (const auto& [number, event] : events_) {
      if (event.clock != id || !event.queued || event.due == never) continue;
      best = std::min(best, Head{event.due, -event.priority, event.sequence, number});
    }
    for (const int child : children(id)) best = std::min(best, offer(child));
    return best;
  }

  // A clock that had nothing due has been run up to what its parent reads.
  void catch_up(int id, const std::map<int, Micros>& old_heads) {
    for (const int child : children(id)) {
      catch_up(child, old_heads);
      Clock& clock = clocks_.at(child);
      if (old_heads.at(child) > exact(child) && head(child).time <= exact(child)) {
        clock.already_run = now(id);
      }
    }
  }

  template <class Edit>
  bool change(const Edit& edit) {
    std::map<int, Micros> old_heads;
    for (const auto& [id, clock] : clocks_) old_heads[id] = head(id).time;
    edit();
    pass_time_down(0);
    for (auto& [id, clock] : clocks_) {
      const bool held = id != 0 && std::ranges::any_of(events_, [wanted = id](const auto& entry) {
                          return entry.second.holds == wanted;
                        });
      const bool stopped = clock.paused || held;
      if (std::exchange(clock.stopped, stopped) != stopped) clock.last_change = exact(clock.parent);
    }
    catch_up(0, old_heads);
    return true;
  }

  void erase_clock(int id) {
    for (const int child : children(id)) erase_clock(child);
    std::erase_if(events_, [&](const auto& entry) { return entry.second.clock == id; });
    clocks_.erase(id);
  }

  bool end_drained(int id) {
    if (!clocks_.contains(id) || !clocks_.at(id).end_when_drained || id == running_clock_)
      return true;
    const bool has_events =
        std::ranges::any_of(events_, [&](const auto& entry) { return entry.second.clock == id; });
    return has_events || !children(id).empty() || cancel_clock(id);
  }

  void run(int id) {
    const int own = events_.at(id).clock;
    Micros time = events_.at(id).due;
    for (int at = own; at != 0; at = clocks_.at(at).parent) {
      clocks_.at(at).reading = time;
      time = offer(at).time;
      clocks_.at(at).already_run = time;
    }
    events_.at(id).queued = false;
    --events_.at(id).calls_left;
    running_clock_ = own;
    release(id);
    on_event_(id);
    running_clock_ = -1;
    if (events_.contains(id) && !events_.at(id).queued) {
      change([&] { finish(id); });
    }
    end_drained(own);
    for (auto& [number, clock] : clocks_) {
      if (number != 0) clock.reading.reset();
    }
  }

  void finish(int id) {
    Event& event = events_.at(id);
    if (event.calls_left <= 0) {
      events_.erase(id);
      return;
    }
    event.due = sum(event.due, event.period);
    event.sequence = ++sequence_;
    event.queued = true;
  }

  std::function<void(int)> on_event_;
  std::map<int, Clock> clocks_;
  std::map<int, Event> events_;
  std::uint64_t sequence_ = 0;
  int running_clock_ = -1;
};

}  // namespace orrery::test
