#include "game.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events.h"

#define CHARACTERS 2

typedef struct Character {
  int hit_points;
  int under_attack;
  /// All of its timers are on this clock, so one cancel ends them.
  OrreryPid clock;
} Character;

/// The payload of a timer. It holds an index, since a pointer would not survive a copyover.
typedef struct Affect {
  unsigned victim;
  int doses;
} Affect;

static const char* const names[CHARACTERS] = {"guard", "rat"};
static Character characters[CHARACTERS] = {{.hit_points = 40}, {.hit_points = 7}};
static OrreryPid last_echo;

void say(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  printf("[%ld] ", current_pulse());
  vprintf(format, arguments);
  putchar('\n');
  va_end(arguments);
}

static bool succeeded(OrreryStatus status) {
  if (status != ORRERY_OK) (void)fprintf(stderr, "c_loop: %s\n", orrery_message(world));
  return status == ORRERY_OK;
}

/// A payload may have come from a file, so it is checked.
static bool read_affect(const void* payload, size_t size, Affect* affect) {
  if (size != sizeof *affect) return false;
  memcpy(affect, payload, size);
  return affect->victim < CHARACTERS;
}

static void hurt(unsigned victim, int damage, const char* cause) {
  Character* character = &characters[victim];
  character->hit_points = character->hit_points > damage ? character->hit_points - damage : 0;
  say("%s leaves the %s with %d hit points.", cause, names[victim], character->hit_points);
  if (character->hit_points > 0) return;
  say("The %s dies.", names[victim]);
  character->under_attack = false;
  // Safe even when one of those timers is the killer, and is still running.
  orrery_cancel(world, character->clock);
}

// Events whose functions return their next delay.

static long echo(void* object) {
  long* volume = object;
  say("An echo comes back.");
  return --*volume > 0 ? 8 / *volume : 0;
}

static long poison(Affect* affect) {
  hurt(affect->victim, 4, "Poison");
  return 5L * --affect->doses;
}

// Kinds, which a save can hold.

static void on_poison(OrreryScheduler* scheduler, const OrreryEvent* event, void* data) {
  Affect affect;
  (void)data;
  if (!read_affect(event->payload, event->payload_size, &affect)) return;
  event_again(event, poison(&affect));
  orrery_set_payload(scheduler, event->pid, &affect, sizeof affect);
}

static void on_blessing(OrreryScheduler* scheduler, const OrreryEvent* event, void* data) {
  Affect affect;
  (void)scheduler, (void)data;
  if (!read_affect(event->payload, event->payload_size, &affect)) return;
  say("The %s's blessing wears off.", names[affect.victim]);
}

static void on_blessing_cancelled(OrreryScheduler* scheduler, OrreryPid pid, const void* payload,
                                  size_t size, OrreryCancelReason reason, void* data) {
  Affect affect;
  (void)scheduler, (void)pid, (void)data;
  if (reason != ORRERY_REASON_CLOCK_ENDED || !read_affect(payload, size, &affect)) return;
  say("The %s's blessing ends early.", names[affect.victim]);
}

static void on_violence(OrreryScheduler* scheduler, const OrreryEvent* event, void* data) {
  (void)scheduler, (void)event, (void)data;
  for (unsigned victim = 0; victim < CHARACTERS; ++victim) {
    if (characters[victim].under_attack) hurt(victim, 5, "A blow");
  }
}

static void on_hour(OrreryScheduler* scheduler, const OrreryEvent* event, void* data) {
  OrreryDate date;
  char text[64];
  (void)event, (void)data;
  if (succeeded(orrery_date(scheduler, &date)) &&
      succeeded(orrery_format_date(scheduler, date, "{hour12} {am_pm}", text, sizeof text))) {
    say("The bell rings for %s.", text);
  }
}

bool game_define(void) {
  const OrreryKindOptions blessing =
      ORRERY_OPTIONS(OrreryKindOptions, .on_cancel = on_blessing_cancelled);
  // An hour lasts 4 seconds here, rather than the calendar's own 75.
  const OrreryGameClockOptions time =
      ORRERY_OPTIONS(OrreryGameClockOptions, .calendar = ORRERY_CALENDAR_DIKU, .rate = {3600, 4});
  return orrery_define_kind(world, "poison", on_poison, NULL, NULL, NULL) == ORRERY_OK &&
         orrery_define_kind(world, "blessing", on_blessing, &blessing, NULL, NULL) == ORRERY_OK &&
         orrery_define_kind(world, "violence", on_violence, NULL, NULL, NULL) == ORRERY_OK &&
         orrery_define_kind(world, "hour", on_hour, NULL, NULL, NULL) == ORRERY_OK &&
         orrery_enable_game_clock(world, &time) == ORRERY_OK;
}

