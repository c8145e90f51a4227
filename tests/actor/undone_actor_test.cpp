// Handles of actors that a load in place has undone, whose pids are then given out again.

#include "actor/actors_fixture.h"
#include "orrery/snapshot.h"

namespace orrery::test {
namespace {

using UndoneActor = ActorsTest;

TEST_F(UndoneActor, ItsHandleDoesNotFindAnotherThatGetsItsPid) {
  const std::string bytes = save(world).value();
  const Actor undone = actors.add('A');
  ASSERT_EQ(load(world, bytes).status(), absl::OkStatus());
  ASSERT_EQ(actors.add('B').pid(), undone.pid());
  EXPECT_FALSE(undone.alive());
  EXPECT_EQ(undone.submit("step").status().code(), absl::StatusCode::kFailedPrecondition);
}

TEST_F(UndoneActor, ItsHandleDoesNotFindOneWhoseInnerClockGetsItsPid) {
  const std::string bytes = save(world).value();
  world.add_clock();
  const Actor undone = actors.add('A');
  ASSERT_EQ(load(world, bytes).status(), absl::OkStatus());
  ASSERT_EQ(actors.add('A').clock().pid(), undone.pid());
  EXPECT_FALSE(undone.alive());
}

}  // namespace
}  // namespace orrery::test
