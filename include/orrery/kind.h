#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "orrery/pid.h"

namespace orrery {

inline constexpr std::size_t max_name_bytes = 1024;
inline constexpr std::size_t max_payload_bytes = std::size_t{1} << 20U;

/// Work that can be saved: the name given to `Scheduler::define_kind`, and bytes for its handler.
/// Pass one wherever a callback is taken; the call copies both views.
struct Kind {
  std::string_view name{};
  std::string_view payload{};
};

/// A kind that owns its bytes: what the outside world sends to a scheduler, and a recording keeps.
struct Input {
  std::string kind{};
  std::string payload{};
};

/// Why an event or clock ended other than by running its course.
enum class CancelReason : std::uint8_t {
  cancelled,    ///< By pid or by name.
  replaced,     ///< By a new event of the same name.
  clock_ended,  ///< A clock above it ended.
  threw,        ///< Its callback threw.
  drained,      ///< A clock with `end_when_drained` ran out of work.
  skipped,      ///< It fell due in downtime, or between dates, that the game skipped.
  /// For a destructor, which cannot know whether what the hooks use still exists: none is called,
  /// also beneath a clock, but those that ask to be. A clock above that this drains is told as
  /// usual.
  discarded,
};

struct KindOptions {
  /// The cancel hook of every event and clock of this kind. Unlike theirs, it survives a save.
  std::function<void(Pid pid, std::string_view payload, CancelReason reason)> on_cancel{};
  /// Tells it of `CancelReason::discarded` too, for a layer that must keep its books.
  bool told_if_discarded = false;
};

}  // namespace orrery
