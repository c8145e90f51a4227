#pragma once

#include <cstdint>
#include <string_view>

namespace mud {

/// Never used twice, so a message for a connection that has gone reaches nobody else.
enum class ConnectionId : std::uint64_t {};

/// All that the game knows of the network. Neither call waits for a client, and both ignore a
/// connection that has gone.
class Output {
 public:
  virtual ~Output() = default;

  /// Sends text and ends the line.
  virtual void send(ConnectionId id, std::string_view text) = 0;
  /// Closes the connection after what has been sent so far.
  virtual void close(ConnectionId id) = 0;
};

}  // namespace mud
