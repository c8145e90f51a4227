#include "net/server.h"

#include <absl/strings/str_format.h>
#include <sys/resource.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>
#include <iostream>
#include <mutex>
#include <queue>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "net/connection.h"

namespace mud {

using boost::asio::ip::tcp;
using boost::system::error_code;

namespace {

/// Keeps some descriptors back, so that a crowd cannot stop the game from saving.
std::size_t make_room_for_connections() {
  constexpr rlim_t kept_back = 32;
  constexpr rlim_t wanted = max_connections + kept_back;
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted) return max_connections;
  const rlimit raised{.rlim_cur = std::min(wanted, files.rlim_max), .rlim_max = files.rlim_max};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) files = raised;
  return std::max(files.rlim_cur, kept_back + 1) - kept_back;
}

class AsioServer final : public Server {
 public:
  /// Throws if it cannot listen there.
  explicit AsioServer(const tcp::endpoint& where)
      : acceptor_(io_, where), endpoint_(acceptor_.local_endpoint()) {}

  [[nodiscard]] std::string endpoint() const override {
    return (std::ostringstream() << endpoint_).str();
  }
  [[nodiscard]] std::uint16_t port() const override { return endpoint_.port(); }

  void run(Input input) override {
    input_ = std::move(input);
    signals_.async_wait([this](const error_code&, int) { shut_down(); });
    accept();
    io_.run();
  }

  void stop() override {
    boost::asio::post(io_, [this] { signals_.cancel(); });
  }

  void send(ConnectionId id, std::string_view text) override {
    const std::scoped_lock lock(mutex_);
    std::string& waiting = mail_for(id).text;
    // Past the limit, the connection will drop it, so there is no use in keeping more.
    if (waiting.size() <= Connection::max_unsent_bytes) waiting.append(text).push_back('\n');
  }

  void close(ConnectionId id) override {
    const std::scoped_lock lock(mutex_);
    mail_for(id).close = true;
  }

 private:
  struct Mail {
    std::string text;
    bool close = false;
  };
  using Outbox = std::unordered_map<ConnectionId, Mail>;

  /// Call it with `mutex_` held.
  Mail& mail_for(ConnectionId id) {
    const auto [mail, is_new] = outbox_.try_emplace(id);
    if (is_new) round_.push(id);
    if (!std::exchange(delivering_, true)) boost::asio::post(io_, [this] { deliver(); });
    return mail->second;
  }

  Outbox::node_type next_mail() {
    const std::scoped_lock lock(mutex_);
    delivering_ = !round_.empty();
    if (round_.empty()) return {};
    Outbox::node_type mail = outbox_.extract(round_.front());
    round_.pop();
    return mail;
  }

  // Each client gets all that has gathered for it in one write, so the busier the game, the fewer
  // writes a line. A long round is cut into short ones, so that input is read in between.
  void deliver() {
    constexpr int clients_at_a_time = 32;
    for (int i = 0; i < clients_at_a_time; ++i) {
      const Outbox::node_type mail = next_mail();
      if (mail.empty()) return;
      const auto found = connections_.find(mail.key());
      if (found == connections_.end()) continue;
      // A copy, since a connection that closes takes itself out of the map.
      const std::shared_ptr<Connection> connection = found->second;
      connection->send(mail.mapped().text);
      if (mail.mapped().close) connection->finish();
    }
    boost::asio::post(io_, [this] { deliver(); });
  }

  void accept() {
    acceptor_.async_accept([this](const error_code& error, tcp::socket socket) {
      if (!acceptor_.is_open()) return;
      if (error) {
        accept_later(error);
        return;
      }
      accept_failing_ = false;
      admit(std::move(socket));
      accept();
    });
  }

  // With no descriptor to be had, trying again at once would spin.
  void accept_later(const error_code& error) {
    if (!std::exchange(accept_failing_, true)) {
      std::cerr << "mud: cannot accept connections for now: " + error.message() + '\n';
    }
    retry_timer_.expires_after(std::chrono::milliseconds(100));
    retry_timer_.async_wait([this](const error_code&) { accept(); });
  }

  void admit(tcp::socket socket) {
    if (connections_.size() >= capacity_) {
      // A new socket has room for one line, so this does not block.
      constexpr std::string_view full = "The server is full. Please try again later.\r\n";
      error_code ignored;
      socket.send(boost::asio::buffer(full), 0, ignored);
      return;
    }
    const ConnectionId id{++admitted_};
    const auto connection = std::make_shared<Connection>(id, std::move(socket), input_,
                                                         [this, id] { connections_.erase(id); });
    connections_.emplace(id, connection);
    connection->start();
  }

  void shut_down() {
    acceptor_.close();
    for (const auto& [id, connection] : std::exchange(connections_, {})) {
      connection->send("The server is shutting down. Goodbye.\n");
      connection->finish();
    }
  }

  std::size_t capacity_ = make_room_for_connections();
  boost::asio::io_context io_;
  tcp::acceptor acceptor_;
  tcp::endpoint endpoint_;
  boost::asio::signal_set signals_{io_, SIGINT, SIGTERM};
  boost::asio::steady_timer retry_timer_{io_};
  bool accept_failing_ = false;
  Input input_;
  std::uint64_t admitted_ = 0;
  std::unordered_map<ConnectionId, std::shared_ptr<Connection>> connections_;

  // What the game's thread shares with the network's.
  std::mutex mutex_;
  Outbox outbox_;
  std::queue<ConnectionId> round_;  ///< Those who have mail, longest waiting first.
  bool delivering_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::listen(const std::string& address,
                                                       std::uint16_t port) {
  error_code error;
  const tcp::endpoint where(boost::asio::ip::make_address(address, error), port);
  if (error) {
    return absl::InvalidArgumentError(
        absl::StrFormat("cannot listen on '%s': it is not an IP address", address));
  }
  try {
    return std::make_unique<AsioServer>(where);
  } catch (const boost::system::system_error& failure) {
    return absl::UnavailableError(absl::StrFormat(
        "cannot listen on %s: %s", absl::FormatStreamed(where), failure.code().message()));
  }
}

}  // namespace mud
