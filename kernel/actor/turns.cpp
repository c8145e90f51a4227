#include "actor/turns.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "actor/tempo.h"
#include "orrery/bytes.h"
#include "support/text.h"

namespace orrery::actor {
namespace {

Seat seat_of(const Record& actor) {
  return actor.extras == nullptr ? Seat::none : actor.extras->seat;
}

bool is_wasted(const Record& actor) {
  return actor.extras != nullptr && actor.extras->wasted_at == actor.main.ready_at;
}

void stop_awaiting(ActorSystem& system, Record& actor) {
  if (actor.extras == nullptr) return;
  system.waiting.remove(actor);
  if (actor.extras->limit) system.world().cancel(std::exchange(actor.extras->limit, {}));
}

void start_awaiting(ActorSystem& system, Record& actor) {
  system.waiting.add(actor);
  start_limit(system, actor);
}

void prompt(ActorSystem& system, const Record& actor, const Clock& held) {
  if (system.options.turn_limit && held == system.world().root()) {
    system.refuse("turn_limit", support::cat("actor ", actor.id,
                                             " holds the root, so no time can pass: "
                                             "set ActorOptions::holds to a clock beneath it"));
  }
  if (!system.options.on_wait || !system.alive(actor)) return;
  system.guarded(actor, "on_wait", [&] { system.options.on_wait(system.handle(actor)); })
      .IgnoreError();
}

ORRERY_INLINE void ask(ActorSystem& system, const Record& actor) {
  if (!system.options.on_turn) return;
  system.guarded(actor, "on_turn", [&] { system.options.on_turn(system.handle(actor)); })
      .IgnoreError();
}

void await_alone(ActorSystem& system, Record& actor, Event& event) {
  const Clock held = clock_to_hold(system, actor);
  if (!event.hold(held)) return;
  start_awaiting(system, actor);
  prompt(system, actor, held);
}

/// The turn of a simultaneous actor comes twice. The first time it joins the round and goes behind
/// all else of the instant, so that the others can too. From then on whichever comes first holds
/// the clock, until all have their commands. Returns whether the actor may start its own.
bool await_together(ActorSystem& system, Record& actor, Event& event) {
  const Clock held = clock_to_hold(system, actor);
  if (seat_of(actor) == Seat::cleared && actor.main.next_to_run() != nullptr) {
    actor.extras->seat = Seat::none;
    return true;
  }
  if (actor.extras == nullptr || !actor.extras->round) {
    if (system.world().reschedule_at(event.pid(), event.now(), {Priority::lowest})) {
      system.waiting.join_round(actor, held.pid(), Seat::gathered);
    }
    return false;
  }

  const std::span<Record* const> round = system.waiting.round(actor.extras->round);
  const std::vector<Record*> members(round.begin(), round.end());
  const auto answered = [](const Record* each) { return each->main.next_to_run() != nullptr; };
  if (std::ranges::all_of(members, answered)) {
    for (Record* const each : members) {
      stop_awaiting(system, *each);
      system.waiting.leave_round(*each, each == &actor ? Seat::none : Seat::cleared);
    }
    return true;
  }
  if (!event.hold(held)) return false;
  std::vector<Actor> newly_awaited;
  for (Record* const each : members) {
    if (answered(each) || each->extras->seat == Seat::awaited) continue;
    each->extras->seat = Seat::awaited;
    start_awaiting(system, *each);
    newly_awaited.push_back(system.handle(*each));
  }
  for (const Actor& each : newly_awaited) {
    Record* const record = system.scheduler() == nullptr ? nullptr : system.find(each);
    if (record == nullptr || seat_of(*record) != Seat::awaited) continue;
    const Pin pin(system.records, *record);
    prompt(system, *record, held);
  }
  return false;
}

ORRERY_INLINE void leave_turn(Lane& lane) {
  lane.turn = {};
  lane.enter(Phase::idle);
}

}  // namespace

void schedule_turn(ActorSystem& system, Record& actor, Lane& lane, Time time, Pace pace) {
  const Priority priority = Flow(system, actor, lane).priority(pace);
  lane.ready_at = time;
  if (lane.phase != Phase::before_turn) [[likely]] {
    // A refusal runs the error handler, which may do anything to the lane.
    if (const Pid turn = system.add_turn_event(actor, time, priority)) {
      lane.turn = turn;
      lane.enter(Phase::before_turn);
    } else if (system.options.idle_for && system.alive(actor) && lane.phase == Phase::idle &&
               &lane == &actor.main && actor.control == Control::automatic) {
      // It has had too many free turns in this instant.
      const Time now = system.now(actor);
      if (time <= now && now != never) spend(system, actor, system.options.idle_for->time());
    }
    return;
  }
  const Pid round = &lane == &actor.main ? end_wait(system, actor) : Pid();
  system.world().reschedule_at(lane.turn, time, {priority});
  reconsider_round(system, round);
}

void take_turn(ActorSystem& system, Record& actor, Lane& lane, Event& event) {
  const Pid turn = lane.turn;
  const bool main = &lane == &actor.main;
  if (main && actor.extras != nullptr && !actor.extras->round) stop_awaiting(system, actor);
  lane.ready_at = core::port::due_of(event);
  lane.ready_if_cured = std::min(lane.ready_if_cured, lane.ready_at);

  const bool wasted = main && is_wasted(actor) && lane.next_to_run() == nullptr;
  if (wasted) [[unlikely]] {
    actor.extras->wasted_at = Time(-1);
    if (system.options.idle_for) {
      spend(system, actor, system.options.idle_for->time());
      return;
    }
  } else if (main && actor.control == Control::automatic && lane.next_to_run() == nullptr) {
    ask(system, actor);
    // It is gone, or it spent time and so moved this event.
    if (!system.alive(actor) || lane.turn != turn || core::port::is_requeued(event)) return;
  }
  const Control control = main ? actor.control : Control::queued;
  if (control == Control::simultaneous && !await_together(system, actor, event)) {
    // Only a refusal leaves the event as it was, and then it is about to end.
    if (system.alive(actor) && lane.turn == turn && !core::port::is_requeued(event)) {
      const Pid round = end_wait(system, actor);
      leave_turn(lane);
      reconsider_round(system, round);
    }
  } else if (Entry* const next = lane.next_to_run()) {
    leave_turn(lane);
    Flow(system, actor, lane).begin(*next, Pace::at_once);
  } else if (control == Control::turn_based) {
    await_alone(system, actor, event);
  } else if (control == Control::automatic && system.options.idle_for) {
    spend(system, actor, system.options.idle_for->time());
  } else {
    leave_turn(lane);
  }
}

// A recovery cannot be dodged by cancelling the event that ends it.
void on_turn_cancelled(ActorSystem& system, Record& actor, Lane& lane) {
  const Pid round = &lane == &actor.main ? end_wait(system, actor) : Pid();
  leave_turn(lane);
  Flow(system, actor, lane).proceed(Pace::in_line);
  reconsider_round(system, round);
}

bool is_waiting(const ActorSystem& system, const Record& actor) {
  // The game may have released or rescheduled the turn by its pid.
  if (seat_of(actor) != Seat::none) return seat_of(actor) == Seat::awaited;
  return core::port::is_holding(system.world(), actor.main.turn);
}

Record* longest_waiting(const ActorSystem& system) {
  Record* actor = system.waiting.first();
  while (actor != nullptr && !(system.alive(*actor) && is_waiting(system, *actor))) {
    actor = Waiting::after(*actor);
  }
  return actor;
}

Clock clock_to_hold(const ActorSystem& system, const Record& actor) {
  if (!actor.holds()) return system.world().root();
  for (Clock clock = system.clock(actor.clock); clock; clock = clock.parent()) {
    if (clock.pid() == actor.holds()) return clock;
  }
  return system.clock(actor.timers).parent();
}

void on_answered(ActorSystem& system, Record& actor) {
  if (const Pid round = actor.extras->round) {
    // Its time goes on running, in case it takes the command back.
    actor.extras->seat = Seat::gathered;
    system.waiting.remove(actor);
    reconsider_round(system, round);
  } else if (system.world().release(actor.main.turn)) {
    stop_awaiting(system, actor);
  }
}

void on_withdrawn(ActorSystem& system, Record& actor) {
  if (seat_of(actor) != Seat::gathered) return;
  const auto is_awaited = [](const Record* each) { return seat_of(*each) == Seat::awaited; };
  if (std::ranges::none_of(system.waiting.round(actor.extras->round), is_awaited)) return;
  actor.extras->seat = Seat::awaited;
  start_awaiting(system, actor);
  prompt(system, actor, clock_to_hold(system, actor));
}

// A round has one deadline, also for one who joins it late.
void start_limit(ActorSystem& system, Record& actor) {
  const std::optional<Duration> limit = system.options.turn_limit;
  if (!limit || actor.extras->limit) return;
  const Clock above = clock_to_hold(system, actor).parent();
  if (!above) return;
  Time left = limit->time();
  for (const Record* const each : system.waiting.round(actor.extras->round)) {
    const Time its = system.world().remaining(each->extras->limit).value_or(left);
    left = std::min(left, is_wasted(*each) ? Time::zero() : its);
  }
  actor.extras->limit = above.after(left, Kind{limit_kind, pack(actor.id)});
}

void restart_wait(ActorSystem& system, Record& actor) {
  const Pin pin(system.records, actor);
  if (actor.extras != nullptr && actor.extras->round) {
    // Its turn had gone behind the others, where it would come too late to join their round again.
    schedule_turn(system, actor, actor.main, actor.main.ready_at, Pace::in_line);
    return;
  }
  if (seat_of(actor) == Seat::cleared) actor.extras->seat = Seat::none;
  if (system.world().release(actor.main.turn)) stop_awaiting(system, actor);
}

void time_out(ActorSystem& system, Record& actor, Pid limit) {
  if (actor.extras == nullptr || actor.extras->limit != limit) return;
  actor.extras->limit = {};
  const bool awaited = is_waiting(system, actor);
  if (awaited || actor.extras->round) actor.extras->wasted_at = actor.main.ready_at;
  if (!awaited) return;
  actor.in_start = true;
  ask(system, actor);
  actor.in_start = false;
  if (system.alive(actor) && is_waiting(system, actor) && system.options.idle_for) {
    spend(system, actor, system.options.idle_for->time());
  }
}

Pid end_wait(ActorSystem& system, Record& actor) {
  if (actor.extras == nullptr) return {};
  const Pid round = actor.extras->round;
  stop_awaiting(system, actor);
  system.waiting.leave_round(actor, Seat::none);
  return round;
}

void reconsider_round(ActorSystem& system, Pid round) {
  if (!round || system.scheduler() == nullptr) return;
  const std::span<Record* const> members = system.waiting.round(round);
  if (std::ranges::count(members, Seat::awaited, [](Record* each) { return seat_of(*each); }) > 0)
    return;
  const auto holder = std::ranges::find_if(members, [&](const Record* each) {
    return core::port::is_holding(system.world(), each->main.turn);
  });
  if (holder != members.end()) system.world().release((*holder)->main.turn);
}

}  // namespace orrery::actor
