// ns-3's schedulers on the hold workloads. This file is C++17.

#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include "suite.h"
#include "workloads.h"

namespace bench {
namespace {

/// ns-3 has one simulator a process; `type` names the queue that the next one gets.
class Ns3 {
 public:
  static inline std::string type;

  Ns3() { ns3::Simulator::SetScheduler(ns3::ObjectFactory(type)); }
  Ns3(const Ns3&) = delete;
  Ns3& operator=(const Ns3&) = delete;
  ~Ns3() { ns3::Simulator::Destroy(); }

  template <class F>
  void after(std::int64_t delay, F callback) {
    ns3::Simulator::Schedule(ns3::TimeStep(static_cast<std::uint64_t>(delay)), [this, callback] {
      callback();
      if (--budget_ == 0) ns3::Simulator::Stop();
    });
  }
  void run(std::int64_t events) {
    budget_ = events;
    ns3::Simulator::Run();
  }

 private:
  std::int64_t budget_ = 0;
};

}  // namespace

void add_ns3_benchmarks(Effort effort) {
  for (const std::string queue : {"Map", "Heap", "PriorityQueue"}) {
    const auto choose = [queue] { Ns3::type = "ns3::" + queue + "Scheduler"; };
    for (const std::int64_t size : {100, 10'000, 1'000'000}) {
      add_workload<Hold<Ns3>>("pulse/ns3-" + queue, size, pulse_delays(), effort, choose);
      add_workload<Hold<Ns3>>("spread/ns3-" + queue, size, spread_delays(), effort, choose);
    }
  }
}

}  // namespace bench
