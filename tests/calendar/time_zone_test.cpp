// In 2026 Berlin goes from 02:00 to 03:00 on 29 March, and from 03:00 to 02:00 on 25 October. Both
// happen at 01:00 UTC.

#include <memory>

#include "orrery/game_clock.h"
#include "orrery/snapshot.h"
#include "orrery/time_source.h"
#include "support/text.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

std::chrono::sys_time<Time> utc_2026(unsigned month, unsigned day, Time time = {}) {
  return std::chrono::sys_days(std::chrono::year(2026) / std::chrono::month(month) /
                               std::chrono::day(day)) +
         time;
}

/// A program that keeps Berlin's time, and notes its jobs as "day hour:minute+missed".
struct Server {
  explicit Server(std::chrono::sys_time<Time> utc, std::string_view zone = "Europe/Berlin")
      : time(source_at(utc)), real(world.root(), {.time_zone = zone, .time_source = time}) {
    world.define_kind("job", [this](Event& event) {
      const Date date = real.date();
      calls += support::cat(calls.empty() ? "" : ", ", date.day, " ", date.hour, ":", date.minute);
      if (event.missed() > 0) calls += support::cat("+", event.missed());
    });
  }

  static std::shared_ptr<ManualTime> source_at(std::chrono::sys_time<Time> utc) {
    auto source = std::make_shared<ManualTime>();
    source->set_utc(utc);
    return source;
  }

  /// Runs in step with the real time, as a `Runner` would.
  void serve(Time duration) {
    const Time end = world.now() + duration;
    do {
      const Time next = std::min(world.next_due().value_or(end), end);
      time->advance(next - world.now());
      world.run_until(next);
    } while (world.now() < end);
  }

  Scheduler world{{.on_error = [](const absl::Status& error) { ADD_FAILURE() << error; }}};
  std::shared_ptr<ManualTime> time;
  GameClock real;
  std::string calls;
};

const DatePattern half_past_two{.hour = 2, .minute = 30};

std::string calls_of(const When& when, std::chrono::sys_time<Time> from, Time duration) {
  Server server(from);
  server.real.on(when, Kind{"job"});
  server.serve(duration);
  return server.calls;
}

TEST(Berlin, TheDateIsLocal) {
  EXPECT_EQ(Server(utc_2026(1, 15, 23h + 30min)).real.date(), (Date{2026, 1, 16, 0, 30}));
  EXPECT_EQ(Server(utc_2026(7, 15, 12h)).real.date(), (Date{2026, 7, 15, 14}));
}

TEST(Berlin, ATimeThatIsLeftOutComesAtTheEndOfTheGap) {
  EXPECT_EQ(calls_of(half_past_two, utc_2026(3, 28, 1h), 48h), "28 2:30, 29 3:0, 30 2:30");
}

TEST(Berlin, ATimeThatIsRepeatedComesOnce) {
  EXPECT_EQ(calls_of(half_past_two, utc_2026(10, 24), 50h), "24 2:30, 25 2:30, 26 2:30");
}

TEST(Berlin, WhatIsHourlyGoesByRealHours) {
  const DatePattern hourly{.minute = 15};
  EXPECT_EQ(calls_of(hourly, utc_2026(3, 29), 2h), "29 1:15, 29 3:15");
  EXPECT_EQ(calls_of(hourly, utc_2026(10, 25), 3h), "25 2:15, 25 2:15, 25 3:15");
}

