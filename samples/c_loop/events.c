#include "events.h"

#include <stdbool.h>
#include <stdlib.h>

OrreryScheduler* world;

typedef struct Call {
  EventFunction function;
  void* object;
} Call;

long current_pulse(void) {
  OrreryTime now = 0;
  orrery_now(world, orrery_root(world), &now);
  return (long)(now / PULSE);  // NOLINT(google-readability-casting): long may be narrower
}

OrreryTime pulses(long count) {
  if (count > ORRERY_NEVER / PULSE) return ORRERY_NEVER;
  return (count < 1 ? 1 : count) * PULSE;
}

void event_again(const OrreryEvent* event, long next) {
  // If the callback cancelled its event or killed its owner, the pid is stale and nothing happens.
  if (next > 0) orrery_reschedule(world, event->pid, pulses(next));
}

static void run_call(OrreryScheduler* scheduler, const OrreryEvent* event, void* data) {
  const Call* call = data;
  (void)scheduler;
  event_again(event, call->function(call->object));
}

static void free_call(void* data) {
  Call* call = data;
  free(call->object);
  free(call);
}

OrreryPid event_create(OrreryPid clock, EventFunction function, void* object, long when) {
  // Diku's heartbeat runs its events before all else.
  const OrreryEventOptions options =
      ORRERY_OPTIONS(OrreryEventOptions, .priority = ORRERY_PRIORITY_HIGHEST, .transient = true);
  OrreryPid pid = 0;
  Call* call = malloc(sizeof *call);
  if (call == NULL) {
    free(object);
    return 0;
  }
  *call = (Call){function, object};
  orrery_after(world, clock, pulses(when), orrery_callback(run_call, call, free_call), &options,
               &pid);
  return pid;
}

void event_cancel(OrreryPid event) { orrery_cancel(world, event); }

long event_time(OrreryPid event) {
  OrreryTime left = 0;
  orrery_remaining(world, event, &left);
  return (long)(left / PULSE);  // NOLINT(google-readability-casting): long may be narrower
}
