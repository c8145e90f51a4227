#include "core/image.h"
#include "orrery/snapshot.h"
#include "support/text.h"

namespace orrery {

absl::StatusOr<std::vector<EventInfo>> elapse(const Clock& clock, Duration downtime,
                                              IfMissed if_missed) {
  const absl::StatusOr<core::Archivist> archivist = core::Archivist::of(clock);
  if (!archivist.ok()) return support::with_context("cannot elapse", archivist.status());
  if (archivist->busy()) {
    return absl::FailedPreconditionError("cannot elapse: a callback or hook is running");
  }
  Scheduler& world = *clock.scheduler();
  const Time end = world.root().convert(later(world.now(), downtime.time()), clock);
  if (end == never) return absl::InvalidArgumentError("cannot elapse: the downtime is endless");
  // A wall clock that was set back gives a negative downtime, which counts as none.
  const Time distance = end - clock.now();
  if (distance == Time::zero()) return std::vector<EventInfo>();
  if (if_missed == IfMissed::skip) return archivist->skip(distance);
  if (clock == world.root()) {
    if (world.run_until(end).reason != StopReason::reached) {
      return absl::AbortedError(support::cat("the root stopped or waits for input, with ",
                                             support::format_time(end - world.now()),
                                             " of the downtime left to run"));
    }
  } else {
    clock.jump(distance);
  }
  return std::vector<EventInfo>();
}

}  // namespace orrery
