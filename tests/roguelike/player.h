#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <orrery/observer.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "game.h"
#include "session.h"
#include "view.h"

namespace rogue::test {

/// A step, blow or wait, and its time on the turn clock.
struct Deed {
  orrery::ActorId who = 0;
  orrery::Time when{};

  friend bool operator==(const Deed&, const Deed&) = default;
  friend std::ostream& operator<<(std::ostream& out, const Deed& deed) {
    return out << deed.who << " at " << deed.when.count() << " us";
  }
};

/// Plays by keys in virtual time, and notes what the scheduler really runs.
class Player {
 public:
  /// An empty world, to load into.
  Player() = default;
  explicit Player(std::uint64_t seed) : game(seed) { game.start(); }
  /// Monsters get ids from 1, in reading order.
  explicit Player(const Plan& above, const Plan& below = {}) { game.start({above, below}); }
  ~Player() { std::filesystem::remove(file); }

  void type(std::string_view keys) {
    for (const char key : keys) session.press(key);
    game.actors.next();
  }
  void wait(std::size_t actions) { type(std::string(actions, '.')); }

  [[nodiscard]] orrery::Time now() const { return game.dungeon().now(); }
  [[nodiscard]] int health() const { return game.state.hero().health; }

  /// How often one acted from `from` up to, but not including, `to`.
  [[nodiscard]] std::ptrdiff_t deeds_of(orrery::ActorId who, orrery::Time from,
                                        orrery::Time to) const {
    return std::ranges::count_if(deeds, [&](const Deed& deed) {
      return deed.who == who && deed.when >= from && deed.when < to;
    });
  }

  [[nodiscard]] std::string screen() const {
    std::string text;
    for (const auto& row : draw(game).rows) {
      for (const Cell cell : row) text += cell.glyph;
      text += '\n';
    }
    return text;
  }
  /// What the screen shows at a point of the map.
  [[nodiscard]] char shown(Point at) const {
    const int index = (at.y + 1) * (screen_width + 1) + at.x;
    return screen().at(static_cast<std::size_t>(index));
  }

  Game game{1};
  std::filesystem::path file = unique_file();
  Session session{game, file, false};
  std::vector<Deed> deeds;

 private:
  struct Witness : orrery::Observer {
    explicit Witness(Player& watched) : Observer(watched.game.world), player(watched) {}

    void before_event(const orrery::Event& event) override {
      if (event.name() != "move" && event.name() != "wait") return;
      player.deeds.push_back({player.game.actors.owner(event.clock().pid()).id(), player.now()});
    }
    void on_error(const absl::Status& error) override { ADD_FAILURE() << error; }

    Player& player;
  };

  static std::filesystem::path unique_file() {
    static int count = 0;
    return testing::TempDir() + "rogue-" + std::to_string(getpid()) + "-" + std::to_string(++count);
  }

  Witness witness_{*this};
};

/// Keys that stagger about, fight, rest and cast, but never save or quit.
inline std::string random_keys(std::uint64_t seed, std::size_t count) {
  constexpr std::string_view keys = "hhjjjkkkllllll..rfs";
  orrery::Random random(seed, "keys");
  std::string typed(count, ' ');
  for (char& key : typed) key = keys[random.between<std::size_t>(0, keys.size() - 1)];
  return typed;
}

}  // namespace rogue::test
