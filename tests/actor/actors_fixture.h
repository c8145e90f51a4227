#pragma once

#include <string>

#include "orrery/actors.h"
#include "support/world_test.h"

namespace orrery::test {

constexpr auto tick = 100ms;

/// Actors with the ids 'A', 'B' and so on, whose commands log that letter and their arguments.
class ActorsTest : public WorldTest {
 protected:
  explicit ActorsTest(int normal_speed = 100)
      : actors(world, {.normal_speed = normal_speed,
                       .queue_cap = 10,
                       .on_turn = [this](const Actor& actor) { think(actor); }}) {
    actors.define("step", {.wind_up = 1s, .effect = note()});
    actors.define("dig", {.wind_up = 10s, .effect = note()});
    actors.define("hit", {.recovery = 1s, .effect = note()});
  }

  std::function<void(Action&)> note() {
    return [this](Action& action) {
      log += static_cast<char>(action.actor().id()) + action.args();
      times.push_back(world.now());
    };
  }

  static Pid queue(const Actor& actor, std::string_view command, std::string_view args = {}) {
    const absl::StatusOr<Pid> pid = actor.submit(command, args);
    EXPECT_TRUE(pid.ok()) << pid.status();
    return pid.value_or(Pid());
  }

  static std::vector<Time> finishes(const Actor& actor) {
    std::vector<Time> found;
    for (const QueueEntry& entry : actor.queue()) found.push_back(entry.finish);
    return found;
  }

  std::function<void(const Actor&)> think = [](const Actor& actor) { queue(actor, "step"); };
  Actors actors;
};

}  // namespace orrery::test
