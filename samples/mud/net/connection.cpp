#include "net/connection.h"

#include <absl/strings/str_format.h>

#include <utility>

namespace mud {

using boost::asio::ip::tcp;
using boost::system::error_code;

// NOLINTBEGIN(bugprone-unused-return-value): Asio also returns the error code that it is given.

Connection::Connection(ConnectionId id, tcp::socket socket, const Input& input,
                       std::function<void()> on_closed)
    : id_(id),
      socket_(std::move(socket)),
      close_timer_(socket_.get_executor()),
      input_(input),
      on_closed_(std::move(on_closed)) {}

void Connection::start() {
  // These fail only on a socket that is dead already, which the first read finds out.
  error_code ignored;
  socket_.set_option(tcp::no_delay(true), ignored);
  socket_.set_option(tcp::socket::keep_alive(true), ignored);
  socket_.set_option(tcp::socket::send_buffer_size(kernel_buffer_bytes), ignored);
  // Telnet's "synch" is a command with one urgent byte, which the parser must not miss.
  socket_.set_option(tcp::socket::out_of_band_inline(true), ignored);
  input_.on_open(id_);
  read();
}

void Connection::send(std::string_view text) { send_bytes(to_telnet(text)); }

// Closing a socket that has unread input resets it, and the client may lose our last words. So this
// shuts only the sending side, and reads on until the client closes too.
void Connection::finish() {
  if (std::exchange(finishing_, true)) return;
  end_input();
  close_after(linger);
  write();
}

void Connection::read() {
  socket_.async_read_some(boost::asio::buffer(read_buffer_),
                          std::bind_front(&Connection::on_read, shared_from_this()));
}

void Connection::on_read(const error_code& error, std::size_t size) {
  if (error == boost::asio::error::eof) {
    client_finished_ = true;
    end_input();
    write();
  } else if (error) {
    close();
  } else {
    if (!input_ended_ && !take({read_buffer_.data(), size})) {
      send("You are sending too much, too fast. Goodbye.\n");
      finish();
    }
    read();
  }
}

// False for a flood. Negotiations count as lines, which ends a loop with a client that insists.
bool Connection::take(std::string_view bytes) {
  const Allowance::Instant now = std::chrono::steady_clock::now();
  TelnetParser::Received received = parser_.feed(bytes);
  if (!byte_allowance_.spend(bytes.size(), now)) return false;
  if (!line_allowance_.spend(received.replies.size(), now)) return false;

  for (const std::string& reply : received.replies) send_bytes(reply);
  for (TelnetParser::Line& line : received.lines) {
    if (input_ended_) break;
    if (!line_allowance_.spend(1, now)) return false;
    if (line.too_long) {
      send(absl::StrFormat("That line is too long: the limit is %d bytes.\n",
                           TelnetParser::max_line_bytes));
    } else {
      input_.on_line(id_, std::move(line.text));
    }
  }
  return true;
}

// A client can fall behind through no fault of its own, when a crowd shouts at it. So it only
// misses some text, unless it has stopped reading altogether.
void Connection::send_bytes(std::string_view bytes) {
  constexpr std::string_view notice = "(Too much is going on, and you miss some of it.)\r\n";
  if (finishing_) return;
  if (writing_.size() + unsent_.size() + bytes.size() <= max_unsent_bytes) {
    unsent_ += bytes;
  } else {
    if (!unsent_.ends_with(notice)) unsent_ += notice;
    if (!std::exchange(stalled_, true)) close_after(max_stall);
  }
  write();
}

void Connection::write() {
  if (!writing_.empty()) return;
  if (!unsent_.empty()) {
    writing_.swap(unsent_);
    socket_.async_write_some(boost::asio::buffer(writing_),
                             std::bind_front(&Connection::on_written, shared_from_this()));
  } else if (finishing_) {
    error_code error;
    socket_.shutdown(tcp::socket::shutdown_send, error);
    if (error || client_finished_) close();
  }
}

void Connection::on_written(const error_code& error, std::size_t size) {
  if (error) {
    close();
    return;
  }
  if (std::exchange(stalled_, false) && !finishing_) close_timer_.cancel();
  unsent_.insert(0, writing_, size);
  writing_.clear();
  write();
}

void Connection::close_after(std::chrono::seconds delay) {
  close_timer_.expires_after(delay);
  close_timer_.async_wait([self = shared_from_this()](const error_code& cancelled) {
    if (!cancelled) self->close();
  });
}

void Connection::end_input() {
  if (!std::exchange(input_ended_, true)) input_.on_end(id_);
}

void Connection::close() {
  if (!socket_.is_open()) return;
  finishing_ = true;
  end_input();
  error_code ignored;
  socket_.close(ignored);
  close_timer_.cancel();
  on_closed_();
}

// NOLINTEND(bugprone-unused-return-value)

}  // namespace mud
