#pragma once

// A simulated network. It is made of closures, so a world that has one cannot be saved.

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "orrery/clock.h"
#include "orrery/detail/export.h"
#include "orrery/random.h"
#include "orrery/rate.h"
#include "orrery/store.h"
#include "orrery/time.h"

namespace orrery {

namespace detail::network {
class Fabric;
struct Machine;
}  // namespace detail::network

/// What one host has sent to another.
struct Message {
  /// The host that sent it.
  std::string from{};
  /// As they were given to `Host::send`.
  std::string bytes{};
};

/// One direction between two hosts. Times are the root's.
struct LinkOptions {
  /// The least that a message takes.
  Duration delay = std::chrono::milliseconds(1);
  /// The mean of an exponential wait on top of that, by which messages overtake each other.
  Duration jitter{};
  /// One more wait, of any distribution.
  std::function<Time(Random&)> extra{};
  ///@{
  /// The shares of messages, as `{1, 100}`.
  Rate loss = 0;
  Rate duplication = 0;
  ///@}
  /// No message overtakes another. It can still be lost.
  bool in_order = false;
};

/// For `Network`.
struct NetworkOptions {
  /// For each link that is not given its own.
  LinkOptions link{};
  /// Puts a message into words, for traces.
  std::function<std::string(std::string_view bytes)> print{};
};

/// For `Network::add_host`.
struct HostOptions {
  /// How fast its clock runs: `{1'000'100, 1'000'000}` gains 100 millionths.
  Rate rate{};
  /// What its clock reads at first.
  Duration start{};
};

/// Faults that begin at random times, and each end by themselves.
struct FaultPlan {
  /// How many faults there are.
  int count = 10;
  ///@{
  /// They begin within this time from now, and last for up to `longest`.
  Duration within = std::chrono::seconds(10);
  Duration longest = std::chrono::seconds(1);
  ///@}

  // The weight of each sort.

  /// A link loses every message.
  int cuts = 1;
  /// So do all links between some hosts and the others.
  int partitions = 1;
  /// A link delivers every message twice.
  int echoes = 1;
  /// A link holds its messages back until the fault ends.
  int stalls = 1;
  /// A host crashes, and restarts when the fault ends.
  int crashes = 1;
};

/// A machine on a `Network`, which owns it.
class ORRERY_API Host {
 public:
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  /// As it was added.
  [[nodiscard]] const std::string& name() const;
  /// For the timers and scripts of this run of its program. A crash ends it, and the next run gets
  /// another, which reads the time that the machine has kept.
  [[nodiscard]] Clock clock() const;
  /// All that outlasts a crash. What a callback writes after crashing its host is lost.
  [[nodiscard]] std::map<std::string, std::string>& disk();

  /// Nothing is sent while it is down, or for the rest of the event in which it crashed. A host
  /// that does not exist is reported.
  void send(std::string_view to, std::string bytes);
  /// Until the next crash, messages go to this and not to the inbox.
  void on_message(std::function<void(const Message&)> handler);
  /// For scripts: `co_await host.inbox().get()`. A crash empties it.
  [[nodiscard]] Store<Message>& inbox();

  /// False from a crash until it restarts.
  [[nodiscard]] bool up() const;
  /// Ends its clock without calling cancel hooks, and destroys its program. Messages that arrive
  /// while it is down are lost.
  void crash();
  /// Boots it again, if it is down.
  void restart();

 private:
  friend detail::network::Machine;
  explicit Host(detail::network::Machine& machine) : machine_(&machine) {}
  ~Host() = default;

  detail::network::Machine* machine_;
};

/// Hosts, and a link in each direction between any two. Each fault is a `Scheduler::note`.
///
/// It draws from `random`, which must outlast it. Destroying it ends all that is on its hosts.
class ORRERY_API Network {
 public:
  /// It starts with no hosts.
  Network(Scheduler& world, RandomStreams& random, NetworkOptions options = {});
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  /// `boot(host)` starts the host's program, in an event of this instant and after each restart. It
  /// may return a smart pointer to the program's state, which is then kept until the next crash. A
  /// name that is taken is reported, and gives the host that has it.
  template <std::invocable<Host&> Boot>
  Host& add_host(std::string_view name, Boot boot, const HostOptions& options = {}) {
    const auto start = [own = std::move(boot)](Host& host) -> std::shared_ptr<void> {
      if constexpr (std::is_void_v<std::invoke_result_t<Boot, Host&>>) {
        own(host);
        return nullptr;
      } else {
        return own(host);
      }
    };
    return add(name, start, options);
  }

  // These refuse a name that no host has.

  /// For the messages that are sent from now on.
  bool set_link(std::string_view from, std::string_view to, LinkOptions options);
  /// Loses the messages in one direction, also those on their way if they arrive before `heal`.
  bool cut(std::string_view from, std::string_view to);
  /// Cuts both directions between these hosts and all others. Each side must have a host.
  bool partition(const std::vector<std::string>& side);
  /// Undoes both. Planned faults run their course.
  void heal();

  /// Draws faults among the hosts that there are now, which must be two or more.
  bool plan_faults(const FaultPlan& plan);

 private:
  Host& add(std::string_view name, std::function<std::shared_ptr<void>(Host&)> boot,
            const HostOptions& options);

  std::shared_ptr<detail::network::Fabric> fabric_;
};

}  // namespace orrery
