#pragma once

// The one private way into the core for the layers above it. All else they do as a game would.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>

#include "core/clock_owner.h"
#include "orrery/scheduler.h"

namespace orrery::core {
struct KindRecord;
}

namespace orrery::core::port {

/// Makes a layer the owner of a clock, or with null, nobody. A stale pid is ignored.
void set_owner(const Scheduler& world, Pid clock, ClockOwner* owner);
/// As `ClockOwner::describe`.
[[nodiscard]] std::string describe_owner(const Scheduler& world, Pid clock);

/// Whether the scheduler can be changed now. If not, `call` is refused. A layer asks before it
/// changes anything of its own.
[[nodiscard]] bool may_change(const Scheduler& world, const char* call);
/// The same question, with no report.
[[nodiscard]] bool is_read_only(const Scheduler& world);

/// Schedules a kind as `Clock::after` or `Clock::at` would, if that reports nothing and calls none
/// of the game's code. Otherwise it does nothing, and returns null.
[[nodiscard]] Pid try_schedule(const Scheduler& world, Pid clock, Time when,
                               detail::Counted counted, const Kind& work) noexcept;

/// All that `Event` tells of the running event but its name, in one call.
struct Facts {
  Pid pid;
  Pid clock;
  Time now;
  std::int64_t call;
  Time elapsed;
  std::string_view payload;
};
[[nodiscard]] Facts facts_of(const Event& event);

/// Whether an event has not ended. It may be in its last call.
[[nodiscard]] bool is_live(const Scheduler& world, Pid event);
/// Ends the running event now, as having run its course, so that its callback cannot cancel it.
void finish(Event& event);

/// Whether an event is in its clock's queue, and whether it holds a clock.
[[nodiscard]] bool is_queued(const Scheduler& world, Pid event);
[[nodiscard]] bool is_holding(const Scheduler& world, Pid event);
/// The running event, if it has been cancelled and so has its hooks to come; otherwise null.
[[nodiscard]] Pid cancelled_while_running(const Scheduler& world);
/// `Clock::now` of a live clock, without a handle.
[[nodiscard]] Time now(const Scheduler& world, Pid clock);

/// Names as numbers, which are small and from 1. `find_name` gives 0 for one that nothing has.
using NameId = std::uint32_t;
[[nodiscard]] NameId keep_name(const Scheduler& world, std::string_view name);
void release_name(const Scheduler& world, NameId name);
[[nodiscard]] NameId find_name(const Scheduler& world, std::string_view name);

/// Eight bytes that an event from `schedule` carries for its layer, to save it a look-up. They are
/// not saved, so they are only a hint, and after a load they are anything.
struct Note {
  std::uint32_t first;
  std::uint32_t second;
};
inline constexpr std::size_t note_offset = 24;
[[nodiscard]] Note note_of(const Event& event);

/// Reads the note in a slot, for `Prefetch`.
[[nodiscard]] inline Note note_in(const void* storage) {
  Note note{};
  std::memcpy(&note, static_cast<const char*>(storage) + note_offset, sizeof note);
  return note;
}
using Prefetch = void (*)(const void* handler, const void* storage) noexcept;
/// Takes over a defined kind, whose payload is one integer, for events that a layer makes at a high
/// rate. Its end hook is then not told of those that run their course. `prefetch` is given the
/// kind's handler, and the slot of an event that is coming.
const KindRecord& adopt_kind(const Scheduler& world, std::string_view name, Prefetch prefetch);
/// Makes the game's look-ups by name pass over the events of a kind that has none yet.
void hide_kind(const Scheduler& world, std::string_view name);
/// As `Clock::at`, on a live clock.
Pid schedule(const Scheduler& world, Pid clock, Time time, const KindRecord& kind,
             std::uint64_t payload, NameId name, Priority priority, Note note);

/// For a kind whose events pass on to other kinds with `Event::delegate`: `work_of` gives the work
/// behind an event, or null, so that its payload can be read and replaced by pid.
void set_delegated_work(const Scheduler& world, std::string_view kind,
                        std::function<Input*(Pid)> work_of);

/// Such a kind's end hook passes the ending on to the hooks of the other kind with this.
void tell_kind(const Scheduler& world, std::string_view kind, const Ending& ending,
               bool end_hook_only);

/// `handler` is told of the refusals that go unreported for being repeats.
void set_on_repeated_error(const Scheduler& world, ErrorHandler handler);

/// The first of the core's invariants that is broken, if any. It takes linear time.
[[nodiscard]] absl::Status validate(const Scheduler& world);

}  // namespace orrery::core::port
