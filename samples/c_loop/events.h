#pragma once

// The event calls of a Diku MUD, on Orrery. Delays are in pulses, and a function returns the delay
// until its next call, or 0 to end.

#include <orrery/orrery_c.h>

#define PULSE (100 * ORRERY_MILLISECOND)

extern OrreryScheduler* world;

/// The pulses since the world began.
long current_pulse(void);

/// A delay as Diku means it: never less than one pulse.
OrreryTime pulses(long count);

/// For a callback: runs its event again in `next` pulses, unless that is 0 or less.
void event_again(const OrreryEvent* event, long next);

typedef long (*EventFunction)(void* object);

/// Calls `function` in `when` pulses on `clock`. The event owns `object`, which may be null, and
/// frees it however it ends. Pointers do not survive a copyover, so neither does this event.
/// Returns the null pid if it is refused.
OrreryPid event_create(OrreryPid clock, EventFunction function, void* object, long when);

/// Harmless if the event has ended.
void event_cancel(OrreryPid event);

/// The pulses until the event runs, or 0 if it has ended.
long event_time(OrreryPid event);
