// Looking and talking. These are immediate: they take no time, and pass whatever is queued.

#include <absl/strings/str_format.h>

#include <vector>

#include "game/features.h"
#include "game/text.h"

namespace mud {
namespace {

/// With its effects counted.
double speed_of(const orrery::Actor& actor) {
  const orrery::Rate rate = actor.clock().rate();
  return static_cast<double>(normal_speed * rate.numerator()) /
         static_cast<double>(rate.denominator());
}

void finger(World& world, Character& asker, std::string_view name) {
  const Character* const who = name.empty() || lower_case(name) == "me" ? &asker : world.find(name);
  if (who == nullptr) {
    world.tell(asker, absl::StrFormat("Nobody is called %s.", name));
    return;
  }
  const bool away = who->player && !who->connection;
  world.tell(asker, absl::StrFormat("%s %s %s. Life %d. Speed %g, mana %d, skill %d%%, roses %d.",
                                    who->name, away ? "is away, and was last seen" : "is",
                                    room(who->room).where, who->life, speed_of(world.actor(*who)),
                                    who->mana, who->skill, who->roses));
}

void list_players(World& world, Character& asker, std::string_view /*arguments*/) {
  std::vector<std::string_view> names;
  for (const Character& who : world.state.characters) {
    if (who.connection) names.emplace_back(who.name);
  }
  world.tell(asker, absl::StrFormat("Playing now (%d): %s.", names.size(), listed(names)));
}

void look(World& world, Character& viewer, std::string_view /*arguments*/) {
  show_room(world, viewer);
}

void tell_time(World& world, Character& asker, std::string_view /*arguments*/) {
  world.tell(asker, world.time.calendar().describe(world.time.date()));
}

void say(World& world, Character& speaker, std::string_view words) {
  if (words.empty()) {
    world.tell(speaker, "Say what?");
    return;
  }
  world.narrate(speaker, absl::StrFormat("You say, \"%s\"", words),
                absl::StrFormat("says, \"%s\"", words));
}

void help(World& world, Character& asker, std::string_view /*arguments*/) {
  world.tell(asker, "Deeds take time, and wait their turn in your queue. The rest happen at once.");
  world.tell(asker, "The first letters of a command will do, except for quit.");
  for (const Verb& verb : world.verbs()) {
    const std::string form =
        verb.alias.empty() ? absl::StrFormat("%s %s", verb.name, verb.arguments)
                           : absl::StrFormat("%s (%s) %s", verb.name, verb.alias, verb.arguments);
    world.tell(asker, absl::StrFormat("  %-23s%s", form, verb.help));
  }
}

}  // namespace

void show_room(World& world, const Character& viewer) {
  const Room& here = room(viewer.room);
  world.tell(viewer, absl::StrFormat("\n%s\n%s", here.title, here.description));
  if (!here.indoors) world.tell(viewer, describe_sky(world));
  if (is_burning(world, viewer.room)) {
    world.tell(viewer, absl::StrFormat("The %s is burning.", here.tinder));
  }

  std::vector<std::string_view> names;
  for (const Character* const other : world.occupants(viewer.room)) {
    if (other != &viewer) names.emplace_back(other->name);
  }
  if (!names.empty()) {
    world.tell(viewer, listed(names) + (names.size() == 1 ? " is here." : " are here."));
  }

  std::vector<std::string_view> ways;
  ways.reserve(here.exits.size());
  for (const Exit& exit : here.exits) ways.push_back(exit.direction);
  world.tell(viewer, absl::StrFormat("Exits: %s.", listed(ways)));
}

void define_information(World& world) {
  world.define_immediate({.name = "look", .alias = "l", .help = "See where you are."}, look);
  world.define_immediate({.name = "say", .arguments = "WORDS", .help = "Speak to the room."}, say);
  world.define_immediate({.name = "who", .help = "List the players."}, list_players);
  world.define_immediate(
      {.name = "finger", .arguments = "[NAME]", .help = "Ask after someone, or yourself."}, finger);
  world.define_immediate({.name = "time", .help = "A minute passes here every second."}, tell_time);
  world.define_immediate({.name = "help", .alias = "?", .help = "Show this list."}, help);
}

}  // namespace mud
