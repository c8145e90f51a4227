#pragma once

#include <exception>
#include <string_view>

#include "core/port.h"
#include "orrery/clock.h"
#include "orrery/scheduler.h"
#include "support/text.h"

namespace orrery::core {

/// Tells the scheduler's error handler, or without a scheduler, standard error.
inline void report(Scheduler* world, const absl::Status& error) {
  if (world != nullptr) {
    world->report(error);
  } else {
    support::print_error(error);
  }
}

/// For a call that cannot be refused, such as a destructor. `what` says what happened.
inline void require_own_thread(const Clock& clock, std::string_view what) {
  if (!clock.on_another_thread()) return;
  support::print_error(absl::FailedPreconditionError(support::cat(
      what,
      " on another thread while its Runner is running; post the work, or stop the runner first")));
  std::terminate();
}

/// For the destructor of a layer, which has events to cancel.
inline void require_may_change(const Clock& clock, std::string_view what) {
  require_own_thread(clock, what);
  const Scheduler* const world = clock.scheduler();
  if (world == nullptr || !port::is_read_only(*world)) return;
  support::print_error(absl::FailedPreconditionError(
      support::cat(what, " while an observer was being told of a change; use defer")));
  std::terminate();
}

/// For a call that can be: says so, and returns true.
inline bool refuse_other_thread(const Clock& clock) {
  // Asking for the scheduler prints the message.
  return clock.on_another_thread() && clock.scheduler() == nullptr;
}

}  // namespace orrery::core
