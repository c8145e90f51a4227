// A small telnet MUD. docs/mud.md says how to play it and how the code is laid out.

#include <algorithm>
#include <iostream>
#include <memory>
#include <random>
#include <string_view>
#include <vector>

#include "host.h"
#include "options.h"

namespace {

absl::Status serve(mud::Options options) {
  options.game.seed = std::random_device()();
  const absl::StatusOr<std::unique_ptr<mud::Host>> opened = mud::Host::open(options);
  if (!opened.ok()) return opened.status();
  mud::Host& host = **opened;
  std::cout << "listening on " << host.server().endpoint() << '\n' << std::flush;
  if (options.save.empty()) std::cerr << "mud: without --save FILE, the world is not kept\n";
  return host.run();
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string_view> arguments(argv + 1, argv + argc);
  if (std::ranges::count(arguments, "--help") + std::ranges::count(arguments, "-h") > 0) {
    std::cout << mud::usage;
    return 0;
  }
  const absl::StatusOr<mud::Options> options = mud::parse_flags(arguments);
  if (!options.ok()) {
    std::cerr << "mud: " << options.status().message() << '\n' << mud::usage;
    return 2;
  }
  const absl::Status status = serve(*options);
  if (!status.ok()) std::cerr << "mud: " << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
