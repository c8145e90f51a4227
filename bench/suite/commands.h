#pragma once

// Automatic actors at speeds of 50 to 200 that attack on every turn. An operation is one command:
// its turn, both checks and its effect.

#include <absl/status/status.h>

#include <cstdint>
#include <vector>

#include "orrery/actors.h"
#include "scenery.h"
#include "table_heap.h"
#include "workloads.h"

namespace bench {

/// The game's side of the commands, which is the same for both contenders.
template <class Scheduler>
class Combat : public Workload<Scheduler> {
 public:
  /// The heap rounds each delay and Orrery does not, so their orders rightly drift apart. This
  /// shows only that they made as many attacks.
  [[nodiscard]] double checksum() const { return static_cast<double>(attacks_); }

 protected:
  static constexpr std::int64_t wind_up = 600'000;
  static constexpr std::int64_t recovery = 400'000;
  static constexpr int normal_speed = 100;

  struct Fighter {
    int speed = normal_speed;
    int health = 100;
    std::int64_t damage_dealt = 0;
  };

  Combat(std::uint64_t size, const Delays& unused) : Workload<Scheduler>(unused), fighters_(size) {
    for (Fighter& each : fighters_) each.speed = 50 + static_cast<int>(this->below(151));
  }

  [[nodiscard]] int speed(std::uint64_t id) const { return fighters_[id].speed; }
  /// A random point in a command's length, in the actor's own time.
  std::int64_t draw_first_turn() {
    return static_cast<std::int64_t>(1 + this->below(wind_up + recovery));
  }

  [[nodiscard]] absl::Status can_attack(std::uint64_t id) const {
    return fighters_[id].health > 0 ? absl::OkStatus() : absl::AbortedError("dead");
  }
  void attack(std::uint64_t id) {
    fighters_[id].damage_dealt += 3;
    ++attacks_;
  }

  void order_attacks(std::int64_t count) { last_attack_ = attacks_ + count; }
  [[nodiscard]] bool finished() const { return attacks_ >= last_attack_; }

 private:
  std::vector<Fighter> fighters_;
  std::int64_t attacks_ = 0;
  std::int64_t last_attack_ = 0;
};

/// A hand-written turn loop: two events a command, with delays divided by speed.
class BaselineCommands : public Combat<TableHeap> {
 public:
  BaselineCommands(std::uint64_t size, const Delays& unused) : Combat(size, unused) {
    turn_ = scheduler().define_kind([this](const TableHeap::Arguments& arguments) {
      if (can_attack(arguments.first).ok()) schedule(arguments.first, wind_up, strike_);
    });
    strike_ = scheduler().define_kind([this](const TableHeap::Arguments& arguments) {
      if (can_attack(arguments.first).ok()) attack(arguments.first);
      schedule(arguments.first, recovery, turn_);
    });
    for (std::uint32_t id = 0; id < size; ++id) schedule(id, draw_first_turn(), turn_);
  }

  void run(std::int64_t commands) {
    order_attacks(commands);
    while (!finished() && scheduler().step()) {
    }
  }

 private:
  void schedule(std::uint32_t id, std::int64_t own_delay, TableHeap::KindId kind) {
    scheduler().after(own_delay * normal_speed / speed(id), kind, {id});
  }

  TableHeap::KindId turn_ = 0;
  TableHeap::KindId strike_ = 0;
};

/// Orrery's actors, in zones, submitting the command by name.
class Commands : public Combat<orrery::Scheduler> {
 public:
  Commands(std::uint64_t size, const Delays& unused)
      : Combat(size, unused), actors_(scheduler(), {.on_turn = decide}) {
    define_other_kinds(scheduler());
    define_attack();
    const std::vector<orrery::Clock> zones = add_zones(scheduler());
    for (orrery::ActorId id = 0; id < size; ++id) {
      actors_
          .add(id, {.speed = speed(id),
                    .control = orrery::Control::automatic,
                    .zone = zones[id % zone_count]})
          .spend(orrery::Time(draw_first_turn()));
    }
  }

  void run(std::int64_t commands) {
    order_attacks(commands);
    if (!finished()) scheduler().run();
  }

 protected:
  orrery::Actors& actors() { return actors_; }

 private:
  static void decide(const orrery::Actor& actor) { actor.submit("attack").IgnoreError(); }

  void define_attack() {
    const auto check = [this](const orrery::Action& action) {
      return can_attack(action.actor().id());
    };
    const auto effect = [this](orrery::Action& action) {
      attack(action.actor().id());
      if (finished()) scheduler().stop();
    };
    actors_.define("attack", {.wind_up = orrery::Time(wind_up),
                              .recovery = orrery::Time(recovery),
                              .entry_check = check,
                              .execution_check = check,
                              .effect = effect});
  }

  orrery::Actors actors_;
};

}  // namespace bench
