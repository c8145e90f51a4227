// Look-ups by name on clocks that are large enough to index their names, and on those that are not.

#include "support/noting_world.h"

namespace orrery::test {
namespace {

class ManyNamesakes : public NotingWorld, public ::testing::WithParamInterface<int> {
 protected:
  ManyNamesakes() {
    world.define_kind("regen", [] {});
    for (int count = 0; count < GetParam(); ++count) world.after(1h + count * 1s, Kind{"regen"});
  }

  Pid regen(Time delay, IfExists if_exists = IfExists::add) {
    return world.after(delay, Kind{"regen"}, {.if_exists = if_exists});
  }
  Pid find(std::string_view name = "regen") { return world.root().find(name); }
};

TEST_P(ManyNamesakes, TheEarliestIsFoundKeptAndExtendedThroughEveryChange) {
  const Pid oldest = find();
  EXPECT_EQ(world.remaining(oldest), 1h);
  world.add_clock().after(1s, Kind{"regen"});
  world.after(1s, Kind{"regen"}, {.name = "other"});
  const Pid first = regen(5s);
  const Pid second = world.after(5s, [] {}, {.name = "regen"});
  EXPECT_EQ(regen(1s, IfExists::keep), first);
  EXPECT_EQ(regen(2s, IfExists::extend), first);
  EXPECT_EQ(world.remaining(first), 7s);
  EXPECT_EQ(find(), second);
  world.reschedule(first, 5s, {.priority = Priority::high});
  EXPECT_EQ(find(), first);
  world.step();
  world.cancel(first);
  EXPECT_EQ(find(), second);
  world.run_until(5s);
  EXPECT_EQ(find(), oldest);

  const Pid pulse = world.every(1h, Kind{"regen"}, {.first = 1s});
  EXPECT_EQ(find(), pulse);
  world.step();
  EXPECT_EQ(find(), oldest);
  EXPECT_EQ(world.root().cancel("regen"), static_cast<std::size_t>(GetParam() + 1));
  EXPECT_FALSE(find());
}

TEST_P(ManyNamesakes, ReplaceLeavesOne) {
  const Pid pid = regen(2h, IfExists::replace);
  EXPECT_EQ(find(), pid);
  EXPECT_EQ(world.pending(), 1U);
}

TEST_P(ManyNamesakes, InputThatArmsItselfIsFoundWhetherOrNotANameWasLookedUpBefore) {
  Pid pid;
  world.define_kind("knock", [&](Event& event) {
    pid = event.pid();
    event.rearm(1s);
  });
  for (int time = 0; time < 2; ++time) {
    ASSERT_TRUE(world.input({"knock"}).ok());
    EXPECT_EQ(find("knock"), pid);
    world.step();
    EXPECT_EQ(find("knock"), pid);
    EXPECT_EQ(world.root().cancel("knock"), 1U);
    EXPECT_FALSE(find("knock"));
  }
}

TEST_P(ManyNamesakes, AreStillFoundWhenAKindOfTheirNameComesAndGoes) {
  const Pid pid = world.after(2s, [] {}, {.name = "ward"});
  EXPECT_EQ(find("ward"), pid);
  world.define_kind("ward", [] {});
  const Pid earlier = world.after(1s, Kind{"ward"});
  EXPECT_EQ(find("ward"), earlier);
  world.remove_kind("ward");
  EXPECT_EQ(find("ward"), pid);
}

INSTANTIATE_TEST_SUITE_P(Pending, ManyNamesakes, ::testing::Values(2, 100, 8200));

}  // namespace
}  // namespace orrery::test
