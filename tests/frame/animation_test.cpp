#include "orrery/animation.h"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "orrery/frame_clock.h"
#include "orrery/snapshot.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

using enum AnimationDirection;

/// Frames 0, 1, ... of 100 ms each.
Animation even(int count, const AnimationOptions& options = {}) {
  std::vector<AnimationFrame> frames;
  frames.reserve(static_cast<std::size_t>(count));
  for (int id = 0; id < count; ++id) frames.push_back({id, 100ms});
  return Animation::create(frames, options).value();
}

/// The ids at 0, 100 ms, ...
std::string shown(const Animation& animation, int count) {
  std::string ids;
  for (int i = 0; i < count; ++i) ids += std::to_string(animation.frame_at(i * 100ms));
  return ids;
}

TEST(Animation, AFrameShowsFromItsStartUpToItsEnd) {
  const Animation water = even(4);
  EXPECT_EQ(water.frame_at(0ms), 0);
  EXPECT_EQ(water.frame_at(99ms), 0);
  EXPECT_EQ(water.frame_at(99'999'999ns), 0);
  EXPECT_EQ(water.frame_at(100ms), 1);
  EXPECT_EQ(water.frame_at(350ms), 3);
  EXPECT_EQ(water.frame_at(400ms), 0);
  EXPECT_EQ(water.frame_at(-150ms), 0);
  EXPECT_EQ(water.length(), never);
}

TEST(Animation, PlaysInEachDirection) {
  EXPECT_EQ(shown(even(3, {.direction = reverse}), 7), "2102102");
  EXPECT_EQ(shown(even(3, {.direction = ping_pong}), 7), "0121012");
  EXPECT_EQ(shown(even(3, {.direction = ping_pong_reverse}), 7), "2101210");
  EXPECT_EQ(shown(even(2, {.direction = ping_pong}), 5), "01010");
  EXPECT_EQ(shown(even(1, {.direction = ping_pong}), 3), "000");
}

TEST(Animation, StaysOnItsLastFrameAfterItsPasses) {
  EXPECT_EQ(shown(even(3, {.passes = 1}), 5), "01222");
  EXPECT_EQ(shown(even(3, {.direction = reverse, .passes = 2}), 8), "21021000");
  EXPECT_EQ(even(3, {.passes = 2}).length(), 600ms);
}

TEST(Animation, EachWayOfAPingPongIsAPass) {
  EXPECT_EQ(shown(even(3, {.direction = ping_pong, .passes = 1}), 8), "01222222");
  EXPECT_EQ(shown(even(3, {.direction = ping_pong, .passes = 2}), 8), "01210000");
  EXPECT_EQ(shown(even(3, {.direction = ping_pong, .passes = 3}), 8), "01210122");
  EXPECT_EQ(even(3, {.direction = ping_pong, .passes = 2}).length(), 500ms);
  EXPECT_EQ(even(1, {.direction = ping_pong, .passes = 3}).length(), 300ms);
}

TEST(Animation, AFrameOfNoDurationIsHeldForGood) {
  const Animation door = Animation::create({{7, 100ms}, {8, 0ms}, {9, 100ms}}).value();
  EXPECT_EQ(shown(door, 4), "7888");
  EXPECT_EQ(door.frame_at(never), 8);
  EXPECT_EQ(door.next_change(100ms), never);
}

TEST(Animation, HugeDurationsAndCountsSaturate) {
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  EXPECT_EQ(even(5, {.passes = most}).length(), never);
  const Animation slow = Animation::create({{-1, never - 5us}, {most, 1h}, {3, 1h}}).value();
  EXPECT_EQ(slow.frame_at(never), most);
  EXPECT_EQ(slow.next_change(0s), never - 5us);
  EXPECT_EQ(even(2).next_change(never - 1us), never);
}

