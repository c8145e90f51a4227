#include "changes.h"

#include "suite.h"
#include "targets.h"

namespace bench {
namespace {

template <Change Operation>
void add_change(const std::string& name, Effort effort) {
  for (const std::int64_t size : sizes) {
    add_workload<Changes<PlainTimers, Operation>>(name + "/plain", size, pulse_delays(), effort);
    add_workload<Changes<OwnedTimers, Operation>>(name + "/owned", size, pulse_delays(), effort);
  }
}

}  // namespace

void add_change_benchmarks(Effort effort) {
  add_change<Change::cancel_and_schedule>("cancel", effort);
  add_change<Change::reschedule>("reschedule", effort);
}

}  // namespace bench
