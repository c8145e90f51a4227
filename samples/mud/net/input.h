#pragma once

#include <functional>
#include <string>

#include "output.h"

namespace mud {

/// What the network tells the game, on the network's thread. Each connection is opened, sends any
/// number of lines, and ends, in that order.
struct Input {
  std::function<void(ConnectionId)> on_open{};
  /// The line is valid UTF-8 without control characters.
  std::function<void(ConnectionId, std::string)> on_line{};
  /// No more lines will come. Answer with `Output::close`, which lets the last replies out first.
  std::function<void(ConnectionId)> on_end{};
};

}  // namespace mud
