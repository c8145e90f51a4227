// Burning things: a continuous event that outlives whoever lit it.

#include <absl/strings/str_format.h>

#include <array>
#include <cstddef>
#include <functional>

#include "game/features.h"

namespace mud {
namespace {

constexpr std::array<std::string_view, 4> fire_life{
    "burns fiercely.",
    "crackles, and spits burning flecks.",
    "smoulders under a column of smoke.",
    "burns out, surprisingly little the worse for it.",
};

const orrery::TypedKind<RoomId> burning("burn");

/// The event is the fire: while one of this name is pending, the thing is burning.
std::string fire_name(RoomId place) { return absl::StrFormat("fire %s", room(place).where); }

void burn(World& world, const orrery::Event& event, RoomId place) {
  const std::string_view news = fire_life.at(static_cast<std::size_t>(event.call() - 1));
  world.tell_room(place, absl::StrFormat("The %s %s", room(place).tinder, news));
}

}  // namespace

void define_fire(World& world) {
  world.scheduler.define_kind(burning, std::bind_front(burn, std::ref(world)));
}

void ignite(World& world, RoomId place) {
  world.tell_room(place,
                  absl::StrFormat("The %s %s", room(place).tinder,
                                  is_burning(world, place) ? "flares up." : "catches fire."));
  world.scheduler.every(100 * tick, burning(place),
                        {.name = fire_name(place),
                         .count = std::ssize(fire_life),
                         .if_exists = orrery::IfExists::replace});
}

bool is_burning(const World& world, RoomId place) {
  return static_cast<bool>(world.scheduler.root().find(fire_name(place)));
}

}  // namespace mud
