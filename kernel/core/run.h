#pragma once

// Running events. These are the calls of `Scheduler` with the same names.

#include <absl/functional/any_invocable.h>
#include <absl/status/status.h>

#include "core/engine.h"
#include "orrery/run.h"

namespace orrery::core {

RunResult run_until(Engine& engine, Time time, const RunOptions& options);
absl::Status input(Engine& engine, const Input& input);
bool defer(State& state, absl::AnyInvocable<void()> work);

}  // namespace orrery::core
