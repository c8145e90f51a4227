#include <stdexcept>

#include "orrery/snapshot.h"
#include "support/noting_world.h"

namespace orrery::test {
namespace {

using EndHooks = NotingWorld;

void misfire() { throw std::runtime_error("misfire"); }

TEST_F(EndHooks, AnEventAndItsKindAreEachToldEveryReasonOnceWithTheClock) {
  Clock zone;
  Pid pid;
  const auto told = [&](const char* who) {
    return [&, who](const Ending& ending) {
      EXPECT_EQ(ending.pid, pid);
      EXPECT_EQ(ending.clock, zone.pid());
      EXPECT_EQ(ending.payload, "load");
      EXPECT_FALSE(world.info(pid));
      log += support::cat(who, reason_text(ending.reason), " ");
    };
  };
  bool throws = false;
  world.define_kind("fuse", [&] { throws ? misfire() : void(); }, {.on_end = told("kind:")});
  const auto ends = [&](const std::string& reason, bool tells_on_cancel, const auto& end) {
    zone = world.add_clock();
    pid =
        zone.after(1s, Kind{"fuse", "load"},
                   {.on_cancel = [&](CancelReason) { log += "cancel "; }, .on_end = told("own:")});
    end();
    EXPECT_EQ(std::exchange(log, {}), support::cat(tells_on_cancel ? "cancel " : "",
                                                   "kind:", reason, " own:", reason, " "));
    world.cancel(zone.pid());
    EXPECT_EQ(log, "");
  };
  ends("ran", false, [&] { world.run(); });
  ends("cancelled", true, [&] { world.cancel(pid); });
  ends("cancelled", true, [&] { zone.cancel("fuse"); });
  ends("replaced", true,
       [&] { zone.after(1s, [] {}, {.name = "fuse", .if_exists = IfExists::replace}); });
  ends("clock_ended", true, [&] { world.cancel(zone.pid()); });
  ends("skipped", true, [&] { elapse(zone, 2s, IfMissed::skip).IgnoreError(); });
  throws = true;
  ends("threw", true, [&] { world.run(); });
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("misfire")));
  ends("discarded", false, [&] { world.cancel(zone.pid(), CancelReason::discarded); });
  ends("discarded", false, [&] { world.remove_kind("fuse"); });
}

TEST_F(EndHooks, AClockIsToldAfterAllBeneathItWithItsParent) {
  const Clock outer = world.add_clock({.on_end = noting_end("outer")});
  const Clock inner = outer.add_clock({.on_end = [&](const Ending& ending) {
    EXPECT_EQ(ending.clock, outer.pid());
    noting_end("inner")(ending);
  }});
  inner.after(1s, [] {}, {.on_end = noting_end("deep")});
  outer.every(3s, [] {}, {.on_end = noting_end("late")});
  outer.after(2s, [] {}, {.on_end = noting_end("soon")});
  world.cancel(outer.pid());
  EXPECT_EQ(take_notes(),
            "soon clock_ended@0, late clock_ended@0, deep clock_ended@0, inner clock_ended@0, "
            "outer cancelled@0");
}

TEST_F(EndHooks, AClockOfAKindIsToldThatItDrainedOrWasDiscarded) {
  world.define_kind("spell", [] {}, {.on_end = [&](const Ending& ending) {
                      EXPECT_EQ(ending.clock, world.root().pid());
                      note(ending.payload, " ", reason_text(ending.reason));
                    }});
  world.add_clock({.end_when_drained = true, .kind = {"spell", "bolt"}})
      .every(1s, [] {}, {.count = 2, .on_end = noting_end("stages")});
  world.add_clock({.kind = {"spell", "ward"}}).after(never, [] {}, {.on_end = noting_end("idle")});
  world.run();
  world.remove_kind("spell");
  EXPECT_EQ(take_notes(), "stages ran@2, bolt drained@2, idle discarded@2, ward discarded@2");
}

TEST_F(EndHooks, OneCanGiveADrainingClockMoreWork) {
  const Clock spell = world.add_clock({.end_when_drained = true, .on_end = noting_end("spell")});
  spell.after(1s, [] {}, {.on_end = [&](const Ending& ending) {
                world.find_clock(ending.clock).after(2s, noting("encore"));
              }});
  world.run();
  EXPECT_EQ(take_notes(), "encore@3, spell drained@3");
}

TEST_F(EndHooks, WaitForTheRunningCallbackAndForTheHookThatCancelled) {
  const Pid last = world.after(9s, [] {}, {.on_end = noting_end("last")});
  const Pid other = world.after(9s, [] {}, {.on_end = [&](const Ending&) {
                                  world.cancel(last);
                                  note("hook returns");
                                }});
  world.every(1s,
              [&](Event& event) {
                world.cancel(event.pid());
                world.cancel(other);
                note("callback returns");
              },
              {.on_end = noting_end("self")});
  world.run();
  EXPECT_EQ(take_notes(), "hook returns@1, last cancelled@1, callback returns@1, self cancelled@1");
}

TEST_F(EndHooks, OneThatThrowsIsReportedAndTheRestAreTold) {
  const Clock zone = world.add_clock({.on_end = noting_end("zone")});
  zone.after(1s, [] {}, {.name = "dud", .on_end = [](const Ending&) { misfire(); }});
  EXPECT_TRUE(world.cancel(zone.pid()));
  EXPECT_EQ(take_notes(), "zone cancelled@0");
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("the end hook of event 'dud'")));
}

TEST_F(EndHooks, NoneIsToldOfALoadADestroyedSchedulerOrAnEventThatWasNeverMade) {
  {
    Scheduler other;
    other.define_kind("fuse", [] {}, {.on_end = noting_end("kind")});
    other.add_clock({.kind = {"fuse"}}).after(1s, Kind{"fuse"});
    other.after(1s, Kind{"fuse"});
    other.after(1s, Kind{"fuse"}, {.if_exists = IfExists::keep, .on_end = noting_end("kept")});
    ASSERT_TRUE(load(other, save(other).value()).ok());
    other.add_clock({.on_end = noting_end("clock")})
        .after(1s, [] {}, {.on_end = noting_end("own")});
    EXPECT_THAT(save(other), FailsWith("closure"));
  }
  EXPECT_EQ(take_notes(), "");
}

TEST_F(EndHooks, AnEventsOwnCannotBeSaved) {
  world.define_kind("fuse", [] {});
  world.after(1s, Kind{"fuse"}, {.on_end = noting_end("own")});
  EXPECT_THAT(save(world), FailsWith("'fuse'"));
}

}  // namespace
}  // namespace orrery::test