TEST(Animation, BadInputIsRefusedWithItsCause) {
  EXPECT_THAT(Animation::create({}), FailsWith("at least one frame"));
  EXPECT_THAT(Animation::create({{0, 1s}, {1, -1s}}), FailsWith("index 1 lasts -1s"));
  EXPECT_THAT(Animation::create({{0, 1s}}, {.passes = 0}), FailsWith("passes is 0"));
  EXPECT_THAT(Animation::create({{0, 1s}}, {.direction = AnimationDirection{4}}),
              FailsWith("direction"));
}

/// The id in each microsecond, found by walking through the frames as a player would.
std::vector<std::int64_t> walk(const std::vector<AnimationFrame>& frames,
                               AnimationDirection direction, std::int64_t passes) {
  const auto last = std::ssize(frames) - 1;
  std::ptrdiff_t stride = direction == forward || direction == ping_pong ? 1 : -1;
  std::ptrdiff_t at = stride > 0 ? 0 : last;
  std::vector<std::int64_t> ids;
  while (passes > 0) {
    const AnimationFrame& frame = frames[static_cast<std::size_t>(at)];
    ids.insert(ids.end(), static_cast<std::size_t>(frame.duration.time().count()), frame.id);
    if (at + stride >= 0 && at + stride <= last) {
      at += stride;
      continue;
    }
    --passes;
    if (direction == forward || direction == reverse || last == 0) {
      at = last - at;
    } else {
      stride = -stride;
      at += stride;
    }
  }
  return ids;
}

TEST(Animation, AgreesWithAWalkThroughTheFrames) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<AnimationFrame> frames(1 + random() % 5);
    for (auto& frame : frames) frame = {static_cast<int>(random() % 3), Time(1 + random() % 4)};
    const auto direction = static_cast<AnimationDirection>(random() % 4);
    const auto passes = static_cast<std::int64_t>(1 + random() % 5);
    const std::vector<std::int64_t> ids = walk(frames, direction, passes);
    const Animation animation = Animation::create(frames, {direction, passes}).value();
    ASSERT_EQ(animation.length(), Time(ids.size())) << round;
    Time change = never;
    for (std::size_t time = ids.size(); time-- > 0;) {
      ASSERT_EQ(animation.frame_at(Time(time)), ids[time]) << round;
      ASSERT_EQ(animation.next_change(Time(time)), change) << round;
      if (time > 0 && ids[time - 1] != ids[time]) change = Time(time);
    }
  }
}

class AnimationEventTest : public WorldTest {
 protected:
  auto note() {
    return [this](std::int64_t id) {
      log += std::to_string(id);
      times.push_back(world.now());
    };
  }
};

TEST_F(AnimationEventTest, AskingOftenChangesNothingAndSchedulesNothing) {
  const Animation water = even(4);
  const FrameClock frames(world.root(), {.stretch = 2});
  world.run_for(50ms);
  for (int ask = 0; ask < 1000; ++ask) ASSERT_EQ(water.frame_at(frames.clock().now()), 1);
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(AnimationEventTest, ChangesAndTheEndFollowTheirClock) {
  const Clock clock = world.add_clock({.rate = 2});
  const Animation blast = even(3, {.passes = 1});
  blast.on_change(clock, 1s, note());
  blast.on_end(clock, 1s, stamp());
  world.at(575ms, [&] { clock.pause(); });
  world.at(1575ms, [&] { clock.resume(); });
  EXPECT_EQ(world.run().reason, StopReason::drained);
  EXPECT_EQ(log, "12");
  EXPECT_THAT(times, ElementsAre(550ms, 1600ms, 1650ms));
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(AnimationEventTest, ListeningLateOrFromANegativeStartKeepsThePhase) {
  world.run_for(1s);
  even(4).on_change(world.root(), -30ms, note());
  world.run_for(200ms);
  EXPECT_EQ(log, "30");
  EXPECT_THAT(times, ElementsAre(1070ms, 1170ms));
}

TEST_F(AnimationEventTest, OnePidServesAllChangesAndItsCallbackCanCancelIt) {
  Pid pid;
  pid = even(4).on_change(world.root(), 0s, [&](std::int64_t id) {
    log += std::to_string(id);
    if (id == 3) world.cancel(pid);
  });
  world.run_for(1h);
  EXPECT_EQ(log, "123");
}

TEST_F(AnimationEventTest, ACallbackThatThrowsEnds) {
  even(2).on_change(world.root(), 0s, [](std::int64_t) { throw std::runtime_error("oops"); });
  world.run_for(1s);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("oops")));
}

