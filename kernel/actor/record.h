#pragma once

#include <absl/status/status.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "orrery/actor.h"
#include "orrery/command.h"

namespace orrery::actor {

struct Definition {
  std::string name;
  Command command;
};

using OnDone = std::function<void(Outcome, const absl::Status&)>;

/// Where a count of repeats stops, since a save may start it anywhere.
inline constexpr std::int64_t max_repeats = std::numeric_limits<std::int64_t>::max() - 1;

/// One command in a queue. Its event is parked except during its wind-up.
struct Entry {
  Pid pid;
  const Definition* definition = nullptr;
  std::string args;
  int number = 0;
  std::int64_t repeats = 0;
  /// The rest of a wind-up that was stopped.
  std::optional<Time> left;
  /// The sub-queue of its effect, and the recovery that is owed when that ends.
  Pid stages;
  Time recovery{};
  bool started = false;
  bool suspended = false;
  /// Whether it repeats when this round is over.
  bool again = false;
  /// Set when it is cancelled during its own effect: too late for that, but not for what follows.
  bool last_round = false;
  /// Its event, stages or actor was discarded, so the game is not told that it has ended.
  bool discarded = false;
  bool transient_on_done = false;
  OnDone on_done;
};

/// One actor. At most one of `current` and `turn` is set; with neither, it is idle and has no
/// event.
struct Record {
  ActorId id = 0;
  Clock timers;
  Clock clock;
  Pid holds;
  /// When its recovery or stun ends, on `clock`; during a turn, when the turn was due.
  Time ready_at{};
  /// The command in its wind-up, effect or stages. It is the queue's first.
  Pid current;
  /// The event at `ready_at`.
  Pid turn;
  /// The periodic execution check of `current`.
  Pid watch;
  int speed = 0;
  std::uint16_t last_number = 0;
  Control control = Control::queued;
  /// Whether `current` is in its execution check, effect or failure.
  bool acting = false;
  /// Whether `current` is in its `on_start` or wind-up function.
  bool starting = false;
  /// Whether a command has ended and the next step is yet to be chosen.
  bool between = false;
  /// Whether the game is being told that a command could not start. Submitting another from there
  /// could recurse without end.
  bool refusing = false;
  std::vector<Entry> queue;

  Entry* find(Pid pid) {
    const auto found = std::ranges::find(queue, pid, &Entry::pid);
    return found == queue.end() ? nullptr : &*found;
  }

  Entry* next_to_run() {
    const auto found = std::ranges::find(queue, false, &Entry::suspended);
    return found == queue.end() ? nullptr : &*found;
  }

  /// The command that is under way, if only between repeats or waiting out a stun.
  Entry* in_progress() {
    const bool any = !queue.empty() && queue.front().started && !queue.front().suspended;
    return any ? &queue.front() : nullptr;
  }

  /// Moves an entry to a position, which may be past the end.
  void move(Entry& entry, std::size_t position) {
    const auto from = queue.begin() + (&entry - queue.data());
    const auto to =
        queue.begin() + static_cast<std::ptrdiff_t>(std::min(position, queue.size() - 1));
    if (to < from) {
      std::rotate(to, from, from + 1);
    } else {
      std::rotate(from, from + 1, to + 1);
    }
  }
};

}  // namespace orrery::actor
