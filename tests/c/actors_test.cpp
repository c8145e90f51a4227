#include <array>

#include "c/c_fixture.h"

namespace orrery::test {
namespace {

struct Game {
  Log* log;
  int mana = 1;
};

Game& game_of(void* data) { return *static_cast<Game*>(data); }

void record(OrreryScheduler* world, const OrreryAction* action, void* data, const char* what) {
  game_of(data).log->push_back(stamped(
      world, std::to_string(action->actor) + " " + what + " " + action->name + action->args));
}

void does(OrreryScheduler* world, const OrreryAction* action, void* data) {
  record(world, action, data, "does");
}

const char* has_mana(OrreryScheduler* /*world*/, const OrreryAction* /*action*/, void* data) {
  return game_of(data).mana > 0 ? nullptr : "You have no mana.";
}

class CActors : public CTest {
 protected:
  /// Adds actor 0, and the command "walk" with a wind-up of 10 s.
  void start(const OrreryActorsOptions* options = nullptr) {
    EXPECT_DONE(orrery_enable_actors(world, options, &game, nullptr));
    EXPECT_DONE(orrery_add_actor(world, 0, nullptr));
    define("walk", WITH(OrreryCommand, .wind_up = 10 * second, .effect = does));
  }
  void define(const char* name, const OrreryCommand* command) {
    EXPECT_DONE(orrery_define_command(world, name, command, &game, nullptr));
  }
  OrreryPid submit(const char* name, const char* args = nullptr) {
    OrreryPid pid = 0;
    EXPECT_DONE(orrery_actor_submit(world, 0, name, args, &pid));
    return pid;
  }
  /// Each entry as its number, command, state and finish.
  Log queue() {
    Log lines;
    const auto show = [](const OrreryQueueEntry* entry, void* context) {
      const std::array states{" waiting ", " in progress ", " suspended "};
      log_of(context).push_back(
          std::to_string(entry->number) + " " + entry->name + entry->args +
          states.at(static_cast<std::size_t>(entry->state)) +
          (entry->finish == ORRERY_NEVER ? "never" : std::to_string(entry->finish / second)));
    };
    EXPECT_DONE(orrery_actor_list_queue(world, 0, show, &lines));
    return lines;
  }

