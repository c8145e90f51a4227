// Calls from inside callbacks, saving, and the ends of a client and its scheduler.

#include <memory>
#include <stdexcept>
#include <string>

#include "orrery/runner.h"
#include "orrery/snapshot.h"
#include "orrery/sync.h"
#include "sync/sync_fixture.h"

namespace orrery::test {
namespace {

TEST_F(SyncTest, AReplyInsideAnEventThatAJumpPassedOverDoesNotJumpAgain) {
  start_client({.burst = 1});
  const auto poll = [&] {
    log += "p";
    world.report(client->receive(fresh_reply(), world.now()));
  };
  client->clock().every(25min, poll);
  world.run_for(1s);
  poll();
  world.run_for(1s);
  EXPECT_EQ(log, "ppp");
  EXPECT_EQ(error(), 0s);
}

TEST_F(SyncTest, AReplyCanArriveInsideOnDue) {
  const auto loop_back = [&](SyncClient& self) {
    world.report(self.receive(fresh_reply(), world.now()));
  };
  start_client({.on_due = loop_back});
  world.run_for(5s);
  start_server(2h);
  world.run_for(5s);
  EXPECT_EQ(error(), 0s);
}

TEST_F(SyncTest, CallbacksThatThrowAreReportedAndSyncGoesOn) {
  const auto fail = [&](SyncClient&) {
    ask();
    if (times.size() == 1) throw std::runtime_error("no route");
  };
  start_client(
      {.on_due = fail, .on_step = [](SyncStep, Time) { throw std::runtime_error("oops"); }});
  world.run_for(5s);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("on_due threw: no route"), HasSubstr("oops")));
  EXPECT_EQ(error(), 0s);
}

TEST_F(SyncTest, AnyCallbackCanDestroyTheClient) {
  start_client({.on_due = [&](SyncClient&) { client.reset(); }});
  EXPECT_EQ(world.run().events, 1);
  join({.on_step = [&](SyncStep, Time) { client.reset(); }});
  world.run();
  join_and_settle();
  client->clock().after(never, [] {}, {.on_cancel = [&](CancelReason) { client.reset(); }});
  start_server(0s);
  world.run();
  EXPECT_THAT(steps, IsEmpty());
  EXPECT_THAT(world.root().children(), ElementsAre(machine));
}

class SyncAtItsLimit : public SyncTest {
 protected:
  SyncAtItsLimit() : SyncTest({.zero_delay_limit = 2}) {}
};

TEST_F(SyncAtItsLimit, TheErrorHandlerCanDestroyTheClientWhenAJumpIsRefused) {
  start_client({.burst = 1});
  world.set_error_handler([&](const absl::Status& error) {
    log += std::string(error.message());
    client.reset();
  });
  world.after(1s, [&] {
    machine.jump(1us);
    machine.jump(1us);
    last_status = client->receive(fresh_reply(), world.now());
  });
  world.run();
  EXPECT_THAT(log, HasSubstr("jumps in one instant"));
  EXPECT_EQ(client, nullptr);
}

TEST(Sync, BothEndsOutliveTheirScheduler) {
  auto world = std::make_unique<Scheduler>();
  SyncClient client(*world, 0s, {.on_due = [](SyncClient&) {}});
  const SyncServer server(world->root(), 0s, 1);
  const std::string request = client.request(0s);
  const std::string reply = server.answer(request, 0s, 0s).value();
  world.reset();
  EXPECT_THAT(server.answer(request, 0s, 0s), FailsWith("ended"));
  EXPECT_THAT(client.receive(reply, 0s), FailsWith("ended"));
  EXPECT_THAT(client.request(0s), IsEmpty());
  EXPECT_FALSE(client.estimate().synchronised);
}

TEST_F(SyncTest, ItIsLeftOutOfASave) {
  join_and_settle();
  const absl::StatusOr<std::string> bytes = save(world);
  ASSERT_TRUE(bytes.ok()) << bytes.status();
  Scheduler loaded;
  ASSERT_TRUE(load(loaded, *bytes).ok());
  EXPECT_THAT(loaded.root().children(), ::testing::SizeIs(1));
  EXPECT_EQ(loaded.pending(), 0);
}

TEST_F(SyncTest, ALoadIsRefusedUntilTheClientIsDestroyed) {
  start_client({});
  const std::string bytes = save(world).value();
  EXPECT_THAT(load(world, bytes), FailsWith("orrery.sync"));
  client.reset();
  EXPECT_TRUE(load(world, bytes).ok());
}

TEST_F(SyncTest, DestroyingAClientCallsNoHookAndSparesOtherClients) {
  join_and_settle();
  const SyncClient other(world, 0s, {});
  const auto hook = [&](CancelReason) { log += "hook"; };
  const Clock inner = client->clock().add_clock({.on_cancel = hook});
  client->clock().after(1s, say("event"), {.on_cancel = hook});
  client.reset();
  world.run();
  EXPECT_EQ(log, "");
  EXPECT_FALSE(inner.alive());
  EXPECT_TRUE(other.clock().alive());
}

TEST_F(SyncTest, ItGoesOnAskingAfterSkippedDowntime) {
  join_and_settle();
  times.clear();
  EXPECT_THAT(elapse(world.root(), 1min, IfMissed::skip).value(), IsEmpty());
  world.run_for(10s);
  EXPECT_GE(times.size(), 5);
  EXPECT_EQ(error(), 0s);
}

TEST_F(SyncTest, ASlewEndsAfterSkippedDowntime) {
  join_and_settle();
  match().jump(50ms);
  while (client->clock().rate() == 1) world.run_for(1ms);
  connected = false;
  EXPECT_THAT(elapse(world.root(), 1min, IfMissed::skip).value(), IsEmpty());
  world.run_for(1ms);
  EXPECT_EQ(client->clock().rate(), 1);
}

TEST(SyncDeathTest, DestroyingAClientBesideItsRunnerSaysSo) {
  const auto leave_it_running = [] {
    Runner runner;
    const SyncClient client(runner.world(), 0s, {});
    runner.start();
  };
  EXPECT_DEATH(leave_it_running(),
               "a SyncClient was destroyed on another thread while its Runner is running");
}

}  // namespace
}  // namespace orrery::test
