#include <optional>
#include <set>

#include "orrery/random.h"
#include "orrery/snapshot.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

class Ranges : public WorldTest {
 protected:
  Ranges() { world.define_kind("job", stamp()); }

  /// The times of calls whose periods are the first draws of a stream.
  static std::vector<Time> drawn_times(std::string_view stream, int count) {
    Random source(7, stream);
    std::vector<Time> drawn;
    for (Time time{}; count-- > 0;) drawn.push_back(time += source.between(2s, 6s));
    return drawn;
  }

  std::optional<RandomStreams> streams{std::in_place, world, 7};
};

TEST_F(Ranges, ADelayCanBeEitherBoundAndNothingOutside) {
  std::set<Time> delays;
  for (int draw = 0; draw < 100; ++draw) {
    delays.insert(world.remaining(world.after(5us, [] {}, {.up_to = 7us})).value());
  }
  EXPECT_THAT(delays, ElementsAre(5us, 6us, 7us));
}

TEST_F(Ranges, ATimeIsDrawnBetweenTwoReadings) {
  world.run_for(1s);
  world.at(2s, Kind{"job"}, {.up_to = 6s});
  world.run();
  EXPECT_EQ(times, drawn_times("events", 1));
}

TEST_F(Ranges, EachPeriodIsTheNextDrawOfItsOwnStream) {
  const Pid pid = world.every(2s, Kind{"job"}, {.count = 5, .up_to = 6s, .stream = "boss"});
  world.every(1s, [] {}, {.count = 20, .up_to = 2s});
  EXPECT_EQ(world.info(pid).value().period, 2s);
  EXPECT_EQ(world.info(pid).value().up_to, 6s);
  world.run();
  EXPECT_EQ(times, drawn_times("boss", 5));
}

TEST_F(Ranges, AFirstDelayThatIsGivenIsNotDrawn) {
  world.every(2s, Kind{"job"}, {.first = 1s, .count = 2, .up_to = 6s});
  world.run();
  EXPECT_THAT(times, ElementsAre(1s, 1s + drawn_times("events", 1)[0]));
}

TEST_F(Ranges, AnEventThatIsKeptOrRefusedDrawsNothing) {
  world.after(1s, Kind{"job"});
  world.after(2s, Kind{"job"}, {.if_exists = IfExists::keep, .up_to = 6s});
  world.after(2s, Kind{"unknown"}, {.up_to = 6s});
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("unknown")));
  EXPECT_EQ(streams.value()["events"], Random(7, "events"));
}

TEST_F(Ranges, SettingThePeriodEndsTheDraws) {
  const Pid pid = world.every(2s, Kind{"job"}, {.first = 1s, .count = 3, .up_to = 6s});
  world.set_period(pid, 10s);
  EXPECT_EQ(world.info(pid).value().up_to, std::nullopt);
  world.run();
  EXPECT_THAT(times, ElementsAre(1s, 11s, 21s));
}

TEST_F(Ranges, ASaveFromInsideACallGoesOnWithTheSameDraws) {
  std::string saved;
  const auto job = [&](Event& event) {
    times.push_back(event.now());
    if (event.call() == 2) saved = save(world).value();
  };
  world.define_kind("saver", job);
  world.every(2s, Kind{"saver"}, {.count = 5, .up_to = 6s});
  world.run();
  ASSERT_TRUE(load(world, saved).ok());
  times.resize(2);
  world.run();
  EXPECT_EQ(times, drawn_times("events", 5));
}

TEST_F(Ranges, AnImportKeepsItsDelayAndThenDrawsFromItsNewWorld) {
  Scheduler other;
  const RandomStreams other_streams(other, 99);
  other.define_kind("job", [] {});
  const Clock boss = other.add_clock();
  boss.every(2s, Kind{"job"}, {.first = 1s, .count = 2, .up_to = 6s, .stream = "boss"});
  ASSERT_TRUE(import_clock(world.root(), export_clock(boss).value()).ok());
  world.run();
  EXPECT_THAT(times, ElementsAre(1s, 1s + drawn_times("boss", 1)[0]));
}

TEST_F(Ranges, OnceMeansOneCallHoweverShortTheNextDraw) {
  std::vector<std::int64_t> missed;
  const Clock level = world.add_clock({.paused = true});
  // Those that are left out are taken to come each 50 s: at 1, 51 and 101 s.
  const auto job = [&](Event& event) { missed.push_back(event.missed()); };
  for (int each = 0; each < 20; ++each) level.every(1s, job, {.first = 1s, .up_to = 99s});
  world.run_for(150s);
  ASSERT_EQ(catch_up(level, IfMissed::once), absl::OkStatus());
  EXPECT_EQ(missed, std::vector<std::int64_t>(20, 2));
}

TEST_F(Ranges, SkippedCallsComeAtTheMiddleOfTheRangeAndDrawNothing) {
  const Pid pid = world.every(2s, Kind{"job"}, {.first = 1s, .up_to = 6s});
  ASSERT_TRUE(elapse(world.root(), 10s, IfMissed::skip).ok());
  EXPECT_EQ(world.remaining(pid), 3s);
  EXPECT_EQ(streams.value()["events"], Random(7, "events"));
}

TEST_F(Ranges, BadOnesAreRefusedByName) {
  EXPECT_FALSE(world.after(2s, [] {}, {.up_to = 1s}));
  EXPECT_FALSE(world.every(2s, [] {}, {.first = 0s, .up_to = 1s}));
  EXPECT_FALSE(world.every(0s, [] {}, {.up_to = 1s}));
  EXPECT_FALSE(world.after(1s, [] {}, {.up_to = 2s, .stream = std::string(1025, 's')}));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("up_to is 1s, but must be at least 2s"),
                                         HasSubstr("up_to is 1s"), HasSubstr("the period is"),
                                         HasSubstr("the stream's name")));
}

TEST_F(Ranges, WithoutStreamsSchedulingImportingAndRunningSaySo) {
  const Clock boss = world.add_clock();
  const Pid pid = boss.every(2s, Kind{"job"}, {.up_to = 6s});
  const std::string exported = export_clock(boss).value();
  streams.reset();
  EXPECT_FALSE(world.after(1s, [] {}, {.up_to = 2s}));
  EXPECT_THAT(import_clock(world.root(), exported), FailsWith("needs RandomStreams"));
  world.run();
  EXPECT_FALSE(world.remaining(pid));
  EXPECT_THAT(take_errors(),
              ElementsAre(HasSubstr("up_to needs the scheduler to have RandomStreams"),
                          HasSubstr("the RandomStreams are gone")));
}

}  // namespace
}  // namespace orrery::test
