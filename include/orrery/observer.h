#pragma once

#include <absl/status/status.h>

#include "orrery/clock.h"
#include "orrery/detail/export.h"
#include "orrery/event.h"
#include "orrery/kind.h"

namespace orrery {

/// Watches a scheduler for as long as it exists; either may be destroyed first. Create and destroy
/// it on the scheduler's thread: destroying it beside a running `Runner` ends the program with a
/// message. An exception from one is reported and the run goes on.
class ORRERY_API Observer {
 public:
  explicit Observer(Scheduler& world);
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer();

  virtual void before_event(const Event& /*event*/) {}
  /// Called when the callback has returned or thrown.
  virtual void after_event(const Event& /*event*/) {}
  /// Called for each `Scheduler::input`, before its event.
  virtual void on_input(const Input& /*input*/) {}
  /// Called before the error handler.
  virtual void on_error(const absl::Status& /*error*/) {}

 private:
  Clock root_;
};

}  // namespace orrery
