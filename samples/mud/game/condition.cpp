// How a player is doing: the prompt, and `affects`.

#include <absl/strings/str_format.h>

#include <string>
#include <utility>
#include <vector>

#include "game/features.h"
#include "game/text.h"

namespace mud {
namespace {

std::string_view doing(orrery::Readiness::State state) {
  switch (state) {
    case orrery::Readiness::State::ready:
      return "ready";
    case orrery::Readiness::State::held_back:
      return "waiting";
    case orrery::Readiness::State::wind_up:
    case orrery::Readiness::State::stages:
      return "busy";
    case orrery::Readiness::State::recovery:
      return "recovering";
    case orrery::Readiness::State::stunned:
      break;
  }
  return "stunned";
}

// By `at` and not `left`, which is in the actor's own time: a player counts real seconds.
std::string lag(const World& world, const Character& who) {
  const orrery::Readiness readiness = world.actor(who).readiness();
  if (readiness.state == orrery::Readiness::State::ready || readiness.at == orrery::never) {
    return std::string(doing(readiness.state));
  }
  return absl::StrFormat("%s %s", doing(readiness.state),
                         in_seconds(readiness.at - world.scheduler.now()));
}

std::string describe_effect(World& world, const orrery::ActiveEffect& effect) {
  std::string text = effect.name;
  if (effect.stacks > 1) absl::StrAppendFormat(&text, " x%d", effect.stacks);
  if (effect.source) absl::StrAppendFormat(&text, " from %s", world.character(*effect.source).name);
  if (effect.left() != orrery::never) {
    absl::StrAppendFormat(&text, ", %s left", in_seconds(effect.left()));
  }
  return text;
}

void show_affects(World& world, Character& who, std::string_view /*arguments*/) {
  const orrery::Actor actor = world.actor(who);
  const std::vector<orrery::ActiveEffect> effects = world.effects.list(actor);
  world.tell(who, effects.empty() ? "Nothing affects you." : "You are affected by:");
  for (const orrery::ActiveEffect& effect : effects) {
    world.tell(who, "  " + describe_effect(world, effect));
  }
  for (const std::string_view name : world.cooldowns()) {
    const orrery::CooldownInfo cooldown = world.effects.cooldown(actor, name);
    if (cooldown.left == orrery::Time::zero()) continue;
    world.tell(who, absl::StrFormat("Cooldown of %s: %d ready, and one more in %s.", name,
                                    cooldown.charges, in_seconds(cooldown.left)));
  }
}

}  // namespace

void show_prompt(World& world, const Character& who) {
  world.tell(who, absl::StrFormat("<life %d, mana %d, %s>", who.life, who.mana, lag(world, who)));
}

// Deferred, so that it follows all of the event's news, and sees the recovery that it starts.
void prompt_soon(World& world, Character& who) {
  if (!who.connection || std::exchange(who.prompt_due, true)) return;
  world.scheduler.defer([&world, &who] {
    who.prompt_due = false;
    show_prompt(world, who);
  });
}

void define_condition(World& world) {
  world.define_immediate({.name = "affects", .help = "See your effects and cooldowns."},
                         show_affects);
}

}  // namespace mud
