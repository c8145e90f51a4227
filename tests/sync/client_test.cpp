#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "orrery/game_clock.h"
#include "orrery/sync.h"
#include "sync/sync_fixture.h"

namespace orrery::test {
namespace {

using std::chrono::abs;
using ::testing::Key;
using ::testing::SizeIs;

TEST_F(SyncTest, ARoundTripOfZeroGivesTheOffsetExactly) {
  start_client({});
  EXPECT_EQ(client->estimate().silence, never);
  for (int reply = 1; reply <= 4; ++reply) {
    ASSERT_TRUE(client->receive(fresh_reply(), 0s).ok());
    EXPECT_EQ(client->estimate().offset, 5s);
    EXPECT_EQ(client->estimate().round_trip, 0s);
    EXPECT_EQ(client->estimate().synchronised, reply == 4);
    EXPECT_EQ(client->estimate().error_bound == never, reply < 4);
  }
  EXPECT_EQ(client->clock().now(), 1h);
  EXPECT_LT(client->estimate().error_bound, 10us);
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(SyncTest, TheServersOwnDelayIsNoError) {
  hold = 50ms;
  join_and_settle();
  const SyncEstimate estimate = client->estimate();
  EXPECT_EQ(error(), 0s);
  EXPECT_EQ(estimate.offset, 5s);
  EXPECT_EQ(estimate.round_trip, 40ms);
  EXPECT_EQ(estimate.jitter, 0s);
  EXPECT_EQ(estimate.skew_ppb, 0);
  EXPECT_EQ(estimate.silence, 210ms);
}

TEST_F(SyncTest, RequestsComeInABurstAndThenAtTheInterval) {
  join({.interval = 5s, .burst = 3, .burst_interval = 50ms});
  world.run_until(11s);
  EXPECT_THAT(times, ElementsAre(0ms, 50ms, 100ms, 5100ms, 10100ms));
  EXPECT_THAT(steps, ElementsAre(Step(SyncStep::started, 1h + 140ms)));
}

TEST_F(SyncTest, AServerThatComesLateGetsASecondBurst) {
  connected = false;
  join();
  world.run_until(4s);
  EXPECT_THAT(times, SizeIs(9));
  EXPECT_EQ(client->clock().now(), 0s);
  connected = true;
  world.run_until(5100ms);
  EXPECT_TRUE(client->estimate().synchronised);
}

TEST_F(SyncTest, OneSlowPacketMovesOnlyTheRoundTripAndTheJitter) {
  join_and_settle();
  back = 300ms;
  world.run_for(3s);
  EXPECT_LE(abs(error()), 1us);
  // Twelve of 40 ms and one of 320 ms.
  EXPECT_EQ(client->estimate().round_trip, 61'538us);
  EXPECT_EQ(client->estimate().jitter, 39'762us);
}

TEST_F(SyncTest, SkewIsMeasuredAndCarriesTheClockThroughASilence) {
  machine.set_rate({999'700, 1'000'000});
  join();
  world.run_for(2min);
  EXPECT_NEAR(static_cast<double>(client->estimate().skew_ppb), -300'000, 20);
  connected = false;
  const Time bound = client->estimate().error_bound;
  world.run_for(1h);
  EXPECT_LT(abs(error()), 100us);
  EXPECT_GT(client->estimate().error_bound, bound + 1800ms);
  connected = true;
  world.run_for(10s);
  EXPECT_LT(client->estimate().error_bound, 22ms);
  EXPECT_THAT(steps, SizeIs(1));
}

TEST_F(SyncTest, TheBoundHoldsWhenAllTheDelayIsOneWayAndTheSkewIsAtItsLimit) {
  out = 80ms;
  back = 0ms;
  machine.set_rate({999'500, 1'000'000});
  match().set_rate(60);
  join_and_settle();
  for (int check = 0; check < 600; ++check) {
    world.run_for(97ms);
    ASSERT_GT(error(), 60 * 39ms);
    ASSERT_LE(error(), client->estimate().error_bound);
    ASSERT_LE(client->estimate().error_bound, error() + 60 * 3ms);
  }
}

TEST_F(SyncTest, AChangedRouteIsFollowedWithoutAStep) {
  join_and_settle();
  world.run_for(1min);
  out = 70ms;
  back = 50ms;
  run_forwards(1min);
  EXPECT_EQ(client->estimate().round_trip, 120ms);
  world.run_for(1min);
  EXPECT_EQ(client->estimate().offset, 5s + 10ms);
  EXPECT_EQ(client->estimate().skew_ppb, 0);
  out = back = 5ms;
  run_forwards(5s);
  EXPECT_LT(abs(error()), 10us);
  EXPECT_THAT(steps, IsEmpty());
}

TEST_F(SyncTest, CoarseTimestampsWorkWhenTheirResolutionIsGiven) {
  start_client({.resolution = 16ms});
  const auto coarse = [](Time time) { return time - time % 16ms; };
  for (int round = 0; round < 100; ++round) {
    const Time stamp = coarse(server_timestamp());
    const std::string reply =
        server->answer(client->request(coarse(world.now())), stamp, stamp).value();
    ASSERT_TRUE(client->receive(reply, coarse(world.now())).ok());
    world.run_for(101ms);
    ASSERT_EQ(client->estimate().synchronised, round >= 3);
    ASSERT_LE(abs(error()), client->estimate().error_bound);
  }
}

TEST_F(SyncTest, AnEventAtAServerTimeRunsAtThatTime) {
  join();
  Time started{};
  client->clock().at(1h + 30s, [&] { started = match().now(); });
  world.run_until(20s);
  EXPECT_EQ(1h + 30s - client->clock().now(), 10s);
  world.run_until(1min);
  EXPECT_EQ(started, 1h + 30s);
}

TEST_F(SyncTest, AGameClockOnItShowsTheServersDate) {
  start_server(0s);
  const GameClock theirs(match(), {.rate = 60});
  world.run_for(1h);
  join();
  world.run_for(1s);
  GameClock ours(client->clock(), {.rate = 60});
  ours.clock().jump(60 * client->clock().now());
  match().set_rate(2);
  world.run_for(30s);
  ASSERT_EQ(error(), 0s);
  EXPECT_EQ(ours.date(), theirs.date());
  EXPECT_EQ(ours.calendar().format(ours.date(), "{day} {hour}:{minute:2}").value(), "3 13:01");
}

TEST_F(SyncTest, ItFollowsTheServersScale) {
  join_and_settle();
  match().set_rate(2);
  run_forwards(60s);
  EXPECT_EQ(match().now(), 1h + 9s + 120s);
  EXPECT_EQ(error(), 0s);
  EXPECT_EQ(client->estimate().rate, 2);
  // It heard at 10.74 s.
  EXPECT_THAT(steps, ElementsAre(Step(SyncStep::jumped, 1740ms)));
}

TEST_F(SyncTest, ItWaitsOutWhatItRanOnAfterAPause) {
  join_and_settle();
  match().pause();
  run_forwards(60s);
  EXPECT_EQ(error(), 1740ms);
  EXPECT_EQ(client->estimate().rate, 0);
  EXPECT_GE(client->estimate().error_bound, 1740ms);
  world.run_for(1500ms);
  match().resume();
  run_forwards(1740ms);
  EXPECT_EQ(error(), 0s);
  run_forwards(5s);
  EXPECT_EQ(error(), 0s);
  EXPECT_THAT(steps, ElementsAre(Step(SyncStep::waiting, -1740ms)));
}

TEST_F(SyncTest, ARequestOutOfTurnHearsOfAPauseSooner) {
  join_and_settle();
  match().pause();
  ask();
  world.run_for(10s);
  EXPECT_EQ(error(), 40ms);
  EXPECT_THAT(steps, IsEmpty());
}

TEST_F(SyncTest, EventsUpToAPauseRunThoughTheClockThenStands) {
  match().pause();
  join();
  client->clock().at(1h, say("a"), {.priority = Priority::lowest});
  client->clock().at(1h + 50ms, say("b"), {.priority = Priority::lowest});
  client->clock().at(1h + 50ms + 1us, say("c"));
  world.run_for(1s);
  EXPECT_EQ(log, "a");
  match().jump(50ms);
  world.run_for(10s);
  EXPECT_EQ(log, "ab");
  EXPECT_EQ(error(), 0s);
  EXPECT_EQ(client->clock().rate(), 0);
}

TEST_F(SyncTest, EventsThatAJumpPassedOverRunThoughAPauseComesInTheSameFrame) {
  start_client({.burst = 1});
  client->clock().at(30min, say("a"));
  const std::string running = fresh_reply();
  world.run_for(1ms);
  match().pause();
  const std::string paused = fresh_reply();
  world.run_for(20ms);
  ASSERT_TRUE(client->receive(running, world.now()).ok());
  ASSERT_TRUE(client->receive(paused, world.now()).ok());
  const Time lead = error();
  ASSERT_GT(lead, 0s);
  world.run_for(10s);
  EXPECT_EQ(log, "a");
  EXPECT_EQ(error(), lead);
}

TEST_F(SyncTest, AHeldRootIsFollowedWhenTheServedClockIsPausedWithIt) {
  join_and_settle();
  match().pause();
  const Pid turn = server_world->after(0s, [&](Event& event) { event.hold(server_world->root()); });
  run_forwards(60s);
  ASSERT_EQ(server_world->now(), 9s);
  EXPECT_EQ(error(), 1740ms);
  server_world->cancel(turn);
  drop_server_time();
  match().resume();
  run_forwards(10s);
  EXPECT_EQ(match().now(), 1h + 19s);
  EXPECT_EQ(error(), 0s);
}

TEST_F(SyncTest, ASmallErrorIsSlewedInEitherDirection) {
  join_and_settle();
  match().jump(50ms);
  world.run_until(11'240ms);
  EXPECT_EQ(error(), -25ms);
  world.run_until(12s);
  EXPECT_EQ(error(), 0s);
  match().pause();
  world.run_for(50ms);
  match().resume();
  world.run_until(13'240ms);
  EXPECT_EQ(error(), 25ms);
  run_forwards(1s);
  EXPECT_EQ(error(), 0s);
  EXPECT_THAT(steps, IsEmpty());
}

TEST_F(SyncTest, AFastClockThatSlowsIsWaitedForAndNotReplaced) {
  match().set_rate(60);
  join_and_settle();
  match().set_rate(1);
  run_forwards(110s);
  EXPECT_THAT(steps, ElementsAre(Step(SyncStep::waiting, -59 * 1740ms)));
  EXPECT_EQ(error(), 0s);
}

TEST_F(SyncTest, ARestartWithALaterTimeIsAJump) {
  join_and_settle();
  offset = -100h;
  start_server(2h + 9s);
  run_forwards(1800ms);
  EXPECT_FALSE(client->estimate().synchronised);
  EXPECT_EQ(client->estimate().error_bound, never);
  run_forwards(300ms);
  EXPECT_TRUE(client->estimate().synchronised);
  EXPECT_EQ(client->estimate().offset, -100h);
  EXPECT_EQ(error(), 0s);
  EXPECT_THAT(steps, ElementsAre(Step(SyncStep::jumped, 1h)));
}

TEST_F(SyncTest, ARestartIsNoticedByItsSessionOrByItsTimestamps) {
  join_and_settle();
  offset += 5ms;
  start_server(match().now());
  run_forwards(3s);
  EXPECT_EQ(client->estimate().offset, 5005ms);
  offset += 1s;
  --session;
  start_server(match().now());
  run_forwards(3s);
  EXPECT_EQ(client->estimate().offset, 6005ms);
  EXPECT_EQ(error(), 0s);
  EXPECT_THAT(steps, IsEmpty());
}

TEST_F(SyncTest, ARestartWithASlightlyEarlierTimeIsWaitedFor) {
  join_and_settle();
  start_server(1h - 11s);
  run_forwards(25s);
  EXPECT_THAT(steps, ElementsAre(Step(SyncStep::waiting, -20s)));
  EXPECT_EQ(error(), 0s);
}

TEST_F(SyncTest, ARestartWithAMuchEarlierTimeReplacesTheClock) {
  join_and_settle();
  const Clock old = client->clock();
  old.at(2h, say("old"), {.on_cancel = [&](CancelReason) { client->clock().at(5s, say("new")); }});
  start_server(0s);
  world.run_for(6s);
  EXPECT_THAT(steps, ElementsAre(Step(SyncStep::replaced, -1h - 9s)));
  EXPECT_FALSE(old.alive());
  EXPECT_EQ(client->clock().now(), 6s);
  EXPECT_EQ(log, "new");
}

TEST_F(SyncTest, WithNoMaxLeadItAlwaysWaits) {
  join_and_settle({.max_lead = never});
  start_server(0s);
  run_forwards(10s);
  EXPECT_THAT(steps, ElementsAre(Key(SyncStep::waiting)));
}

TEST_F(SyncTest, AClockThatTheGameCancelledIsReplaced) {
  join_and_settle();
  world.cancel(client->clock().pid());
  EXPECT_FALSE(client->estimate().synchronised);
  world.run_for(2s);
  EXPECT_THAT(steps, ElementsAre(Key(SyncStep::replaced)));
  EXPECT_EQ(error(), 0s);
}

TEST_F(SyncTest, SchedulersThatLagTheirTimestampsAddNoError) {
  start_client({.burst = 1}, -1h);
  // Both are 13 ms behind, in the middle of a frame.
  const std::string request = client->request(-1h + 13ms);
  const std::string reply = server->answer(request, 5013ms, 5013ms).value();
  ASSERT_TRUE(client->receive(reply, -1h + 13ms).ok());
  EXPECT_EQ(error(), 0s);
}

TEST_F(SyncTest, ASchedulerFarBehindAResumeKeepsItsClockAndRunsNothingEarly) {
  for (const Time start : {Time(0s), Time(100s)}) {
    const Time joined = world.now();
    start_server(start);
    match().pause();
    start_client({.burst = 1});
    ASSERT_TRUE(client->receive(fresh_reply(), joined).ok());
    const Clock clock = client->clock();
    clock.at(start + 2s, say("early"));

    server_world->run_until(59s);
    server_world->root().children().front().resume();
    const Time stamp = server_timestamp() + 60s;
    const std::string reply = server->answer(client->request(joined + 60s), stamp, stamp).value();
    ASSERT_TRUE(client->receive(reply, joined + 60s).ok());
    world.run_for(60s);
    EXPECT_EQ(clock.now(), start + 1s);
    EXPECT_EQ(log, "");
  }
}

TEST_F(SyncTest, TimeThatEitherSchedulerDroppedIsMadeUp) {
  join_and_settle();
  client->set_origin(3s);
  EXPECT_THAT(steps, ElementsAre(Step(SyncStep::jumped, 3s)));
  client->set_origin(0s);
  world.run_for(5s);
  server->set_origin(5s + 50ms);
  world.run_for(5s);
  EXPECT_EQ(error(), -50ms);
}

TEST_F(SyncTest, CatchingUpAfterAStallSendsOneRequest) {
  Time timestamp = 0s;
  int requests = 0;
  const auto send = [&](SyncClient& self) { requests += self.request(timestamp).empty() ? 0 : 1; };
  start_client({.on_due = send, .burst = 1});
  world.run_until(timestamp);
  timestamp = 1h;
  world.run_until(timestamp);
  EXPECT_EQ(requests, 2);
  timestamp += 2s;
  world.run_until(timestamp);
  EXPECT_EQ(requests, 3);

  // This stall is dropped instead.
  timestamp += 1h;
  world.run_for(2s);
  client->set_origin(timestamp - world.now());
  timestamp += 2s;
  world.run_for(2s);
  EXPECT_EQ(requests, 5);
}

TEST_F(SyncTest, BadOptionsAreRefusedByName) {
  const std::vector<std::pair<SyncClientOptions, std::string>> cases = {
      {{.interval = 0s}, "interval"},
      {{.burst = 0}, "burst"},
      {{.burst = 65}, "burst"},
      {{.burst_interval = -1s}, "burst_interval"},
      {{.slew = 0}, "slew"},
      {{.slew = 1}, "slew"},
      {{.step_threshold = 0s}, "step_threshold"},
      {{.max_lead = -1s}, "max_lead"},
      {{.max_skew_ppm = 10'001}, "max_skew_ppm"},
      {{.resolution = 0s}, "resolution"}};
  for (const auto& [options, name] : cases) {
    join(options);
    EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("SyncClient: " + name)));
    EXPECT_FALSE(client->clock());
    EXPECT_THAT(client->receive("", 0s), FailsWith("refused"));
  }
  EXPECT_EQ(world.pending(), 0);
}

class ShuffledSyncTest : public SyncTest {
 protected:
  ShuffledSyncTest() : SyncTest({.shuffle_ties = 3}) {}
};

TEST_F(ShuffledSyncTest, NothingDependsOnTheOrderOfTies) {
  out = back = 0s;
  join_and_settle();
  match().jump(1min);
  run_forwards(5s);
  EXPECT_THAT(steps, ElementsAre(Step(SyncStep::jumped, 1min)));
  EXPECT_EQ(error(), 0s);
}

}  // namespace
}  // namespace orrery::test
