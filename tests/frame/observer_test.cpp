#include "frame/frame_fixture.h"
#include "orrery/animation.h"
#include "support/change_watcher.h"

namespace orrery::test {
namespace {

using ObservedFrames = FrameClockTest;

TEST_F(ObservedFrames, CannotBeChangedByTheObserver) {
  const FrameClock frames = recorded({.frequency = 100});
  const Animation blink = Animation::create({{1, 5ms}, {2, 5ms}}).value();
  FrameLoop loop(world);
  while_observing(world, [&] {
    EXPECT_FALSE(FrameClock(world.root(), {}));
    EXPECT_FALSE(frames.on_step(step_says("no")));
    EXPECT_FALSE(frames.set_stretch(2));
    EXPECT_FALSE(blink.on_change(frames.clock(), 0s, [&](std::int64_t) { log += "no"; }));
    EXPECT_FALSE(loop.advance(10ms));
  });
  EXPECT_EQ(take_errors().size(), 5U);
  EXPECT_EQ(frames.stretch(), Rate(1));
  loop.advance(20ms);
  EXPECT_THAT(lengths, ElementsAre(10ms, 10ms));
  EXPECT_EQ(log, "");
}

}  // namespace
}  // namespace orrery::test
