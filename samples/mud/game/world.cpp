#include "game/world.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <utility>

#include "game/features.h"
#include "game/text.h"

namespace mud {

World::World(orrery::Scheduler& its_scheduler, Output& output, const GameOptions& options)
    : scheduler(its_scheduler),
      actors(scheduler, {.normal_speed = normal_speed,
                         .queue_cap = max_queued_commands,
                         .on_turn = [this](const orrery::Actor& npc) { take_turn(*this, npc); },
                         .idle_for = 10 * tick}),
      effects(actors),
      time(scheduler.root(), {.start = options.start}),
      random(scheduler, options.seed),
      output_(output) {}

void World::define(const Verb& verb, orrery::Command command) {
  if (!command.immediate) {
    command.on_end = [this](const orrery::Action& action, orrery::Outcome outcome,
                            const absl::Status&) {
      // Whatever cancels a command shows a prompt of its own.
      if (outcome != orrery::Outcome::cancelled) prompt_soon(*this, doer(action));
    };
  }
  if (actors.define(verb.name, std::move(command))) verbs_.push_back(verb);
}

void World::define_immediate(const Verb& verb, Immediate effect) {
  const auto run = [this, effect = std::move(effect)](const orrery::Action& action) {
    effect(*this, doer(action), action.args());
  };
  define(verb, {.effect = run, .immediate = true});
}

const Verb* World::find_verb(std::string_view word) const {
  if (word.empty()) return nullptr;
  const std::string wanted = lower_case(word);
  for (const Verb& verb : verbs_) {
    if (verb.name == wanted || verb.alias == wanted) return &verb;
  }
  for (const Verb& verb : verbs_) {
    if (!verb.in_full && verb.name.starts_with(wanted)) return &verb;
  }
  return nullptr;
}

void World::define_cooldown(std::string_view name, const orrery::Cooldown& cooldown) {
  if (effects.define_cooldown(name, cooldown)) cooldowns_.push_back(name);
}

void World::afflict(const Character& who, std::string_view effect,
                    const orrery::ApplyOptions& options) {
  scheduler.report(effects.apply(actor(who), effect, options).status());
}

Character& World::add(Character character, orrery::Control control) {
  character.id = state.characters.size();
  actors.add(character.id,
             {.speed = character.natural_speed, .control = control, .name = character.name});
  return state.characters.emplace_back(std::move(character));
}

Character* World::find(std::string_view name) {
  const auto found =
      std::ranges::find(state.characters, capitalised(lower_case(name)), &Character::name);
  return found == state.characters.end() ? nullptr : &*found;
}

absl::StatusOr<Character*> World::find_near(Character& seeker, std::string_view name) const {
  const std::string wanted = capitalised(lower_case(name));
  if (wanted == "Me") return &seeker;
  for (Character* const other : occupants(seeker.room)) {
    if (other->name == wanted) return other;
  }
  return refusal(wanted + " is not here.");
}

const std::vector<Character*>& World::occupants(RoomId place) const {
  return occupants_.at(static_cast<std::size_t>(place));
}

void World::appear(Character& who) {
  occupants_.at(static_cast<std::size_t>(who.room)).push_back(&who);
}

void World::vanish(Character& who) {
  std::erase(occupants_.at(static_cast<std::size_t>(who.room)), &who);
}

void World::move(Character& who, RoomId to) {
  vanish(who);
  who.room = to;
  appear(who);
}

void World::tell(const Character& who, std::string_view text) {
  if (who.connection) output_.send(*who.connection, text);
}

void World::tell_room(RoomId place, std::string_view text,
                      std::initializer_list<const Character*> except) {
  for (const Character* const who : occupants(place)) {
    if (std::ranges::find(except, who) == except.end()) tell(*who, text);
  }
}

void World::narrate(const Character& who, std::string_view doer_sees, std::string_view others_see) {
  tell(who, doer_sees);
  tell_room(who.room, absl::StrFormat("%s %s", who.name, others_see), {&who});
}

void World::tell_outdoors(std::string_view text) {
  for (const Character& who : state.characters) {
    if (!room(who.room).indoors) tell(who, text);
  }
}

void World::tell_everyone(std::string_view text) {
  for (const Character& who : state.characters) tell(who, text);
}

absl::Status refusal(const std::string& why) { return absl::FailedPreconditionError(why); }

}  // namespace mud
