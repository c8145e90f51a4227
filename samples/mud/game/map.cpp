#include "game/map.h"

#include <array>
#include <map>
#include <queue>

namespace mud {

//   orchard -- hilltop -- mill
//      |                   |
//   tavern --- square --- bridge
const Room& room(RoomId id) {
  static const std::array<Room, room_count> rooms{{
      {.title = "The Village Square",
       .where = "in the square",
       .description =
           "Cobbles slope to a well that has swallowed more wishes than it has granted.\n"
           "Someone has left a hay cart here, and gone to the tavern to think about it.",
       .tinder = "hay cart",
       .exits = {{"east", RoomId::bridge}, {"west", RoomId::tavern}}},
      {.title = "The Old Bridge",
       .where = "on the bridge",
       .description =
           "One mossy arch carries the lane over a quick brown river. The toll booth has\n"
           "stood empty since the troll retired, but the ducks still expect something.",
       .tinder = "toll booth",
       .exits = {{"north", RoomId::mill}, {"west", RoomId::square}}},
      {.title = "The Mill Yard",
       .where = "in the mill yard",
       .description = "The wheel turns with a groan that the miller stopped hearing years ago.\n"
                      "Flour lies on everything, including the woodpile and a formerly black cat.",
       .tinder = "woodpile",
       .exits = {{"south", RoomId::bridge}, {"west", RoomId::hilltop}}},
      {.title = "The Hilltop",
       .where = "on the hilltop",
       .description =
           "A great brass orrery ticks in the grass beside a gorse bush. Some say that it\n"
           "follows the heavens. The woman who winds it says it is the other way round.",
       .tinder = "gorse bush",
       .exits = {{"east", RoomId::mill}, {"west", RoomId::orchard}}},
      {.title = "The Orchard",
       .where = "in the orchard",
       .description = "Apple trees lean together like old gossips. A scarecrow stands guard among\n"
                      "them, with a crow asleep on each arm.",
       .tinder = "scarecrow",
       .exits = {{"east", RoomId::hilltop}, {"south", RoomId::tavern}}},
      {.title = "The Stopped Clock",
       .where = "in the tavern",
       .description = "It has been five to closing time in this tavern for thirty years. A broom\n"
                      "leans by the back door, under a sill with a pie-shaped gap on it.",
       .tinder = "broom",
       .exits = {{"north", RoomId::orchard}, {"east", RoomId::square}},
       .indoors = true},
  }};
  return rooms.at(static_cast<std::size_t>(id));
}

std::optional<RoomId> neighbour(RoomId from, std::string_view direction) {
  for (const Exit& exit : room(from).exits) {
    if (exit.direction == direction) return exit.to;
  }
  return std::nullopt;
}

std::size_t moves_between(RoomId from, RoomId to) {
  std::map<RoomId, std::size_t> moves{{from, 0}};
  for (std::queue<RoomId> frontier({from}); !frontier.empty(); frontier.pop()) {
    const RoomId here = frontier.front();
    if (here == to) return moves[here];
    for (const Exit& exit : room(here).exits) {
      if (moves.emplace(exit.to, moves[here] + 1).second) frontier.push(exit.to);
    }
  }
  return room_count;
}

}  // namespace mud
