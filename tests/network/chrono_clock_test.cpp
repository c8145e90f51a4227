#include "orrery/chrono_clock.h"

#include <optional>

#include "support/world_test.h"

namespace orrery::test {
namespace {

// libc++ lacks the trait.
#ifndef _LIBCPP_VERSION
static_assert(std::chrono::is_clock_v<ChronoClock>);
#endif

using ChronoClocks = WorldTest;

TEST_F(ChronoClocks, ReadTheNewestBindingInAnyOrderOfEnding) {
  std::optional<ChronoClock::Binding> outer(std::in_place, world.root());
  world.run_for(2s);
  EXPECT_EQ(ChronoClock::now().time_since_epoch(), 2s);
  const ChronoClock::Binding inner(world.add_clock({.rate = 3, .start = never - 1h}));
  outer.reset();
  EXPECT_EQ(ChronoClock::now().time_since_epoch(),
            std::chrono::floor<Time>(ChronoClock::duration::max()));
}

}  // namespace
}  // namespace orrery::test
