// Resources, stores and levels.

#include <array>
#include <memory>

#include "orrery/level.h"
#include "orrery/random.h"
#include "orrery/resource.h"
#include "orrery/store.h"
#include "orrery/wait.h"
#include "script/script_world.h"

namespace orrery::test {
namespace {

using Item = std::unique_ptr<int>;

class Sharing : public ScriptWorld {
 protected:
  using ScriptWorld::ScriptWorld;

  Script<> use(Resource& resource, const char* name, Time length, int priority = 0) {
    const Lease lease = co_await resource.acquire({.priority = priority});
    note(name);
    co_await length;
  }

  Script<> fetch(Store<Item>& store, const char* name) {
    const Item item = co_await store.get();
    note(name, *item);
  }

  Script<> draw(Level& level, std::int64_t amount) {
    co_await level.get(amount);
    note("got ", amount);
  }
};

TEST_F(Sharing, AResourceServesAsManyAsItsCapacityFirstComeFirst) {
  Resource anvils({.capacity = 2});
  launch(use(anvils, "a", 5ms));
  launch(use(anvils, "b", 3ms));
  launch(use(anvils, "c", 4ms));
  launch(use(anvils, "d", 1ms));
  world.run_for(1ms);
  EXPECT_EQ(anvils.in_use(), 2);
  EXPECT_EQ(anvils.waiting(), 2);
  EXPECT_FALSE(anvils.try_acquire());
  world.run();
  EXPECT_THAT(notes, ElementsAre("a@0ms", "b@0ms", "c@3ms", "d@5ms"));
  EXPECT_EQ(anvils.in_use(), 0);
}

TEST_F(Sharing, AHigherPriorityPassesTheLineButNotTheHolder) {
  Resource healer;
  launch(use(healer, "a", 1ms, -9));
  launch(use(healer, "b", 1ms, -1));
  launch(use(healer, "c", 1ms));
  launch(use(healer, "d", 1ms, 5));
  launch(use(healer, "e", 1ms, 5));
  world.run();
  EXPECT_THAT(notes, ElementsAre("a@0ms", "d@1ms", "e@2ms", "c@3ms", "b@4ms"));
}

TEST_F(Sharing, ACancelledScriptLeavesTheLineAndReleasesWhatItHeld) {
  Resource door;
  const auto holder = launch(use(door, "a", 1h));
  const auto waiter = launch(use(door, "b", 1h));
  const auto granted = launch(use(door, "c", 1h));
  const auto interrupted = launch(noting_errors(use(door, "d", 1h)));
  launch(use(door, "e", 1ms));
  world.run_for(2ms);
  world.cancel(waiter.pid());
  EXPECT_EQ(door.waiting(), 3);
  world.cancel(holder.pid());
  world.cancel(granted.pid());
  interrupted.interrupt();
  EXPECT_EQ(door.in_use(), 1);
  world.run();
  EXPECT_THAT(notes, ElementsAre("a@0ms", "interrupted@2ms", "e@2ms"));
  EXPECT_EQ(door.in_use(), 0);
}

TEST_F(Sharing, AResourceCanGrowAndShrink) {
  Resource gates({.capacity = 0});
  for (const char* name : {"a", "b", "c", "d"}) launch(use(gates, name, 10ms));
  world.at(1ms, [&] { gates.set_capacity(1); });
  world.at(2ms, [&] { gates.set_capacity(2); });
  world.at(3ms, [&] { gates.set_capacity(1); });
  world.run_for(4ms);
  EXPECT_EQ(gates.in_use(), 2);
  EXPECT_FALSE(gates.set_capacity(-1));
  EXPECT_EQ(gates.capacity(), 1);
  world.run();
  EXPECT_THAT(notes, ElementsAre("a@1ms", "b@2ms", "c@12ms", "d@22ms"));
}

TEST_F(Sharing, ALeaseIsReleasedOnceAndMayOutliveItsResource) {
  auto resource = std::make_unique<Resource>(ResourceOptions{.capacity = 2});
  Lease first = resource->try_acquire();
  first = resource->try_acquire();
  EXPECT_EQ(resource->in_use(), 1);
  Lease second = resource->try_acquire();
  second.release();
  second.release();
  EXPECT_FALSE(second);
  EXPECT_EQ(resource->in_use(), 1);
  resource->set_capacity(1);
  launch(noting_errors(use(*resource, "a", 1ms)));
  world.run();
  resource.reset();
  first.release();
  world.run();
  EXPECT_THAT(notes, ElementsAre("cannot wait for the resource: it was destroyed@0ms"));
}

TEST_F(Sharing, AFullStoreHoldsItsProducerBack) {
  Store<Item> belt({.capacity = 2});
  launch([&]() -> Script<> {
    for (int made = 1; made <= 4; ++made) {
      co_await belt.put(std::make_unique<int>(made));
      note("put ", made);
    }
  });
  world.run();
  EXPECT_EQ(belt.size(), 2);
  EXPECT_EQ(belt.waiting_to_put(), 1);
  world.at(5ms, [&] { launch(fetch(belt, "a")); });
  world.at(7ms, [&] { launch(fetch(belt, "b")); });
  world.run();
  EXPECT_THAT(notes,
              ElementsAre("put 1@0ms", "put 2@0ms", "a1@5ms", "put 3@5ms", "b2@7ms", "put 4@7ms"));
}

TEST_F(Sharing, ItemsGoToGettersInTheOrderOfTheLineWhoeverResumesFirst) {
  Store<Item> store;
  const Clock zone = world.add_clock();
  start(zone, fetch(store, "a"));
  launch(fetch(store, "b"));
  world.run();
  zone.pause();
  for (int item = 1; item <= 3; ++item) store.try_put(std::make_unique<int>(item));
  EXPECT_THAT(store.try_get(), ::testing::Optional(::testing::Pointee(3)));
  EXPECT_EQ(store.try_get(), std::nullopt);
  world.run();
  zone.resume();
  world.run();
  EXPECT_THAT(notes, ElementsAre("b2@0ms", "a1@0ms"));
}

TEST_F(Sharing, AnItemGrantedToACancelledScriptGoesToTheNext) {
  Store<Item> store({.capacity = 1});
  const auto first = launch(fetch(store, "a"));
  launch(fetch(store, "b"));
  world.run();
  EXPECT_TRUE(store.try_put(std::make_unique<int>(1)));
  EXPECT_FALSE(store.try_put(std::make_unique<int>(2)));
  world.cancel(first.pid());
  world.run();
  EXPECT_THAT(notes, ElementsAre("b1@0ms"));
}

TEST_F(Sharing, APutThatLosesLeavesTheItemWithItsOwner) {
  Store<Item> store({.capacity = 1});
  store.try_put(std::make_unique<int>(1));
  const auto script = launch([&]() -> Script<Item> {
    Item sword = std::make_unique<int>(2);
    co_await any(store.put(std::move(sword)), 3ms);
    co_return sword;  // NOLINT(*-use-after-move): the case in hand
  });
  world.run();
  EXPECT_THAT(*script.result(), ::testing::Pointee(2));
  EXPECT_EQ(store.waiting_to_put(), 0);
}

TEST_F(Sharing, APutOfAnLvalueCopiesIt) {
  Store<std::string> store;
  std::string word = "ale";
  launch(just(store.put(word)));
  word = "mead";
  world.run();
  EXPECT_EQ(store.try_get(), "ale");
}

TEST_F(Sharing, TheLosersOfAnAnyTakeNothingWhenAllAreReadyTogether) {
  Store<int> store;
  Level mana;
  Resource door({.capacity = 0});
  const auto choose = [&]() -> Script<> {
    const auto winner = co_await any(door.acquire(), mana.get(5), store.get());
    note(winner.index());
  };
  launch(choose);
  world.run();
  store.try_put(1);
  mana.try_put(5);
  door.set_capacity(1);
  EXPECT_EQ(door.in_use(), 0);
  world.run();
  store.try_put(2);
  launch(choose);
  world.run();
  EXPECT_THAT(notes, ElementsAre("2@0ms", "0@0ms"));
  EXPECT_EQ(mana.amount(), 5);
  EXPECT_EQ(store.try_get(), 2);
}

TEST_F(Sharing, AllTakesNothingUnlessItTakesEverything) {
  Store<int> herbs;
  Level mana({.amount = 5});
  herbs.try_put(1);
  launch(just(any(all(herbs.get(), mana.get(4), herbs.get()), 3ms)));
  world.run_for(1ms);
  EXPECT_FALSE(mana.try_get(2));
  world.run();
  EXPECT_EQ(mana.amount(), 5);
  herbs.try_put(2);
  launch([&]() -> Script<> {
    const auto values = co_await all(herbs.get(), mana.get(4), herbs.get());
    note(std::get<0>(values), std::get<2>(values));
  });
  world.run();
  EXPECT_THAT(notes, ElementsAre("12@3ms"));
  EXPECT_EQ(mana.amount(), 1);
}

TEST_F(Sharing, ALevelServesItsLineStrictlyInOrder) {
  Level mana({.capacity = 10, .amount = 2});
  launch(draw(mana, 8));
  launch(draw(mana, 1));
  world.every(1ms, [&] { mana.top_up(3); }, {.count = 7});
  world.run_for(0ms);
  EXPECT_FALSE(mana.try_get(1));
  EXPECT_EQ(mana.waiting_to_get(), 2);
  world.run();
  EXPECT_THAT(notes, ElementsAre("got 8@2ms", "got 1@3ms"));
  EXPECT_EQ(mana.amount(), 10);
}

TEST_F(Sharing, ALargeRequestThatLeavesLetsThoseBehindItThrough) {
  Level mana({.amount = 2});
  launch(just(any(mana.get(8), 4ms)));
  launch(draw(mana, 1));
  world.run();
  EXPECT_THAT(notes, ElementsAre("got 1@4ms"));
}

TEST_F(Sharing, APutWaitsForRoomInALevel) {
  Level tank({.capacity = 10, .amount = 8});
  const auto script = launch(just(tank.put(5)));
  world.run();
  EXPECT_EQ(tank.waiting_to_put(), 1);
  EXPECT_EQ(tank.top_up(1), 0);
  EXPECT_TRUE(tank.try_get(4));
  EXPECT_FALSE(tank.try_put(2));
  world.run();
  EXPECT_EQ(script.outcome(), Outcome::succeeded);
  EXPECT_EQ(tank.top_up(7), 1);
}

TEST_F(Sharing, AnImpossibleRequestSaysWhy) {
  Level mana({.capacity = 10});
  Level overfull({.capacity = 1, .amount = 2});
  Store<int> closed({.capacity = 0});
  Resource negative({.capacity = -1});
  launch(noting_errors(just(mana.get(11))));
  launch(noting_errors(just(mana.put(-1))));
  launch(noting_errors(just(overfull.get(1))));
  launch(noting_errors(just(closed.put(1))));
  launch(noting_errors(just(negative.acquire())));
  world.run();
  EXPECT_THAT(notes, ElementsAre("cannot get 11: the level holds from 0 to 10@0ms",
                                 "cannot put -1: the level holds from 0 to 10@0ms",
                                 HasSubstr("amount is 2, but must be from 0 to its capacity of 1"),
                                 HasSubstr("the store holds from 0 to 0"),
                                 HasSubstr("capacity is -1, but cannot be negative")));
  EXPECT_FALSE(mana.try_get(-1));
  EXPECT_FALSE(mana.try_put(-1));
  EXPECT_EQ(mana.top_up(-1), 0);
}

/// Scripts that pass coins around while being cancelled and interrupted at random.
class Market {
 public:
  Market(std::uint64_t seed, std::optional<std::uint64_t> shuffle)
      : random_(seed), world_({.shuffle_ties = shuffle}) {
    while (coins_.try_put(std::make_unique<int>(1))) {
    }
    for (ScriptHandle<>& trader : traders_) trader = start(world_.root(), trade());
    world_.every(1ms, [this] { disturb(); });
    errors_ = world_.run_for(100ms).errors;
    for (const ScriptHandle<>& trader : traders_) world_.cancel(trader.pid());
  }

