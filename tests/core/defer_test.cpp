#include <memory>
#include <stdexcept>

#include "orrery/snapshot.h"
#include "support/noting_world.h"

namespace orrery::test {
namespace {

using Defer = NotingWorld;

TEST_F(Defer, RunsInOrderAfterTheEventAndItsHooksAndBeforeTheNext) {
  const Clock spell = world.add_clock({.end_when_drained = true, .on_end = noting_end("spell")});
  spell.after(1s,
              [&] {
                world.defer([&, owned = std::make_unique<int>(1)] {
                  note(*owned);
                  world.defer(noting("4"));
                });
                world.defer(noting("2"));
                world.after(0s, noting("next"), {.priority = Priority::highest});
              },
              {.on_end = [&](const Ending&) { world.defer(noting("3")); }});
  EXPECT_EQ(world.run().events, 2U);
  EXPECT_EQ(take_notes(), "spell drained@1, 1@1, 2@1, 3@1, 4@1, next@1");
}

TEST_F(Defer, FromOutsideItIsDueNowAndRunsAsTheNextRunStarts) {
  world.run_until(2s);
  world.after(3s, noting("event"));
  EXPECT_TRUE(world.defer(noting("work")));
  EXPECT_EQ(world.next_due(), 2s);
  EXPECT_EQ(world.pending(), 1U);
  EXPECT_EQ(take_notes(), "");
  EXPECT_EQ(world.run_for(1s).events, 0U);
  EXPECT_EQ(take_notes(), "work@2");
  EXPECT_EQ(world.next_due(), 5s);
}

TEST_F(Defer, IsDoneBeforeARunStopsOrAnInputReturns) {
  world.define_kind("put off", [&] { world.defer(noting("work")); });
  world.after(1s, Kind{"put off"});
  world.after(2s, [&] {
    world.stop();
    world.defer(noting("last"));
  });
  world.step();
  EXPECT_EQ(take_notes(), "work@1");
  EXPECT_EQ(world.run_for(1h).reason, StopReason::stopped);
  EXPECT_TRUE(world.input({"put off"}).ok());
  EXPECT_EQ(take_notes(), "last@2, work@2");
}

TEST_F(Defer, RunsWhileTheRootIsHeldAndCanReleaseIt) {
  const Pid turn = world.after(1s, [&, held = false](Event& event) mutable {
    if (!std::exchange(held, true)) event.hold(world.root());
    world.defer(noting("turn"));
  });
  EXPECT_EQ(world.run().reason, StopReason::waiting);
  EXPECT_EQ(take_notes(), "turn@1");
  EXPECT_EQ(world.next_due(), std::nullopt);
  world.defer([&] { world.release(turn); });
  EXPECT_EQ(world.next_due(), 1s);
  EXPECT_EQ(world.run().reason, StopReason::drained);
  EXPECT_EQ(take_notes(), "turn@1");
}

TEST_F(Defer, TakesNoPidOrSequenceNumberAndIsNotSaved) {
  const auto play = [](bool deferring) {
    Scheduler each;
    each.define_kind("tick", [&](Event& event) {
      if (deferring) each.defer([] {});
      event.clock().after(1s, Kind{"tick"});
    });
    each.after(1s, Kind{"tick"});
    // Past the last event, whose instant counts the work towards the zero-delay limit.
    each.run_for(3500ms);
    if (deferring) each.defer([] {});
    return save(each).value();
  };
  EXPECT_EQ(play(true), play(false));
}

TEST_F(Defer, MakesASaveFromAHookThatOfAStopAfterTheEvent) {
  std::string deferred;
  world.define_kind("bolt", [] {}, {.on_end = [&](const Ending&) {
                      EXPECT_THAT(save(world), FailsWith("hook"));
                      world.defer([&] { deferred = save(world).value(); });
                      world.after(0s, Kind{"thunder"});
                    }});
  world.define_kind("thunder", [] {});
  world.add_clock({.rate = {3, 2}, .end_when_drained = true}).after(1s, Kind{"bolt"});
  world.step();
  EXPECT_EQ(deferred, save(world).value());
}

TEST_F(Defer, NullWorkARunInsideAndAnExceptionAreReportedAndTheRestGoesOn) {
  EXPECT_FALSE(world.defer(nullptr));
  world.defer([&] { EXPECT_FALSE(world.run()); });
  world.defer([] { throw std::runtime_error("oops"); });
  world.defer(noting("rest"));
  EXPECT_EQ(world.run().errors, 2U);
  EXPECT_EQ(take_notes(), "rest@0");
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("null"), HasSubstr("inside a callback"),
                                         HasSubstr("deferred work threw: oops")));
}

}  // namespace
}  // namespace orrery::test
