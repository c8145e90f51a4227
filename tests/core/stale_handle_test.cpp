#include <memory>

#include "orrery/observer.h"
#include "orrery/snapshot.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

TEST(StaleHandle, DoesNotLeadToTheSchedulerThatTookItsOwnsPlace) {
  std::optional<Scheduler> world(std::in_place);
  const Clock old = world->add_clock({.name = "old"});
  auto observer = std::make_unique<Observer>(*world);
  world.emplace();
  const Clock heir = world->add_clock({.name = "heir"});
  ASSERT_EQ(heir.pid(), old.pid());
  EXPECT_NE(heir, old);

  int checks = 0;
  const auto check = [&] {
    ++checks;
    EXPECT_FALSE(old.alive());
    EXPECT_EQ(old.scheduler(), nullptr);
    EXPECT_EQ(old.name(), "");
    EXPECT_FALSE(old.find("check"));
    EXPECT_FALSE(export_clock(old).ok());
    ::testing::internal::CaptureStderr();
    EXPECT_FALSE(old.after(1s, [] {}));
    EXPECT_FALSE(old.pause());
    EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("has been destroyed"));
  };
  // A callback finds its scheduler another way.
  heir.after(1s, check, {.name = "check"});
  check();
  observer.reset();
  EXPECT_EQ(world->run().events, 1U);
  EXPECT_EQ(checks, 2);
}

TEST(StaleHandle, IsToldFromALiveOneAmongThousandsOfSchedulers) {
  std::vector<std::unique_ptr<Scheduler>> worlds(1100);
  std::vector<Clock> roots;
  roots.reserve(worlds.size());
  for (auto& world : worlds) roots.push_back((world = std::make_unique<Scheduler>())->root());
  for (std::size_t at = 0; at < worlds.size(); at += 2) {
    worlds[at].reset();
    worlds[at] = std::make_unique<Scheduler>();
  }
  for (std::size_t at = 0; at < worlds.size(); ++at) {
    ASSERT_EQ(roots[at].scheduler(), at % 2 == 0 ? nullptr : worlds[at].get());
  }
}

}  // namespace
}  // namespace orrery::test