TEST_F(AnimationEventTest, WithNoChangeToComeNothingIsScheduled) {
  EXPECT_FALSE(Animation::create({{5, 1s}, {5, 1s}})->on_change(world.root(), 0s, note()));
  EXPECT_EQ(world.pending(), 0);
  EXPECT_FALSE(even(2).on_change(world.root(), 0s, nullptr));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("null")));
}

TEST_F(AnimationEventTest, AStillImageReplacesOrKeepsTheEventOfTheAnimationBefore) {
  std::vector<CancelReason> reasons;
  const auto hook = [&](CancelReason reason) { reasons.push_back(reason); };
  const auto show = [&](const Animation& animation, IfExists if_exists) {
    return animation.on_change(world.root(), world.now(), note(),
                               {.name = "hero", .if_exists = if_exists, .on_cancel = hook});
  };
  const Pid walk = show(even(4), IfExists::replace);
  world.run_for(150ms);
  EXPECT_EQ(show(even(1), IfExists::keep), walk);
  EXPECT_FALSE(show(even(1), IfExists::replace));
  world.run_for(1s);
  EXPECT_EQ(log, "1");
  EXPECT_THAT(reasons, ElementsAre(CancelReason::replaced));
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(AnimationEventTest, ChangesCannotBeExtended) {
  even(4).on_change(world.root(), 0s, note(), {.name = "hero"});
  EXPECT_FALSE(
      even(4).on_change(world.root(), 0s, note(), {.name = "hero", .if_exists = IfExists::extend}));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("extend")));
  world.run_for(200ms);
  EXPECT_EQ(log, "12");
}

TEST_F(AnimationEventTest, DestroyingTheHandlesEndsNothingAndCallsNoHook) {
  {
    const EventOptions hooked{.on_cancel = [&](CancelReason) { log += "hook"; }};
    const FrameClock frames(world.root(), {.frequency = 4});
    const FrameLoop loop(world);
    frames.on_step([&](const FrameStep&) { log += "s"; }, hooked);
    even(4).on_change(frames.clock(), 0s, note(), hooked);
  }
  world.run_for(300ms);
  EXPECT_EQ(log, "12s3");
}

TEST_F(AnimationEventTest, TheEndCanBeAKindAndIsParkedIfThereIsNone) {
  world.define_kind("done", say("done"));
  even(2, {.passes = 1}).on_end(world.root(), 0s, Kind{"done"});
  const Pid endless = even(2).on_end(world.root(), -1s, say("never"));
  world.run();
  EXPECT_EQ(log, "done");
  EXPECT_EQ(world.now(), 200ms);
  EXPECT_EQ(world.remaining(endless), never);
}

TEST_F(AnimationEventTest, ChangesGoOnInPhaseAfterSkippedDowntime) {
  even(4).on_change(world.root(), 0s, note());
  EXPECT_THAT(elapse(world.root(), 250ms, IfMissed::skip).value(), IsEmpty());
  world.run_until(310ms);
  EXPECT_THAT(elapse(world.root(), 400ms, IfMissed::skip).value(), IsEmpty());
  world.run_until(800ms);
  EXPECT_EQ(log, "230");
  EXPECT_THAT(times, ElementsAre(250ms + 1us, 300ms, 800ms));
}

TEST_F(AnimationEventTest, TheLastChangeIsNoCancel) {
  even(2, {.passes = 1}).on_change(world.root(), 0s, note(), {.on_cancel = [&](CancelReason) {
                                     log += "hook";
                                   }});
  EXPECT_EQ(world.run().reason, StopReason::drained);
  EXPECT_EQ(log, "1");
}

}  // namespace
}  // namespace orrery::test
