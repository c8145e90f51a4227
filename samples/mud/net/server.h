#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "net/input.h"
#include "output.h"

namespace mud {

inline constexpr std::size_t max_connections = 2000;

/// A telnet server that knows nothing of the game. `send`, `close` and `stop` may be called from
/// any thread.
class Server : public Output {
 public:
  /// Port 0 picks a free one. This also raises the process's limit on open files as far as
  /// `max_connections` needs, and takes over SIGINT and SIGTERM.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<Server>> listen(const std::string& address,
                                                                      std::uint16_t port);

  /// As "127.0.0.1:4000".
  [[nodiscard]] virtual std::string endpoint() const = 0;
  [[nodiscard]] virtual std::uint16_t port() const = 0;

  /// Makes the calling thread the network's, until a signal or `stop`. By the time it returns,
  /// every connection has ended.
  virtual void run(Input input) = 0;
  virtual void stop() = 0;
};

}  // namespace mud
