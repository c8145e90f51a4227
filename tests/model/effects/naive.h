#pragma once

#include <absl/status/status.h>

#include <array>
#include <deque>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "model/effects/world.h"

namespace orrery::model::effects {

/// One target as the manual describes it, with no scheduler: everything is a countdown.
class NaiveTarget {
 public:
  NaiveTarget(const Rules& rules, std::size_t id) : rules_(&rules), id_(id) {}

  /// As `Real::play`, for this target's share of it.
  void play(const Operation& operation, Lines& lines);
  /// False once the outcome has come to depend on rounding, or on the order of a tie.
  [[nodiscard]] bool certain() const { return certain_; }

 private:
  struct Application {
    std::optional<ActorId> source;
    std::string payload;
    int strength = 0;
    Rate speed;
    Time left{};
  };

  struct Buff {
    std::size_t position = 0;
    /// The first is in force.
    std::vector<Application> applications;
    int stacks = 1;
    Time stack_lasts{};
    Time next_tick = never;

    [[nodiscard]] Time left() const { return applications.front().left; }
    [[nodiscard]] ActiveEffect view() const;
  };

  struct Charges {
    int missing = 0;
    Time next = never;
  };

  enum class Doing : std::uint8_t {
    nothing,
    /// It goes on when it owes nothing and is not stunned.
    pause,
    waiting_for_charge,
    /// The charge has come, but no time has yet been given to start the command.
    woken,
    wind_up,
  };

  struct Order {
    std::size_t position = 0;
    Time left{};
    bool started = false;
  };

  using Buffs = std::list<Buff>;

  // naive_time.cpp
  void change(const Operation& operation);
  [[nodiscard]] Rate rate() const;
  /// Gives each countdown, with how fast it goes.
  void for_each_countdown(const std::function<void(Time&, Rate)>& use);
  void pass(Time span);
  void do_what_is_due();
  void look();

  // naive_buffs.cpp
  [[nodiscard]] const Effect& rule(const Buff& buff) const {
    return rules_->effects.at(buff.position);
  }
  [[nodiscard]] bool has_tag(std::size_t position, std::string_view tag) const;
  [[nodiscard]] absl::StatusCode refusal(std::size_t position, Rate speed) const;
  absl::StatusCode apply(std::size_t position, const ApplyOptions& options);
  void join(Buff& buff, Application fresh);
  void note_change(const Buff& buff, const ActiveEffect& before);
  static void forget_outlasted(Buff& buff);
  static void reschedule(Buff& buff, Time left);
  void run_out(Buffs::iterator buff);
  void end(Buffs::iterator buff, EffectEnd why);
  std::size_t dispel(const EffectFilter& filter);

  // naive_orders.cpp
  [[nodiscard]] bool stunned() const;
  [[nodiscard]] bool blocked(const CommandRule& command) const;
  [[nodiscard]] bool has_charge(std::size_t cooldown) const;
  [[nodiscard]] absl::StatusCode verdict(const CommandRule& command, bool may_wait) const;
  [[nodiscard]] const CommandRule& first() const {
    return rules_->commands.at(orders_.front().position);
  }
  [[nodiscard]] bool first_lacks_charge() const;
  [[nodiscard]] Readiness::State state() const;
  void take_charge(std::size_t cooldown);
  bool shorten(std::size_t cooldown, Time by);
  absl::StatusCode submit(std::size_t position);
  void go_on();
  void start_first();
  void execute_first();
  void end_first(Outcome outcome, absl::StatusCode why);
  void feel_effects();
  void break_first(const Effect& effect);
  bool take_step();

  template <class... Pieces>
  void note(const Pieces&... pieces) {
    lines_.push_back(line(now_, id_, pieces...));
  }

  const Rules* rules_;
  std::size_t id_;
  Lines lines_;
  Time now_{};
  bool away_ = false;
  bool certain_ = true;
  int speed_ = id_ == plain_clock ? 200 : 100;
  Buffs buffs_;
  std::array<Charges, 2> charges_;
  std::deque<Order> orders_;
  Doing doing_ = Doing::nothing;
  Time owed_{};
};

}  // namespace orrery::model::effects
