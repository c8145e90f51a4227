#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "orrery/clock.h"
#include "orrery/detail/anchor.h"
#include "orrery/detail/export.h"
#include "orrery/pid.h"
#include "orrery/time.h"

namespace orrery {

namespace actor {
class Stage;
}

/// The game's own id for an entity. Any value will do, zero too.
using ActorId = std::uint64_t;

/// What happens when an actor is ready and has no command.
enum class Control : std::uint8_t {
  queued,      ///< Nothing: it waits for a command while time goes on, as a MUD player does.
  automatic,   ///< `ActorsOptions::on_turn` is asked for one.
  turn_based,  ///< It holds a clock until one arrives, which then starts at the turn's due time.
};

enum class Outcome : std::uint8_t { succeeded, failed, cancelled };

struct SubmitOptions {
  /// Where in the queue it goes, from 0; the end by default. It never passes a command in progress.
  std::optional<std::size_t> position{};
  /// Told once how an accepted command ended, and for a failure why. Being a closure, it makes
  /// saving fail while the command is queued.
  std::function<void(Outcome, const absl::Status&)> on_done{};
  /// Lets the command be saved without its `on_done`.
  bool transient_on_done = false;
};

enum class CommandState : std::uint8_t { waiting, in_progress, suspended };

/// One line of a queue, as a player would be shown it.
struct QueueEntry {
  Pid pid{};
  /// Short enough to type, and the entry's own for as long as it is queued.
  int number = 0;
  std::string name{};
  std::string args{};
  CommandState state = CommandState::waiting;
  /// The root time at which its effect lands, or its last stage runs, if speeds stay as they are
  /// and nothing before it repeats. It is `never` if suspended or frozen.
  Time finish{};
  /// What is left of its wind-up and stages, in the actor's own time.
  Time left{};
};

/// A handle to something that has a speed and does commands one at a time.
///
/// It is safe to keep after the actor, its `Actors` or the scheduler is gone: changes are refused
/// and queries give empty answers.
class ORRERY_API Actor {
 public:
  Actor() = default;

  [[nodiscard]] ActorId id() const { return id_; }
  /// Cancelling this pid removes the actor.
  [[nodiscard]] Pid pid() const { return pid_; }

  /// The clock for timers that keep the zone's pace, such as poison. All of the actor is beneath
  /// it.
  [[nodiscard]] Clock timers() const;
  /// The clock that runs at the actor's speed: for its commands, and timers that haste hurries.
  /// Change it through the actor: a rate set on it lasts only until the next `set_speed` or load,
  /// and the world cannot be saved while it is anywhere but beneath `timers()`.
  [[nodiscard]] Clock clock() const;

  [[nodiscard]] int speed() const;
  /// Applies at once, also to a wind-up in progress. Zero or less freezes the actor.
  bool set_speed(int speed) const;
  /// Keeps every pid and all progress.
  bool move_to(const Clock& zone) const;
  /// `holds` is as in `ActorOptions`.
  bool set_control(Control control, const Clock& holds = {}) const;
  /// Ends its commands and timers. Safe from inside any of them.
  bool remove() const;

  /// Checks a command and queues it, or says why not in words for the player. An unknown command is
  /// `kNotFound` and a full queue `kResourceExhausted`. An immediate command runs now, and gives a
  /// null pid.
  absl::StatusOr<Pid> submit(std::string_view command, std::string_view args = {},
                             SubmitOptions options = {}) const;

  [[nodiscard]] std::vector<QueueEntry> queue() const;

  /// Cancels a command of this actor, and no other's. A recovery already owed still stands.
  bool cancel(Pid command) const;
  /// As typed by a player: an entry's number, or a command's name for the earliest match. Returns
  /// the entry as it was, or `absl::StatusCode::kNotFound`.
  absl::StatusOr<QueueEntry> cancel(std::string_view number_or_name) const;
  /// Cancels every command and returns how many that was.
  std::size_t clear() const;
  /// Moves a command that is not in progress; `position` is as in `SubmitOptions`.
  bool reorder(Pid command, std::size_t position) const;

  /// Disturbs the command in progress, as its `if_interrupted` says, and returns its pid; null if
  /// nothing changed. A suspended command keeps its progress, and the rest of the queue passes it.
  Pid interrupt() const;
  /// Makes a suspended command the next to go on. Its entry check is not made again.
  bool resume(Pid command) const;

  /// Stops the actor's commands for `duration` of its own time from now, keeping their progress.
  /// A longer stun or recovery is not shortened.
  bool stun(Duration duration) const;
  /// Takes `duration` of its own time on top of what it owes: a turn used without a command.
  bool spend(Duration duration) const;

  /// Also once it is removed. Null without its `Actors`, and on a thread that may not use it.
  [[nodiscard]] Scheduler* scheduler() const;

  /// Whether it holds a clock for its turn.
  [[nodiscard]] bool waiting() const;
  [[nodiscard]] bool alive() const;

  /// Whether the handle is not null, which does not say that it is `alive()`.
  explicit operator bool() const { return static_cast<bool>(pid_); }
  friend bool operator==(const Actor&, const Actor&) = default;

 private:
  friend class actor::Stage;
  Actor(const detail::Anchor& anchor, ActorId id, Pid pid) : anchor_(anchor), id_(id), pid_(pid) {}

  detail::Anchor anchor_;
  ActorId id_ = 0;
  Pid pid_;
};

}  // namespace orrery
