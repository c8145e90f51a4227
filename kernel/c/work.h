#pragma once

// What events and schedules by date share: their work and their options.

#include <optional>
#include <utility>

#include "c/call.h"
#include "orrery/c/event.h"

namespace orrery::c {

/// Points the view at the bytes that the event has now.
void show_payload(const RunningEvent& running);

/// Calls the game's function for an event.
void run_callback(OrreryScheduler* world, OrreryCallback callback, void* data, Event& event);

[[nodiscard]] std::optional<Priority> to_priority(const Call& call, OrreryPriority priority);

/// The options that every event has. The hook borrows `data`, which the event's callback outlives
/// it to destroy.
[[nodiscard]] EventOptions to_event_options(OrreryScheduler* world, const Call& call,
                                            const OrreryEventOptions& options, void* data);

/// As `Call::options`, for a call that has no use for `first` and `count`.
[[nodiscard]] OrreryEventOptions without_repeats(const Call& call,
                                                 const OrreryEventOptions* options);

/// The kind that `work` names, or nothing if it is a callback.
[[nodiscard]] std::optional<Kind> to_kind(const Call& call, const OrreryWork& work);

}  // namespace orrery::c