  void expect_nothing_lost() const {
    EXPECT_EQ(errors_, 0);
    EXPECT_GT(trades_, 50);
    EXPECT_EQ(static_cast<std::int64_t>(coins_.size()) + gold_.amount() + pocketed_, 3 + 4);
    EXPECT_EQ(stalls_.in_use(), 0);
    EXPECT_EQ(stalls_.waiting() + coins_.waiting_to_get() + coins_.waiting_to_put() +
                  gold_.waiting_to_get() + gold_.waiting_to_put(),
              0);
  }

  [[nodiscard]] int trades() const { return trades_; }

 private:
  Time patience() { return 1ms * random_.between(0, 3); }

  Script<> trade() {
    while (true) {
      try {
        co_await trade_once();
      } catch (const Interrupted&) {
        ++trades_;
      }
    }
  }

  Script<> trade_once() {
    const auto stall =
        co_await any(stalls_.acquire({.priority = random_.between(0, 2)}), patience());
    if (pocketed_ > 4 && random_.chance(1, 2)) {
      // The count changes only when the coin has gone in, so a lost one shows.
      const auto put = co_await any(coins_.put(std::make_unique<int>(1)), gold_.put(1), patience());
      pocketed_ -= put.index() == 2 ? 0 : 1;
    } else {
      const auto got = co_await any(all(gold_.get(2), coins_.get()), coins_.get(), patience());
      pocketed_ += std::array{3, 1, 0}.at(got.index());
    }
    EXPECT_LE(coins_.size(), 3);
    EXPECT_LE(gold_.amount(), 4);
    ++trades_;
    co_await patience();
  }

  void disturb() {
    ScriptHandle<>& trader = traders_.at(random_.between<std::size_t>(0, traders_.size() - 1));
    if (random_.chance(1, 2)) {
      trader.interrupt();
    } else {
      world_.cancel(trader.pid());
      trader = start(world_.root(), trade());
    }
  }

  Random random_;
  Resource stalls_{{.capacity = 2}};
  Store<Item> coins_{{.capacity = 3}};
  Level gold_{{.capacity = 4, .amount = 4}};
  std::int64_t pocketed_ = 0;
  int trades_ = 0;
  std::size_t errors_ = 0;
  std::array<ScriptHandle<>, 6> traders_;
  Scheduler world_;
};

TEST(SharingAtRandom, NothingVanishesInAnyOrderOfTies) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Market(seed, std::nullopt).expect_nothing_lost();
    Market(seed, seed).expect_nothing_lost();
  }
}

TEST(SharingAtRandom, TheSameSeedGivesTheSameRun) {
  EXPECT_EQ(Market(1, std::nullopt).trades(), Market(1, std::nullopt).trades());
  EXPECT_NE(Market(1, std::nullopt).trades(), Market(2, std::nullopt).trades());
}

}  // namespace
}  // namespace orrery::test
