// How late commands are when 1,000 players are connected to samples/mud. `method` says how.

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_format.h>
#include <orrery/random.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <chrono>
#include <deque>
#include <exception>
#include <filesystem>
#include <future>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "game/map.h"
#include "host.h"

namespace {

using namespace std::chrono_literals;
using boost::asio::ip::tcp;
using boost::system::error_code;
using Wall = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr std::size_t players = 1000;
constexpr std::size_t moves_each = 10;
constexpr auto period = 2s;
constexpr auto wind_up = 3 * mud::tick;
constexpr auto patience = 60s;

constexpr std::string_view method = R"(
The server is the sample's, with its two threads and its autosave; a third thread is all the
clients, over loopback TCP. Once all have logged in, each walks through a random exit every 2 s,
ten times, starting at a random moment. All start in one room, of six, and each move is told to
everyone in the room left and the room entered. Lateness runs from when a move was due to be sent
until its client has read "You walk", less the move's 300 ms. No move is left out.
)";

struct Tally {
  std::size_t logged_in = 0;
  std::size_t lines = 0;
  std::vector<Milliseconds> lateness;
};

class Player {
 public:
  Player(boost::asio::io_context& io, std::uint16_t port, std::size_t number, Tally& tally)
      : socket_(io), timer_(io), random_(number), tally_(tally) {
    socket_.connect({boost::asio::ip::address_v4::loopback(), port});
    socket_.set_option(tcp::no_delay(true));
    send(absl::StrFormat("Player%d", number));
    read();
  }

  void start(Wall::time_point start) { move_at(start + random_.between(0s, period)); }

 private:
  void send(std::string_view line) {
    boost::asio::write(socket_, boost::asio::buffer(absl::StrFormat("%s\r\n", line)));
  }

  // Moves keep to their timetable whatever the server does, so a stall cannot hide.
  void move_at(Wall::time_point due) {
    timer_.expires_at(due);
    timer_.async_wait([this, due](const error_code&) {
      const std::vector<mud::Exit>& exits = mud::room(room_).exits;
      const mud::Exit& exit = exits[random_.between<std::size_t>(0, exits.size() - 1)];
      room_ = exit.to;
      unanswered_.push_back(due);
      send(exit.direction);
      if (++moves_ < moves_each) move_at(due + period);
    });
  }

  void read() {
    socket_.async_read_some(
        boost::asio::buffer(buffer_), [this](error_code error, std::size_t size) {
          if (error) throw std::runtime_error("a player lost its connection: " + error.message());
          unread_.append(buffer_.data(), size);
          std::string_view rest = unread_;
          for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;) {
            on_line(rest.substr(0, end));
            rest.remove_prefix(end + 1);
          }
          unread_.erase(0, unread_.size() - rest.size());
          read();
        });
  }

  void on_line(std::string_view line) {
    ++tally_.lines;
    if (line.starts_with("Welcome, ")) ++tally_.logged_in;
    if (line.starts_with("You walk ")) {
      tally_.lateness.emplace_back(Wall::now() - unanswered_.at(0) - wind_up);
      unanswered_.pop_front();
    }
  }

  tcp::socket socket_;
  boost::asio::steady_timer timer_;
  orrery::Random random_;
  Tally& tally_;
  std::array<char, 16384> buffer_{};
  std::string unread_;
  mud::RoomId room_ = mud::RoomId::square;
  std::size_t moves_ = 0;
  std::deque<Wall::time_point> unanswered_;
};

template <class Condition>
void run_until(boost::asio::io_context& io, Condition done) {
  const Wall::time_point deadline = Wall::now() + patience;
  while (!done()) {
    if (io.run_one_until(deadline) == 0) throw std::runtime_error("the server stopped answering");
  }
}

Tally play(std::uint16_t port) {
  boost::asio::io_context io;
  Tally tally;
  std::deque<Player> crowd;
  for (std::size_t number = 0; number < players; ++number)
    crowd.emplace_back(io, port, number, tally);
  run_until(io, [&] { return tally.logged_in == players; });

  // A second's grace lets the news of a thousand arrivals drain.
  io.run_for(1s);
  tally.lines = 0;
  const Wall::time_point start = Wall::now();
  for (Player& player : crowd) player.start(start);
  run_until(io, [&] { return tally.lateness.size() == players * moves_each; });
  return tally;
}

// Both ends of every connection are in this process.
void allow_open_files() {
  constexpr rlim_t needed = 2 * players + 100;
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur >= needed) return;
  files.rlim_cur = needed;
  if (setrlimit(RLIMIT_NOFILE, &files) != 0) {
    throw std::runtime_error(absl::StrFormat("this needs a limit of %d open files", needed));
  }
}

Tally measure() {
  allow_open_files();
  const std::filesystem::path save =
      std::filesystem::temp_directory_path() / absl::StrFormat("mud_load.%d.save", getpid());
  const absl::Cleanup remove_save = [&] {
    std::error_code ignored;
    std::filesystem::remove(save, ignored);
  };
  const std::unique_ptr<mud::Host> host = mud::Host::open({.port = 0, .save = save}).value();
  std::future<absl::Status> served = std::async(std::launch::async, [&] { return host->run(); });
  Tally tally;
  {
    const absl::Cleanup stop = [&] { host->server().stop(); };
    tally = play(host->server().port());
  }
  if (const absl::Status status = served.get(); !status.ok()) {
    throw std::runtime_error(status.ToString());
  }
  return tally;
}

/// Returns whether the 99th percentile is under one tick.
bool report(Tally tally) {
  std::ranges::sort(tally.lateness);
  const auto percentile = [&](std::size_t percent) {
    return tally.lateness.at((tally.lateness.size() * percent + 99) / 100 - 1);
  };
  const bool in_time = percentile(99) < mud::tick;
  std::cout << absl::StrFormat("%d players, %d commands, %d lines delivered\n", players,
                               tally.lateness.size(), tally.lines)
            << absl::StrFormat("lateness: median %.1f ms, 99th percentile %.1f ms, worst %.1f ms\n",
                               percentile(50).count(), percentile(99).count(),
                               percentile(100).count())
            << absl::StrFormat("the 99th percentile is %s one tick (%d ms)\n",
                               in_time ? "under" : "NOT under", mud::tick.count())
            << method;
  return in_time;
}

}  // namespace

int main() {
  try {
    return report(measure()) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "mud_load: " << error.what() << '\n';
    return 2;
  }
}
