#include "support/change_watcher.h"
#include "sync/sync_fixture.h"

namespace orrery::test {
namespace {

using ObservedSync = SyncTest;

TEST_F(ObservedSync, CannotBeChangedByTheObserver) {
  start_client({.burst = 1});
  const std::string reply = fresh_reply();
  while_observing(world, [&] {
    EXPECT_FALSE(client->receive(reply, world.now()).ok());
    EXPECT_EQ(client->request(world.now()), "");
    client->set_origin(1s);
    EXPECT_FALSE(client->estimate().synchronised);
  });
  EXPECT_THAT(take_errors(),
              ElementsAre(HasSubstr("receive: an observer"), HasSubstr("request: an observer"),
                          HasSubstr("set_origin: an observer")));
  EXPECT_EQ(client->receive(reply, world.now()), absl::OkStatus());
  EXPECT_TRUE(client->estimate().synchronised);
  EXPECT_EQ(error(), 0s);
}

}  // namespace
}  // namespace orrery::test
