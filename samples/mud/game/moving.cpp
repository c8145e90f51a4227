// Walking: the simplest command that is checked when it is typed and again when it happens.

#include <absl/strings/str_format.h>

#include <optional>

#include "game/features.h"

namespace mud {
namespace {

absl::Status check_exit(RoomId from, std::string_view direction) {
  if (neighbour(from, direction)) return absl::OkStatus();
  return refusal(absl::StrFormat("There is no way %s %s.", direction, room(from).where));
}

/// Where the moves already queued will lead, so that a player can type a whole route ahead.
RoomId end_of_route(World& world, const orrery::Action& action) {
  RoomId place = world.doer(action).room;
  for (const orrery::QueueEntry& entry : action.actor().queue()) {
    place = neighbour(place, entry.name).value_or(place);
  }
  return place;
}

void walk(World& world, Character& who, std::string_view direction) {
  world.narrate(who, absl::StrFormat("You walk %s.", direction),
                absl::StrFormat("walks %s.", direction));
  world.move(who, neighbour(who.room, direction).value_or(who.room));
  world.tell_room(who.room, who.name + " arrives.", {&who});
  show_room(world, who);
}

}  // namespace

void define_moving(World& world) {
  const orrery::Command command{
      .wind_up = 3 * tick,
      .entry_check =
          [&world](const orrery::Action& go) {
            return check_exit(end_of_route(world, go), go.name());
          },
      .execution_check =
          [&world](const orrery::Action& go) { return check_exit(world.doer(go).room, go.name()); },
      .effect = [&world](orrery::Action& go) { walk(world, world.doer(go), go.name()); },
      .on_failure = tell_why(world),
  };
  world.define({.name = "north", .alias = "n", .help = "Walk north."}, command);
  world.define({.name = "east", .alias = "e", .help = "Walk east."}, command);
  world.define({.name = "south", .alias = "s", .help = "Walk south."}, command);
  world.define({.name = "west", .alias = "w", .help = "Walk west."}, command);
}

}  // namespace mud
