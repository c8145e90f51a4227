// What an observer can see of a script, and that it cannot disturb one.

#include "orrery/level.h"
#include "orrery/resource.h"
#include "orrery/signal.h"
#include "orrery/store.h"
#include "orrery/trace.h"
#include "script/script_world.h"
#include "support/change_watcher.h"

namespace orrery::test {
namespace {

using ObservedScript = ScriptWorld;

TEST_F(ObservedScript, HasNoPeriodWhileItSleeps) {
  const Pid pid = start(world, just(5s), {.name = "nap"}).pid();
  world.run_for(1s);
  const EventInfo info = world.info(pid).value_or(EventInfo());
  EXPECT_EQ(info.due, 5s);
  EXPECT_EQ(info.period, std::nullopt);
  EXPECT_THAT(dump(world.root()), HasSubstr("nap"));
  EXPECT_THAT(dump(world.root()), ::testing::Not(HasSubstr("every")));
}

TEST_F(ObservedScript, CannotBeStartedOrWokenByTheObserver) {
  Signal<int> bell;
  Store<int> chest;
  Level well({.capacity = 5});
  const auto listener = launch([&]() -> Script<> { note("bell ", co_await bell); });
  launch([&]() -> Script<> { note("chest ", co_await chest.get()); });
  launch([&]() -> Script<> {
    co_await well.get(1);
    note("well");
  });
  world.run_for(1ms);
  while_observing(world, [&] {
    EXPECT_FALSE(start(world, just(1s)));
    EXPECT_EQ(bell.emit(1), 0U);
    EXPECT_FALSE(chest.try_put(1));
    EXPECT_FALSE(well.try_put(1));
    EXPECT_FALSE(listener.interrupt());
  });
  EXPECT_THAT(take_errors(),
              ::testing::AllOf(::testing::SizeIs(5), ::testing::Each(HasSubstr("use defer"))));
  world.run_for(1ms);
  bell.emit(2);
  chest.try_put(2);
  well.try_put(1);
  world.run();
  EXPECT_THAT(notes, ElementsAre("bell 2@2ms", "chest 2@2ms", "well@2ms"));
}

TEST_F(ObservedScript, ReleasingALeaseThatItWaitsForEndsTheProgramWithAMessage) {
  Resource anvil;
  Lease lease = anvil.try_acquire();
  launch([&]() -> Script<> { const Lease next = co_await anvil.acquire(); });
  world.run();
  EXPECT_DEATH(while_observing(world, [&] { lease.release(); }), "use defer");
}

}  // namespace
}  // namespace orrery::test
