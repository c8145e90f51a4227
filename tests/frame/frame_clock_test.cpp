#include "orrery/frame_clock.h"

#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <vector>

#include "frame/frame_fixture.h"
#include "orrery/snapshot.h"

namespace orrery::test {
namespace {

using ::testing::Each;
using ::testing::SizeIs;

TEST_F(FrameClockTest, ClocksOfDifferentFrequenciesAgreeOnTheTime) {
  const FrameClock fast(world.root(), {.frequency = 100});
  const FrameClock slow(world.root(), {.frequency = 5});
  std::vector<Time> fast_times;
  std::vector<Time> slow_times;
  fast.on_step([&](const FrameStep& step) { fast_times.push_back(step.time); });
  slow.on_step([&](const FrameStep& step) { slow_times.push_back(step.time); });
  FrameLoop loop(world);
  for (int frame = 0; frame < 3750; ++frame) loop.advance(16ms);
  ASSERT_THAT(fast_times, SizeIs(6000));
  ASSERT_THAT(slow_times, SizeIs(300));
  EXPECT_EQ(fast_times.back(), 60s);
  EXPECT_EQ(slow_times.back(), 60s);
  EXPECT_EQ(fast.clock().now(), 60s);
  EXPECT_EQ(slow.clock().now(), 60s);
}

TEST_F(FrameClockTest, SixtyHertzDoesNotDriftInAnHour) {
  recorded({.frequency = 60});
  world.run_for(1h);
  ASSERT_EQ(lengths.size(), 216'000);
  EXPECT_EQ(std::accumulate(lengths.begin(), lengths.end(), Time()), 1h);
  lengths.resize(3);
  EXPECT_THAT(lengths, ElementsAre(16'667us, 16'667us, 16'666us));
}

TEST_F(FrameClockTest, AFrequencyCanBeAFraction) {
  recorded({.frequency = {60'000, 1001}});
  world.run_for(100'100ms - 1us);
  EXPECT_EQ(lengths.size(), 5999);
  world.run_for(1us);
  EXPECT_EQ(lengths.size(), 6000);
}

TEST_F(FrameClockTest, StretchChangesTheLengthOfStepsAndNotTheirNumber) {
  const FrameClock frames = recorded({.frequency = 100});
  for (const auto& [stretch, length] :
       {std::pair<Rate, Time>{4, 40ms}, {{1, 4}, 2500us}, {0, 0ms}, {1, 10ms}}) {
    lengths.clear();
    ASSERT_TRUE(frames.set_stretch(stretch));
    world.run_for(1s);
    EXPECT_EQ(frames.stretch(), stretch);
    EXPECT_EQ(lengths, std::vector<Time>(100, length));
  }
  EXPECT_EQ(frames.clock().now(), 5250ms);
}

TEST_F(FrameClockTest, AStretchInMidStepAppliesToTheRest) {
  const FrameClock frames = recorded({.frequency = 10});
  world.at(150ms, [&] { frames.set_stretch(3); });
  world.run_for(300ms);
  EXPECT_THAT(lengths, ElementsAre(100ms, 200ms, 300ms));
}

TEST_F(FrameClockTest, MaxStepLimitsTheStretchedStep) {
  const FrameClock frames = recorded({.frequency = 10, .stretch = 4, .max_step = 100ms});
  world.run_for(200ms);
  frames.set_stretch({1, 2});
  world.run_for(100ms);
  frames.set_stretch(1000);
  world.run_for(100ms);
  EXPECT_THAT(lengths, ElementsAre(100ms, 100ms, 50ms, 100ms));
}

TEST_F(FrameClockTest, AFixedStepIsExactAlsoWhenThePeriodIsNotWhole) {
  recorded({.frequency = 60, .step = 50ms, .stretch = 2});
  recorded({.frequency = 7, .stretch = 100, .max_step = 100ms});
  world.run_for(10s);
  EXPECT_EQ(lengths, std::vector<Time>(670, 100ms));
}

TEST_F(FrameClockTest, ARateWithTermsTooLargeIsApproximated) {
  // Each step is 16,667 us times 1.333333, so 2,997 of them last 66,601,315.3 us.
  const FrameClock frames(
      world.root(), {.frequency = {2997, 50}, .step = 16'667us, .stretch = {1'333'333, 1'000'000}});
  world.run_for(50s);
  EXPECT_EQ(frames.clock().now(), 66'601'315us);
}

TEST_F(FrameClockTest, CallbacksRunByPriorityThenInTheOrderAdded) {
  const FrameClock frames(world.root(), {});
  frames.on_step(step_says("d"), {.priority = Priority::low});
  frames.on_step(step_says("b"));
  frames.on_step(step_says("a"), {.priority = Priority::high});
  frames.on_step(step_says("c"));
  world.run_for(50ms);
  EXPECT_EQ(log, "abcdabcdabcd");
}

TEST_F(FrameClockTest, ACallbackAddedInAStepStartsWithTheNextBehindItsEquals) {
  const FrameClock frames(world.root(), {});
  frames.on_step([&](const FrameStep& step) {
    log += "a";
    if (step.number > 1) return;
    frames.on_step(step_says("c"));
    frames.on_step(step_says("H"), {.priority = Priority::high});
  });
  frames.on_step(step_says("b"));
  world.run_for(50ms);
  EXPECT_EQ(log, "abHabcHabc");
}

TEST_F(FrameClockTest, ACallbackAddedJustBeforeAStepInItsInstantGoesBehindItsEquals) {
  const FrameClock frames(world.root(), {});
  frames.on_step(step_says("a"));
  world.at(16'667us, [&] { frames.on_step(step_says("b")); }, {.priority = Priority::highest});
  world.run_for(50ms);
  EXPECT_EQ(log, "aabab");
}

TEST_F(FrameClockTest, CallbacksCanRemoveThemselvesAndOthersInAStep) {
  const FrameClock frames(world.root(), {.frequency = 10});
  Pid victim;
  frames.on_step([&](const FrameStep& step) {
    log += "a";
    if (step.number < 2) return;
    EXPECT_TRUE(world.cancel(victim));
    EXPECT_TRUE(world.cancel(step.pid));
  });
  victim = frames.on_step(step_says("b"), {.on_cancel = [&](CancelReason) { log += "x"; }});
  frames.on_step(step_says("c"));
  world.run_for(300ms);
  EXPECT_EQ(log, "abcaxcc");
}

TEST_F(FrameClockTest, ACallbackThatThrowsEndsAlone) {
  const FrameClock frames(world.root(), {.frequency = 10});
  frames.on_step([](const FrameStep&) { throw std::runtime_error("oops"); }, {.name = "physics"});
  frames.on_step(step_says("b"));
  world.run_for(300ms);
  EXPECT_EQ(log, "bbb");
  EXPECT_THAT(take_errors(), ElementsAre(AllOf(HasSubstr("physics"), HasSubstr("oops"))));
}

TEST_F(FrameClockTest, ANamedCallbackCanBeReplaced) {
  const FrameClock frames(world.root(), {.frequency = 10});
  frames.on_step(step_says("a"), {.name = "ai"});
  world.run_for(150ms);
  frames.on_step(step_says("b"), {.name = "ai", .if_exists = IfExists::replace});
  world.run_for(150ms);
  EXPECT_EQ(log, "abb");
}

TEST_F(FrameClockTest, ARescheduledCallbackReturnsToTheSteps) {
  const FrameClock frames(world.root(), {.frequency = 10});
  world.reschedule(frames.on_step([&](const FrameStep& step) { times.push_back(step.time); }), 1us);
  world.run_for(200ms);
  EXPECT_THAT(times, ElementsAre(100ms, 200ms));
}

TEST_F(FrameClockTest, AllCallbacksOfAStepSeeTheSameStep) {
  const FrameClock frames(world.root(), {.frequency = 10});
  frames.on_step([&](const FrameStep&) { frames.clock().jump(1s); });
  frames.on_step([&](const FrameStep& step) { times.push_back(step.time); });
  world.run_for(200ms);
  EXPECT_THAT(times, ElementsAre(100ms, 1200ms));
}

TEST_F(FrameClockTest, WithNoCallbacksItCostsNothingAndKeepsItsPhase) {
  const FrameClock frames(world.root(), {.frequency = 10, .stretch = 2, .start = 1h});
  EXPECT_EQ(world.run_for(1050ms).events, 0);
  std::vector<FrameStep> steps;
  frames.on_step([&](const FrameStep& step) { steps.push_back(step); });
  world.run_for(50ms);
  ASSERT_THAT(steps, SizeIs(1));
  EXPECT_EQ(steps[0].number, 11);
  EXPECT_EQ(steps[0].time, 1h + 2200ms);
  EXPECT_EQ(steps[0].length, 200ms);
}

TEST_F(FrameClockTest, EventsOnItsClockFollowTheStretch) {
  const FrameClock frames(world.root(), {.stretch = 4});
  frames.clock().after(2s, stamp());
  world.run();
  EXPECT_THAT(times, ElementsAre(500ms));
}

TEST_F(FrameClockTest, PausingItsClockEmptiesStepsAndPausingTheOuterStopsThem) {
  const FrameClock frames = recorded({.name = "logic", .frequency = 10});
  EXPECT_EQ(world.find_clock("logic"), frames.outer());
  frames.clock().pause();
  world.run_for(250ms);
  frames.clock().resume();
  frames.outer().pause();
  world.run_for(1h);
  frames.outer().resume();
  world.run_for(150ms);
  EXPECT_THAT(lengths, ElementsAre(0ms, 0ms, 50ms, 100ms));
}

TEST_F(FrameClockTest, StepsHeldForACheckKeepTheirLengths) {
  recorded({.frequency = 100}, world.add_clock({.rate = 3, .check_every = 100ms}));
  world.run_for(1s);
  EXPECT_EQ(lengths, std::vector<Time>(300, 10ms));
}

TEST_F(FrameClockTest, OverdueStepsKeepTheirLengthsThroughAChangeOfStretch) {
  for (const Rate stretch : {Rate(4), Rate(1, 4), Rate(0)}) {
    const FrameClock frames = recorded({.frequency = 100});
    world.run_for(20ms);
    frames.outer().jump(30ms);
    frames.set_stretch(stretch);
    world.run_for(10ms);
    const Time stretched = Time(10ms) * stretch.numerator() / stretch.denominator();
    EXPECT_THAT(std::exchange(lengths, {}), ElementsAre(10ms, 10ms, 10ms, 10ms, 10ms, stretched));
    world.cancel(frames.outer().pid());
  }
}

TEST_F(FrameClockTest, APauseFromAnOverdueStepAppliesAfterTheLastOfThem) {
  const FrameClock frames = recorded({.frequency = 100});
  frames.on_step([&](const FrameStep&) { frames.clock().pause(); });
  frames.outer().jump(35ms);
  world.run_for(15ms);
  EXPECT_THAT(lengths, ElementsAre(10ms, 10ms, 10ms, 5ms, 0ms));
}

TEST_F(FrameClockTest, ACallbackAddedWhilePausedInMidStepGoesBehindItsEquals) {
  const FrameClock frames(world.root(), {.frequency = 100});
  frames.on_step([&](const FrameStep& step) {
    log += "a";
    if (step.number == 1) frames.outer().pause();
  });
  frames.on_step(step_says("b"));
  world.run_for(1s);
  frames.on_step(step_says("c"));
  frames.outer().resume();
  world.run_for(10ms);
  EXPECT_EQ(log, "ababc");
}

TEST_F(FrameClockTest, CallbacksAddedAroundSkippedDowntimeKeepTheirOrder) {
  const FrameClock frames(world.root(), {.frequency = 100});
  world.run_for(25ms);
  frames.on_step(step_says("a"));
  frames.on_step(step_says("b"));
  ASSERT_TRUE(elapse(world.root(), 101ms, IfMissed::skip).ok());
  world.run_until(140ms);
  EXPECT_EQ(log, "abab");
}

TEST_F(FrameClockTest, TheFractionIsOfThePeriodWhateverTheStretch) {
  const FrameClock frames(world.root(), {.frequency = 10, .stretch = 4});
  world.run_for(125ms);
  EXPECT_DOUBLE_EQ(frames.fraction(), 0.25);
  world.run_for(75ms);
  EXPECT_DOUBLE_EQ(frames.fraction(), 0);
}

TEST_F(FrameClockTest, ACallbackCanEndTheWholeAndDropTheLastHandle) {
  std::optional<FrameClock> frames(std::in_place, world.root(), FrameClockOptions{});
  frames->on_step([&, owned = std::make_unique<int>()](const FrameStep&) {
    world.cancel(frames->outer().pid());
    frames.reset();
    log += "a";
  });
  frames->on_step(step_says("b"));
  world.run_for(1s);
  EXPECT_EQ(log, "a");
  EXPECT_THAT(world.root().children(), IsEmpty());
}

TEST_F(FrameClockTest, StepsHaveNoLengthOnceTheStretchedClockHasEnded) {
  const FrameClock frames = recorded({.frequency = 10});
  world.run_for(100ms);
  world.cancel(frames.clock().pid());
  world.run_for(100ms);
  EXPECT_THAT(lengths, ElementsAre(100ms, 0ms));
}

TEST_F(FrameClockTest, ItIsLeftOutOfASaveAndStartedAgainAfterALoad) {
  const FrameClock before = recorded({.frequency = 10, .stretch = 2});
  world.run_for(1s);
  const Time start = before.clock().now();
  const std::string bytes = save(world).value();
  EXPECT_FALSE(load(world, bytes).ok());
  world.cancel(before.outer().pid());
  ASSERT_TRUE(load(world, bytes).ok());
  EXPECT_THAT(world.root().children(), IsEmpty());
  const FrameClock after(world.root(), {.frequency = 10, .stretch = 2, .start = start});
  after.on_step([&](const FrameStep& step) { times.push_back(step.time); });
  world.run_for(200ms);
  EXPECT_THAT(times, ElementsAre(2200ms, 2400ms));
}

TEST_F(FrameClockTest, BadOptionsAreRefusedWithTheirCause) {
  const std::vector<std::pair<FrameClockOptions, std::string>> cases = {
      {{.frequency = 0}, "frequency is 0/1"},
      {{.frequency = {1, 0}}, "frequency is 1/0"},
      {{.frequency = 1'000'001}, "at most 1000000"},
      {{.step = 0s}, "step is 0"},
      {{.stretch = -1}, "stretch is -1/1"},
      {{.max_step = -1s}, "max_step is -1s"},
      {{.start = -1s}, "start"},
      {{.step = never, .stretch = Rate::max_term}, "periods"},
      {{.name = std::string(max_name_bytes + 1, 'x')}, "name"}};
  for (const auto& [options, cause] : cases) {
    EXPECT_THAT(options.check(), FailsWith(cause));
    EXPECT_FALSE(FrameClock(world.root(), options));
    EXPECT_THAT(take_errors(), ElementsAre(HasSubstr(cause)));
  }
  EXPECT_THAT(world.root().children(), IsEmpty());
}

TEST_F(FrameClockTest, RefusedCallsChangeNothing) {
  const FrameClock frames(world.root(), {.stretch = 2});
  EXPECT_FALSE(frames.set_stretch({1, 0}));
  EXPECT_FALSE(frames.on_step(nullptr));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("stretch is 1/0"), HasSubstr("null")));
  EXPECT_EQ(frames.stretch(), 2);
  world.cancel(frames.outer().pid());
  EXPECT_FALSE(frames.set_stretch(1));
  EXPECT_FALSE(frames.on_step(step_says("a")));
  EXPECT_THAT(take_errors(), AllOf(SizeIs(2), Each(HasSubstr("ended"))));
}

TEST_F(FrameClockTest, OneTooDeepLeavesNothingBehind) {
  Clock parent = world.root();
  for (int depth = 1; depth < max_clock_depth; ++depth) parent = parent.add_clock();
  EXPECT_FALSE(FrameClock(parent, {}));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("deep")));
  EXPECT_THAT(parent.children(), IsEmpty());
}

TEST(FrameClock, OutlivesItsScheduler) {
  auto world = std::make_unique<Scheduler>();
  const FrameClock frames(world->root(), {});
  frames.on_step([frames](const FrameStep&) {});
  FrameLoop loop(*world);
  world.reset();
  EXPECT_FALSE(frames.set_stretch(2));
  EXPECT_FALSE(frames.on_step([](const FrameStep&) {}));
  EXPECT_EQ(frames.fraction(), 0);
  EXPECT_FALSE(loop.advance(1ms));
}

class ShuffledFrameClockTest : public FrameClockTest {
 protected:
  ShuffledFrameClockTest() : FrameClockTest({.shuffle_ties = 7}) {}
};

TEST_F(ShuffledFrameClockTest, LengthsDoNotDependOnTheOrderOfTies) {
  const FrameClock frames = recorded({.frequency = 100, .stretch = 4});
  frames.on_step([&](const FrameStep& step) { lengths.push_back(step.length); });
  world.run_for(1s);
  EXPECT_EQ(lengths, std::vector<Time>(200, 40ms));
}

}  // namespace
}  // namespace orrery::test
