#include "session.h"

#include <orrery/bytes.h>

#include <string>
#include <system_error>

#include "commands.h"
#include "save.h"

namespace rogue {
namespace {

absl::Status submit_key(Game& game, char key) {
  const orrery::Actor hero = game.hero();
  switch (key) {
    case 'h':
      return hero.submit("move", orrery::pack(west)).status();
    case 'j':
      return hero.submit("move", orrery::pack(south)).status();
    case 'k':
      return hero.submit("move", orrery::pack(north)).status();
    case 'l':
      return hero.submit("move", orrery::pack(east)).status();
    case '.':
    case ' ':
      return hero.submit("wait").status();
    case 'f':
      return hero.submit("haste").status();
    case 's':
      return hero.submit("slow").status();
    case 'b':
      return hero.submit("bomb").status();
    case '<':
    case '>':
      return hero.submit("climb").status();
    case 'r':
      return hero.submit("rest").status();
    case 'o':
      return pick_lock(game);
    default:
      return absl::InvalidArgumentError("That key does nothing. The keys are listed below.");
  }
}

}  // namespace

void Session::press(char key) {
  game_.actors.next();
  if (game_.state.ending != Ending::none) {
    finished_ = key == 'q';
    return;
  }
  for (Message& message : game_.log) message.fresh = false;
  const bool confirmed = std::exchange(to_confirm_, 0) == key;
  if (key == 'q') {
    quit(confirmed);
  } else if (key == 'S') {
    save_game(confirmed);
  } else {
    play(key);
  }
}

void Session::play(char key) {
  const absl::Status status = submit_key(game_, key);
  if (status.ok()) {
    saved_ = false;
  } else {
    game_.say(std::string(status.message()));
  }
}

void Session::save_game(bool confirmed) {
  // If the file cannot even be examined, writing it fails and says why.
  std::error_code ignored;
  if (!owns_file_ && !confirmed && std::filesystem::exists(save_file_, ignored)) {
    game_.say(save_file_.string() + " exists. Press S again to replace it.");
    to_confirm_ = 'S';
  } else if (const absl::Status status = save(game_, save_file_); !status.ok()) {
    game_.say("Not saved: " + std::string(status.message()));
  } else {
    game_.say("Saved to " + save_file_.string() + ". Use --load to carry on from here.");
    owns_file_ = saved_ = true;
  }
}

void Session::quit(bool confirmed) {
  finished_ = saved_ || confirmed;
  if (finished_) return;
  game_.say("Press q again to quit without saving, or S to save.");
  to_confirm_ = 'q';
}

}  // namespace rogue
