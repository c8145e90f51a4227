#include <memory>
#include <vector>

#include "frame/frame_fixture.h"

namespace orrery::test {
namespace {

using FrameLoopTest = FrameClockTest;

TEST_F(FrameLoopTest, AStallCostsEveryClockTheSame) {
  const FrameClock fast = recorded({.frequency = 100});
  const FrameClock slow(world.root(), {.frequency = 5, .stretch = 2});
  slow.on_step(step_says("s"));
  FrameLoop loop(world, {.max_frame = 200ms});
  loop.advance(10s);
  EXPECT_EQ(lengths, std::vector<Time>(20, 10ms));
  EXPECT_EQ(log, "s");
  EXPECT_EQ(slow.clock().now(), 2 * fast.clock().now());
  EXPECT_EQ(loop.dropped(), 9800ms);
}

TEST_F(FrameLoopTest, NanosecondFramesDoNotDrift) {
  FrameLoop loop(world);
  for (int frame = 0; frame < 60'000; ++frame) loop.advance(16'666'667ns);
  EXPECT_EQ(world.now(), 1'000'000'020us);
  EXPECT_EQ(loop.dropped(), 0s);
}

TEST_F(FrameLoopTest, ExtremeFramesAreDefined) {
  FrameLoop loop(world, {.max_frame = never});
  loop.advance(999ns);
  loop.advance(-1s);
  EXPECT_EQ(world.now(), 0s);
  loop.advance(std::chrono::nanoseconds::max());
  EXPECT_EQ(world.now(), 9'223'372'036'854'776us);
}

TEST_F(FrameLoopTest, ARunThatStopsEarlyLosesTheRestOfItsFrame) {
  recorded({.frequency = 100});
  FrameLoop loop(world);
  EXPECT_EQ(loop.advance(100ms, {.budget = 3}).reason, StopReason::budget);
  loop.advance(10ms);
  EXPECT_EQ(world.now(), 40ms);
}

TEST_F(FrameLoopTest, ACapOfZeroIsRefused) {
  EXPECT_FALSE(FrameLoop(world, {.max_frame = 0s}).advance(1ms));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("max_frame")));
}

TEST_F(FrameLoopTest, ACallbackCanDestroyIt) {
  auto loop = std::make_unique<FrameLoop>(world);
  world.after(1ms, [&] { loop.reset(); });
  EXPECT_EQ(loop->advance(5ms).reason, StopReason::reached);
  EXPECT_EQ(world.now(), 5ms);
}

}  // namespace
}  // namespace orrery::test
