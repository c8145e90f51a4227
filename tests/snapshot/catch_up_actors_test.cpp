#include "orrery/actors.h"
#include "orrery/game_clock.h"
#include "orrery/observer.h"
#include "snapshot/left_level.h"

namespace orrery::test {
namespace {

/// Automatic actors bite: 10 s of wind-up and 20 s of recovery.
class LevelWithActors : public LeftLevel {
 protected:
  LevelWithActors() {
    const auto land = [this](Action& action) { note(action.name(), action.actor().id()); };
    actors.define("bite", {.wind_up = 10s, .recovery = 20s, .effect = land});
    actors.define("step", {.recovery = 30s, .effect = land});
  }

  Actor add(ActorId id, Control control) {
    return actors.add(id, {.control = control, .zone = level, .holds = level});
  }
  static void submit(const Actor& actor, std::string_view command) {
    EXPECT_EQ(actor.submit(command).status(), absl::OkStatus());
  }

  /// A monster that has bitten at 10 s is left from 15 s to 100 s, and then watched until 135 s.
  std::string monster_under(IfMissed choice, Time stun = {}) {
    level = dungeon.add_clock({.name = "level"});
    const Actor monster = add(1, Control::automatic);
    world.run_for(15s);
    if (stun > 0s) monster.stun(stun);
    take_notes();
    leave_for(85s);
    come_back(choice);
    note("back");
    world.run_for(35s);
    world.cancel(level.pid());
    return take_notes();
  }

