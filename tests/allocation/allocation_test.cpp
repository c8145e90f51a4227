#include <array>

#include "allocation/heap.h"
#include "orrery/actors.h"
#include "orrery/random.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

class Allocation : public WorldTest, public ::testing::WithParamInterface<std::size_t> {
 protected:
  /// The allocations of a round, once earlier ones have reached the steady state.
  template <class Round>
  static std::size_t steady(const Round& round, int warm_ups = 3) {
    for (int warm_up = 0; warm_up < warm_ups; ++warm_up) round();
    const std::size_t before = heap().allocations;
    round();
    return heap().allocations - before;
  }

  Time delay() { return random_.between(1, 1000) * 100ms; }

  template <std::size_t Words>
  void hold() {
    world.after(delay(), [this, load = std::array<std::uint64_t, Words>()] {
      static_cast<void>(load);
      hold<Words>();
    });
  }

  std::size_t any_position() { return random_.between<std::size_t>(0, GetParam() - 1); }

 private:
  Random random_{1};
};

TEST_P(Allocation, NoneForCapturesOfUpTo32Bytes) {
  for (std::size_t count = 0; count < GetParam(); ++count) hold<3>();
  EXPECT_EQ(steady([&] { world.run({.budget = 20'000}); }), 0U);
}

TEST_P(Allocation, OneForEachLargerCapture) {
  for (std::size_t count = 0; count < GetParam(); ++count) hold<4>();
  EXPECT_EQ(steady([&] { world.run({.budget = 20'000}); }), 20'000U);
}

TEST_P(Allocation, EndlessChurnKeepsMemoryConstant) {
  const Clock child = world.add_clock();
  std::vector<Pid> pids(GetParam());
  // The events wander between the two clocks, so each must have had room for all.
  for (const Clock& clock : {world.root(), child}) {
    for (Pid& pid : pids) pid = clock.after(delay(), [] {});
    for (const Pid pid : pids) world.cancel(pid);
  }
  const auto round = [&] {
    for (int count = 0; count < 10'000; ++count) {
      world.cancel(std::exchange(pids[any_position()], world.after(delay(), [] {})));
      world.cancel(std::exchange(pids[any_position()], child.after(delay(), [] {})));
      world.reschedule(pids[any_position()], delay());
      child.set_rate({1 + count % 3, 2});
    }
  };
  // A wheel takes longer to gather the dead entries that make it purge them.
  EXPECT_EQ(steady(round, GetParam() > 8192 ? 8 : 3), 0U);
}

TEST_P(Allocation, NoneForNamedContinuousEventsAndSpells) {
  for (std::size_t count = 0; count < GetParam(); ++count) {
    world.every(100s,
                [this] {
                  const Clock spell = world.add_clock({.rate = {3, 2}, .end_when_drained = true});
                  spell.after(1ms, [] {}, {.name = "a name too long to be stored inline"});
                },
                {.first = delay()});
  }
  // Pooled names trade places, so each has to grow once.
  world.run({.budget = 20'000});
  EXPECT_EQ(steady([&] { world.run({.budget = 10'000}); }), 0U);
}

TEST_P(Allocation, NoneForKindsWithPayloadsOf24BytesOnTheRootOrOnOwnersClocks) {
  using Bytes = std::array<std::uint8_t, 24>;
  const TypedKind<Bytes> typed("typed");
  ASSERT_EQ(typed({}).view().payload.size(), 24U);
  world.define_kind(
      typed, [&](Event& event, const Bytes& bytes) { event.clock().after(delay(), typed(bytes)); });
  world.define_kind("by name", [&](Event& event) {
    event.clock().after(delay(), Kind{"by name", event.payload()});
  });
  const Clock zone = world.add_clock({.rate = {3, 2}});
  Clock owner;
  for (std::size_t count = 0; count < GetParam(); ++count) {
    if (count % 4 == 0) owner = zone.add_clock();
    for (const Clock& clock : {world.root(), owner}) {
      if (count % 2 == 0) {
        clock.after(delay(), typed({}));
      } else {
        clock.after(delay(), Kind{"by name", typed({}).view().payload});
      }
    }
  }
  EXPECT_EQ(steady([&] { world.run({.budget = 10'000}); }), 0U);
}

TEST_P(Allocation, NoneForCommands) {
  const auto attack = [](const Actor& who) { who.submit("attack", "the troll").IgnoreError(); };
  Actors actors(world, {.on_turn = attack});
  const auto check = [](const Action& /*action*/) { return absl::OkStatus(); };
  int blows = 0;
  actors.define("attack", {.wind_up = 600ms,
                           .recovery = 400ms,
                           .entry_check = check,
                           .execution_check = check,
                           .effect = [&](Action& /*action*/) { ++blows; }});
  const Clock zone = world.add_clock();
  for (ActorId id = 0; id < std::min<std::size_t>(GetParam(), 1000); ++id) {
    actors.add(
        id,
        {.speed = 50 + static_cast<int>(id % 151), .control = Control::automatic, .zone = zone});
  }
  EXPECT_EQ(steady([&] { world.run({.budget = 4000}); }), 0U);
  EXPECT_GT(blows, 7000);
}

// The last size is a wheel's.
INSTANTIATE_TEST_SUITE_P(Pending, Allocation, ::testing::Values(5, 100, 9000));

TEST(EmptyScheduler, TakesAtMost16Kilobytes) {
  const std::size_t before = heap().bytes;
  const Scheduler world;
  EXPECT_LE(sizeof world + heap().bytes - before, 16'000U);
}

}  // namespace
}  // namespace orrery::test
