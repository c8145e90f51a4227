#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "support/naive_world.h"

namespace orrery::test {

struct Observation {
  std::string_view what;
  std::int64_t value = 0;

  bool operator==(const Observation&) const = default;
};

/// A seeded stream of operations, from outside and from inside callbacks, on a `NaiveWorld` or a
/// `RealWorld`. Two worlds that behave alike make the same observations.
template <class World>
class RandomProgram {
 public:
  using Micros = NaiveWorld::Micros;

  template <class... Arguments>
  explicit RandomProgram(std::uint64_t seed, Arguments... arguments)
      : random_(seed), world_([this](int id) { on_event(id); }, arguments...) {
    scale_ = pick<Micros>({3, 20, 1000, 1'000'000, 1'000'000'000});
    crowd_ = pick<std::size_t>({5, 20, 20, 120});
    clock_share_ = pick({0, 1, 1, 1});
    world_.run_until(landmark(), 0);
  }

  World& world() { return world_; }
  [[nodiscard]] const std::vector<Observation>& observations() const { return observations_; }
  [[nodiscard]] std::size_t operations() const { return operations_; }

  /// A few calls from outside, then a run that may stop in the middle of an instant.
  void round() {
    for (int count = below(8); count > 0; --count) act(-1);
    while (world_.pending() < crowd_ / 2) schedule();
    see("next_due", world_.next_due());
    const Micros end = world_.now(0) + below(2 * scale_);
    see("events", static_cast<Micros>(world_.run_until(end, 1 + below<std::size_t>(30))));
    see("root", world_.now(0));
  }

 private:
  template <class Number>
  Number below(Number limit) {
    return static_cast<Number>(random_() % static_cast<std::uint64_t>(limit));
  }
  template <class Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }
  void see(std::string_view what, std::int64_t value) { observations_.push_back({what, value}); }
  void see(std::string_view what, bool value) { see(what, std::int64_t{value ? 1 : 0}); }

  /// Zero, just below a power of two, or decades of uptime.
  Micros landmark() {
    constexpr Micros year = 365LL * 86'400 * 1'000'000;
    const Micros power = Micros{1} << (8 * (1 + below(7)) - below(2));
    return pick<Micros>(
        {0, std::max<Micros>(power - below(3 * scale_), 0), (10 + below(80)) * year});
  }

  Micros delay() {
    const int roll = below(40);
    if (roll == 0) return NaiveWorld::never;
    if (roll == 1) return -below(scale_);
    if (roll == 2) return below(scale_ * 1000);
    if (roll < 8) return 0;
    return roll < 20 ? scale_ * below(4) : below(3 * scale_);
  }

  std::array<int, 2> rate() {
    if (below(12) == 0) return {0, 1};
    if (below(12) == 0) return {INT32_MAX - below(1000), INT32_MAX - below(1'000'000'000)};
    return {1 + below(9), 1 + below(9)};
  }

  int any_clock() { return below(4) == 0 ? 0 : clocks_[below(clocks_.size())]; }
  int any_event(int running) {
    if (running >= 0 && below(4) == 0) return running;
    return std::max(last_event_ - below(static_cast<int>(crowd_) * 2), 0);
  }

  void schedule() {
    NaiveWorld::EventSpec spec{.delay = delay(), .priority = below(3) == 0 ? below(7) : 3};
    if (below(4) == 0) {
      spec.period = 1 + below(2 * scale_);
      spec.count = below(6) == 0 ? pick<std::int64_t>({200, INT64_MAX}) : 1 + below(6);
    }
    const int clock = any_clock();
    see("schedule", world_.schedule(++last_event_, clock, spec));
  }

  void add_clock() {
    const auto [num, den] = rate();
    const NaiveWorld::ClockSpec spec{.num = num,
                                     .den = den,
                                     .check_every = below(3) == 0 ? 1 + below(2 * scale_) : 0,
                                     .start = below(2) == 0 ? 0 : landmark(),
                                     .end_when_drained = below(5) == 0};
    const int parent = any_clock();
    if (!world_.add_clock(++last_clock_, parent, spec)) return;
    clocks_.push_back(last_clock_);
    if (clocks_.size() <= 7) return;
    const auto victim = clocks_.begin() + 1 + below(6);
    see("cancel_clock", world_.cancel_clock(*victim));
    clocks_.erase(victim);
  }

  void change_clock(int running) {
    const int clock = any_clock();
    const int roll = below(16);
    if (roll < 3) {
      add_clock();
    } else if (roll < 7) {
      const auto [num, den] = rate();
      see("set_rate", world_.set_rate(clock, num, den));
    } else if (roll < 11) {
      see("set_paused", world_.set_paused(clock, below(4) == 0));
    } else if (roll < 13) {
      see("move", world_.move(clock, any_clock()));
    } else if (roll < 14) {
      see("jump", world_.jump(clock, below(2 * scale_)));
    } else if (running >= 0 && clock != 0) {
      if (world_.hold(running, clock)) holders_.push_back(running);
    } else if (!holders_.empty()) {
      see("release", world_.release(holders_.back()));
      holders_.pop_back();
    }
  }

  void act(int running) {
    ++operations_;
    const int roll = below(10 + 4 * clock_share_);
    const int event = any_event(running);
    if (roll < 5) {
      if (world_.pending() < crowd_) schedule();
    } else if (roll < 7) {
      see("cancel", world_.cancel(event));
    } else if (roll < 9) {
      see("reschedule", world_.reschedule(event, delay()));
    } else if (roll < 10) {
      see("remaining", world_.remaining(event).value_or(-1));
      see("pending", static_cast<Micros>(world_.pending()));
    } else {
      change_clock(running);
    }
  }

  void on_event(int id) {
    ++operations_;
    see("event", Micros{id});
    for (const int clock : clocks_) see("now", world_.now(clock));
    for (int count = below(4); count > 0; --count) act(id);
  }

  std::mt19937_64 random_;
  World world_;
  Micros scale_ = 1;
  std::size_t crowd_ = 1;
  int clock_share_ = 0;
  int last_event_ = 0;
  int last_clock_ = 0;
  std::vector<int> clocks_{0};
  std::vector<int> holders_;
  std::vector<Observation> observations_;
  std::size_t operations_ = 0;
};

/// Empty if the two lists are equal; otherwise says where they part.
inline std::string first_difference(const std::vector<Observation>& real,
                                    const std::vector<Observation>& expected) {
  const auto [ours, theirs] = std::ranges::mismatch(real, expected);
  if (ours == real.end() && theirs == expected.end()) return {};
  const auto show = [](auto at, auto end) {
    return at == end ? "nothing" : std::string(at->what) + " " + std::to_string(at->value);
  };
  return "observation " + std::to_string(ours - real.begin()) + " is " + show(ours, real.end()) +
         ", but the model's is " + show(theirs, expected.end());
}

}  // namespace orrery::test
