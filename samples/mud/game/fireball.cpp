// A fireball: stages in a sub-queue while it is in the caster's hands, and then an event of its
// own.

#include <absl/strings/str_format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <optional>

#include "game/features.h"
#include "game/text.h"

namespace mud {
namespace {

constexpr int fireball_mana = 40;
constexpr int fireball_damage = 30;
constexpr int skill_per_fireball = 25;
constexpr auto stage_length = 6 * tick;
constexpr auto spell_check = 3 * tick;
constexpr auto flight_length = 6 * tick;

constexpr std::array<Narration, 3> gestures{{
    {"Sparks gather between your palms.", "cups a swarm of sparks."},
    {"The sparks knot into a ball of flame.", "kneads the sparks into a ball of flame."},
    {"You hurl the fireball!", "hurls a fireball!"},
}};
/// In the last, the caster only follows through.
constexpr std::int64_t stage_count = std::ssize(gestures) + 1;

/// The caster, and the target as it was typed.
const orrery::TypedKind<orrery::ActorId, std::string> fireball_stage("fireball");
/// The caster, the room, and whom it is aimed at.
const orrery::TypedKind<orrery::ActorId, RoomId, std::optional<orrery::ActorId>> flight("flight");

/// The target is a character, or the room's tinder: "hay cart", "cart" or nothing at all.
absl::Status check_fireball(World& world, const orrery::Action& action) {
  Character& caster = world.doer(action);
  absl::Status status = check_mana(caster, fireball_mana);
  const std::string_view tinder = room(caster.room).tinder;
  const std::string target = lower_case(action.args());
  if (!target.empty() && target != tinder && !tinder.ends_with(' ' + target)) {
    status.Update(world.find_near(caster, action.args()).status());
  }
  return status;
}

// The stages get a clock of their own. It runs at the caster's skill, beneath the clock that runs
// at the caster's speed, so haste hurries it too and cancelling the command ends it.
void cast_fireball(World& world, orrery::Action& action) {
  Character& caster = world.doer(action);
  spend_mana(world, caster, fireball_mana);
  const orrery::Clock spell =
      action.add_clock({.rate = {caster.skill, novice_skill}, .check_every = spell_check});
  spell.every(stage_length, fireball_stage(caster.id, action.args()), {.count = stage_count});
}

// The last stage waits for a check, like the others.
orrery::Time casting_time(World& world, const orrery::Action& action) {
  const orrery::Time stages = stage_count * stage_length;
  const orrery::Time at_skill = stages * novice_skill / world.doer(action).skill;
  return (at_skill + spell_check - orrery::Time(1)) / spell_check * spell_check;
}

void advance_fireball(World& world, const orrery::Event& event, orrery::ActorId id,
                      std::string_view target) {
  const auto stage = static_cast<std::size_t>(event.call() - 1);
  if (stage >= gestures.size()) return;
  Character& caster = world.character(id);
  world.narrate(caster, gestures.at(stage).subject_sees, gestures.at(stage).others_see);
  if (stage + 1 == gestures.size()) launch_fireball(world, caster, target, flight_length);
}

void burst(World& world, orrery::ActorId caster_id, RoomId place,
           std::optional<orrery::ActorId> target) {
  Character& caster = world.character(caster_id);
  world.tell(caster, "Your fireball bursts!");
  world.tell_room(place, caster.name + "'s fireball bursts!", {&caster});
  const std::vector<Character*>& present = world.occupants(place);
  const auto victim =
      std::ranges::find_if(present, [&](const Character* who) { return who->id == target; });
  if (victim != present.end()) {
    world.narrate(**victim, "The blast takes your eyebrows off.", "reels, and smokes a little.");
    world.actor(**victim).stun(20 * tick);
    wound(world, **victim, fireball_damage);
  }
  ignite(world, place);
  caster.skill = std::min(caster.skill + skill_per_fireball, master_skill);
}

}  // namespace

// On the root, where nothing that slows, stuns, cancels or pauses the caster can reach it.
void launch_fireball(World& world, Character& caster, std::string_view target, orrery::Time delay) {
  Character* const known = lower_case(target) == "me" ? &caster : world.find(target);
  const auto aim = known == nullptr ? std::nullopt : std::optional(known->id);
  world.scheduler.after(delay, flight(caster.id, caster.room, aim));
}

void define_fireball(World& world) {
  world.scheduler.define_kind(fireball_stage, std::bind_front(advance_fireball, std::ref(world)));
  world.scheduler.define_kind(flight, std::bind_front(burst, std::ref(world)));
  const auto check = std::bind_front(check_fireball, std::ref(world));
  world.define(
      {.name = "fireball", .arguments = "[NAME]", .help = "40 mana. Quicker with practice."},
      {.wind_up = 2 * tick,
       .recovery = 5 * tick,
       .entry_check = check,
       .execution_check = check,
       .effect = std::bind_front(cast_fireball, std::ref(world)),
       .on_failure = tell_why(world),
       .expected_stages = std::bind_front(casting_time, std::ref(world))});
}

}  // namespace mud
