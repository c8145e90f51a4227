// The same number of kinds on clocks of every middle size, to show any step in time or memory where
// a clock changes how it keeps its entries.

#include "heap_bytes.h"
#include "routes.h"
#include "suite.h"
#include "targets.h"

namespace bench {
namespace {

void sweep(benchmark::State& state, std::int64_t entries) {
  const std::int64_t clocks = (100'000 + entries / 2) / entries;
  const Delays& delays = pulse_delays();
  const double before = heap_bytes();
  EqualClocks load(static_cast<std::uint64_t>(clocks), static_cast<std::uint64_t>(entries), delays);
  load.run(Effort::warm_up(clocks * entries));
  time_batch(state, [&](std::int64_t operations) { load.run(operations); });
  state.counters["bytes"] = (heap_bytes() - before) / static_cast<double>(clocks * entries);
}

}  // namespace

void add_sweep_benchmarks(Effort effort) {
  for (const std::int64_t entries : sweep_sizes) {
    add("sweep/orrery/" + std::to_string(entries), effort.full ? 1'000'000 : 300'000,
        effort.full ? 5 : 3, [entries](benchmark::State& state) { sweep(state, entries); });
  }
}

}  // namespace bench
