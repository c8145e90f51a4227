// The guarantees about order and safety, under their numbers in docs/guarantees.md.

#include <array>
#include <memory>
#include <set>
#include <stdexcept>

#include "support/world_test.h"

namespace orrery::test {
namespace {

class Guarantee3OneOrder : public WorldTest {};
class Guarantee7SafeCancel : public WorldTest {};
class Guarantee8Extremes : public WorldTest {
 protected:
  Guarantee8Extremes() : WorldTest({.zero_delay_limit = 100}) {}
};
class Guarantee9Failures : public WorldTest {};

/// Calls a function when its last owner is destroyed.
template <class F>
std::shared_ptr<void> on_destruction(F function) {
  return {nullptr, [function](void* /*nothing*/) { function(); }};
}

TEST_F(Guarantee3OneOrder, EqualPeriodsKeepTheirOrderInEveryRound) {
  for (const Time period : {1us, 255us, 256us, 65'536us, 100'000'000us}) {
    const Clock clock = world.add_clock();
    // Enough others to make the queue a wheel.
    for (int count = 0; count < 50; ++count) clock.every(period, [] {});
    for (const char* name : {"A", "B", "C"}) clock.every(period, say(name));
    world.run_for(3 * period);
    world.cancel(clock.pid());
    EXPECT_EQ(std::exchange(log, ""), "ABCABCABC");
  }
}

TEST_F(Guarantee3OneOrder, CancellingAndAddingReordersNothing) {
  for (const int at : {1, 10, 2, 11, 12, 3, 4}) {
    world.at(at * 1s, stamp(), {.name = std::to_string(at)});
  }
  world.cancel(world.root().find("11"));
  for (int at = 20; at <= 23; ++at) world.at(at * 1s, stamp());
  world.run();
  EXPECT_THAT(times, ElementsAre(1s, 2s, 3s, 4s, 10s, 12s, 20s, 21s, 22s, 23s));
}

TEST_F(Guarantee3OneOrder, AZeroDelayGoesBehindWhatIsDueNow) {
  world.at(1s, [&] {
    log += "A";
    world.after(0s, say("B"));
  });
  world.at(1s, say("C"));
  world.run_until(1s);
  EXPECT_EQ(log, "ACB");
}

TEST_F(Guarantee3OneOrder, ARepeatTakesANewPlaceInLineUnlessPriorityDecides) {
  for (const Priority priority : {Priority::normal, Priority::high}) {
    const Clock clock = world.add_clock();
    clock.every(2s, say("2"), {.priority = priority});
    clock.every(75s, say("7"));
    world.run_for(150s);
    world.cancel(clock.pid());
    EXPECT_EQ(log.substr(log.size() - 2), priority == Priority::high ? "27" : "72");
  }
}

TEST_F(Guarantee3OneOrder, OffersCarryTheirEventsPriorityAndSequence) {
  const Clock child = world.add_clock();
  child.after(1s, say("b"));
  const Pid moved = world.after(1s, say("E"));
  world.after(1s, say("C"));
  child.after(1s, say("d"));
  child.after(1s, say("a"), {.priority = Priority::higher});
  world.reschedule(moved, 1s);
  world.run();
  EXPECT_EQ(log, "abCdE");
}

TEST_F(Guarantee7SafeCancel, AnEventCancelsAnotherDueWithIt) {
  Pid second;
  world.after(1s, [&] { EXPECT_TRUE(world.cancel(second)); });
  second = world.after(1s, say("B"));
  EXPECT_EQ(world.run().events, 1U);
}

TEST_F(Guarantee7SafeCancel, AStalePidCancelsNothingAndIsNeverReused) {
  std::set<Pid> seen;
  for (int round = 0; round < 100; ++round) {
    const Pid pid = world.after(1s, say("x"));
    for (const Pid old : seen) EXPECT_FALSE(world.cancel(old));
    EXPECT_TRUE(seen.insert(pid).second);
    world.run();
  }
  EXPECT_EQ(log.size(), 100U);
}

TEST_F(Guarantee7SafeCancel, NoIntegerIsHarmfulAsAPid) {
  const Pid real = world.after(1s, say("A"));
  world.cancel(world.after(1s, say("B")));
  for (const std::uint64_t high : {0ULL, 1ULL, 1ULL << 30U, 1ULL << 31U, ~0ULL >> 32U}) {
    for (const std::uint64_t low : {0ULL, 2ULL, 3ULL, 4ULL, 6ULL, ~0ULL >> 32U}) {
      const Pid forged(high << 32U | low);
      EXPECT_EQ(world.remaining(forged).has_value(), forged == real);
      EXPECT_TRUE(forged == real || !world.cancel(forged));
    }
  }
  EXPECT_TRUE(world.cancel(Pid(real.value())));
}

TEST_F(Guarantee7SafeCancel, ARunningEventIsCancelledOnlyIfItHasACallToCome) {
  const auto cancel_self = [&](Event& event) { log += world.cancel(event.pid()) ? "T" : "F"; };
  world.after(1s, cancel_self);
  world.every(2s, cancel_self);
  world.every(3s, cancel_self, {.count = 1});
  world.after(4s, [&](Event& event) {
    event.rearm(1s);
    cancel_self(event);
    EXPECT_FALSE(event.rearm(1s));
  });
  world.run();
  EXPECT_EQ(log, "FTFT");
  EXPECT_EQ(world.pending(), 0U);
}

TEST_F(Guarantee7SafeCancel, AClockIsCancelledFromBeneathAndCapturesOutliveTheCall) {
  const Clock top = world.add_clock();
  const Clock bottom = top.add_clock();
  bottom.every(1s, [&, witness = on_destruction(say("~"))](Event& event) {
    EXPECT_TRUE(world.cancel(top.pid()));
    // This takes the place of a clock that has just ended.
    world.add_clock().after(1s, say("N"));
    EXPECT_EQ(event.now(), 1s);
    log += "A";
  });
  top.after(1s, say("B"), {.priority = Priority::low});
  world.run();
  EXPECT_EQ(log, "A~N");
  EXPECT_FALSE(bottom.alive());
}

TEST_F(Guarantee7SafeCancel, CapturesAreDestroyedOnceWhenTheEventEnds) {
  const std::array<char, 100> large{};
  const Pid small = world.after(1s, [witness = on_destruction(say("s"))] {});
  world.after(2s, [large, witness = on_destruction(say("l"))] { static_cast<void>(large); });
  world.after(3s, [only = std::make_unique<int>(), witness = on_destruction(say("m"))] {});
  world.cancel(small);
  EXPECT_EQ(log, "s");
  world.run();
  EXPECT_EQ(log, "slm");
  {
    Scheduler other;
    other.after(1s, [witness = on_destruction([&] { log += other.cancel(Pid(2)) ? "?" : "d"; })] {},
                {.on_cancel = [&](CancelReason) { log += "hook"; }});
  }
  EXPECT_EQ(log, "slmd");
}

TEST_F(Guarantee7SafeCancel, ALongChainOfCancelHooksNeedsNoDeepStack) {
  Pid last;
  for (int link = 0; link < 100'000; ++link) {
    last =
        world.after(1s, [] {}, {.on_cancel = [this, last](CancelReason) { world.cancel(last); }});
  }
  world.cancel(last);
  EXPECT_EQ(world.pending(), 0U);
}

TEST_F(Guarantee8Extremes, ThePastMeansNow) {
  world.run_for(5s);
  world.after(-1s, stamp());
  world.at(1s, stamp());
  world.run_until(2s);
  EXPECT_THAT(times, ElementsAre(5s, 5s));
}

TEST_F(Guarantee8Extremes, AnEventDueNeverIsPendingButDoesNotRun) {
  world.run_for(1s);
  for (int count = 0; count < 50; ++count) world.after(std::chrono::seconds::max(), say("x"));
  world.add_clock({.rate = {1, 1000}}).after(never / 2, say("x"));
  const Pid parked = world.after(never - 1us, say("P"));
  EXPECT_EQ(world.next_due(), std::nullopt);
  EXPECT_EQ(world.run_until(never).events, 0U);
  EXPECT_EQ(world.pending(), 52U);
  EXPECT_EQ(world.remaining(parked), never);
  world.reschedule(parked, 1s);
  world.run();
  EXPECT_EQ(log, "P");
}

TEST_F(Guarantee8Extremes, AnEndlessChainIsCutByNameAndTheRunGoesOn) {
  int calls = 0;
  world.after(1s,
              [&](Event& event) {
                ++calls;
                event.rearm(0s);
              },
              {.name = "spin"});
  world.after(2s, say("later"));
  EXPECT_EQ(world.run().errors, 1U);
  EXPECT_EQ(calls, 101);
  EXPECT_EQ(log, "later");
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("event 'spin': refused")));
}

TEST_F(Guarantee8Extremes, ASpreadingTreeIsCutWithoutHarmingOthers) {
  std::function<void()> split = [&] {
    world.after(0s, split);
    world.add_clock({.end_when_drained = true}).after(0s, split);
  };
  world.after(1s, split);
  world.after(1s, [&] { world.after(0s, [&] { world.after(0s, say("fine")); }); },
              {.priority = Priority::lowest});
  const RunResult result = world.run();
  EXPECT_EQ(result.events, 105U);
  EXPECT_EQ(take_errors().size(), result.errors);
  EXPECT_EQ(log, "fine");
}

TEST_F(Guarantee8Extremes, ALoopOfJumpsIsCutToo) {
  const Clock clock = world.add_clock();
  clock.every(1s, [&] { clock.jump(1s); });
  EXPECT_EQ(world.run_until(1s).events, 101U);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("limit of 100 jumps")));
}

