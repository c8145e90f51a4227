// Mana: spent on spells, and regained a point a second.

#include <absl/strings/str_format.h>

#include <functional>

#include "game/features.h"

namespace mud {
namespace {

const orrery::TypedKind<orrery::ActorId> mana_gain("mana");

void regain_mana(World& world, const orrery::Event& event, orrery::ActorId id) {
  if (++world.character(id).mana >= full_mana) world.scheduler.cancel(event.pid());
}

}  // namespace

void define_mana(World& world) {
  world.scheduler.define_kind(mana_gain, std::bind_front(regain_mana, std::ref(world)));
}

absl::Status check_mana(const Character& caster, int cost) {
  if (caster.mana >= cost) return absl::OkStatus();
  return refusal(absl::StrFormat("That takes %d mana, and you have %d.", cost, caster.mana));
}

// The timer exists only while there is mana to regain, so an idle character costs nothing.
void spend_mana(World& world, Character& caster, int cost) {
  caster.mana -= cost;
  world.actor(caster).timers().every(10 * tick, mana_gain(caster.id),
                                     {.if_exists = orrery::IfExists::keep});
}

}  // namespace mud
