// Depth, the chain limit, and the orders in which things can be destroyed.

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <stdexcept>

#include "orrery/level.h"
#include "orrery/resource.h"
#include "orrery/signal.h"
#include "orrery/store.h"
#include "orrery/wait.h"
#include "script/script_world.h"

namespace orrery::test {
namespace {

// One call for each level, in either direction, would need more than a stack of 8 MiB.
constexpr int depth = 200'000;
constexpr int branch_depth = 30'000;

class Depth : public ScriptWorld {
 protected:
  Script<int> descend(int levels, Time sleep) {
    const OnExit guard([this, levels] { in_order &= levels == unwound++; });
    if (levels > 0) co_return 1 + co_await descend(levels - 1, sleep);
    co_await sleep;
    co_return 0;
  }

  Script<> branch(int levels) {
    const OnExit guard([this, levels] { in_order &= levels == unwound++; });
    if (levels > 0) co_await any(branch(levels - 1), 1h);
    co_await 1h;
  }

  int unwound = 0;
  bool in_order = true;
};

TEST_F(Depth, AChainOfSubroutinesReturns) {
  const auto script = launch(descend(depth, 1ms));
  world.run();
  EXPECT_EQ(*script.result(), depth);
  EXPECT_TRUE(in_order);
}

TEST_F(Depth, AChainOfSubroutinesIsCancelledInnermostFirst) {
  const auto script = launch(descend(depth, 1h));
  world.run_for(1ms);
  world.cancel(script.pid());
  EXPECT_EQ(unwound, depth + 1);
  EXPECT_TRUE(in_order);
}

TEST_F(Depth, AnExceptionClimbsAChainOfSubroutines) {
  const auto script = launch(noting_errors(just(descend(branch_depth, 1h))));
  world.run_for(1ms);
  script.interrupt("up");
  world.run();
  EXPECT_THAT(notes, ElementsAre("interrupted: up@1ms"));
  EXPECT_EQ(unwound, branch_depth + 1);
  EXPECT_TRUE(in_order);
}

TEST_F(Depth, ALoopOfSubroutinesThatNeverSuspendIsOneStep) {
  const auto script = launch([]() -> Script<int> {
    const auto one = []() -> Script<int> { co_return 1; };
    int sum = 0;
    while (sum < depth) sum += co_await one();
    co_return sum;
  });
  EXPECT_EQ(world.run().events, 1);
  EXPECT_EQ(*script.result(), depth);
}

TEST_F(Depth, AChainOfOperandsIsCancelledInnermostFirst) {
  const auto script = launch(branch(branch_depth));
  world.run_for(1ms);
  world.cancel(script.pid());
  EXPECT_EQ(unwound, branch_depth + 1);
  EXPECT_TRUE(in_order);
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(Depth, OperandsUnwindBeforeTheirParentsWhenTheSchedulerIsDestroyed) {
  {
    Scheduler doomed;
    start(doomed.root(), branch(100));
    doomed.run_for(1ms);
  }
  EXPECT_EQ(unwound, 101);
  EXPECT_TRUE(in_order);
}

class ChainLimit : public ScriptWorld {
 protected:
  ChainLimit() : ScriptWorld({.zero_delay_limit = 10}) {}
};

TEST_F(ChainLimit, CancelsAScriptThatNeverLetsTimePass) {
  const auto script = launch(
      []() -> Script<> {
        while (true) co_await 0s;
      },
      {.name = "spinner"});
  world.after(1s, stamp());
  world.run();
  EXPECT_EQ(script.outcome(), Outcome::cancelled);
  EXPECT_THAT(times, ElementsAre(1s));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("event 'spinner': refused")));
}

TEST_F(ChainLimit, CutsTwoScriptsThatWakeEachOtherForEver) {
  Store<int> pings;
  Store<int> pongs;
  const auto echo = [](Store<int>& in, Store<int>& out) -> Script<> {
    while (true) out.try_put(co_await in.get());
  };
  launch(echo(pings, pongs));
  launch(echo(pongs, pings));
  world.after(1s, [&] { pings.try_put(1); });
  EXPECT_EQ(world.run().reason, StopReason::drained);
  EXPECT_EQ(pings.size() + pongs.size(), 1);
  EXPECT_EQ(world.pending(), 1);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("limit of 10")));
}

TEST_F(ChainLimit, ARefusedWaiterPassesItsUnitOnAndTheRestAreServed) {
  Resource door;
  Lease held = door.try_acquire();
  int served = 0;
  for (int each = 0; each < 15; ++each) {
    launch([&]() -> Script<> {
      const Lease lease = co_await door.acquire();
      ++served;
    });
  }
  world.after(1s, [&] { held.release(); });
  world.run();
  EXPECT_EQ(served, 14);
  EXPECT_EQ(door.in_use(), 0);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("limit of 10")));
}

TEST(Destruction, TheErrorHandlerMayDestroyTheSignalAndScriptsOfARefusedWakeUp) {
  Scheduler world({.zero_delay_limit = 0});
  const Clock zone = world.add_clock();
  auto bell = std::make_unique<Signal<int>>();
  const auto listen = [&]() -> Script<> { co_await any(*bell, 1h); };
  const std::array scripts{start(zone, listen), start(zone, listen)};
  world.set_error_handler([&](const absl::Status& /*error*/) {
    world.cancel(zone.pid());
    bell.reset();
  });
  world.after(1s, [&] { bell->emit(1); });
  EXPECT_EQ(world.run().errors, 1);
  for (const auto& script : scripts) EXPECT_EQ(script.outcome(), Outcome::cancelled);
}

/// Scripts in every state of waiting, each with a share of `token`.
struct Scene {
  explicit Scene(const std::shared_ptr<int>& token) {
    const auto launch = [&](auto body) {
      const auto owner = [token, body]() -> Script<> { co_await body(); };
      handles.push_back(start(world->root(), owner));
    };
    const auto holder = [this]() -> Script<> {
      const Lease lease = co_await resource->acquire();
      co_await all(*signal, store->get());
    };
    launch(holder);
    launch(holder);
    launch([=]() -> Script<> { co_await any(holder(), 1h); });
    launch([this]() -> Script<> { co_await any(store->get(), handles[0]); });
    launch([this]() -> Script<> { co_await any(store->get(), *signal); });
    world->run_for(1s);
    store->try_put(token);
    store->try_put(token);
  }

  std::unique_ptr<Scheduler> world = std::make_unique<Scheduler>();
  std::unique_ptr<Signal<>> signal = std::make_unique<Signal<>>();
  std::unique_ptr<Resource> resource = std::make_unique<Resource>();
  std::unique_ptr<Store<std::shared_ptr<int>>> store =
      std::make_unique<Store<std::shared_ptr<int>>>();
  std::vector<ScriptHandle<>> handles;
};

TEST(Destruction, EveryOrderIsSafeAndFreesEverything) {
  std::array order{0, 1, 2, 3, 4};
  const auto token = std::make_shared<int>();
  do {
    Scene scene(token);
    const std::array<std::function<void()>, 5> steps{
        [&] { scene.world.reset(); }, [&] { scene.signal.reset(); },
        [&] { scene.resource.reset(); }, [&] { scene.store.reset(); },
        [&] { scene.handles.clear(); }};
    for (const int step : order) steps.at(static_cast<std::size_t>(step))();
    ASSERT_EQ(token.use_count(), 1);
  } while (std::ranges::next_permutation(order).found);
}

}  // namespace
}  // namespace orrery::test
