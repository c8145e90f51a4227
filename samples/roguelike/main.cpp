// A one-screen roguelike with no threads. See docs/roguelike.md.
#include <orrery/pacer.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <iostream>
#include <random>
#include <span>

#include "game.h"
#include "options.h"
#include "save.h"
#include "scenery.h"
#include "session.h"
#include "terminal.h"
#include "view.h"

namespace rogue {
namespace {

// The root follows the wall clock throughout. While the hero holds the turn clock nothing is due,
// and the loop wakes only for a key or the next frame.
void run_loop(Game& game, Session& session, Terminal& terminal) {
  orrery::Pacer pacer(game.world);
  while (!session.finished() && !terminal.closed()) {
    terminal.show(draw(game));
    const std::optional<char> key = terminal.read_key(
        std::min(until_next_frame(game), pacer.timeout().value_or(orrery::never)));
    pacer.run();
    if (key) session.press(*key);
  }
}

absl::Status run(const Options& options) {
  // A short seed is easy to read off the screen and pass on.
  Game game(options.seed ? *options.seed : std::random_device()() % 100'000);
  if (!options.load) {
    game.start();
  } else if (absl::Status loaded = load(game, options.save_file); !loaded.ok()) {
    return loaded;
  }

  absl::StatusOr<Terminal> terminal = Terminal::open();
  if (!terminal.ok()) return terminal.status();
  Session session(game, options.save_file, options.load);
  run_loop(game, session, *terminal);
  return absl::OkStatus();
}

}  // namespace
}  // namespace rogue

int main(int argc, char** argv) {
  // Catching unwinds the stack, which restores the terminal.
  try {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    const auto options = rogue::parse_options(arguments.subspan(argc > 0 ? 1 : 0));
    if (!options.ok()) {
      std::cerr << "roguelike: " << options.status().message() << '\n' << rogue::usage;
      return 2;
    }
    if (options->help) {
      std::cout << rogue::usage;
      return 0;
    }
    const absl::Status status = rogue::run(*options);
    if (!status.ok()) std::cerr << "roguelike: " << status.message() << '\n';
    return status.ok() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "roguelike: " << error.what() << '\n';
    return 1;
  }
}
