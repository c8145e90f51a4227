// What only version 2 of the actors' section holds: a loaded world must go on as the saved one
// does.

#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "orrery/actors.h"
#include "orrery/snapshot.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

class BusyTable {
 public:
  BusyTable() {
    const auto note = [this](const Action& action, Outcome outcome, const absl::Status& /*why*/) {
      log += ::testing::PrintToString(std::tuple(action.actor().id(), action.name(),
                                                 static_cast<int>(outcome), world.now().count()));
    };
    actors.define("cast", {.wind_up = 4s, .recovery = 1s, .on_end = note});
    actors.define(
        "walk",
        {.wind_up = 2s, .recovery = 2s, .on_end = note, .lane = "legs", .tags = {"moving"}});
    actors.define("bide", {.start_check =
                               [this](Action& action) {
                                 action.wait(12s - world.now());
                                 return absl::OkStatus();
                               },
                           .on_end = note});
  }

  void start() {
    const Actor walker = actors.add(1, {.priority = Priority::high});
    for (const char* command : {"cast", "walk", "walk", "walk", "bide"}) order(walker, command);
    const Clock table = world.add_clock();
    for (const ActorId id : {2U, 3U}) {
      actors.add(id, {.control = Control::simultaneous, .zone = table, .holds = table});
    }
  }

  void play(int second) {
    const Actor walker = actors.find(1);
    if (second == 1) walker.set_rate("moving", {2, 3});
    if (second == 2) order(actors.find(2), "cast");
    if (second == 4) walker.stun(9s);
    if (second == 6) walker.end_stun();
    if (second == 7) walker.set_rate("moving", 3);
    world.run_for(1s);
  }

  std::string log;
  Scheduler world{{.on_error = [](const absl::Status& error) { ADD_FAILURE() << error; }}};
  Actors actors{
      world,
      {.on_turn = [](const Actor& who) { order(who, "cast"); }, .idle_for = 1s, .turn_limit = 5s}};

 private:
  static void order(const Actor& who, const char* command) {
    EXPECT_TRUE(who.submit(command).ok());
  }
};

TEST(SavedExtras, LanesRatesStunsAndRoundsSurviveASaveAtAnyMoment) {
  constexpr int seconds = 24;
  BusyTable whole;
  whole.start();
  for (int second = 0; second < seconds; ++second) whole.play(second);
  EXPECT_THAT(whole.log, HasSubstr(R"((1, "bide", 0, 12000000))"));
  EXPECT_THAT(whole.log, HasSubstr(R"((3, "cast", 0, 9000000))"));

  auto rebooted = std::make_unique<BusyTable>();
  rebooted->start();
  std::string log;
  for (int second = 0; second < seconds; ++second) {
    rebooted->play(second);
    log += rebooted->log;
    const absl::StatusOr<std::string> bytes = save(rebooted->world);
    ASSERT_TRUE(bytes.ok()) << bytes.status();
    rebooted = std::make_unique<BusyTable>();
    const auto loaded = load(rebooted->world, *bytes);
    ASSERT_TRUE(loaded.ok()) << "after second " << second;
  }
  EXPECT_EQ(log, whole.log);
}

}  // namespace
}  // namespace orrery::test
