#pragma once

// clang-format off
// Boost 1.74's Asio uses std::exchange without including this, so it comes first.
#include <utility>
// clang-format on

#include <array>
#include <boost/asio/buffer.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

#include "orrery/scheduler.h"
#include "orrery/sync.h"

namespace time_sync {

using Endpoint = boost::asio::ip::udp::endpoint;

inline orrery::Time timestamp() {
  return std::chrono::floor<orrery::Time>(std::chrono::steady_clock::now().time_since_epoch());
}

/// A scheduler and a UDP socket, both driven by one Asio loop.
class UdpHost {
 public:
  using Handler =
      std::function<void(std::string_view bytes, const Endpoint& sender, orrery::Time received)>;

  /// Throws if it cannot bind.
  explicit UdpHost(const Endpoint& local) : socket_(io_, local) {}

  [[nodiscard]] orrery::Scheduler& world() { return world_; }
  [[nodiscard]] orrery::Time origin() const { return origin_; }
  [[nodiscard]] Endpoint local() const { return socket_.local_endpoint(); }

  /// A packet that cannot be sent is one more lost packet.
  void send(std::string_view bytes, const Endpoint& receiver) {
    boost::system::error_code lost;
    static_cast<void>(socket_.send_to(boost::asio::buffer(bytes), receiver, 0, lost));
  }

  /// Runs events and passes packets to `handler` until `stop`.
  void run(Handler handler) {
    handler_ = std::move(handler);
    listen();
    sleep();
    io_.run();
  }

  void stop() { io_.stop(); }

 private:
  void listen() {
    const auto arrived = [this](const boost::system::error_code& error, std::size_t size) {
      const orrery::Time received = timestamp();
      world_.run_until(received - origin_);
      if (!error) handler_({buffer_.data(), size}, sender_, received);
      listen();
      sleep();
    };
    socket_.async_receive_from(boost::asio::buffer(buffer_), sender_, arrived);
  }

  /// Sets the timer for the next event.
  void sleep() {
    const std::optional<orrery::Time> due = world_.next_due();
    if (!due) return;
    timer_.expires_at(std::chrono::steady_clock::time_point(origin_ + *due));
    timer_.async_wait([this](const boost::system::error_code& cancelled) {
      if (cancelled) return;
      world_.run_until(timestamp() - origin_);
      sleep();
    });
  }

  boost::asio::io_context io_;
  boost::asio::ip::udp::socket socket_;
  boost::asio::steady_timer timer_{io_};
  orrery::Scheduler world_;
  orrery::Time origin_ = timestamp();
  Handler handler_;
  /// One byte too long, so that a longer packet is not cut down to a valid one.
  std::array<char, orrery::sync_message_bytes + 1> buffer_{};
  Endpoint sender_;
};

}  // namespace time_sync
