#pragma once

// The rules of the C API:
//
// - A call returns ORRERY_OK or an error, which `orrery_message` explains. A programmer's mistake
//   is also told to the error handler.
// - Results come last, and are written only on success. A null pointer there discards the result.
// - Strings and bytes are copied; a null string is an empty one. What a callback is given lasts
//   until it returns.
// - `data` belongs to the scheduler from the call on. Its `destroy`, unless null, runs exactly
//   once: when the data is no longer needed, which for a refused call is at once. A `context` is
//   only lent for the call.
// - A callback may make any call but a run, a load, `orrery_elapse` or `orrery_destroy`. It must
//   not `longjmp` out.
// - Enumerations are passed as `int`, so that their size depends on no compiler flag.

// NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C
#include <stddef.h>
#include <stdint.h>

#include "orrery/detail/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Diku, Merc and ROM each define a `bool` of their own, which <stdbool.h> would break.
#ifdef __cplusplus
typedef bool OrreryBool;
#else
typedef _Bool OrreryBool;
#endif

/// A world of clocks and events. It has no lock, so one thread at a time may use it.
typedef struct OrreryScheduler OrreryScheduler;

/// Names an event, a clock or a queued command. Zero is null. Pids are never reused, so a stale one
/// is harmless, and they survive a save.
typedef uint64_t OrreryPid;

/// Microseconds.
typedef int64_t OrreryTime;

#define ORRERY_MILLISECOND INT64_C(1000)
#define ORRERY_SECOND INT64_C(1000000)
/// An event due then is pending but never runs.
#define ORRERY_NEVER INT64_MAX

/// `{3, 2}` is three of a clock's microseconds for two of its parent's.
typedef struct OrreryRate {
  int32_t numerator;
  int32_t denominator;
} OrreryRate;

/// The numbers are those of `absl::StatusCode`.
typedef int OrreryStatus;
enum {
  ORRERY_OK = 0,
  ORRERY_UNKNOWN = 2,  ///< Such as an error of the operating system that has no code here.
  ORRERY_INVALID_ARGUMENT = 3,
  ORRERY_NOT_FOUND = 5,  ///< Also a pid or an actor that is null or has ended.
  ORRERY_ALREADY_EXISTS = 6,
  ORRERY_PERMISSION_DENIED = 7,
  ORRERY_RESOURCE_EXHAUSTED = 8,
  ORRERY_FAILED_PRECONDITION = 9,  ///< Also a refusal by one of the game's own checks.
  ORRERY_OUT_OF_RANGE = 11,
  ORRERY_UNIMPLEMENTED = 12,
  ORRERY_INTERNAL = 13,  ///< A callback written in C++ threw.
  ORRERY_DATA_LOSS = 15
};

typedef void (*OrreryDestroy)(void* data);

/// Makes a struct of options: `&ORRERY_OPTIONS(OrreryEventOptions, .name = "poison")`.
///
/// Each such struct starts with its own `size`, which lets later releases add fields without
/// breaking compiled programs. Zero is the default of every other field, and a null pointer to
/// options means all the defaults.
#ifdef __cplusplus
#define ORRERY_OPTIONS(Type, ...) (Type{.size = sizeof(Type), __VA_ARGS__})
#else
#define ORRERY_OPTIONS(Type, ...) ((Type){.size = sizeof(Type), __VA_ARGS__})
#endif

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming)
