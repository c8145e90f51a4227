// Opening a version 1 save. There, haste and slow are named timers and are counted in the actor's
// set speed, and a fireball in flight is the last stage of its command.

#include <algorithm>

#include "game/features.h"

namespace mud {
namespace {

void upgrade_charms(World& world, const Character& who) {
  const orrery::Actor actor = world.actor(who);
  actor.set_speed(who.natural_speed);
  for (const orrery::EventInfo& timer : actor.timers().events()) {
    if (timer.kind != "charm") continue;
    world.scheduler.cancel(timer.pid);
    // A save can fall in the very instant of the end, and an effect's duration must be positive.
    const orrery::Time left = std::max(timer.due - actor.timers().now(), orrery::Time(1));
    world.afflict(who, timer.name, {.duration = left});
  }
}

void upgrade_fireball(World& world, Character& who) {
  const orrery::Clock timers = world.actor(who).timers();
  for (const orrery::Clock& spell : world.actor(who).clock().children()) {
    for (const orrery::EventInfo& stage : spell.events()) {
      if (stage.kind != "fireball" || stage.calls_left != 1) continue;
      const auto [caster, target] = orrery::unpack_as<orrery::ActorId, std::string>(stage.payload);
      launch_fireball(world, who, target, spell.due_on(stage.due, timers) - timers.now());
    }
  }
}

}  // namespace

void define_old_kinds(World& world) {
  world.scheduler.define_kind("charm", [] {});
}

void upgrade_from_version_1(World& world) {
  for (Character& who : world.state.characters) {
    upgrade_charms(world, who);
    upgrade_fireball(world, who);
  }
}

}  // namespace mud
