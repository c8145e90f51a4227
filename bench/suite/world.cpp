// A whole world: actors that choose, verify and perform commands, with poison, haste and a
// calendar.

#include <algorithm>
#include <chrono>
#include <vector>

#include "orrery/actors.h"
#include "orrery/game_clock.h"
#include "orrery/random.h"
#include "suite.h"

namespace bench {
namespace {

using namespace std::chrono_literals;
using orrery::Action;

class World {
 public:
  static constexpr orrery::ActorId population = 100'000;

  World() : actors_(world_, {.on_turn = decide}) {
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

  orrery::RunResult tick() { return world_.run_for(100ms); }

 private:
  orrery::ActorId any_id() { return random_.between<orrery::ActorId>(0, population - 1); }

  static void decide(const orrery::Actor& actor) {
    if (!actor.submit("attack").ok()) actor.submit("rest").IgnoreError();
  }

  void attack(const orrery::Actor& attacker) {
    --stamina_[attacker.id()];
    if (random_.chance(1, 20)) attacker.set_speed(random_.between(50, 200));
    if (!random_.chance(1, 10)) return;
    const orrery::ActorId victim = any_id();
    actors_.find(victim).timers().every(1s, [this, victim] { --stamina_[victim]; }, {.count = 3});
  }

  orrery::Scheduler world_;
  orrery::Random random_{1};
  orrery::GameClock game_{world_.root()};
  orrery::Actors actors_;
  std::vector<int> stamina_ = std::vector<int>(population, 10);
};

void whole_world(benchmark::State& state) {
  using Wall = std::chrono::steady_clock;
  World world;
  for (int tick = 0; tick < 20; ++tick) world.tick();
  std::chrono::duration<double> total{};
  std::chrono::duration<double> slowest{};
  double events = 0;
  for ([[maybe_unused]] auto each : state) {
    const Wall::time_point start = Wall::now();
    const orrery::RunResult result = world.tick();
    const std::chrono::duration<double> taken = Wall::now() - start;
    total += taken;
    slowest = std::max(slowest, taken);
    events += static_cast<double>(result.events);
    if (result.errors > 0) state.counters["failed"] = 1;
  }
  const double simulated = static_cast<double>(state.iterations()) / 10;
  state.counters["speed"] = simulated / total.count();
  state.counters["slowest_ms"] = 1000 * slowest.count();
  state.counters["events"] = events / simulated;
}

}  // namespace

void add_world_benchmarks(Effort effort) {
  add("world/orrery/100000", effort.full ? 600 : 100, 1, whole_world);
}

}  // namespace bench
