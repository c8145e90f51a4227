#include <algorithm>
#include <chrono>

#include "orrery/frame_clock.h"
#include "orrery/scheduler.h"
#include "support/text.h"

namespace orrery {

FrameLoop::FrameLoop(Scheduler& world, const FrameLoopOptions& options)
    : root_(world.root()), max_frame_(options.max_frame.time()) {}

RunResult FrameLoop::advance(std::chrono::nanoseconds elapsed, const RunOptions& options) {
  Scheduler* const world = root_.scheduler();
  if (world == nullptr) return {};
  if (max_frame_ <= Time::zero()) {
    world->report(absl::InvalidArgumentError(support::cat(
        "FrameLoop: max_frame is ", support::format_time(max_frame_), ", but must be positive")));
    return {};
  }
  constexpr Time microsecond(1);
  elapsed = std::max(elapsed, std::chrono::nanoseconds::zero());
  carried_ += elapsed % microsecond;
  const Time frame(elapsed / microsecond + carried_ / microsecond);
  carried_ %= microsecond;
  dropped_ = later(dropped_, frame - max_frame_);
  // The run comes last, since a callback may destroy this object.
  return world->run_for(std::min(frame, max_frame_), options);
}

}  // namespace orrery
