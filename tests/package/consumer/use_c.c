#include <orrery/orrery_c.h>
#include <stdio.h>

static void tick(OrreryScheduler* world, const OrreryEvent* event, void* data) {
  (void)world, (void)data;
  printf("tick at %d\n", (int)(event->now / ORRERY_SECOND));
}

int main(void) {
  OrreryScheduler* world = orrery_create(NULL);
  orrery_every(world, orrery_root(world), 2 * ORRERY_SECOND, orrery_callback(tick, NULL, NULL),
               &ORRERY_OPTIONS(OrreryEventOptions, .count = 2), NULL);
  orrery_run_until(world, ORRERY_NEVER, NULL, NULL);
  return orrery_destroy(world);
}
