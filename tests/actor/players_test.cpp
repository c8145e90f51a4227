#include <memory>

#include "actor/actors_fixture.h"

namespace orrery::test {
namespace {

/// Players at a table, which stands still for them while the root goes on.
class Players : public WorldTest {
 protected:
  void open(ActorsOptions options = {}) {
    actors = std::make_unique<Actors>(world, std::move(options));
    actors->define("hit", {.recovery = 1s, .effect = [this](Action& action) {
                             log += static_cast<char>(action.actor().id());
                             times.push_back(world.now());
                           }});
  }
  Actor seat(char id, Control control, Priority priority = Priority::normal) {
    return actors->add(static_cast<ActorId>(id),
                       {.control = control, .zone = table, .holds = table, .priority = priority});
  }
  static void hit(const Actor& actor) { EXPECT_TRUE(actor.submit("hit").ok()); }
  [[nodiscard]] std::string awaited() const {
    std::string ids;
    for (const Actor& actor : actors->waiting()) ids += static_cast<char>(actor.id());
    return ids;
  }

  Clock table = world.add_clock();
  std::unique_ptr<Actors> actors;
};

TEST_F(Players, NoSimultaneousCommandStartsUntilEachHasOne) {
  open();
  const Actor a = seat('A', Control::simultaneous);
  const Actor b = seat('B', Control::simultaneous);
  world.run_for(5s);
  EXPECT_EQ(awaited(), "AB");
  hit(b);
  world.run_for(5s);
  EXPECT_EQ(awaited(), "A");
  EXPECT_EQ(log, "");
  hit(a);
  world.run_for(5s);
  EXPECT_EQ(log, "AB");
  EXPECT_THAT(times, ElementsAre(10s, 10s));
  EXPECT_EQ(awaited(), "AB");
}

TEST_F(Players, ThreeIdlePlayersShareOneTimeLimit) {
  open({.on_turn = hit, .idle_for = 1s, .turn_limit = 30s});
  for (const char id : {'A', 'B', 'C'}) seat(id, Control::simultaneous);
  world.run_for(45s);
  EXPECT_EQ(log, "ABC");
  EXPECT_THAT(times, ElementsAre(30s, 30s, 30s));
}

TEST_F(Players, ATurnThatRunsOutWithNothingChosenIsSpent) {
  open({.idle_for = 2s, .turn_limit = 30s});
  seat('A', Control::turn_based);
  world.run_for(40s);
  EXPECT_EQ(table.now(), 2s);
}

TEST_F(Players, ALimitOnTheRootIsReported) {
  open({.idle_for = 2s, .turn_limit = 30s});
  actors->add('A', {.control = Control::turn_based});
  world.run();
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("holds the root")));
}

TEST_F(Players, OneWhoLogsOutOnTheirTurnHoldsNobodyUp) {
  for (const Control control : {Control::turn_based, Control::simultaneous}) {
    actors.reset();
    open();
    const Actor a = seat('A', control);
    const Actor b = seat('B', control);
    world.run_for(1s);
    ASSERT_TRUE(a.waiting());
    a.timers().pause();
    for (int turn = 0; turn < 2; ++turn) {
      world.run_for(2s);
      EXPECT_EQ(awaited(), "B");
      hit(b);
    }
    world.run_for(500ms);
    EXPECT_EQ(std::exchange(log, ""), "BB");
    a.timers().resume();
    world.run_for(100ms);
    EXPECT_EQ(awaited(), "A");
  }
}

TEST_F(Players, ARoundGoesOnWithoutOneWhoIsRemoved) {
  open();
  const Actor a = seat('A', Control::simultaneous);
  const Actor b = seat('B', Control::simultaneous);
  world.run_for(1s);
  hit(b);
  a.remove();
  world.run_for(500ms);
  EXPECT_EQ(log, "B");
}

TEST_F(Players, WithTheTiesAPlayerGoesBeforeWhatTheySummoned) {
  open({.on_turn = hit});
  actors->define("summon", {.recovery = 1s, .effect = [this](Action& /*action*/) {
                              seat('M', Control::automatic).spend(1s);
                            }});
  const Actor player = seat('P', Control::turn_based, Priority::high);
  ASSERT_TRUE(player.submit("summon").ok());
  world.run_for(5s);
  EXPECT_EQ(table.now(), 1s);
  EXPECT_EQ(awaited(), "P");
  EXPECT_EQ(log, "");

  EXPECT_FALSE(player.set_priority(Priority::highest));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("highest")));
}

TEST_F(Players, AMonsterWhoseCommandIsRefusedActsAgain) {
  open({.on_turn = [](const Actor& who) { who.submit("bite").IgnoreError(); }, .idle_for = 1s});
  actors->define("bite", {.recovery = 1s,
                          .entry_check =
                              [this](const Action& /*action*/) {
                                return world.now() == 1s ? absl::AbortedError("not yet")
                                                         : absl::OkStatus();
                              },
                          .effect = [this](Action& /*action*/) { stamp()(); }});
  seat('M', Control::automatic);
  world.run_for(3s);
  EXPECT_THAT(times, ElementsAre(0s, 2s, 3s));
}

TEST_F(Players, AMonsterThatIsInterruptedOftenActsAgain) {
  open({.on_turn = [](const Actor& who) { EXPECT_TRUE(who.submit("dig").ok()); }});
  actors->define("dig", {.wind_up = 10s, .effect = [this](Action& /*action*/) { stamp()(); }});
  const Actor monster = seat('M', Control::automatic);
  for (int blow = 0; blow < 40; ++blow) {
    world.run_for(1s);
    EXPECT_TRUE(monster.interrupt());
  }
  world.run_for(10s);
  EXPECT_THAT(times, ElementsAre(50s));
}

TEST_F(Players, CancellingAnIdleActorsClockRemovesIt) {
  open();
  const Actor a = seat('A', Control::queued);
  a.timers().every(1s, say("poison"));
  EXPECT_TRUE(world.cancel(a.clock().pid()));
  world.run_for(5s);
  EXPECT_EQ(log, "");
  EXPECT_EQ(world.pending(), 0U);
  EXPECT_TRUE(seat('A', Control::queued));
}

TEST_F(Players, AnErrorHandlerMayDestroyTheActorsThatRefusedAnAdd) {
  open();
  Clock deep = table;
  for (std::size_t depth = 2; depth < max_clock_depth; ++depth) deep = deep.add_clock();
  world.set_error_handler([this](const absl::Status& /*error*/) { actors.reset(); });
  EXPECT_FALSE(actors->add('A', {.zone = deep}));
  EXPECT_EQ(actors, nullptr);
}

TEST_F(Players, NoTurnComesBetweenATurnAndItsEffect) {
  open({.on_turn = [this](const Actor& who) {
    log += static_cast<char>(who.id() - 'A' + 'a');
    if (who.id() == 'A') who.submit("dispel").IgnoreError();
  }});
  Pid last_stage;
  actors->define("channel", {.effect = [&](Action& action) {
                   last_stage = action.add_clock().after(1h, [] {});
                 }});
  actors->define("dispel", {.recovery = 1h,
                            .on_start = [&](const Action& /*action*/) { world.cancel(last_stage); },
                            .effect = [this](Action& /*action*/) { log += "A"; }});
  ASSERT_TRUE(seat('B', Control::automatic).submit("channel").ok());
  seat('A', Control::automatic).spend(1s);
  world.run_for(2s);
  EXPECT_EQ(log, "aAb");
}

}  // namespace
}  // namespace orrery::test
