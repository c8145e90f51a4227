#include <array>
#include <chrono>

#include "contenders.h"
#include "orrery/random.h"
#include "suite.h"
#include "workloads.h"

namespace bench {
namespace {

using namespace std::chrono_literals;

template <class Draw>
Delays draw_delays(const Draw& draw) {
  orrery::Random random(1);
  Delays delays(delay_count);
  for (std::uint32_t& delay : delays) {
    delay = static_cast<std::uint32_t>(orrery::Time(draw(random)).count());
  }
  return delays;
}

template <template <class> class Load>
void add_row(const std::string& name, const Delays& delays, Effort effort) {
  for (const std::int64_t size : {100, 10'000, 1'000'000}) {
    add_workload<Load<Orrery>>(name + "/orrery", size, delays, effort);
    add_workload<Load<StdHeap>>(name + "/std", size, delays, effort);
    add_workload<Load<BoostHeap>>(name + "/boost", size, delays, effort);
  }
}

}  // namespace

const Delays& pulse_delays() {
  static const Delays delays =
      draw_delays([](orrery::Random& random) { return random.between(1, 1000) * 100ms; });
  return delays;
}

const Delays& spread_delays() {
  static const Delays delays =
      draw_delays([](orrery::Random& random) { return random.exponential(1s); });
  return delays;
}

const Delays& mixed_periods() {
  static const Delays periods = draw_delays([](orrery::Random& random) {
    constexpr std::array choices{100ms, 250ms, 500ms, 1000ms, 2000ms, 3000ms, 10'000ms, 75'000ms};
    return choices.at(random.between<std::size_t>(0, choices.size() - 1));
  });
  return periods;
}

void add_queue_benchmarks(Effort effort) {
  add_row<Hold>("pulse", pulse_delays(), effort);
  add_row<Hold>("spread", spread_delays(), effort);
  add_row<Churn>("churn", pulse_delays(), effort);
  add_row<Continuous>("continuous", mixed_periods(), effort);
  add_row<Entities>("entities", pulse_delays(), effort);
  add_workload<Hold<Orrery>>("pulse/orrery", 10'000'000, pulse_delays(), effort);
  add_workload<Hold<Orrery>>("spread/orrery", 10'000'000, spread_delays(), effort);
}

}  // namespace bench
