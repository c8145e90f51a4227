#include "contenders.h"
#include "orrery_contender.h"
#include "suite.h"
#include "workloads.h"

namespace bench {
namespace {

template <template <class> class Load>
void add_row(const std::string& name, const Delays& delays, Effort effort) {
  for (const std::int64_t size : {100, 10'000, 1'000'000}) {
    add_workload<Load<Orrery>>(name + "/orrery", size, delays, effort);
    add_workload<Load<StdHeap>>(name + "/std", size, delays, effort);
    add_workload<Load<BoostHeap>>(name + "/boost", size, delays, effort);
  }
}

}  // namespace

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
