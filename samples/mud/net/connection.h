#pragma once

#include <array>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "net/allowance.h"
#include "net/input.h"
#include "net/telnet.h"

namespace mud {

/// One client's socket, and the limits that keep it from harming the others. It belongs to the
/// network's thread.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  /// A client that falls further behind than this misses text, and is told so.
  static constexpr std::size_t max_unsent_bytes = std::size_t{512} * 1024;

  Connection(ConnectionId id, boost::asio::ip::tcp::socket socket, const Input& input,
             std::function<void()> on_closed);

  void start();
  void send(std::string_view text);
  /// Takes no more input or output, and closes once the client has read what is left.
  void finish();

 private:
  /// How long `finish` waits for the client.
  static constexpr std::chrono::seconds linger{1};
  /// How long a client that is missing text may read nothing.
  static constexpr std::chrono::seconds max_stall{3};
  /// Left alone, the kernel would hide megabytes for a client that never reads.
  static constexpr int kernel_buffer_bytes = 64 * 1024;

  void read();
  void on_read(const boost::system::error_code& error, std::size_t size);
  [[nodiscard]] bool take(std::string_view bytes);
  void send_bytes(std::string_view bytes);
  void write();
  void on_written(const boost::system::error_code& error, std::size_t size);
  void close_after(std::chrono::seconds delay);
  void end_input();
  void close();

  ConnectionId id_;
  boost::asio::ip::tcp::socket socket_;
  boost::asio::steady_timer close_timer_;
  const Input& input_;
  std::function<void()> on_closed_;

  std::array<char, 4096> read_buffer_{};
  TelnetParser parser_;
  Allowance line_allowance_{/*burst=*/100, /*per_second=*/20};
  Allowance byte_allowance_{/*burst=*/262'144, /*per_second=*/16'384};

  std::string writing_;
  std::string unsent_;
  bool stalled_ = false;
  bool input_ended_ = false;
  bool client_finished_ = false;
  bool finishing_ = false;
};

}  // namespace mud
