#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "model/dice.h"
#include "model/observation.h"
#include "model/setting.h"
#include "model/world.h"

namespace orrery::model {

/// A seeded stream of operations on a world, from outside and from inside its callbacks. Two worlds
/// that behave alike make it see the same.
class Program final : public Listener {
 public:
  Program(std::uint64_t seed, Size size) : dice_(seed), setting_(random_setting(dice_, size)) {}

  [[nodiscard]] const Setting& setting() const { return setting_; }
  /// The world must have this program as its listener.
  void start(World& world);
  /// A few calls from outside, then a run that may stop in the middle of an instant.
  void round();

  Observations take_observations() { return std::exchange(observations_, {}); }
  /// Its random steps, and the events, turns and effects that have run.
  [[nodiscard]] std::uint64_t operations() const { return operations_; }

 private:
  // program.cpp: the round, and events.
  template <class Value>
  void see(std::string_view what, Value value) {
    observations_.push_back({what, static_cast<std::int64_t>(value)});
  }
  /// If there are more than `most`, ends one that is not the newest.
  template <class End>
  void cull(std::vector<int>& ids, std::size_t most, std::string_view what, const End& end) {
    if (ids.size() <= most) return;
    const auto victim = ids.begin() + dice_.below(std::ssize(ids) - 1);
    see(what, end(*victim));
    ids.erase(victim);
  }
  [[nodiscard]] ClockLayer& clocks() const { return world_->clocks(); }
  void act();
  void react();
  Micros delay();
  Priority priority();
  int any_event();
  void schedule(int clock);
  void change_event();
  void on_event(int id) override;

  // program_clocks.cpp
  Micros landmark();
  Ratio rate();
  ClockSpec clock_spec();
  int own_clock();
  int any_clock();
  void add_clock();
  void change_clock();
  void hold_or_release();
  void hold(int event);

  // program_actors.cpp
  [[nodiscard]] ActorLayer& actors() const { return world_->actors(); }
  Micros cost();
  int speed();
  Control control();
  int clock_to_hold();
  void add_actor();
  void submit(int actor);
  void choose_move(int actor);
  void change_actor(int actor);
  void change_queue(int actor);
  void serve_players();
  void add_stages();
  void see_step(std::string_view what, int actor, int command);
  void on_turn(int actor) override;
  void on_wait(int actor) override;
  bool passes(int command) override;
  void on_start(int actor, int command) override;
  Aftermath on_effect(int actor, int command, std::int64_t repeats) override;
  Aftermath on_failure(int actor, int command) override;
  void on_cancel(int actor, int command) override;

  // program_calendars.cpp
  [[nodiscard]] CalendarLayer& calendars() const { return world_->calendars(); }
  void add_game(const GameSpec& spec);
  Date date_near(Date date, const CalendarSpec& calendar);
  DatePattern pattern(const CalendarSpec& calendar);
  void add_schedule(int game, const CalendarSpec& calendar);
  void change_game();
  void see_date(const Date& date);
  void on_date(int schedule, const Date& date) override;

  Dice dice_;
  Setting setting_;
  World* world_ = nullptr;
  Observations observations_;
  std::uint64_t operations_ = 0;

  int last_event_ = 0;
  int last_clock_ = root_id;
  int last_command_ = 0;
  // Any of these may have ended.
  std::vector<int> clocks_;
  std::vector<int> actors_;
  std::vector<int> games_;
  std::vector<int> schedules_;
  std::vector<int> holders_;
  int last_stages_ = root_id;
  /// The clock of each event.
  std::map<int, int> homes_;
  /// Whose callback is running.
  std::optional<int> running_event_;
  std::optional<int> running_actor_;
};

}  // namespace orrery::model
