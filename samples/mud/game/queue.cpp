// A player's queue: adding to it, seeing it and changing their mind.

#include <absl/strings/str_format.h>

#include <cstddef>
#include <vector>

#include "game/features.h"
#include "game/text.h"

namespace mud {
namespace {

std::string as_typed(const orrery::QueueEntry& entry) {
  return entry.args.empty() ? entry.name : entry.name + ' ' + entry.args;
}

void cancel(World& world, Character& who, std::string_view which) {
  if (which.empty()) {
    world.tell(who, "Cancel what? Give a number from your queue, or a command's name.");
    return;
  }
  const Verb* const verb = world.find_verb(which);
  const absl::StatusOr<orrery::QueueEntry> entry =
      world.actor(who).cancel(verb == nullptr ? which : verb->name);
  world.tell(who, entry.ok() ? absl::StrFormat("Cancelled %d: %s.", entry->number, as_typed(*entry))
                             : sentence(std::string(entry.status().message())));
}

void clear(World& world, Character& who, std::string_view /*arguments*/) {
  const std::size_t count = world.actor(who).clear();
  world.tell(who, absl::StrFormat("Cancelled %d command%s.", count, count == 1 ? "" : "s"));
}

}  // namespace

void submit_line(World& world, const Character& who, std::string_view line) {
  const auto [word, arguments] = split_first_word(line);
  if (word.empty()) return;
  const Verb* const verb = world.find_verb(word);
  if (verb == nullptr) {
    world.tell(who, absl::StrFormat("There is no command '%s'. Try 'help'.", word));
    return;
  }
  const orrery::Actor actor = world.actor(who);
  const absl::StatusOr<orrery::Pid> queued = actor.submit(verb->name, arguments);
  if (!queued.ok()) {
    world.tell(who, sentence(std::string(queued.status().message())));
  } else if (*queued) {
    for (const orrery::QueueEntry& entry : actor.queue()) {
      if (entry.pid != *queued || entry.state != orrery::CommandState::waiting) continue;
      world.tell(who, absl::StrFormat("Queued as %d: %s.", entry.number, as_typed(entry)));
    }
  }
}

void show_queue(World& world, const Character& who) {
  const std::vector<orrery::QueueEntry> queue = world.actor(who).queue();
  world.tell(who, queue.empty() ? "Your queue is empty." : "Your queue:");
  for (const orrery::QueueEntry& entry : queue) {
    const std::string left = entry.finish == orrery::never
                                 ? "held up"
                                 : in_seconds(entry.finish - world.scheduler.now()) + " to go";
    const bool begun = entry.state == orrery::CommandState::in_progress;
    world.tell(who, absl::StrFormat("%4d  %-20s %s, %s", entry.number, as_typed(entry),
                                    begun ? "under way" : "waiting", left));
  }
}

void define_queue(World& world) {
  world.define_immediate(
      {.name = "queue", .help = "See what you are about to do."},
      [](World& its_world, Character& who, std::string_view) { show_queue(its_world, who); });
  world.define_immediate(
      {.name = "cancel", .arguments = "NUMBER|COMMAND", .help = "Take one deed off your queue."},
      cancel);
  world.define_immediate({.name = "clear", .help = "Take them all off."}, clear);
}

}  // namespace mud