bool game_start(void) {
  // Priorities keep the order of Diku's heartbeat: events, then violence, then the hour.
  const OrreryEventOptions second =
      ORRERY_OPTIONS(OrreryEventOptions, .priority = ORRERY_PRIORITY_NORMAL);
  const OrreryEventOptions third =
      ORRERY_OPTIONS(OrreryEventOptions, .priority = ORRERY_PRIORITY_LOW);
  const OrreryPid root = orrery_root(world);
  for (unsigned index = 0; index < CHARACTERS; ++index) {
    if (orrery_add_clock(world, root, NULL, &characters[index].clock) != ORRERY_OK) return false;
  }
  const OrreryWork violence = orrery_kind("violence", NULL, 0);
  const OrreryWork hour = orrery_kind("hour", NULL, 0);
  return orrery_every(world, root, pulses(20), violence, &second, NULL) == ORRERY_OK &&
         orrery_on_every(world, ORRERY_EVERY_HOUR, hour, &third, NULL) == ORRERY_OK;
}

// Saving. The characters go into the same file as the timers, so the two always agree.

bool game_save(const char* path) {
  const OrrerySaveOptions options =
      ORRERY_OPTIONS(OrrerySaveOptions, .data = characters, .data_size = sizeof characters);
  OrreryBytes bytes = {NULL, 0};
  const bool saved = succeeded(orrery_save(world, &options, &bytes)) &&
                     succeeded(orrery_write_file(world, path, bytes.data, bytes.size));
  orrery_free_bytes(&bytes);
  return saved;
}

static const char* accept_characters(const void* data, size_t size, void* context) {
  (void)context;
  if (size != sizeof characters) return "the characters were saved in another layout";
  memcpy(characters, data, size);
  return NULL;
}

static void log_dropped(const char* what, void* context) {
  (void)context;
  say("Dropped: %s.", what);
}

bool game_load(const char* path) {
  // The new program may have lost a kind, which is no reason to lose the game.
  const OrreryLoadOptions options =
      ORRERY_OPTIONS(OrreryLoadOptions, .if_unknown = ORRERY_IF_UNKNOWN_DROP,
                     .accept_data = accept_characters, .on_dropped = log_dropped);
  OrreryBytes bytes = {NULL, 0};
  const bool loaded = succeeded(orrery_read_file(world, path, &bytes)) &&
                      succeeded(orrery_load(world, bytes.data, bytes.size, &options));
  orrery_free_bytes(&bytes);
  return loaded;
}

// Commands.

static void afflict(const char* kind, Affect affect, long when, OrreryIfExists if_exists) {
  const OrreryEventOptions options = ORRERY_OPTIONS(
      OrreryEventOptions, .priority = ORRERY_PRIORITY_HIGHEST, .if_exists = if_exists);
  orrery_after(world, characters[affect.victim].clock, pulses(when),
               orrery_kind(kind, &affect, sizeof affect), &options, NULL);
}

static void do_poison(unsigned victim) {
  afflict("poison", (Affect){victim, 3}, 10, ORRERY_IF_EXISTS_REPLACE);
  say("You poison the %s.", names[victim]);
}

static void do_bless(unsigned victim) {
  afflict("blessing", (Affect){victim, 0}, 30, ORRERY_IF_EXISTS_EXTEND);
  say("You bless the %s.", names[victim]);
}

static void do_attack(unsigned victim) {
  characters[victim].under_attack = true;
  say("You attack the %s.", names[victim]);
}

static void show_timer(const OrreryEventInfo* timer, void* context) {
  (void)context;
  say("  %s in %ld pulses", timer->name, event_time(timer->pid));
}

static void do_look(unsigned victim) {
  say("The %s has %d hit points.", names[victim], characters[victim].hit_points);
  orrery_list_events(world, characters[victim].clock, show_timer, NULL);
}

static void do_shout(void) {
  long* volume = malloc(sizeof *volume);
  if (volume == NULL) return;
  *volume = 3;
  event_cancel(last_echo);
  last_echo = event_create(orrery_root(world), echo, volume, 0);
  say("You shout.");
}

static void aim(void (*command)(unsigned victim), const char* name) {
  for (unsigned victim = 0; victim < CHARACTERS; ++victim) {
    if (characters[victim].hit_points > 0 && strcmp(names[victim], name) == 0) {
      command(victim);
      return;
    }
  }
  say("Nobody of that name is here.");
}

bool game_command(const char* command, const char* argument) {
  if (strcmp(command, "poison") == 0) {
    aim(do_poison, argument);
  } else if (strcmp(command, "bless") == 0) {
    aim(do_bless, argument);
  } else if (strcmp(command, "attack") == 0) {
    aim(do_attack, argument);
  } else if (strcmp(command, "look") == 0) {
    aim(do_look, argument);
  } else if (strcmp(command, "shout") == 0) {
    do_shout();
  } else {
    return false;
  }
  return true;
}
