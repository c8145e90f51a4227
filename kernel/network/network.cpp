#include "orrery/network.h"

#include <algorithm>

#include "network/fabric.h"
#include "support/text.h"

namespace orrery {

using detail::network::Machine;

// NOLINTBEGIN(*-function-const): they change the state, which is the host's or the network's.

const std::string& Host::name() const { return machine_->name; }
Clock Host::clock() const { return machine_->clock; }
std::map<std::string, std::string>& Host::disk() { return machine_->disk; }
Store<Message>& Host::inbox() { return *machine_->inbox; }
bool Host::up() const { return machine_->clock.alive(); }

void Host::send(std::string_view to, std::string bytes) {
  if (machine_->disk_at_crash) return;
  Machine* const other = up() ? machine_->fabric.find(to, "send") : nullptr;
  if (other != nullptr) machine_->fabric.send(*machine_, *other, std::move(bytes));
}

void Host::on_message(std::function<void(const Message&)> handler) {
  if (!up()) return;
  machine_->handler = handler ? std::make_shared<decltype(handler)>(std::move(handler)) : nullptr;
}

void Host::crash() {
  machine_->down_by_plan = false;
  if (up()) machine_->crash();
}

void Host::restart() {
  if (!up() && machine_->hardware.alive()) machine_->start();
}

Network::Network(Scheduler& world, RandomStreams& random, NetworkOptions options)
    : fabric_(std::make_shared<detail::network::Fabric>(world, random, std::move(options))) {}

// NOLINTNEXTLINE(bugprone-exception-escape): closing throws only when memory runs out.
Network::~Network() { fabric_->close(); }

Host& Network::add(std::string_view name, std::function<std::shared_ptr<void>(Host&)> boot,
                   const HostOptions& options) {
  if (const auto taken = fabric_->by_name.find(name); taken != fabric_->by_name.end()) {
    fabric_->refuse("add_host", support::cat("there is a host ", support::quote(name), " already"));
    return taken->second->host;
  }
  Machine& machine = fabric_->machines.emplace_back(*fabric_, name);
  fabric_->by_name[machine.name] = &machine;
  machine.boot = std::move(boot);
  const Clock& clock = fabric_->clock;
  const bool runs = options.rate != 0;
  if (!runs)
    fabric_->refuse("add_host",
                    "at a rate of 0 it would never boot: write {99, 100}, not 99 / 100");
  machine.hardware =
      clock.add_clock({.name = name, .rate = runs ? options.rate : Rate(), .start = options.start});
  machine.wire = clock.add_clock(
      {.name = support::cat("to ", name).substr(0, max_name_bytes), .start = clock.now()});
  machine.host.restart();
  return machine.host;
}

bool Network::set_link(std::string_view from, std::string_view to, LinkOptions options) {
  const Machine* const sender = fabric_->find(from, "set_link");
  const Machine* const receiver = sender == nullptr ? nullptr : fabric_->find(to, "set_link");
  if (receiver == nullptr) return false;
  if (const std::string_view fault = detail::network::fault_in(options); !fault.empty())
    return fabric_->refuse("set_link", fault);
  fabric_->link(*sender, *receiver).options = std::move(options);
  return true;
}

bool Network::cut(std::string_view from, std::string_view to) {
  const Machine* const sender = fabric_->find(from, "cut");
  const Machine* const receiver = sender == nullptr ? nullptr : fabric_->find(to, "cut");
  if (receiver != nullptr) fabric_->link(*sender, *receiver).cut = true;
  return receiver != nullptr;
}

bool Network::partition(const std::vector<std::string>& side) {
  const auto exists = [&](const std::string& name) {
    return fabric_->find(name, "partition") != nullptr;
  };
  if (!std::ranges::all_of(side, exists)) return false;
  const auto is_on_side = [&](const Machine& machine) {
    return std::ranges::find(side, machine.name) != side.end();
  };
  if (side.empty() || std::ranges::all_of(fabric_->machines, is_on_side)) {
    return fabric_->refuse("partition", "it would cut nothing: name the hosts of one side only");
  }
  for (const Machine& other : fabric_->machines) {
    if (is_on_side(other)) continue;
    for (const std::string& name : side) {
      cut(name, other.name);
      cut(other.name, name);
    }
  }
  return true;
}

void Network::heal() {
  for (auto& [ends, link] : fabric_->links) link.cut = false;
}

// NOLINTEND(*-function-const)

}  // namespace orrery
