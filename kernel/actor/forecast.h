#pragma once

// What an actor is going to do, and when, if speeds stay as they are. The costs of commands are the
// game's code, so callers pin the actor.

#include <cstddef>
#include <string_view>
#include <vector>

#include "actor/record.h"
#include "actor/system.h"

namespace orrery::actor {

[[nodiscard]] std::vector<QueueEntry> view(ActorSystem& system, Record& actor);
[[nodiscard]] Readiness readiness(ActorSystem& system, Record& actor, std::string_view lane);
[[nodiscard]] std::vector<Turn> preview(ActorSystem& system, std::size_t count, Time cost,
                                        const PreviewOptions& options);

}  // namespace orrery::actor