TEST_F(Guarantee8Extremes, AMillionIndependentEventsDueTogetherAllRun) {
  int calls = 0;
  world.after(1s, [&] {
    for (int count = 0; count < 1'000'000; ++count) world.after(0s, [&] { ++calls; });
  });
  world.run();
  EXPECT_EQ(calls, 1'000'000);
}

TEST_F(Guarantee9Failures, RefusedCallsSayWhy) {
  const Clock ended = world.add_clock();
  const Clock parent = world.add_clock();
  Scheduler other;
  world.cancel(ended.pid());
  void (*const no_function)() = nullptr;
  EXPECT_FALSE(ended.after(1s, [] {}));
  EXPECT_FALSE(world.every(0s, [] {}));
  EXPECT_FALSE(world.every(1s, [] {}, {.count = 0}));
  EXPECT_FALSE(world.after(1s, no_function));
  EXPECT_FALSE(world.after(1s, Kind{"ghost"}));
  EXPECT_FALSE(world.after(1s, [] {}, {.name = std::string(2000, 'n')}));
  EXPECT_FALSE(world.add_clock({.rate = {1, 0}}));
  EXPECT_FALSE(parent.set_rate({-1, 2}));
  EXPECT_FALSE(parent.set_rate(1LL << 31U));
  EXPECT_FALSE(parent.jump(-1s));
  EXPECT_FALSE(parent.move_to(parent.add_clock()));
  EXPECT_FALSE(parent.move_to(other.root()));
  EXPECT_FALSE(world.root().set_rate(2));
  EXPECT_FALSE(world.cancel(world.root().pid()));
  EXPECT_THAT(take_errors(),
              ::testing::ElementsAreArray(
                  {HasSubstr("has ended"), HasSubstr("period is 0s"), HasSubstr("count is 0"),
                   HasSubstr("callback is null"), HasSubstr("'ghost' is not defined"),
                   HasSubstr("2000 bytes"), HasSubstr("rate is 1/0"), HasSubstr("rate is -1/2"),
                   HasSubstr("up to 2147483647"), HasSubstr("cannot go back"), HasSubstr("cycle"),
                   HasSubstr("another scheduler"), HasSubstr("root"), HasSubstr("root")}));
}

