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

/// For a destructor, which cannot refuse: the other thread would go on using what is destroyed.
inline void require_own_thread(const Clock& clock, std::string_view what) {
  if (!clock.on_another_thread()) return;
  print_error(absl::FailedPreconditionError(
      cat(what, " was destroyed while its Runner is running; stop the runner first")));
  std::terminate();
}

}  // namespace orrery::support
