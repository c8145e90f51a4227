// Single calls in a small crowd and in a large one, which should cost about the same.

#include <initializer_list>

#include "bystanders.h"
#include "namesakes.h"
#include "suite.h"

namespace bench {
namespace {

// Runs for a set time and not a set count: a call that does scan the crowd takes milliseconds.
template <class Call>
void add_call(const std::string& name, std::initializer_list<std::uint64_t> crowds, Effort effort) {
  for (const std::uint64_t size : crowds) {
    const auto body = [size](benchmark::State& state) {
      Call call(size);
      // The first call may build an index.
      bool right = call.once();
      for ([[maybe_unused]] auto each : state) right = call.once() && right;
      if (!right) state.counters["failed"] = 1;
    };
    benchmark::RegisterBenchmark((name + "/orrery/" + std::to_string(size)).c_str(), body)
        ->MinTime(effort.full ? 0.25 : 0.05)
        ->Repetitions(effort.full ? 5 : 3);
  }
}

}  // namespace

void add_crowd_benchmarks(Effort effort) {
  add_call<FindEvent>("find", {1000, 100'000}, effort);
  add_call<KeepEvent>("keep", {1000, 100'000}, effort);
  add_call<ExtendEvent>("extend", {1000, 100'000}, effort);
  add_call<FindClock>("find_clock", {1000, 100'000}, effort);
  add_call<MonsterTurn>("turn", {100, 10'000}, effort);
  add_call<NextPlayer>("next", {100, 10'000}, effort);
  add_call<PreviewTurns>("preview", {100, 100'000}, effort);
}

}  // namespace bench
