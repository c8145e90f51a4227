#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "orrery/scheduler.h"

namespace bench {

/// Orrery behind the interface that the workloads use. Times are in microseconds.
class Orrery {
 public:
  using Handle = orrery::Pid;

  template <class F>
  Handle after(std::int64_t delay, F callback) {
    return world_.after(orrery::Time(delay), callback);
  }
  template <class F>
  void every(std::int64_t first, std::int64_t period, F callback) {
    world_.every(orrery::Time(period), callback, {.first = orrery::Time(first)});
  }
  /// An entity that acts once a second of its own time, at `speed` percent.
  template <class F>
  void entity(std::int64_t first, int speed, F callback) {
    world_.add_clock({.rate = {speed, 100}})
        .every(std::chrono::seconds(1), callback, {.first = orrery::Time(first)});
  }
  void cancel(Handle handle) { world_.cancel(handle); }
  void run(std::int64_t events) { world_.run({.budget = static_cast<std::size_t>(events)}); }

  orrery::Scheduler& world() { return world_; }

 private:
  orrery::Scheduler world_;
};

}  // namespace bench