  Actors actors{world, {.on_turn = [](const Actor& actor) { submit(actor, "bite"); }}};
};

TEST_F(LevelWithActors, AnAutomaticActorUnderEachChoice) {
  EXPECT_EQ(monster_under(IfMissed::run), "bite1@40, bite1@70, bite1@100, back@100, bite1@130");
  EXPECT_EQ(monster_under(IfMissed::once), "bite1@100, back@100, bite1@130");
  EXPECT_EQ(monster_under(IfMissed::skip), "back@100, bite1@110");
  EXPECT_EQ(monster_under(IfMissed::freeze), "back@100, bite1@125");
}

TEST_F(LevelWithActors, AStunThatEndsMeanwhileIsOverUnlessFrozen) {
  EXPECT_EQ(monster_under(IfMissed::run, 20s),
            "bite1@45, bite1@75, back@100, bite1@105, bite1@135");
  EXPECT_EQ(monster_under(IfMissed::once, 20s), "bite1@100, back@100, bite1@130");
  EXPECT_EQ(monster_under(IfMissed::skip, 20s), "back@100, bite1@110");
  EXPECT_EQ(monster_under(IfMissed::freeze, 20s), "back@100, bite1@130");
}

TEST_F(LevelWithActors, ASpeedThatChangesMeanwhileDoesNotMoveTheEnd) {
  const Actor monster = add(1, Control::automatic);
  world.run_for(15s);
  monster.set_speed(200);
  level.after(50s, [&] { monster.set_speed(100); }, {.if_missed = IfMissed::run});
  take_notes();
  leave_for(85s);
  come_back(IfMissed::once);
  world.run_for(30s);
  EXPECT_EQ(take_notes(), "bite1@100, bite1@130");
}

TEST_F(LevelWithActors, AStunThatOutlastsItEndsOnTime) {
  for (const IfMissed choice : {IfMissed::run, IfMissed::once, IfMissed::skip}) {
    EXPECT_EQ(monster_under(choice, 90s), "back@100, bite1@115");
  }
}

TEST_F(LevelWithActors, AFrozenStunCanBeSavedAndCuredAndLeavesTheRecovery) {
  add(1, Control::automatic);
  world.run_for(15s);
  actors.find(1).stun(60s);
  leave_for(85s);
  come_back(IfMissed::freeze);
  reload();
  const Actor monster = actors.find(1);
  EXPECT_EQ(monster.readiness().state, Readiness::State::stunned);
  EXPECT_EQ(monster.readiness().left, 60s);
  EXPECT_TRUE(monster.end_stun());
  EXPECT_EQ(monster.readiness().left, 15s);
}

TEST_F(LevelWithActors, SkippingCancelsAWindUpAndTheActorGoesOn) {
  add(1, Control::automatic);
  world.run_for(5s);
  leave_for(95s);
  come_back(IfMissed::skip);
  world.run_for(10s);
  EXPECT_EQ(take_notes(), "bite1@110");
}

TEST_F(LevelWithActors, PlayersWhoAreAwaitedAreStillAwaitedAfterwards) {
  for (const Control control : {Control::turn_based, Control::simultaneous}) {
    for (const IfMissed choice :
         {IfMissed::run, IfMissed::once, IfMissed::skip, IfMissed::freeze}) {
      SCOPED_TRACE(support::cat(static_cast<int>(control), " ", static_cast<int>(choice)));
      world.cancel(level.pid());
      level = dungeon.add_clock({.name = "level"});
      add(1, control);
      add(2, control);
      world.run_for(100s);
      come_back(choice);
      reload();
      world.run_for(1h);
      EXPECT_TRUE(actors.find(1).waiting());
      for (const ActorId id : {1U, 2U}) {
        submit(actors.find(id), "step");
        world.run_for(0s);
      }
      EXPECT_THAT(take_notes(), ::testing::AnyOf("step1@100, step2@100", "step2@100, step1@100"));
      world.run_for(1h);
      EXPECT_EQ(level.now(), 130s);
    }
  }
}

TEST_F(LevelWithActors, APlayerDoesWhatItHasQueuedAndThenWaitsWhileMonstersGoOn) {
  const Actor player = add(1, Control::turn_based);
  add(2, Control::automatic);
  submit(player, "step");
  submit(player, "step");
  leave_for(95s);
  come_back();
  world.run_for(1h);
  EXPECT_EQ(take_notes(), "step1@0, bite2@10, step1@30, bite2@40, bite2@70");
  EXPECT_TRUE(player.waiting());
  EXPECT_EQ(level.now(), 95s);
}

TEST_F(LevelWithActors, AMissedCallCanStunAPlayerWhoWaits) {
  const Actor player = add(1, Control::turn_based);
  level.after(90s, [&] { player.stun(30s); });
  leave_for(100s);
  come_back();
  world.run_for(1h);
  EXPECT_TRUE(player.waiting());
  EXPECT_EQ(level.now(), 120s);
}

TEST_F(LevelWithActors, AStunFromAMissedCallCanBeCuredAfterwards) {
  const Actor player = add(1, Control::turn_based);
  level.after(90s, [&] { player.stun(30s); });
  leave_for(100s);
  come_back();
  EXPECT_TRUE(player.end_stun());
  world.run_for(1h);
  EXPECT_TRUE(player.waiting());
  EXPECT_EQ(level.now(), 100s);
}

TEST_F(LevelWithActors, TheStairsBringTheLevelUpToDateButNotThePlayerWhoTakesThem) {
  for (const bool move_first : {false, true}) {
    level = dungeon.add_clock({.paused = true});
    add(2, Control::automatic);
    const Clock above = dungeon.add_clock();
    const auto descend = [&](Action& action) {
      if (move_first) action.actor().move_to(level);
      come_back();
      if (!move_first) action.actor().move_to(level);
      above.pause();
    };
    actors.define("descend", {.recovery = 7s, .effect = descend, .redefine = true});
    const Actor player = actors.add(1, {.zone = above});
    world.run_for(95s);
    player.timers().every(4s, noting("poison"));
    player.set_control(Control::turn_based);
    submit(player, "descend");
    EXPECT_EQ(actors.next(), player);
    EXPECT_EQ(take_notes(), "bite2@10, bite2@40, bite2@70, poison@99, bite2@100");
    EXPECT_EQ(level.now(), 102s);
    world.cancel(level.pid());
  }
}

TEST_F(LevelWithActors, ACommandQueuedBehindTheStairsIsNotSkipped) {
  const auto descend = [&](Action& action) {
    come_back(IfMissed::skip);
    action.actor().move_to(level);
  };
  actors.define("descend", {.effect = descend});
  const Actor player = actors.add(1, {.zone = dungeon});
  leave_for(100s);
  submit(player, "descend");
  submit(player, "step");
  world.run_for(0s);
  EXPECT_EQ(take_notes(), "step1@100");
}

TEST_F(LevelWithActors, WithOnceAMonthCostsNoMoreThanAMinute) {
  struct Counter : Observer {
    using Observer::Observer;
    void before_event(const Event& /*event*/) override { ++calls; }
    void on_change(const Change& /*change*/) override { ++changes; }
    int calls = 0;
    int changes = 0;
  };
  world.define_kind("link", [](Event& event) { event.clock().after(1s, Kind{"link"}); });
  const auto cost_of = [&](Time away) {
    level = dungeon.add_clock();
    GameClock game(level);
    game.on(Every::minute, [] {});
    level.every(1s, [] {});
    level.add_clock({.rate = {7, 3}}).every(1s, [] {});
    level.after(1s, [](Event& event) { event.rearm(1s); }, {.self_armed = true});
    level.after(1s, Kind{"link"});
    add(1, Control::automatic);
    leave_for(away);
    const Counter counter(world);
    come_back(IfMissed::once);
    const std::pair cost(counter.calls, counter.changes);
    world.cancel(level.pid());
    return cost;
  };
  const std::pair<int, int> minute = cost_of(1min);
  // One call for each of the first four, two links, and the monster's turn and bite.
  EXPECT_EQ(minute.first, 8);
  EXPECT_EQ(cost_of(30 * 24h), minute);
}

}  // namespace
}  // namespace orrery::test
