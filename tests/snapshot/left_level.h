#pragma once

#include <string>
#include <utility>

#include "orrery/snapshot.h"
#include "support/text.h"
#include "support/world_test.h"

namespace orrery::test {

/// A level in a dungeon, and a timeline in the level's time.
class LeftLevel : public WorldTest {
 protected:
  /// Adds the pieces to the timeline, as "text@3" with the level's time in whole seconds.
  template <class... Pieces>
  void note(const Pieces&... pieces) {
    log += support::cat(log.empty() ? "" : ", ", pieces..., "@", level.now() / 1s);
  }
  auto noting(const char* text) {
    return [this, text] { note(text); };
  }
  std::string take_notes() { return std::exchange(log, {}); }

  void leave_for(Time time) {
    level.pause();
    world.run_for(time);
  }
  void come_back(IfMissed if_missed = IfMissed::run) {
    EXPECT_EQ(catch_up(level, if_missed), absl::OkStatus());
  }
  void reload() {
    ASSERT_EQ(load(world, save(world).value()).status(), absl::OkStatus());
    dungeon = world.find_clock("dungeon");
    level = world.find_clock("level");
  }

  Clock dungeon = world.add_clock({.name = "dungeon"});
  Clock level = dungeon.add_clock({.name = "level"});
};

}  // namespace orrery::test
