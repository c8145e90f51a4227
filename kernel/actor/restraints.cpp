#include "actor/restraints.h"

#include "actor/flow.h"
#include "actor/queue.h"
#include "actor/tempo.h"
#include "support/text.h"

namespace orrery::actor {

void restrain(ActorSystem& system, Record& actor, const Restraints& restraints) {
  if (const Restraints old = actor.restraints(); old != restraints) {
    Restraints& now = actor.ensure_extras().restraints;
    now.barred = restraints.barred;
    now.speed = restraints.speed;
    if (old.speed != now.speed) system.set_speed(actor, actor.speed);
    if (old.held != restraints.held) set_held(system, actor, restraints.held);
  }
  actor.find_lane([&](const Lane& lane) {
    if (!system.alive(actor)) return true;
    if (lane.phase != Phase::held_back) return false;
    const Pid event = lane.first->facts.pid;
    const bool parked = system.world().remaining(event) == never;
    if (parked && !system.wait_ends(actor, lane.first->command())) {
      system.world().reschedule(event, Time::zero());
    }
    return false;
  });
}

void cancel_in_progress(ActorSystem& system, Record& actor) {
  actor.find_lane([&](const Lane& lane) {
    const Entry* const entry = lane.in_progress();
    if (entry != nullptr && entry->command().if_interrupted != IfInterrupted::carry_on) {
      cancel(system, actor, entry->facts.pid);
    }
    return !system.alive(actor);
  });
}

void fail_barred(ActorSystem& system, Record& actor) {
  actor.find_lane([&](Lane& lane) {
    if (!system.alive(actor)) return true;
    Flow(system, actor, lane).fail_if_barred();
    return false;
  });
}

absl::Status no_such_cooldown(std::string_view name) {
  return absl::NotFoundError("there is no cooldown " + support::quote(name));
}

}  // namespace orrery::actor
