#pragma once

#include <absl/status/status.h>

#include <optional>

#include "actor/record.h"

namespace orrery::actor {

/// What lets a layer above, that of effects, bar an actor's commands. It is asked only about a
/// command that has cooldowns, or an actor that it has marked as `barred` or `held`. Times are on
/// the actor's clock.
class Gate {
 public:
  /// Why the actor cannot do the command. With `may_wait`, what it can wait for is no reason.
  [[nodiscard]] virtual absl::Status check(const Record& actor, const Command& command,
                                           bool may_wait) const = 0;
  /// When the command's wait should be over; empty if it need not wait.
  [[nodiscard]] virtual std::optional<Time> wait_ends(const Record& actor,
                                                      const Command& command) const = 0;
  [[nodiscard]] virtual Time hold_ends(const Record& actor) const = 0;
  /// The command's effect is about to run.
  virtual void on_executed(const Record& actor, const Command& command) = 0;

 protected:
  Gate() = default;
  Gate(const Gate&) = default;
  Gate& operator=(const Gate&) = default;
  ~Gate() = default;
};

}  // namespace orrery::actor
