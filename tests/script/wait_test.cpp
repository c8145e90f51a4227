// Signals, any and all.

#include "orrery/wait.h"

#include <functional>
#include <memory>
#include <stdexcept>

#include "orrery/signal.h"
#include "orrery/store.h"
#include "script/script_world.h"

namespace orrery::test {
namespace {

class Waits : public ScriptWorld {
 protected:
  Script<int> worker(int id, Time delay) {
    const OnExit guard([this, id] { note("end ", id); });
    co_await delay;
    co_return id;
  }

  Script<> listen(const char* name) {
    const std::string word = co_await shout;
    note(name, " ", word);
  }

  Script<> listen_for(Time limit) {
    const auto heard = co_await any(shout, limit);
    note(heard.index() == 0 ? std::get<0>(heard) : "silence");
  }

  Signal<std::string> shout;
  Signal<> bell;
};

TEST_F(Waits, ASignalWakesThoseWaitingInOrderAndNoneInsideEmit) {
  EXPECT_EQ(shout.emit("early"), 0);
  launch(listen("a"));
  launch(listen("b"));
  world.run_for(5ms);
  EXPECT_EQ(world.next_due(), std::nullopt);
  EXPECT_EQ(shout.emit("thief"), 2);
  EXPECT_EQ(shout.emit("again"), 0);
  EXPECT_THAT(notes, IsEmpty());
  world.run();
  EXPECT_THAT(notes, ElementsAre("a thief@5ms", "b thief@5ms"));
}

TEST_F(Waits, AListenerOnAPausedClockHearsWhenItResumes) {
  const Clock zone = world.add_clock();
  start(zone, listen("a"));
  world.at(1ms, [&] { zone.pause(); });
  world.at(2ms, [&] { shout.emit("thief"); });
  world.at(9ms, [&] { zone.resume(); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("a thief@9ms"));
}

TEST_F(Waits, ACancelledOrInterruptedListenerIsNotCounted) {
  const auto cancelled = launch(listen("a"));
  const auto interrupted = launch(noting_errors(listen("b")));
  world.run();
  world.cancel(cancelled.pid());
  interrupted.interrupt();
  EXPECT_EQ(shout.emit("thief"), 0);
  world.run();
  EXPECT_THAT(notes, ElementsAre("interrupted@0ms"));
}

TEST_F(Waits, ReschedulingAListenerDoesNotEndItsWait) {
  const auto script = launch(listen("a"));
  world.run();
  world.reschedule(script.pid(), 1ms);
  world.at(4ms, [&] { shout.emit("thief"); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("a thief@4ms"));
}

TEST_F(Waits, DestroyingASignalBreaksItsWaitsButNotWhatItHasSent) {
  auto signal = std::make_unique<Signal<int>>();
  const auto hear = [&]() -> Script<> {
    const int value = co_await *signal;
    note(value);
  };
  const Clock zone = world.add_clock();
  start(zone, noting_errors(hear()));
  world.run();
  zone.pause();
  signal->emit(5);
  launch(noting_errors(hear()));
  world.run();
  launch(noting_errors(just(any(*signal))));
  signal.reset();
  zone.resume();
  world.run();
  EXPECT_THAT(notes, ::testing::UnorderedElementsAre("5@0ms", HasSubstr("signal was destroyed"),
                                                     HasSubstr("signal was destroyed")));
}

TEST_F(Waits, AnyGivesATimeoutAndLeavesNothingBehind) {
  launch(listen_for(3ms));
  launch(listen_for(50ms));
  world.at(7ms, [&] { EXPECT_EQ(shout.emit("thief"), 1); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("silence@3ms", "thief@7ms"));
  EXPECT_EQ(world.now(), 7ms);
}

TEST_F(Waits, WhateverHappensFirstInAnInstantWins) {
  launch(listen_for(5ms), {.priority = Priority::high});
  launch(listen_for(5ms), {.priority = Priority::low});
  world.at(5ms, [&] { shout.emit("thief"); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("silence@5ms", "thief@5ms"));
}

TEST_F(Waits, ATimeoutFollowsTheClockAndItsPid) {
  start(world.add_clock({.rate = {1, 2}}), listen_for(5ms));
  const auto hurried = launch(listen_for(1h));
  world.at(1ms, [&] { world.reschedule(hurried.pid(), 2ms); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("silence@3ms", "silence@10ms"));
}

TEST_F(Waits, TheShortestDelayWinsAndOfEqualsTheLeftmost) {
  const auto script = launch([]() -> Script<std::size_t> {
    const auto first = co_await any(never, 9ms, 4ms, 4ms);
    co_return first.index();
  });
  world.run();
  EXPECT_EQ(*script.result(), 2);
  EXPECT_EQ(world.now(), 4ms);
}

TEST_F(Waits, AllGivesEveryValueWhenTheLastIsReady) {
  const auto other = launch(worker(1, 2ms));
  launch([&]() -> Script<> {
    const auto values = co_await all(shout, 6ms, worker(2, 4ms), other, 3ms);
    note(std::get<0>(values), std::get<2>(values), std::get<3>(values));
  });
  world.at(1ms, [&] { shout.emit("first"); });
  world.at(5ms, [&] { shout.emit("second"); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("end 1@2ms", "end 2@4ms", "first21@6ms"));
}

TEST_F(Waits, ALosingScriptIsCancelledButOneBehindAHandleRunsOn) {
  const auto other = launch(worker(1, 9ms));
  launch([&]() -> Script<> {
    const auto first = co_await any(other, worker(2, 8ms), worker(3, 2ms));
    note("won ", std::get<2>(first));
  });
  world.run();
  EXPECT_THAT(notes, ElementsAre("end 3@2ms", "end 2@2ms", "won 3@2ms", "end 1@9ms"));
}

TEST_F(Waits, AnOperandRunsUnderItsParentsOptions) {
  launch(just(any(worker(1, 1h))), {.name = "quest", .priority = Priority::low, .transient = true});
  world.run_for(1ms);
  const std::vector<EventInfo> events = world.root().events();
  ASSERT_EQ(events.size(), 2);
  for (const EventInfo& event : events) {
    EXPECT_EQ(event.name, "quest");
    EXPECT_EQ(event.priority, Priority::low);
    EXPECT_TRUE(event.transient);
  }
}

TEST_F(Waits, AnInnerAnyWithdrawsItsLosersAtOnce) {
  launch([&]() -> Script<> {
    const auto values = co_await all(any(worker(1, 1h), bell), 9ms);
    note("winner ", std::get<0>(values).index());
  });
  world.at(2ms, [&] { bell.emit(); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("end 1@2ms", "winner 1@9ms"));
}

TEST_F(Waits, TheFirstExceptionEndsAnAll) {
  const auto thrower = []() -> Script<> {
    co_await 2ms;
    throw std::runtime_error("boom");
  };
  launch(noting_errors(just(all(worker(1, 1h), thrower(), thrower()))));
  world.run();
  EXPECT_THAT(notes, ElementsAre("end 1@2ms", "boom@2ms"));
}

TEST_F(Waits, VectorsOfOperands) {
  launch([&]() -> Script<> {
    std::vector<Script<int>> scripts;
    std::vector<ScriptHandle<int>> handles;
    for (int id = 1; id <= 2; ++id) {
      scripts.push_back(worker(id, 3ms - id * 1ms));
      handles.push_back(launch(worker(id * 10, 9ms - id * 1ms)));
    }
    const std::vector<int> ids = co_await all(std::move(scripts));
    EXPECT_THAT(ids, ElementsAre(1, 2));
    const auto first = co_await any(handles);
    note(first.first, " gave ", first.second);
  });
  world.run();
  EXPECT_THAT(notes,
              ElementsAre("end 2@1ms", "end 1@2ms", "end 20@7ms", "1 gave 20@7ms", "end 10@8ms"));
}

TEST_F(Waits, AVectorOfSignalsHoldsReferences) {
  Signal<int> north;
  Signal<int> south;
  launch([&]() -> Script<> {
    const std::vector gates{std::cref(north), std::cref(south)};
    const auto [gate, raiders] = co_await any(gates);
    note(gate, ":", raiders);
  });
  world.at(2ms, [&] { south.emit(9); });
  world.run();
  EXPECT_THAT(notes, ElementsAre("1:9@2ms"));
}

TEST_F(Waits, AllOfNothingIsReadyAndAnyOfNothingIsBroken) {
  const auto script = launch(just(all(std::vector<Time>())));
  launch(noting_errors(just(any(std::vector<Time>()))));
  world.run();
  EXPECT_EQ(script.outcome(), Outcome::succeeded);
  EXPECT_THAT(notes, ElementsAre(HasSubstr("nothing to wait for")));
}

TEST_F(Waits, AWaitCanBeAwaitedOnce) {
  const auto twice = []() -> Script<> {
    auto wait = any(1ms);
    co_await std::move(wait);
    co_await std::move(wait);  // NOLINT(*-use-after-move,*.Move): the case in hand
  };
  launch(noting_errors(twice()));
  world.run();
  EXPECT_THAT(notes, ElementsAre(HasSubstr("awaited before@1ms")));
}

TEST_F(Waits, ALosingScriptTakesNothingAfterTheWinnerIsKnown) {
  Store<int> left;
  Store<int> right;
  const auto fetch = [](Store<int>& store) -> Script<int> { co_return co_await store.get(); };
  const auto script = launch(just(any(fetch(left), fetch(right))));
  world.run();
  left.try_put(1);
  right.try_put(2);
  world.run();
  EXPECT_EQ(script.outcome(), Outcome::succeeded);
  EXPECT_EQ(left.size(), 0);
  EXPECT_EQ(right.try_get(), 2);
}

TEST_F(Waits, AnOperandMayCancelItsAncestorAndGoOnUsingItsFrame) {
  for (const bool returns : {false, true}) {
    log.clear();
    Pid top;
    const auto inner = [&](const std::string& local) -> Script<> {
      const OnExit guard([&] { log += local; });
      world.cancel(top);
      log += local;
      if (!returns) co_await 1ms;
    };
    const auto middle = [&](const std::string& local) -> Script<> {
      const OnExit guard([&] { log += "m"; });
      co_await any(just(1h), inner(local));
    };
    const auto script = launch([&]() -> Script<> {
      const std::string local = "i";
      const OnExit guard([&] { log += "t"; });
      co_await all(middle(local));
    });
    top = script.pid();
    world.run();
    EXPECT_EQ(log, "iimt");
    EXPECT_EQ(script.outcome(), Outcome::cancelled);
    EXPECT_EQ(world.pending(), 0);
  }
}

TEST_F(Waits, ALosersDestructorMayCancelTheScript) {
  Store<int> store;
  ScriptHandle<> script;
  const auto loser = [&]() -> Script<> {
    const OnExit guard([&] { world.cancel(script.pid()); });
    co_await 1h;
  };
  script = launch(just(any(loser(), store.get())));
  world.at(1ms, [&] { store.try_put(4); });
  world.run();
  EXPECT_EQ(script.outcome(), Outcome::cancelled);
  EXPECT_EQ(store.try_get(), 4);
}

}  // namespace
}  // namespace orrery::test
