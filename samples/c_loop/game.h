#pragma once

// Two characters, and what can happen to them.

#include <stdbool.h>

/// Defines the kinds and game time. It comes first, both in a new game and after a copyover.
bool game_define(void);

bool game_start(void);
bool game_save(const char* path);
bool game_load(const char* path);

/// Returns false if there is no such command.
bool game_command(const char* command, const char* argument);

/// Prints a line after the number of the pulse.
void say(const char* format, ...)
#ifdef __GNUC__
    __attribute__((format(printf, 1, 2)))
#endif
    ;
