#include "commands.h"

#include "suite.h"
#include "targets.h"

namespace bench {

void add_command_benchmarks(Effort effort) {
  for (const std::int64_t size : sizes) {
    add_workload<BaselineCommands>("command/baseline", size, pulse_delays(), effort);
    add_workload<Commands>("command/orrery", size, pulse_delays(), effort);
  }
}

}  // namespace bench
