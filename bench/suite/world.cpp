#include "world.h"

#include <algorithm>
#include <chrono>

#include "suite.h"

namespace bench {
namespace {

void whole_world(benchmark::State& state) {
  using Wall = std::chrono::steady_clock;
  World world(100'000);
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
