// A game with a bug planted in it. The ordinary test passes, because simultaneous events run in the
// order they were scheduled. The sweep shuffles them, and fails on purpose.

#include <orrery/testing.h>

#include <chrono>

namespace {

using namespace std::chrono_literals;
using orrery::testing::ran_at;

struct Troll {
  int health = 3;
  bool dead = false;

  void live_in(orrery::Scheduler& world, bool careful) {
    // The bug: a troll that has just died can still regenerate.
    world.every(3s, [this, careful] { health += careful && dead ? 0 : 1; },
                {.name = "regenerate", .count = 1});
    world.every(1s, [this] { dead = dead || --health <= 0; }, {.name = "poison", .count = 3});
  }

  [[nodiscard]] bool makes_sense() const { return !dead || health <= 0; }
};

class InOrder : public orrery::testing::WorldTest {};

TEST_F(InOrder, TheDeadStayDead) {
  Troll troll;
  troll.live_in(world, false);
  invariant("the dead have no health", [&] { return troll.makes_sense(); });
  world.run();
  EXPECT_THAT(timeline, ran_at("poison", {1s, 2s, 3s}));
}

class Shuffled : public orrery::testing::SweepTest {};

TEST_P(Shuffled, TheDeadStayDead) {
  Troll troll;
  troll.live_in(world, false);
  invariant("the dead have no health", [&] { return troll.makes_sense(); });
  world.run();
}

TEST_P(Shuffled, TheDeadStayDeadOnceFixed) {
  Troll troll;
  troll.live_in(world, true);
  invariant("the dead have no health", [&] { return troll.makes_sense(); });
  world.run();
}

ORRERY_SWEEP(Shuffled, 8);

}  // namespace
