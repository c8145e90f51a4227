#pragma once

#include <memory>
#include <utility>

#include "orrery/actors.h"
#include "orrery/snapshot.h"
#include "orrery/trace.h"
#include "support/noting_world.h"

namespace orrery::test {

/// Actors with the options that a test gives them, and commands that write a timeline.
class ActorTimeline : public NotingWorld {
 protected:
  ActorTimeline() : NotingWorld({.zero_delay_limit = 50}) { open({}); }

  void open(ActorsOptions options) {
    actors.reset();
    actors = std::make_unique<Actors>(world, std::move(options));
    actors->define("hit", {.recovery = 1s, .effect = noting_name()});
    actors->define("nod", {.effect = noting_name()});
    actors->define("dig", {.wind_up = 10s, .effect = noting_name()});
    actors->define("walk", {.recovery = 4s, .tags = {"moving"}});
    actors->define("balk", {.start_check = refuse});
  }

  static absl::Status refuse(const Action& /*action*/) { return absl::AbortedError("no"); }

  /// Notes the command's name and its actor's id.
  std::function<void(Action&)> noting_name() {
    return [this](Action& action) { note(action.name(), action.actor().id()); };
  }
  /// An `on_turn` that notes "ask" and the id, and submits the command.
  std::function<void(const Actor&)> choosing(const char* command) {
    return [this, command](const Actor& actor) {
      note("ask", actor.id());
      submit(actor, command);
    };
  }

  static Pid submit(const Actor& actor, std::string_view command) {
    const absl::StatusOr<Pid> pid = actor.submit(command);
    EXPECT_EQ(pid.status(), absl::OkStatus());
    return pid.value_or(Pid());
  }
  std::string notes_until(Time time) {
    world.run_until(time);
    return take_notes();
  }
  void reload() { ASSERT_EQ(load(world, save(world).value()).status(), absl::OkStatus()); }

  std::unique_ptr<Actors> actors;
};

}  // namespace orrery::test
