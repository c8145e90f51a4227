#include "actor/actors_fixture.h"

namespace orrery::test {
namespace {

class Checks : public ActorsTest {
 protected:
  /// Logs how a command ended.
  auto tell_end() {
    return [this](const Action& /*action*/, Outcome outcome, const absl::Status& why) {
      log += std::string(1, std::string_view("SFC").at(static_cast<std::size_t>(outcome))) +
             std::string(why.message());
    };
  }
  auto in_reach() {
    return [this](const Action& /*action*/) {
      return here ? absl::OkStatus() : absl::AbortedError("gone");
    };
  }

  void define_channel(bool check_stages) {
    actors.define(
        "channel",
        {.recovery = 1s,
         .execution_check = in_reach(),
         .effect = [this](Action& action) { action.add_clock().every(1s, say("s"), {.count = 3}); },
         .check_every = 300ms,
         .check_stages = check_stages,
         .on_end = tell_end()});
    world.after(1100ms, [this] { here = false; });
  }

  bool here = true;
  Actor babs = actors.add('A');
};

TEST_F(Checks, AStartCheckFailsACommandWhenItsTurnComes) {
  actors.define("shoot", {.wind_up = 1s,
                          .recovery = 9s,
                          .effect = note(),
                          .start_check = in_reach(),
                          .on_end = tell_end()});
  queue(babs, "step");
  queue(babs, "shoot");
  queue(babs, "step");
  here = false;
  world.run();
  EXPECT_EQ(log, "AFgoneA");
  EXPECT_THAT(times, ElementsAre(1s, 2s));
}

TEST_F(Checks, ASpellWaitsForItsCooldownAndFeelsAHaste) {
  babs.clock().after(10s, [] {}, {.name = "cooldown"});
  actors.define("spell", {.effect = note(), .start_check = [this](Action& action) {
                            const auto left = world.remaining(babs.clock().find("cooldown"));
                            if (left) action.wait(*left);
                            return absl::OkStatus();
                          }});
  queue(babs, "spell");
  EXPECT_EQ(babs.readiness().state, Readiness::State::held_back);
  world.after(4s, [this] { babs.set_speed(200); });
  world.run();
  EXPECT_THAT(times, ElementsAre(7s));
}

TEST_F(Checks, ACommandCanBePutAheadOfOneThatIsHeldBack) {
  actors.define("spell", {.effect = note(), .start_check = [this](Action& action) {
                            action.wait(5s - world.now());
                            return absl::OkStatus();
                          }});
  queue(babs, "spell", "1");
  ASSERT_TRUE(babs.submit("step", "2", {.position = 0}).ok());
  world.run();
  EXPECT_EQ(log, "A2A1");
  EXPECT_THAT(times, ElementsAre(1s, 5s));
}

TEST_F(Checks, OnlyAStartCheckCanWait) {
  const auto wait = [](Action& action) { action.wait(5s); };
  actors.define("late", {.effect = wait});
  actors.define("barred", {.on_failure = [&](Action& action, const absl::Status&) { wait(action); },
                           .start_check = [](Action&) { return absl::AbortedError("barred"); }});
  queue(babs, "late");
  queue(babs, "barred");
  queue(babs, "step");
  world.run();
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("start_check"), HasSubstr("start_check")));
  EXPECT_THAT(times, ElementsAre(1s));
}

TEST_F(Checks, ThePeriodicCheckCanEndTheStages) {
  define_channel(true);
  queue(babs, "channel");
  queue(babs, "hit");
  world.run();
  EXPECT_EQ(log, "sFgoneA");
  EXPECT_THAT(times, ElementsAre(2200ms));
}

TEST_F(Checks, ByDefaultItLeavesThemAlone) {
  define_channel(false);
  queue(babs, "channel");
  world.run();
  EXPECT_EQ(log, "sssS");
}

TEST_F(Checks, ResubmittingMakesTheEntryCheckAgain) {
  actors.define("pick", {.wind_up = 10s, .entry_check = in_reach(), .effect = note()});
  const Pid pick = queue(babs, "pick");
  EXPECT_THAT(babs.resubmit(pick), FailsWith("no such suspended command"));
  world.run_for(4s);
  babs.interrupt();
  here = false;
  EXPECT_THAT(babs.resubmit(pick), FailsWith("gone"));
  EXPECT_EQ(babs.queue().at(0).state, CommandState::suspended);
  world.run_for(1s);
  here = true;
  EXPECT_TRUE(babs.resubmit(pick).ok());
  world.run();
  EXPECT_THAT(times, ElementsAre(11s));
}

TEST_F(Checks, EveryAcceptedCommandIsToldOnceHowItEnded) {
  actors.define("try", {.wind_up = 1s, .execution_check = in_reach(), .on_end = tell_end()});
  for (int count = 0; count < 4; ++count) queue(babs, "try");
  world.run_for(1s);
  here = false;
  world.run_for(1s);
  EXPECT_TRUE(babs.cancel("try").ok());
  babs.remove();
  world.run();
  EXPECT_EQ(log, "SFgoneCC");
}

TEST_F(Checks, QueuedCommandsGoOnWithANewDefinition) {
  EXPECT_FALSE(actors.define("step", {}));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("step")));
  queue(babs, "step");
  queue(babs, "step");
  world.run_for(500ms);
  const auto anew = [this](Action& action) {
    log += "new";
    note()(action);
  };
  EXPECT_TRUE(actors.define("step", {.wind_up = 3s, .effect = anew, .redefine = true}));
  world.run();
  EXPECT_EQ(log, "newAnewA");
  EXPECT_THAT(times, ElementsAre(1s, 4s));
}

TEST_F(Checks, AnEffectCanReplaceItsOwnCommand) {
  actors.define("reload", {.effect = [this, word = std::string(40, 'o')](Action& /*action*/) {
                  actors.define("reload", {.effect = note(), .redefine = true});
                  log += word.back();
                }});
  queue(babs, "reload");
  queue(babs, "reload");
  world.run();
  EXPECT_EQ(log, "oA");
}

TEST_F(Checks, AHandlerCanReplaceItsOwnKind) {
  world.define_kind("tick", [this, word = std::string(40, 'o')] {
    world.define_kind("tick", say("n"), {.redefine = true});
    log += word.back();
  });
  world.every(1s, Kind{"tick"}, {.count = 3});
  world.run();
  EXPECT_EQ(log, "onn");
}

TEST_F(Checks, ACooldownCanShareItsCommandsName) {
  actors.define("bolt", {.wind_up = 1s, .effect = [this](Action& action) {
                           log += "b";
                           action.actor().clock().after(
                               5s, [] {}, {.name = "bolt", .if_exists = IfExists::replace});
                         }});
  for (int count = 0; count < 3; ++count) queue(babs, "bolt");
  EXPECT_FALSE(babs.clock().find("bolt"));
  world.run();
  EXPECT_EQ(log, "bbb");
}

}  // namespace
}  // namespace orrery::test
