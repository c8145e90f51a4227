// The only part that knows ncurses.
#pragma once

#include <absl/status/statusor.h>
#include <orrery/time.h>

#include <memory>
#include <optional>

#include "screen.h"

struct screen;  // NOLINT(readability-identifier-naming): ncurses' SCREEN.

namespace rogue {

/// Holds the terminal until it is destroyed. ncurses also restores it on SIGINT, SIGTERM and
/// SIGTSTP.
class Terminal {
 public:
  /// Fails if standard output is not a terminal whose cursor can be moved.
  [[nodiscard]] static absl::StatusOr<Terminal> open();

  /// Shows a notice instead while the terminal is too small.
  void show(const Screen& cells);

  /// Sleeps until a key, a resize or the timeout. Arrows come as h, j, k and l. Keys are dropped
  /// while the notice is up, since the player cannot see what they would do.
  [[nodiscard]] std::optional<char> read_key(orrery::Time timeout);

  /// Whether input has ended, or Ctrl-D was pressed.
  [[nodiscard]] bool closed() const { return closed_; }

 private:
  struct Restore {
    void operator()(screen* curses) const;
  };

  explicit Terminal(screen* curses) : curses_(curses) {}

  std::unique_ptr<screen, Restore> curses_;
  bool too_small_ = false;
  bool closed_ = false;
};

}  // namespace rogue
