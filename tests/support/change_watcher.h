#pragma once

#include <functional>
#include <utility>

#include "orrery/observer.h"
#include "orrery/scheduler.h"

namespace orrery::test {

/// Passes each change to a function.
class ChangeWatcher final : public Observer {
 public:
  ChangeWatcher(Scheduler& world, std::function<void(const Change&)> function)
      : Observer(world), function_(std::move(function)) {}

  void on_change(const Change& change) override { function_(change); }

 private:
  std::function<void(const Change&)> function_;
};

/// Calls `function` once, from an observer's `on_change`.
inline void while_observing(Scheduler& world, std::function<void()> function) {
  const Pid pid = world.after(never, [] {});
  const ChangeWatcher watcher(world, [&](const Change& /*change*/) {
    if (function) std::exchange(function, nullptr)();
  });
  world.cancel(pid);
}

}  // namespace orrery::test
