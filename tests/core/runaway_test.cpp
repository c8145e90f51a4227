#include "support/noting_world.h"

namespace orrery::test {
namespace {

class Runaway : public NotingWorld {
 protected:
  Runaway() : NotingWorld({.zero_delay_limit = 100}) {}
};

TEST_F(Runaway, ATreeIsReportedOnceInEachInstantAndTheRunGoesOn) {
  int refused = 0;
  world.define_kind("hydra", [&] {
    for (int head = 0; head < 2; ++head) refused += world.after(0s, Kind{"hydra"}) ? 0 : 1;
  });
  world.after(1s, Kind{"hydra"});
  world.after(2s, Kind{"hydra"});
  world.after(3s, noting("calm"));
  const RunResult result = world.run();
  // Each tree has its founder, that one's two children, and 99 more.
  EXPECT_EQ(result.events, 2 * 102U + 1);
  EXPECT_EQ(refused, 2 * 103);
  EXPECT_EQ(take_notes(), "calm@3");
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("at 1s"), HasSubstr("at 2s")));
}

TEST_F(Runaway, OneWithEverNewNamesIsReportedAFewTimes) {
  int names = 0;
  world.define_kind("hydra", [&] {
    for (int head = 0; head < 2; ++head) {
      world.after(0s, Kind{"hydra"}, {.name = std::to_string(++names)});
    }
  });
  world.after(1s, Kind{"hydra"});
  world.run();
  EXPECT_EQ(take_errors().size(), 8U);
}

TEST_F(Runaway, DeferredWorkThatDefersItselfOrPassesThroughEventsIsCut) {
  int calls = 0;
  std::function<void()> again = [&] {
    ++calls;
    world.defer(again);
  };
  world.defer(again);
  world.run_for(1s);
  EXPECT_EQ(std::exchange(calls, 0), 101);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("deferred work")));

  again = [&] {
    ++calls;
    world.after(0s, [&] { world.defer(again); });
  };
  world.defer(again);
  EXPECT_EQ(world.run_for(1s).reason, StopReason::reached);
  EXPECT_EQ(calls, 51);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("limit of 100")));
}

}  // namespace
}  // namespace orrery::test
