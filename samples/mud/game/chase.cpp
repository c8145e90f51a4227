// Bubba has taken Babs's pie. They run with the same command, and she catches up only because her
// speed is 9 and his is 8.

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "game/features.h"

namespace mud {
namespace {

// They are the first characters in every world.
constexpr orrery::ActorId bubba_id = 0;
constexpr orrery::ActorId babs_id = 1;

/// The exit that leads nearest to `goal`, or with `std::greater` farthest. Chance settles a tie.
template <class Better>
Exit best_exit(World& world, RoomId from, RoomId goal, Better better) {
  std::vector<Exit> exits = room(from).exits;
  world.random["chase"].shuffle(exits);
  return std::ranges::min(exits, better,
                          [goal](const Exit& exit) { return moves_between(exit.to, goal); });
}

void order(World& world, const Character& npc, std::string_view command,
           std::string_view arguments = {}) {
  world.scheduler.report(world.actor(npc).submit(command, arguments).status());
}

void flee(World& world, const Character& bubba, const Character& babs) {
  const Exit exit = best_exit(world, bubba.room, babs.room, std::greater());
  if (moves_between(exit.to, babs.room) > moves_between(bubba.room, babs.room)) {
    order(world, bubba, "run", exit.direction);
  } else {
    world.actor(bubba).spend(5 * tick);
  }
}

void pursue(World& world, const Character& babs, const Character& bubba) {
  if (babs.room == bubba.room) {
    order(world, babs, "collar");
  } else {
    order(world, babs, "run", best_exit(world, babs.room, bubba.room, std::less()).direction);
  }
}

void run_on(World& world, const orrery::Action& action) {
  Character& npc = world.doer(action);
  const bool fleeing = npc.id == bubba_id;
  world.tell_room(npc.room, fleeing
                                ? absl::StrFormat("Bubba flees %s.", action.args())
                                : absl::StrFormat("Babs chases %s after Bubba.", action.args()));
  world.move(npc, neighbour(npc.room, action.args()).value_or(npc.room));
  world.tell_room(npc.room, fleeing ? "Bubba puffs in, clutching a pie."
                                    : "Babs storms in, rolling up her sleeves.");
}

void collar(World& world, orrery::Action& action) {
  const RoomId place = world.doer(action).room;
  if (world.character(bubba_id).room == place) {
    world.tell_room(place, "Babs catches Bubba and boxes his ears, but forgets to take the pie.");
  } else {
    world.tell_room(place, "Babs grabs at the air where Bubba was.");
    action.set_recovery(orrery::Time::zero());
  }
}

}  // namespace

void define_chase(World& world) {
  world.actors.define("run",
                      {.wind_up = 60 * tick, .effect = std::bind_front(run_on, std::ref(world))});
  // While she gets her breath back, he gets a new start.
  world.actors.define("collar", {.wind_up = 3 * tick,
                                 .recovery = 120 * tick,
                                 .effect = std::bind_front(collar, std::ref(world))});
}

void start_chase(World& world) {
  world.add({.name = "Bubba", .player = false, .room = RoomId::square, .natural_speed = 8},
            orrery::Control::automatic);
  world.add({.name = "Babs", .player = false, .room = RoomId::orchard, .natural_speed = 9},
            orrery::Control::automatic);
}

void take_turn(World& world, const orrery::Actor& npc) {
  const Character& bubba = world.character(bubba_id);
  const Character& babs = world.character(babs_id);
  if (npc.id() == bubba_id) {
    flee(world, bubba, babs);
  } else if (npc.id() == babs_id) {
    pursue(world, babs, bubba);
  }
}

}  // namespace mud
