#pragma once

// An actor's turn: the event that ends what it owes, and asking or awaiting its next command.
// Callers pin the actor, which is alive.

#include "actor/flow.h"
#include "actor/record.h"
#include "actor/system.h"

namespace orrery::actor {

/// Gives an idle lane its turn event, or moves the one that a lane has.
void schedule_turn(ActorSystem& system, Record& actor, Lane& lane, Time time, Pace pace);
/// The lane's turn event has run, or has been cancelled.
void take_turn(ActorSystem& system, Record& actor, Lane& lane, Event& event);
void on_turn_cancelled(ActorSystem& system, Record& actor, Lane& lane);

// Waiting for a player.

[[nodiscard]] bool is_waiting(const ActorSystem& system, const Record& actor);
/// The actor that has been awaited longest, or null.
[[nodiscard]] Record* longest_waiting(const ActorSystem& system);
/// The clock that the actor holds when it is awaited.
[[nodiscard]] Clock clock_to_hold(const ActorSystem& system, const Record& actor);
/// It has got a command while before its turn, or has none left.
void on_answered(ActorSystem& system, Record& actor);
void on_withdrawn(ActorSystem& system, Record& actor);
/// Starts the time for the turn of an actor that is awaited, unless that is running.
void start_limit(ActorSystem& system, Record& actor);
/// Lets its turn event run again, to find out whether it still has to wait, and for which clock.
void restart_wait(ActorSystem& system, Record& actor);
/// The event with that pid has ended its time for the turn.
void time_out(ActorSystem& system, Record& actor, Pid limit);

/// Takes the actor off the lists, and returns the clock of any round that it was in. That is then
/// to be reconsidered, which lets the round go on if it awaits nobody.
[[nodiscard]] Pid end_wait(ActorSystem& system, Record& actor);
void reconsider_round(ActorSystem& system, Pid round);

}  // namespace orrery::actor
