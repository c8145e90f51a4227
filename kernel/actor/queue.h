#pragma once

// What a player does to a queue. These are the calls of `Actor` with the same names. Callers pin
// the actor, which is alive.

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <cstddef>
#include <string_view>

#include "actor/record.h"
#include "actor/system.h"

namespace orrery::actor {

absl::Status no_such_actor(ActorId id);

absl::StatusOr<Pid> submit(ActorSystem& system, Record& actor, std::string_view name,
                           std::string_view args, SubmitOptions& options);
/// Submits what `Actors::input` has packed.
void submit_input(ActorSystem& system, std::string_view payload);
bool cancel(ActorSystem& system, Record& actor, Pid command);
std::size_t clear(ActorSystem& system, Record& actor);
bool reorder(ActorSystem& system, Record& actor, Pid command, std::size_t position);
Pid interrupt(ActorSystem& system, Record& actor);
bool resume(ActorSystem& system, Record& actor, Pid command);
absl::Status resubmit(ActorSystem& system, Record& actor, Pid command);

}  // namespace orrery::actor
