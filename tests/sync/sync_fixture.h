#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "orrery/sync.h"
#include "support/world_test.h"

namespace orrery::test {

/// A client on `world`, whose timestamps are that root's time, and a server with its own scheduler,
/// joined by a link with constant delays.
class SyncTest : public WorldTest {
 protected:
  using Step = std::pair<SyncStep, Time>;

  SyncTest() : SyncTest(SchedulerOptions{}) {}
  explicit SyncTest(SchedulerOptions options) : WorldTest(std::move(options)) { start_server(1h); }

  /// Starts the server, or starts it again, with a match clock that reads `time`.
  void start_server(Time time) {
    server_world = std::make_unique<Scheduler>();
    match_ = server_world->add_clock({.start = time});
    server_started_ = machine.now();
    server = std::make_unique<SyncServer>(match_, server_timestamp(), ++session);
  }

  /// Gives up the time by which the server's scheduler is behind.
  void drop_server_time() {
    server_started_ = machine.now() - server_world->now();
    server->set_origin(server_timestamp() - server_world->now());
  }

  void join(SyncClientOptions options = {}) {
    options.on_due = [this](SyncClient&) { ask(); };
    if (!options.on_step) {
      options.on_step = [this](SyncStep step, Time distance) {
        steps.emplace_back(step, distance);
      };
    }
    start_client(std::move(options));
  }

  /// A client that is not joined to the link.
  void start_client(SyncClientOptions options, Time origin = 0s) {
    client = std::make_unique<SyncClient>(world, origin, std::move(options));
  }

  /// Joins, and runs to 9 s, which is between two requests.
  void join_and_settle(SyncClientOptions options = {}) {
    join(std::move(options));
    world.run_until(9s);
    steps.clear();
  }

  void ask() {
    times.push_back(world.now());
    const std::string request = client->request(world.now());
    if (!connected) return;
    world.after(out, [this, request] {
      world.after(hold, [this, request, received = server_timestamp()] {
        world.after(back, [this, reply = answer(request, received)] {
          if (client) last_status = client->receive(reply, world.now());
        });
      });
    });
  }

  std::string answer(const std::string& request, Time received) {
    match();
    return server->answer(request, received, server_timestamp()).value();
  }

  /// A reply to a new request, made in no time.
  std::string fresh_reply() { return answer(client->request(world.now()), server_timestamp()); }

  [[nodiscard]] Time server_timestamp() const { return machine.now() + offset; }

  /// The server's clock, brought up to date.
  const Clock& match() {
    server_world->run_until(machine.now() - server_started_);
    return match_;
  }

  Time error() { return client->clock().now() - match().now(); }

  /// Runs on, and fails if the client's clock goes back or is replaced.
  void run_forwards(Time duration) {
    const Clock clock = client->clock();
    for (Time left = duration; left > 0s; left -= 10ms) {
      const Time before = clock.now();
      world.run_for(10ms);
      ASSERT_GE(clock.now(), before);
    }
  }

  /// The server's machine, whose rate is its skew.
  Clock machine = world.add_clock();
  Time offset = 5s;
  Time out = 20ms;
  Time hold = 0ms;
  Time back = 20ms;
  bool connected = true;
  std::uint32_t session = 0;
  std::unique_ptr<Scheduler> server_world;
  std::unique_ptr<SyncServer> server;
  std::unique_ptr<SyncClient> client;
  std::vector<Step> steps;
  absl::Status last_status;

 private:
  Clock match_;
  Time server_started_{};
};

}  // namespace orrery::test
