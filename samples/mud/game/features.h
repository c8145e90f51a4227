#pragma once

// The parts of the game, a file each. A `define_` function names commands and kinds of event, and
// runs at every start. A `start_` function schedules things, and runs only for a new world: a saved
// one has them already.

#include <string>
#include <string_view>

#include "game/world.h"

namespace mud {

// moving.cpp
void define_moving(World& world);

// fighting.cpp
void define_fighting(World& world);

// spells.cpp
void define_spells(World& world);

// fire.cpp
void define_fire(World& world);
void ignite(World& world, RoomId place);
[[nodiscard]] bool is_burning(const World& world, RoomId place);

// information.cpp
void define_information(World& world);
void show_room(World& world, const Character& viewer);

// queue.cpp
void define_queue(World& world);
void show_queue(World& world, const Character& who);
/// Submits what a player typed, and says so if it is refused or has to wait.
void submit_line(World& world, const Character& who, std::string_view line);

// chase.cpp
void define_chase(World& world);
void start_chase(World& world);
void take_turn(World& world, const orrery::Actor& npc);

// sky.cpp
void define_sky(World& world);
void start_sky(World& world);
[[nodiscard]] std::string describe_sky(const World& world);

// holidays.cpp
void define_holidays(World& world);
void start_holidays(World& world);
/// Gives a player this year's gift, if today is the day and they have not had it.
void offer_gift(World& world, Character& who);

}  // namespace mud
