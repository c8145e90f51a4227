// A date schedule has what other events have: a typed payload, end hooks and choices.

#include <stdexcept>

#include "orrery/game_clock.h"
#include "orrery/snapshot.h"
#include "support/change_watcher.h"
#include "support/noting_world.h"

namespace orrery::test {
namespace {

/// A game day takes a second.
class DateSchedule : public NotingWorld {
 protected:
  DateSchedule() { define(); }

  void define(std::optional<IfMissed> if_missed = {}) {
    world.define_kind(rent,
                      [this](Event& event, int gold) {
                        note(gold);
                        if (gold == 0) throw std::runtime_error("broke");
                        event.set_payload(rent(gold + 1));
                      },
                      {.on_end =
                           [this](const Ending& ending, int gold) {
                             EXPECT_EQ(ending.clock, clock);
                             note(gold, " ", reason_text(ending.reason));
                           },
                       .if_missed = if_missed});
  }

  const TypedKind<int> rent{"rent"};
  std::optional<GameClock> holder{std::in_place, world.root(), GameClockOptions{.rate = 86'400}};
  GameClock& game = *holder;
  Pid clock = game.clock().pid();

  void TearDown() override {
    holder.reset();
    NotingWorld::TearDown();
  }
};

TEST_F(DateSchedule, ItsTypedPayloadIsReadReplacedAndSavedByPid) {
  const Pid pid = game.on(Every::day, rent(10));
  world.run_for(1s);
  EXPECT_EQ(world.payload(pid, rent), 11);
  EXPECT_TRUE(world.set_payload(pid, rent(20)));
  ASSERT_TRUE(load(world, save(world).value()).ok());
  EXPECT_EQ(world.payload(pid), pack(20));
  world.run_for(1s);
  world.cancel(pid);
  EXPECT_EQ(take_notes(), "10@1, 20@2, 21 cancelled@2");
  EXPECT_FALSE(world.set_payload(pid, rent(1)));
}

TEST_F(DateSchedule, HasNoCountAndTakesOnlyItsOwnKindsPayload) {
  const Pid pid = game.on(Every::day, rent(10));
  const Pid closure = game.on(Every::day, [] {});
  EXPECT_FALSE(world.set_calls_left(pid, 2));
  EXPECT_FALSE(world.set_payload(pid, TypedKind<int>("tax")(1)));
  EXPECT_FALSE(world.set_payload(closure, "x"));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("not continuous"), HasSubstr("not 'tax'"),
                                         HasSubstr("only an event of a kind")));
  EXPECT_EQ(world.payload(pid, rent), 10);
  EXPECT_EQ(world.payload(closure), std::nullopt);
}

TEST_F(DateSchedule, ItsOwnHookAndItsKindsAreToldEachReason) {
  for (const bool of_kind : {false, true}) {
    const auto ends = [&](int gold, const std::string& expected, const auto& end) {
      ASSERT_TRUE(game.set_date({1, 1, 1}).ok());
      const ScheduleOptions options{.name = "rent", .on_end = [&](const Ending& ending) {
                                      EXPECT_EQ(ending.clock, clock);
                                      log += reason_text(ending.reason);
                                    }};
      const auto closure = [gold] {
        if (gold == 0) throw std::runtime_error("broke");
      };
      const Date date{1, 1, 2};
      end(of_kind ? game.on(date, rent(gold), options) : game.on(date, closure, options));
      EXPECT_EQ(std::exchange(log, {}), expected);
      EXPECT_EQ(take_notes().find(expected) != std::string::npos, of_kind) << expected;
    };
    ends(1, "ran", [&](Pid) { world.run(); });
    ends(0, "threw", [&](Pid) { world.run(); });
    EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("broke")));
    ends(1, "cancelled", [&](Pid pid) { world.cancel(pid); });
    ends(1, "replaced", [&](Pid) {
      world.cancel(game.on(Every::day, [] {}, {.name = "rent", .if_exists = IfExists::replace}));
    });
    ends(1, "skipped", [&](Pid) { game.set_date({1, 1, 5}).IgnoreError(); });
    ends(1, "skipped", [&](Pid) { elapse(game.clock(), 5s, IfMissed::skip).IgnoreError(); });
  }
}

TEST_F(DateSchedule, EndsWithItsClock) {
  game.on(Every::day, rent(1), {.on_end = noting_end("own")});
  world.cancel(clock);
  EXPECT_EQ(take_notes(), "1 clock_ended@0, own clock_ended@0");
}

TEST_F(DateSchedule, IsDiscardedWithItsKindOrItsGameClock) {
  game.on(Every::day, rent(1), {.on_end = noting_end("own")});
  world.remove_kind("rent");
  EXPECT_EQ(take_notes(), "1 discarded@0, own discarded@0");
  define();
  game.on(Every::day, rent(2));
  game.on(Every::month, [] {},
          {.on_cancel = [&](CancelReason) { note("no"); }, .on_end = noting_end("closure")});
  holder.reset();
  EXPECT_EQ(take_notes(), "2 discarded@0, closure discarded@0");
}

TEST_F(DateSchedule, ADailyJobThatThrowsOnItsSecondDayCarriesOnIfItChoseTo) {
  for (const auto& [choice, expected] : {std::pair(IfThrows::end, 2), {IfThrows::carry_on, 7}}) {
    int calls = 0;
    const auto job = [&] {
      if (++calls == 2) throw std::runtime_error("jam");
    };
    const Pid pid = game.on(Every::day, job, {.if_throws = choice});
    world.run_for(7s);
    world.cancel(pid);
    EXPECT_EQ(calls, expected);
    EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("jam")));
  }
}

TEST_F(DateSchedule, CarryingOnIsSaved) {
  game.on(Every::day, rent(0), {.if_throws = IfThrows::carry_on});
  ASSERT_TRUE(load(world, save(world).value()).ok());
  world.run_for(2s);
  EXPECT_EQ(take_notes(), "0@1, 0@2");
  EXPECT_EQ(take_errors().size(), 2U);
}

TEST_F(DateSchedule, AnObserverCannotMakeOneOrSetTheDate) {
  const Pid pid = game.on(Every::day, rent(1));
  while_observing(world, [&] {
    EXPECT_FALSE(game.on(Every::hour, rent(5)));
    EXPECT_FALSE(game.on(Every::hour, [] {}));
    EXPECT_FALSE(world.set_payload(pid, rent(5)));
    EXPECT_FALSE(game.set_date({1, 2, 1}).ok());
    EXPECT_FALSE(game.run_until({1, 2, 1}));
    EXPECT_EQ(game.date(), Date());
  });
  EXPECT_THAT(take_errors(), ::testing::Each(HasSubstr("observer")));
  world.run_for(2s);
  EXPECT_EQ(take_notes(), "1@1, 2@2");
}

TEST_F(DateSchedule, DestroyingTheGameClockInAnObserverEndsTheProgramWithAMessage) {
  EXPECT_DEATH(while_observing(world, [&] { holder.reset(); }), "GameClock was destroyed");
}

}  // namespace
}  // namespace orrery::test
