#pragma once

#include <vector>

#include "orrery/frame_clock.h"
#include "support/world_test.h"

namespace orrery::test {

class FrameClockTest : public WorldTest {
 protected:
  using WorldTest::WorldTest;

  /// A frame clock that records its steps' lengths.
  FrameClock recorded(const FrameClockOptions& options, const Clock& parent = {}) {
    FrameClock frames(parent ? parent : world.root(), options);
    frames.on_step([this](const FrameStep& step) { lengths.push_back(step.length); });
    return frames;
  }

  auto step_says(const char* text) {
    return [this, text](const FrameStep&) { log += text; };
  }

  std::vector<Time> lengths;
};

}  // namespace orrery::test