TEST_F(Guarantee9Failures, AnExceptionEndsItsEventAndIsCounted) {
  world.every(1s, [] { throw std::runtime_error("boom"); },
              {.name = "bomb",
               .on_cancel = [&](CancelReason why) { EXPECT_EQ(why, CancelReason::threw); }});
  world.after(2s, [] { throw 7; });  // NOLINT(*-exception-baseclass): users can
  world.after(3s, [&] { EXPECT_FALSE(world.run()); });
  const RunResult result = world.run();
  EXPECT_EQ(result.events, 3U);
  EXPECT_EQ(result.errors, 3U);
  EXPECT_THAT(take_errors(), ElementsAre("event 'bomb' (pid 2) at 1s threw: boom",
                                         HasSubstr("threw"), HasSubstr("inside a callback")));
}

TEST_F(Guarantee9Failures, AHandlerKeepsItsState) {
  world.set_error_handler(
      [this, count = 0](const absl::Status&) mutable { log += std::to_string(++count); });
  world.every(0s, [] {});
  world.every(0s, [] {});
  EXPECT_EQ(log, "12");
}

TEST_F(Guarantee9Failures, ByDefaultAndWhenTheHandlerFailsErrorsArePrinted) {
  ::testing::internal::CaptureStderr();
  Scheduler plain;
  plain.every(0s, [] {});
  plain.set_error_handler([&](const absl::Status&) {
    EXPECT_FALSE(plain.add_clock({.start = -1s}));
    throw std::runtime_error("worse");
  });
  plain.every(-1s, [] {});
  const std::string printed = ::testing::internal::GetCapturedStderr();
  EXPECT_THAT(printed, HasSubstr("orrery: every: the period is 0s"));
  EXPECT_THAT(printed, HasSubstr("can be negative"));
  EXPECT_THAT(printed, HasSubstr("the error handler threw: worse"));
}

TEST(Guarantee10Determinism, QueriesAndSplitsChangeNoPidOrOrder) {
  const auto pids = [](bool nosy) {
    Scheduler world;
    std::vector<Pid> ran;
    std::function<void(Event&)> breed = [&](Event& event) {
      ran.push_back(event.pid());
      world.cancel(world.after(ran.size() % 7 * 1s, breed));
      world.after(ran.size() * 37 % 50 * 100ms, breed, {.name = "child"});
      EXPECT_TRUE(!nosy || (world.next_due() && world.root().find("child")));
    };
    for (int count = 0; count < 100; ++count) world.after(1s, breed);
    while (nosy && world.now() < 20s) world.run_for(130ms, {.budget = 3});
    world.run_until(30s);
    return ran;
  };
  EXPECT_EQ(pids(true), pids(false));
}

}  // namespace
}  // namespace orrery::test
