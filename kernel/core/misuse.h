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

/// For a change that cannot be refused, such as the destructor of a layer with events to cancel.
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

/// The same for a change, which an observer that is being told of one may not make either.
inline bool refuse_change(const Clock& clock, const char* call) {
  if (refuse_other_thread(clock)) return true;
  const Scheduler* const world = clock.scheduler();
  return world != nullptr && !port::may_change(*world, call);
}

}  // namespace orrery::core
