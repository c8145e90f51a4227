#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench {

/// How long the suite runs.
struct Effort {
  bool full = false;

  [[nodiscard]] int repetitions(std::int64_t size) const {
    if (full) return 5;
    return size >= 1'000'000 ? 1 : 3;
  }
  /// A small queue is quick, so it gets more operations.
  [[nodiscard]] std::int64_t operations(std::int64_t size) const {
    if (size > 1'000'000) return size * (full ? 2 : 1);
    return full ? 4'200'000 : 1'050'000;
  }
  /// Enough to reach the steady state: about one operation for each pending event.
  [[nodiscard]] static std::int64_t warm_up(std::int64_t size) { return 20'000 + size; }
};

/// Registers a benchmark that does its own setup and is called once for each repetition.
inline void add(const std::string& name, std::int64_t operations, int repetitions,
                std::function<void(benchmark::State&)> body) {
  benchmark::RegisterBenchmark(name.c_str(), std::move(body))
      ->Iterations(operations)
      ->Repetitions(repetitions);
}

/// Times one call, which does as many operations as the benchmark was registered with.
template <class Body>
void time_batch(benchmark::State& state, const Body& body) {
  while (state.KeepRunningBatch(state.max_iterations)) body(state.max_iterations);
}

/// Delays in microseconds, drawn once so that every contender gets the same.
using Delays = std::vector<std::uint32_t>;
inline constexpr std::size_t delay_count = 1U << 16U;
/// 1 to 1,000 pulses of 100 ms.
const Delays& pulse_delays();
/// Exponential, with a mean of 1 s.
const Delays& spread_delays();
/// Eight periods that a game might use, from 100 ms to 75 s.
const Delays& mixed_periods();

void add_queue_benchmarks(Effort effort);
void add_ns3_benchmarks(Effort effort);
void add_scale_benchmarks();
void add_world_benchmarks(Effort effort);
void add_runner_benchmarks(Effort effort);

}  // namespace bench