  Game game{&log};
};

TEST_F(CActors, TheQueueViewCountsExpectedStages) {
  start();
  EXPECT_DONE(orrery_define_command(
      world, "chant", WITH(OrreryCommand, .wind_up = 2 * second, .expected_stages = 3 * second),
      nullptr, nullptr));
  submit("chant");
  EXPECT_DONE(orrery_run_for(world, second, nullptr, nullptr));
  EXPECT_THAT(queue(), ElementsAre("1 chant in progress 5"));
  OrreryTime left = 0;
  const auto note = [](const OrreryQueueEntry* entry, void* context) {
    *static_cast<OrreryTime*>(context) = entry->left;
  };
  EXPECT_DONE(orrery_actor_list_queue(world, 0, note, &left));
  EXPECT_EQ(left, 4 * second);
}

TEST_F(CActors, TwoFireballsWithManaForOnePassEntryAndTheSecondFailsAtExecution) {
  start();
  const auto cast = [](OrreryScheduler* scheduler, const OrreryAction* action, void* data) {
    EXPECT_EQ(action->failure, nullptr);
    --game_of(data).mana;
    does(scheduler, action, data);
  };
  const auto fizzle = [](OrreryScheduler* scheduler, const OrreryAction* action, void* data) {
    record(scheduler, action, data, action->failure);
  };
  define("burn",
         WITH(OrreryCommand, .wind_up = 2 * second, .recovery = second, .entry_check = has_mana,
              .execution_check = has_mana, .effect = cast, .on_failure = fizzle));
  submit("burn", " orc");
  submit("burn", " elf");
  run_until(9 * second);
  EXPECT_THAT(log, ElementsAre("0 does burn orc@2", "0 You have no mana. burn elf@5"));
  EXPECT_EQ(orrery_actor_submit(world, 0, "burn", "", nullptr), ORRERY_FAILED_PRECONDITION);
  EXPECT_STREQ(orrery_message(world), "You have no mana.");
}

TEST_F(CActors, AWatchedWindUpFailsEarly) {
  start();
  define("chant", WITH(OrreryCommand, .wind_up = 9 * second, .execution_check = has_mana,
                       .on_start = does, .on_failure = does, .check_every = 2 * second));
  submit("chant");
  run_until(3 * second);
  game.mana = 0;
  run_until(20 * second);
  EXPECT_THAT(log, ElementsAre("0 does chant@0", "0 does chant@4"));
}

TEST_F(CActors, AFullQueueRefusesAllButImmediateCommands) {
  start(WITH(OrreryActorsOptions, .queue_cap = 1));
  define("who", WITH(OrreryCommand, .effect = does, .immediate = true));
  submit("walk");
  failed(orrery_actor_submit(world, 0, "walk", "", nullptr), ORRERY_RESOURCE_EXHAUSTED, "full");
  failed(orrery_actor_submit(world, 0, "fly", "", nullptr), ORRERY_NOT_FOUND, "no command 'fly'");
  EXPECT_EQ(submit("who"), 0U);
  EXPECT_THAT(log, ElementsAre("0 does who@0"));
}

TEST_F(CActors, TheQueueViewFollowsSpeedZoneAndStun) {
  start(WITH(OrreryActorsOptions, .normal_speed = 10));
  submit("walk", " north");
  submit("walk", " east");
  EXPECT_THAT(queue(), ElementsAre("1 walk north in progress 10", "2 walk east waiting 20"));
  int speed = 0;
  EXPECT_DONE(orrery_actor_set_speed(world, 0, 20));
  EXPECT_DONE(orrery_actor_speed(world, 0, &speed));
  EXPECT_EQ(speed, 20);
  EXPECT_THAT(queue(), ElementsAre("1 walk north in progress 5", "2 walk east waiting 10"));
  EXPECT_DONE(orrery_actor_move_to(world, 0, add_clock(WITH(OrreryClockOptions, .rate = {1, 4}))));
  EXPECT_DONE(orrery_actor_stun(world, 0, 3 * second));
  EXPECT_DONE(orrery_actor_stun(world, 0, second));
  EXPECT_DONE(orrery_actor_spend(world, 0, second));
  run_until(60 * second);
  EXPECT_THAT(log, ElementsAre("0 does walk north@28", "0 does walk east@48"));
}

TEST_F(CActors, AQueueCanBeEditedInterruptedAndResumed) {
  start();
  const OrreryPid first = submit("walk", " a");
  submit("walk", " b");
  const OrreryPid last = submit("walk", " c");
  EXPECT_DONE(orrery_actor_reorder(world, 0, last, 0));
  failed(orrery_actor_reorder(world, 0, first, 2), ORRERY_NOT_FOUND, "no movable command");
  EXPECT_DONE(orrery_actor_cancel(world, 0, "2"));
  failed(orrery_actor_cancel(world, 0, "2"), ORRERY_NOT_FOUND, "there is no entry '2'");
  run_until(4 * second);

  OrreryPid disturbed = 0;
  EXPECT_DONE(orrery_actor_interrupt(world, 0, &disturbed));
  EXPECT_EQ(disturbed, first);
  EXPECT_THAT(queue(), ElementsAre("3 walk c in progress 14", "1 walk a suspended never"));
  EXPECT_DONE(orrery_actor_resume(world, 0, first));
  failed(orrery_actor_resume(world, 0, last), ORRERY_NOT_FOUND, "no suspended command");
  EXPECT_THAT(queue(), ElementsAre("3 walk c in progress 14", "1 walk a waiting 20"));
  std::size_t cleared = 0;
  EXPECT_DONE(orrery_actor_clear(world, 0, &cleared));
  EXPECT_EQ(cleared, 2U);
}

TEST_F(CActors, AnInterruptionCanCancelACommand) {
  start();
  define("aim", WITH(OrreryCommand, .wind_up = second, .on_cancel = does,
                     .if_interrupted = ORRERY_IF_INTERRUPTED_CANCEL));
  submit("aim");
  EXPECT_DONE(orrery_actor_interrupt(world, 0, nullptr));
  EXPECT_THAT(log, ElementsAre("0 does aim@0"));
  EXPECT_THAT(queue(), IsEmpty());
}

TEST_F(CActors, AnEffectCanRepeatAndChangeItsComputedRecovery) {
  start();
  const auto by_args = [](OrreryScheduler*, const OrreryAction* action, void*) {
    return std::stoi(action->args) * second;
  };
  const auto dig = [](OrreryScheduler* scheduler, const OrreryAction* action, void* data) {
    does(scheduler, action, data);
    if (action->repeats < 2) orrery_action_repeat(scheduler);
    if (action->repeats == 1) orrery_action_set_recovery(scheduler, 0);
  };
  define("dig", WITH(OrreryCommand, .wind_up_of = by_args, .recovery_of = by_args, .effect = dig));
  submit("dig", "3");
  run_until(60 * second);
  EXPECT_THAT(log, ElementsAre("0 does dig3@3", "0 does dig3@9", "0 does dig3@12"));
  refused(orrery_action_repeat(world), ORRERY_FAILED_PRECONDITION, "no command's effect");
}

TEST_F(CActors, ACheckInsideAnEffectCannotChangeThatEffectsAction) {
  start();
  const auto meddle = [](OrreryScheduler* scheduler, const OrreryAction*, void*) -> const char* {
    EXPECT_EQ(orrery_action_repeat(scheduler), ORRERY_FAILED_PRECONDITION);
    return "No.";
  };
  const auto order = [](OrreryScheduler* scheduler, const OrreryAction* action, void*) {
    orrery_actor_submit(scheduler, action->actor, "meddle", nullptr, nullptr);
    EXPECT_EQ(orrery_action_set_recovery(scheduler, 0), ORRERY_OK);
  };
  define("meddle", WITH(OrreryCommand, .entry_check = meddle));
  define("order", WITH(OrreryCommand, .wind_up = second, .effect = order));
  submit("order");
  run_until(9 * second);
  EXPECT_EQ(std::exchange(reports, {}).size(), 1U);
}

TEST_F(CActors, AnEffectsSubQueueKeepsItsCommandInProgress) {
  start();
  const auto throw_it = [](OrreryScheduler* scheduler, const OrreryAction*, void*) {
    OrreryPid flight = 0;
    orrery_action_add_clock(scheduler, WITH(OrreryClockOptions, .rate = {2, 1}), &flight);
    orrery_after(scheduler, flight, 4 * second, note("lands"), nullptr, nullptr);
  };
  define("throw", WITH(OrreryCommand, .wind_up = second, .effect = throw_it));
  submit("throw");
  submit("walk");
  run_until(60 * second);
  EXPECT_THAT(log, ElementsAre("lands@3", "0 does walk@13"));
}

TEST_F(CActors, OneThatDiesInItsOwnCommandLosesItsQueueAndTimers) {
  start();
  const auto die = [](OrreryScheduler* scheduler, const OrreryAction* action, void* data) {
    EXPECT_EQ(orrery_actor_remove(scheduler, action->actor), ORRERY_OK);
    does(scheduler, action, data);
  };
  define("die", WITH(OrreryCommand, .wind_up = 6 * second, .effect = die));
  OrreryPid timers = 0;
  OrreryPid clock = 0;
  orrery_actor_set_speed(world, 0, 200);
  EXPECT_DONE(orrery_actor_timers(world, 0, &timers));
  EXPECT_DONE(orrery_actor_clock(world, 0, &clock));
  orrery_every(world, timers, 2 * second, say("poison"), nullptr, nullptr);
  orrery_after(world, clock, 2 * second, say("hurried"), nullptr, nullptr);
  submit("die", " of a long and lingering illness");
  submit("walk");
  run_until(60 * second);
  EXPECT_THAT(log,
              ElementsAre("hurried@1", "poison@2", "0 does die of a long and lingering illness@3"));
  failed(orrery_actor_submit(world, 0, "walk", "", nullptr), ORRERY_NOT_FOUND, "no actor 0");
  failed(orrery_actor_remove(world, 0), ORRERY_NOT_FOUND, "no actor 0");
  refused(orrery_actor_set_speed(world, 0, 1), ORRERY_NOT_FOUND, "no actor 0");
}

TEST_F(CActors, MonstersActWhileThePlayerIsAwaited) {
  const auto think = [](OrreryScheduler* scheduler, OrreryActorId actor, void*) {
    orrery_actor_submit(scheduler, actor, "walk", nullptr, nullptr);
  };
  const auto prompt = [](OrreryScheduler* scheduler, OrreryActorId actor, void* data) {
    game_of(data).log->push_back(stamped(scheduler, std::to_string(actor) + " waits"));
  };
  start(WITH(OrreryActorsOptions, .on_turn = think, .on_wait = prompt));
  const OrreryPid zone = add_clock(WITH(OrreryClockOptions, .rate = {1, 2}));
  EXPECT_DONE(orrery_add_actor(
      world, 7,
      WITH(OrreryActorOptions, .speed = 500, .control = ORRERY_CONTROL_AUTOMATIC, .zone = zone)));
  failed(orrery_next_actor(world, second, nullptr), ORRERY_NOT_FOUND, "no actor waiting");
  EXPECT_DONE(orrery_actor_set_control(world, 0, ORRERY_CONTROL_TURN_BASED, 0));
  OrreryActorId next = 99;
  EXPECT_DONE(orrery_next_actor(world, ORRERY_NEVER, &next));
  EXPECT_EQ(next, 0U);
  submit("walk");
  OrreryRunResult result{};
  EXPECT_DONE(orrery_run_until(world, 60 * second, nullptr, &result));
  EXPECT_EQ(result.reason, ORRERY_STOP_WAITING);
  EXPECT_THAT(log, ElementsAre("0 waits@1", "7 does walk@4", "7 does walk@8", "0 does walk@11",
                               "0 waits@11"));
}

TEST_F(CActors, BadOptionsLeaveThemDisabled) {
  int destroyed = 0;
  refused(
      orrery_enable_actors(world, WITH(OrreryActorsOptions, .normal_speed = -1), &destroyed, count),
      ORRERY_INVALID_ARGUMENT, "normal_speed is -1");
  EXPECT_EQ(destroyed, 1);
  start();
  refused(orrery_add_actor(world, 0, nullptr), ORRERY_FAILED_PRECONDITION, "already an actor");
  refused(orrery_actor_set_control(world, 0, 3, 0), ORRERY_INVALID_ARGUMENT, "control is 3");
}

}  // namespace
}  // namespace orrery::test
