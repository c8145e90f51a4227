#pragma once

#include <chrono>
#include <vector>

#include "orrery/actors.h"
#include "orrery/game_clock.h"
#include "orrery/random.h"

namespace bench {

/// A whole world: actors that choose, verify and perform commands, with poison, haste and a
/// calendar.
class World {
 public:
  explicit World(orrery::ActorId population)
      : actors_(world_, {.on_turn = decide, .idle_for = std::chrono::seconds(1)}),
        stamina_(population, 10) {
    using namespace std::chrono_literals;
    using orrery::Action;
    const auto rested = [this](const Action& action) {
      return stamina_[action.actor().id()] > 0 ? absl::OkStatus() : absl::AbortedError("tired");
    };
    actors_.define("attack", {.wind_up = 600ms,
                              .recovery = 400ms,
                              .entry_check = rested,
                              .execution_check = rested,
                              .effect = [this](Action& action) { attack(action.actor()); }});
    actors_.define("rest", {.wind_up = 1s, .effect = [this](Action& action) {
                              stamina_[action.actor().id()] = 10;
                            }});
    game_.on(orrery::Every::minute, [this] { ++stamina_[any_id()]; });

    std::vector<orrery::Clock> zones(100);
    for (orrery::Clock& zone : zones) zone = world_.add_clock();
    for (orrery::ActorId id = 0; id < population; ++id) {
      actors_
          .add(id, {.speed = random_.between(50, 200),
                    .control = orrery::Control::automatic,
                    .zone = zones[id % zones.size()]})
          .spend(random_.between(0s, 1s));
    }
  }

  orrery::RunResult tick() { return world_.run_for(std::chrono::milliseconds(100)); }

 private:
  orrery::ActorId any_id() { return random_.between<orrery::ActorId>(0, stamina_.size() - 1); }

  static void decide(const orrery::Actor& actor) {
    if (!actor.submit("attack").ok()) actor.submit("rest").IgnoreError();
  }

  void attack(const orrery::Actor& attacker) {
    --stamina_[attacker.id()];
    if (random_.chance(1, 20)) attacker.set_speed(random_.between(50, 200));
    if (!random_.chance(1, 10)) return;
    const orrery::ActorId victim = any_id();
    actors_.find(victim).timers().every(std::chrono::seconds(1),
                                        [this, victim] { --stamina_[victim]; }, {.count = 3});
  }

  orrery::Scheduler world_;
  orrery::Random random_{1};
  orrery::GameClock game_{world_.root()};
  orrery::Actors actors_;
  std::vector<int> stamina_;
};

}  // namespace bench
