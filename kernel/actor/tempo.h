#pragma once

// What holds an actor up or hurries it, beside its speed. These are the calls of `Actor` with the
// same names. Callers pin the actor, which is alive.

#include <string_view>

#include "actor/record.h"
#include "actor/system.h"

namespace orrery::actor {

void stun(ActorSystem& system, Record& actor, Time duration);
bool end_stun(ActorSystem& system, Record& actor);
/// Starts or ends a stun that lasts until further notice.
void set_held(ActorSystem& system, Record& actor, bool held);
void spend(ActorSystem& system, Record& actor, Time duration);
bool set_rate(ActorSystem& system, Record& actor, std::string_view tag, Rate rate);

}  // namespace orrery::actor
