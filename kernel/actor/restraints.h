#pragma once

// What the gate does to an actor. Callers pin the actor, which is alive.

#include <absl/status/status.h>

#include <string_view>

#include "actor/record.h"
#include "actor/system.h"

namespace orrery::actor {

/// Replaces the actor's restraints, and lets each command that waits for the gate ask again.
void restrain(ActorSystem& system, Record& actor, const Restraints& restraints);
/// Cancels each command in progress, unless it carries on when interrupted.
void cancel_in_progress(ActorSystem& system, Record& actor);
/// Fails each command in progress that the gate forbids.
void fail_barred(ActorSystem& system, Record& actor);

[[nodiscard]] absl::Status no_such_cooldown(std::string_view name);

}  // namespace orrery::actor
