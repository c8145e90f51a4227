#include "frame/frame_fixture.h"

namespace orrery::test {
namespace {

using OverdueSteps = FrameClockTest;

TEST_F(OverdueSteps, KeepTheirLengthsThroughSeveralChangesOfStretchAndPauses) {
  const FrameClock frames = recorded({.frequency = 100});
  frames.outer().jump(20ms);
  frames.set_stretch(2);
  frames.outer().jump(15ms);
  frames.set_stretch(7);
  frames.set_stretch(4);
  frames.outer().jump(15ms);
  frames.clock().pause();
  frames.outer().jump(15ms);
  frames.set_stretch({1, 2});
  frames.clock().resume();
  world.run_for(15ms);
  // The fourth is 5 ms at 2 and 5 ms at 4; the seventh is 5 ms paused and 5 ms at a half.
  EXPECT_THAT(lengths, ElementsAre(10ms, 10ms, 20ms, 30ms, 40ms, 0ms, 2500us, 5ms));
  EXPECT_EQ(frames.clock().now(), 117'500us);
}

TEST_F(OverdueSteps, ChangesThatTheyMakeApplyAfterTheLastOfThem) {
  const FrameClock frames = recorded({.frequency = 100});
  frames.on_step([&](const FrameStep& step) { frames.set_stretch(1 + step.number); });
  frames.outer().jump(35ms);
  world.run_for(15ms);
  EXPECT_THAT(lengths, ElementsAre(10ms, 10ms, 10ms, 25ms, 50ms));
}

}  // namespace
}  // namespace orrery::test
