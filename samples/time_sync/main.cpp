// A time server and a client over UDP. Matches start at each multiple of --match_every in the
// server's time, so every client counts down to the same moment.

#include "udp_host.h"

#include <absl/flags/flag.h>
#include <absl/flags/parse.h>
#include <absl/flags/usage.h>

#include <chrono>
#include <cstdint>
#include <exception>
#include <iostream>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "orrery/game_clock.h"
#include "orrery/sync.h"

// NOLINTBEGIN: the macro's expansion is Abseil's code.
ABSL_FLAG(std::string, address, "127.0.0.1", "The server's IP address");
ABSL_FLAG(std::uint16_t, port, 47123, "The server's UDP port; with 0 a server picks a free one");
ABSL_FLAG(std::uint16_t, rate, 1, "Server: how fast its clock runs");
ABSL_FLAG(std::uint16_t, seconds, 0, "Server: how long to serve; 0 is until it is interrupted");
ABSL_FLAG(std::uint16_t, match_every, 5, "Client: the server's seconds between matches");
ABSL_FLAG(std::uint16_t, timeout, 10, "Client: how many seconds of silence to put up with");
// NOLINTEND

namespace time_sync {
namespace {

using namespace std::chrono_literals;
using orrery::Time;
using std::chrono::seconds;

constexpr std::string_view usage = "time_sync server|client [FLAGS]; --helpfull lists the flags";

/// Game seconds to a second of the server's clock.
constexpr int game_rate = 60;

int serve(const Endpoint& endpoint) {
  UdpHost host(endpoint);
  const orrery::Clock match = host.world().add_clock({.rate = absl::GetFlag(FLAGS_rate)});
  const orrery::SyncServer server(match, host.origin(), std::random_device()());
  if (const seconds limit(absl::GetFlag(FLAGS_seconds)); limit > 0s) {
    host.world().after(limit, [&] { host.stop(); });
  }
  std::cout << "Serving on " << host.local() << '\n';
  host.run([&](std::string_view request, const Endpoint& client, Time received) {
    const absl::StatusOr<std::string> reply = server.answer(request, received, timestamp());
    if (reply.ok()) host.send(*reply, client);
  });
  return 0;
}

/// Joins a server, counts down to its next match and ends when that starts.
class Player {
 public:
  explicit Player(const Endpoint& server)
      : server_(server),
        host_(Endpoint(server.address().is_loopback() ? server.address()
                                                      : Endpoint(server.protocol(), 0).address(),
                       0)),
        client_(
            host_.world(), host_.origin(),
            {.on_due = [this](auto& client) { host_.send(client.request(timestamp()), server_); },
             .on_step = [this](orrery::SyncStep step, Time distance) { stepped(step, distance); },
             .seed = std::random_device()()}) {}

  int play() {
    const seconds timeout(absl::GetFlag(FLAGS_timeout));
    const orrery::Pid give_up = host_.world().after(timeout, [this] { host_.stop(); });
    host_.run([&](std::string_view reply, const Endpoint& sender, Time received) {
      if (sender == server_ && client_.receive(reply, received).ok()) {
        host_.world().reschedule(give_up, timeout);
      }
    });
    if (refusal_) throw std::runtime_error(*refusal_);
    if (!started_) std::cerr << "time_sync: no answer from " << server_ << '\n';
    return started_ ? 0 : 1;
  }

 private:
  void stepped(orrery::SyncStep step, Time distance) {
    if (step == orrery::SyncStep::jumped || step == orrery::SyncStep::waiting) {
      std::cout << "The clock was off by " << distance.count() << " us\n";
      return;
    }
    const orrery::SyncEstimate estimate = client_.estimate();
    std::cout << "Synchronised: offset " << estimate.offset.count() << " us, round trip "
              << estimate.round_trip.count() << " us, error bound " << estimate.error_bound.count()
              << " us\n";
    count_down(client_.clock());
  }

  void count_down(const orrery::Clock& clock) {
    if (clock.now() > orrery::never / game_rate) {
      refusal_ = "the server's time is beyond the game's calendar";
      host_.stop();
      return;
    }
    game_.emplace(clock, orrery::GameClockOptions{.rate = game_rate});
    game_->clock().jump(game_rate * clock.now());

    const seconds every(absl::GetFlag(FLAGS_match_every));
    const seconds start = (clock.now() / every + 1) * every;
    const auto tick = [this, start](orrery::Event& event) {
      if (const seconds left = std::chrono::ceil<seconds>(start - event.now()); left > 0s) {
        std::cout << "The match starts in " << left.count() << '\n';
        event.rearm(start - left + 1s - event.now());
        return;
      }
      std::cout << "The match starts at " << start.count() << " s of server time\n"
                << game_->calendar().describe(game_->date()) << '\n';
      started_ = true;
      host_.stop();
    };
    clock.after(0s, tick);
  }

  Endpoint server_;
  UdpHost host_;
  orrery::SyncClient client_;
  std::optional<orrery::GameClock> game_;
  std::optional<std::string> refusal_;
  bool started_ = false;
};

int run(const std::vector<char*>& arguments) {
  const std::string_view role = arguments.size() == 2 ? arguments[1] : "";
  if (role != "server" && role != "client") {
    std::cerr << "usage: " << usage << '\n';
    return 2;
  }
  if (absl::GetFlag(FLAGS_match_every) == 0 || absl::GetFlag(FLAGS_timeout) == 0) {
    std::cerr << "time_sync: --match_every and --timeout must be positive\n";
    return 2;
  }
  boost::system::error_code error;
  const Endpoint endpoint(boost::asio::ip::make_address(absl::GetFlag(FLAGS_address), error),
                          absl::GetFlag(FLAGS_port));
  if (error) {
    std::cerr << "time_sync: '" << absl::GetFlag(FLAGS_address) << "' is not an IP address\n";
    return 2;
  }
  std::cout << std::unitbuf;
  return role == "server" ? serve(endpoint) : Player(endpoint).play();
}

}  // namespace
}  // namespace time_sync

int main(int argc, char** argv) {
  try {
    absl::SetProgramUsageMessage(std::string(time_sync::usage));
    return time_sync::run(absl::ParseCommandLine(argc, argv));
  } catch (const std::exception& error) {
    std::cerr << "time_sync: " << error.what() << '\n';
    return 1;
  }
}
