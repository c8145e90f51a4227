#pragma once

#include <exception>
#include <string_view>

#include "orrery/clock.h"
#include "orrery/scheduler.h"
#include "support/text.h"

namespace orrery::support {

/// Tells the scheduler's error handler, or without a scheduler, standard error.
inline void report(Scheduler* world, const absl::Status& error) {
  if (world != nullptr) {
    world->report(error);
  } else {
    print_error(error);
  }
}

/// For a call that cannot be refused, such as a destructor. `what` says what happened.
inline void require_own_thread(const Clock& clock, std::string_view what) {
  if (!clock.on_another_thread()) return;
  print_error(absl::FailedPreconditionError(cat(
      what,
      " on another thread while its Runner is running; post the work, or stop the runner first")));
  std::terminate();
}

/// For a call that can be: says so, and returns true.
inline bool refuse_other_thread(const Clock& clock) {
  // Asking for the scheduler prints the message.
  return clock.on_another_thread() && clock.scheduler() == nullptr;
}

}  // namespace orrery::support
