// What becomes of actors' turns in downtime.

#include "actor/flow.h"
#include "actor/system.h"
#include "actor/turns.h"

namespace orrery::actor {
namespace {

/// The lane whose turn an event is, or null.
Lane* lane_with_turn(Record* actor, Pid event) {
  if (actor == nullptr) return nullptr;
  return actor->find_lane([&](const Lane& each) { return each.turn == event; });
}

bool is_held_back(Record* actor, Pid command) {
  const Entry* const entry = actor == nullptr ? nullptr : actor->find(command);
  return entry != nullptr && entry->lane->phase == Phase::held_back && entry->lane->first == entry;
}

}  // namespace

// A recovery, or a command's wait, that ended during the downtime has simply ended.
void ActorSystem::skip(std::span<const Pid> missed) {
  for (const Pid pid : missed) {
    Record* const actor = owner(pid);
    if (Lane* const lane = lane_with_turn(actor, pid)) {
      schedule_turn(*this, *actor, *lane, now(*actor), Pace::in_line);
    } else if (is_held_back(actor, pid)) {
      world_->reschedule(pid, Time::zero());
    }
  }
}

bool ActorSystem::needs_input(Pid event) const {
  const Record* const actor = records.with_clock(core::port::clock_of(*world_, event));
  return actor != nullptr && actor->main.turn == event && actor->control >= Control::turn_based &&
         (actor->main.next_to_run() == nullptr ||
          (actor->extras != nullptr && actor->extras->round));
}

void ActorSystem::on_moved(Pid event, Time due, Time frozen_for) {
  Record* const actor = records.with_clock(core::port::clock_of(*world_, event));
  Lane* const lane = lane_with_turn(actor, event);
  if (lane == nullptr) return;
  if (due != never) lane->ready_at = due;
  lane->ready_if_cured = core::shifted(lane->ready_if_cured, frozen_for);
  if (lane == &actor->main && actor->extras != nullptr) {
    Time& until = actor->extras->stunned_until;
    if (until > Time::zero()) until = core::shifted(until, frozen_for);
  }
}

}  // namespace orrery::actor
