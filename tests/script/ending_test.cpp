// Scripts that are cancelled, or lose, at awkward moments.

#include <memory>
#include <stdexcept>

#include "orrery/signal.h"
#include "orrery/store.h"
#include "orrery/wait.h"
#include "script/script_world.h"

namespace orrery::test {
namespace {

class Ending : public ScriptWorld {
 protected:
  Script<int> fetch() { co_return co_await store.get(); }

  Store<int> store;
  Signal<> stop;
};

TEST_F(Ending, ALambdaThatCancelsItselfAndReturnsHasSucceeded) {
  const auto script = launch([&]() -> Script<int> {
    world.cancel(co_await this_script::pid);
    co_return 7;
  });
  world.run();
  EXPECT_EQ(script.outcome(), Outcome::succeeded);
  EXPECT_THAT(script.result(), ::testing::Pointee(7));
}

TEST_F(Ending, AnExceptionFromASubroutineThatCancelledItsScriptIsReported) {
  const auto die = [&]() -> Script<> {
    world.cancel(co_await this_script::pid);
    throw std::runtime_error("no corpse");
  };
  const auto script = launch(noting_errors(die()));
  world.run();
  EXPECT_EQ(script.outcome(), Outcome::failed);
  EXPECT_THAT(notes, ::testing::IsEmpty());
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("no corpse")));
}

TEST_F(Ending, AParentOutlastsACancelledOperandWhoseDestructorCancelsIt) {
  Pid operand_pid;
  ScriptHandle<> script;
  const auto operand = [&]() -> Script<> {
    const OnExit last([&] { log += "o"; });
    const OnExit first([&] { world.cancel(script.pid()); });
    operand_pid = co_await this_script::pid;
    co_await any(just(1h));
  };
  script = launch([&]() -> Script<> {
    const OnExit guard([&] { log += "p"; });
    co_await any(operand(), 1h);
  });
  world.run_for(1ms);
  world.cancel(operand_pid);
  EXPECT_EQ(log, "op");
  EXPECT_EQ(script.outcome(), Outcome::cancelled);
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(Ending, TheOperandsOfALoserTakeNothing) {
  launch(just(any(just(any(fetch(), 1h)), stop)));
  world.run_for(1ms);
  store.try_put(1);
  stop.emit();
  world.run();
  EXPECT_EQ(store.try_get(), 1);
}

TEST_F(Ending, TheOperandsOfAnInterruptedScriptTakeNothing) {
  const auto script = launch(noting_errors(just(any(just(any(fetch(), 1h)), 1h))));
  world.run_for(1ms);
  store.try_put(1);
  script.interrupt();
  world.run();
  EXPECT_THAT(notes, ElementsAre("interrupted@1ms"));
  EXPECT_EQ(store.try_get(), 1);
}

TEST_F(Ending, AnOperandThatMakesItselfLoseStopsAtItsNextAwait) {
  store.try_put(1);
  const auto quitter = [&]() -> Script<int> {
    stop.emit();
    co_return co_await store.get();
  };
  const auto script = launch(just(any(quitter(), stop)));
  world.run();
  EXPECT_EQ(script.outcome(), Outcome::succeeded);
  EXPECT_EQ(store.try_get(), 1);
}

TEST_F(Ending, NothingIsGivenToALoserThatHasYetToBeUnwound) {
  Signal<> bell;
  const auto listen = [&]() -> Script<> { co_await bell; };
  launch(just(any(all(fetch(), listen()), stop)));
  world.run();
  stop.emit();
  store.try_put(1);
  EXPECT_EQ(store.try_get(), 1);
  EXPECT_EQ(bell.emit(), 0);
}

TEST_F(Ending, AnItemStaysWithItsOwnerIfTheStoreGoesAfterGrantingRoom) {
  using Gem = std::unique_ptr<int>;
  auto chest = std::make_unique<Store<Gem>>();
  Gem gem = std::make_unique<int>(3);
  launch(noting_errors(just(all(chest->put(std::move(gem)), 5ms))));
  world.at(1ms, [&] { chest.reset(); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("cannot wait for the store: it was destroyed@1ms"));
  EXPECT_THAT(gem, ::testing::Pointee(3));  // NOLINT(*-use-after-move): the case in hand
}

TEST_F(Ending, AllTakesNothingIfAnotherScriptTookAResultFirst) {
  const auto smith = launch([]() -> Script<std::unique_ptr<int>> {
    co_await 1ms;
    co_return std::make_unique<int>(3);
  });
  store.try_put(1);
  launch(just(smith));
  launch(noting_errors(just(all(store.get(), any(smith, 1h)))));
  world.run();
  EXPECT_THAT(notes, ElementsAre("the script's result has been moved to another@1ms"));
  EXPECT_EQ(store.try_get(), 1);
}

}  // namespace
}  // namespace orrery::test