TEST(Berlin, ADailyJobRunsOnEveryDayOfTheYear) {
  Server server(utc_2026(1, 1));
  std::vector<std::int64_t> days;
  server.real.on(half_past_two, [&](Event& event) {
    EXPECT_EQ(event.missed(), 0);
    days.push_back(server.real.calendar().to_seconds(server.real.date()) / 86'400);
  });
  for (int half_day = 0; half_day < 2 * 365; ++half_day) {
    server.time->advance(12h - 10s);
    server.serve(10s);
  }
  ASSERT_EQ(days.size(), 365U);
  for (std::size_t at = 1; at < days.size(); ++at) EXPECT_EQ(days[at], days[at - 1] + 1);
}

TEST(Berlin, RestartsThroughBothNightsNeitherLoseNorRepeatACall) {
  const auto with_restarts = [](std::chrono::sys_time<Time> utc) {
    Server first(utc);
    first.real.on(half_past_two, Kind{"job"});
    std::string saved = save(first.world).value();
    std::string calls;
    for (int restart = 1; restart <= 12; ++restart) {
      Server server(utc + restart * 20min);
      EXPECT_EQ(load(server.world, saved).status(), absl::OkStatus());
      server.serve(5min);
      calls += server.calls;
      saved = save(server.world).value();
    }
    return calls;
  };
  EXPECT_EQ(with_restarts(utc_2026(3, 28, 23h)), "29 3:0");
  EXPECT_EQ(with_restarts(utc_2026(10, 24, 23h)), "25 2:30");
}

/// A server that went down at 13:00 on 27 March, and is back at 14:00 on the 30th.
class ThreeDaysDown : public ::testing::Test {
 protected:
  void restart(std::optional<IfMissed> if_missed = {}) {
    Server before(utc_2026(3, 27, 12h));
    before.real.on(half_past_two, Kind{"job"}, {.if_missed = if_missed});
    saved = save(before.world).value();
    ASSERT_EQ(load(server.world, saved).status(), absl::OkStatus());
  }

  std::string saved;
  Server server{utc_2026(3, 30, 12h)};
};

TEST_F(ThreeDaysDown, TheDateIsRightAtOnceAndAJobRunsOnceByDefault) {
  restart();
  EXPECT_EQ(server.real.date(), (Date{2026, 3, 30, 14}));
  server.serve(13h);
  EXPECT_EQ(server.calls, "30 2:30+2, 31 2:30");
}

TEST_F(ThreeDaysDown, AJobCanChooseToRunEachCall) {
  restart(IfMissed::run);
  server.serve(0s);
  EXPECT_EQ(server.calls, "28 2:30, 29 3:0, 30 2:30");
}

TEST_F(ThreeDaysDown, AJobCanChooseToRunNone) {
  restart(IfMissed::skip);
  server.serve(13h);
  EXPECT_EQ(server.calls, "31 2:30");
}

TEST_F(ThreeDaysDown, DowntimeOfTheRootIsNotCountedTwice) {
  restart();
  ASSERT_TRUE(elapse(server.world.root(), 72h, IfMissed::once).ok());
  server.serve(13h);
  EXPECT_EQ(server.calls, "30 2:30+2, 31 2:30");
  EXPECT_EQ(server.real.date(), (Date{2026, 3, 31, 3}));
}

TEST_F(ThreeDaysDown, DowntimeOfTheClockItselfStopsAtTheRealTime) {
  restart(IfMissed::run);
  ASSERT_TRUE(elapse(server.real.clock(), 100h, IfMissed::once).ok());
  EXPECT_EQ(server.calls, "28 2:30, 29 3:0, 30 2:30");
  EXPECT_EQ(server.real.date(), (Date{2026, 3, 30, 14}));
}

TEST_F(ThreeDaysDown, InAnotherZoneSchedulesMoveToItsTimesAlsoAtASecondLoad) {
  restart();
  Server tokyo(utc_2026(3, 30, 12h), "Asia/Tokyo");
  for (int each = 0; each < 2; ++each) ASSERT_TRUE(load(tokyo.world, saved).ok());
  tokyo.serve(0s);
  EXPECT_EQ(tokyo.calls, "30 2:30+2");
}

TEST_F(ThreeDaysDown, AGameClockWithoutAZoneRefusesTheSave) {
  restart();
  Scheduler other;
  const GameClock game(other.root(), {.calendar = Calendar::gregorian()});
  other.define_kind("job", [] {});
  EXPECT_THAT(load(other, saved), FailsWith("use of real time"));
}

TEST(Berlin, AnImportCatchesUpToo) {
  Server before(utc_2026(6, 1));
  before.real.on(half_past_two, Kind{"job"});
  Server after(utc_2026(6, 3, 12h));
  ASSERT_TRUE(import_clock(after.world.root(), export_clock(before.real.clock()).value()).ok());
  after.serve(0s);
  EXPECT_EQ(after.calls, "3 2:30+2");
}

TEST(Berlin, MissedCallsAreCountedRightAcrossAChange) {
  const auto after_stall = [](const When& when, std::chrono::sys_time<Time> utc, Time stall) {
    Server server(utc);
    server.real.on(when, Kind{"job"});
    server.time->advance(stall);
    server.serve(10s);
    return server.calls;
  };
  const DatePattern even_hours{.every_hours = 2};
  EXPECT_EQ(after_stall(even_hours, utc_2026(10, 24, 21h), 6h), "25 4:0+2");
  EXPECT_EQ(after_stall(even_hours, utc_2026(3, 28, 22h), 3h), "29 3:0+1");
  EXPECT_EQ(after_stall(even_hours, utc_2026(3, 28, 22h), 4h), "29 4:0+2");
  EXPECT_EQ(after_stall(Every::hour, utc_2026(10, 24, 21h), 6h), "25 4:0+5");
}

TEST(Berlin, ASystemClockSetBackALittleIsWaitedFor) {
  Server server(utc_2026(6, 1, 29min));
  server.real.on(half_past_two, Kind{"job"});
  server.serve(55s);
  server.time->set_utc(utc_2026(6, 1, 25min));
  server.serve(5min - 1s);
  EXPECT_EQ(server.calls, "");
  server.serve(1min);
  EXPECT_EQ(server.calls, "1 2:30");
  server.time->set_utc(utc_2026(6, 1, 25min));
  server.serve(10min);
  EXPECT_EQ(server.calls, "1 2:30");
  EXPECT_EQ(server.real.date(), (Date{2026, 6, 1, 2, 35}));
}

TEST(Berlin, ASystemClockThatWasFarAheadIsFollowedBack) {
  Server server(utc_2026(12, 1));
  server.real.on(half_past_two, Kind{"job"});
  server.time->set_utc(utc_2026(6, 1));
  server.serve(1h);
  EXPECT_EQ(server.calls, "1 2:30");
}

TEST(Berlin, NoJobRunsEarlyThoughTheRootRacesAhead) {
  Server server(utc_2026(6, 1, 29min));
  server.real.on(half_past_two, Kind{"job"});
  server.world.run_for(10min);
  EXPECT_EQ(server.calls, "");
  server.serve(80s);
  EXPECT_EQ(server.calls, "1 2:30");
}

using TimeZoneOptions = WorldTest;

TEST_F(TimeZoneOptions, BadOnesAreRefusedByName) {
  EXPECT_FALSE(GameClock(world.root(), {.time_zone = "Europe/Atlantis"}).clock());
  EXPECT_FALSE(GameClock(world.add_clock(), {.time_zone = "UTC"}).clock());
  EXPECT_FALSE(GameClock(world.root(), {.rate = 2, .time_zone = "UTC"}).clock());
  EXPECT_FALSE(GameClock(world.root(), {.start = {2026}, .time_zone = "UTC"}).clock());
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("Europe/Atlantis"), HasSubstr("on the root"),
                                         HasSubstr("no rate"), HasSubstr("or start")));
}

TEST_F(TimeZoneOptions, ARateThatIsSetLaterIsReportedAndUndone) {
  const GameClock real(world.root(),
                       {.time_zone = "UTC", .time_source = std::make_shared<ManualTime>()});
  real.clock().set_rate(60);
  world.run_for(10s);
  EXPECT_EQ(real.clock().rate(), 1);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("keeps the real time")));
}

TEST_F(TimeZoneOptions, TheDateCannotBeSetAndNothingOutlastsTheGameClock) {
  {
    GameClock real(world.root(),
                   {.time_zone = "UTC", .time_source = std::make_shared<ManualTime>()});
    EXPECT_EQ(real.date(), Date{1970});
    EXPECT_THAT(real.set_date({2030}), FailsWith("keeps the real time"));
  }
  EXPECT_EQ(world.pending(), 0U);
}

}  // namespace
}  // namespace orrery::test
