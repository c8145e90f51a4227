#include <set>
#include <stdexcept>

#include "actor/timeline_fixture.h"

namespace orrery::test {
namespace {

class WastedTurns : public ActorTimeline {
 protected:
  void add_monster_that_does(Command command) {
    open({.on_turn = choosing("it"), .idle_for = 2s});
    actors->define("it", std::move(command));
    actors->add(1, {.control = Control::automatic});
  }
};

TEST_F(WastedTurns, AnOnStartThatThrowsCostsIdleFor) {
  add_monster_that_does({.on_start = [](const Action&) { throw std::runtime_error("oops"); }});
  EXPECT_EQ(notes_until(5s), "ask1@0, ask1@2, ask1@4");
  EXPECT_THAT(take_errors(), AllOf(testing::SizeIs(3), testing::Each(HasSubstr("oops"))));
}

TEST_F(WastedTurns, AnExecutionThatFailsInNoTimeCostsIdleFor) {
  add_monster_that_does({.execution_check = refuse});
  EXPECT_EQ(notes_until(5s), "ask1@0, ask1@2, ask1@4");
}

TEST_F(WastedTurns, AFailedStartCheckCostsIdleFor) {
  add_monster_that_does({.start_check = refuse});
  EXPECT_EQ(notes_until(5s), "ask1@0, ask1@2, ask1@4");
}

TEST_F(WastedTurns, OneWhoOnlyTakesFreeActionsGoesOnLater) {
  // The limit falls on a turn or on a command, according to the length of the chain.
  for (const std::uint32_t limit : {10U, 11U}) {
    int errors = 0;
    Scheduler small(
        {.on_error = [&](const absl::Status&) { ++errors; }, .zero_delay_limit = limit});
    Actors monsters(small, {.on_turn = [](const Actor& it) { submit(it, "nod"); }, .idle_for = 2s});
    std::set<Time> instants;
    monsters.define("nod", {.effect = [&](Action&) { instants.insert(small.now()); }});
    monsters.add(1, {.control = Control::automatic});
    small.run_until(5s);
    EXPECT_THAT(instants, ElementsAre(0s, 2s, 4s)) << limit;
    EXPECT_GE(errors, 3);
  }
}

TEST_F(WastedTurns, WithoutIdleForAFailedStartCheckPutsItToSleep) {
  open({.on_turn = choosing("balk")});
  const Actor monster = actors->add(1, {.control = Control::automatic});
  EXPECT_EQ(notes_until(5s), "ask1@0");
  EXPECT_THAT(dump(world.root()), HasSubstr("actor 1, asleep"));
  monster.spend(1s);
  EXPECT_EQ(notes_until(60s), "ask1@6");
}

TEST_F(WastedTurns, TheHooksOfAFailedStartCheckMaySubmitAFallback) {
  actors->define("try",
                 {.on_failure = [](Action& it, const absl::Status&) { submit(it.actor(), "hit"); },
                  .start_check = refuse,
                  .on_end = [](const Action& it, Outcome,
                               const absl::Status&) { submit(it.actor(), "nod"); }});
  submit(actors->add(1), "try");
  EXPECT_EQ(notes_until(5s), "hit1@0, nod1@1");
}

TEST_F(WastedTurns, AFallbackThatAlwaysFailsIsStoppedByTheZeroDelayLimit) {
  int tries = 0;
  int depth = 0;
  int deepest = 0;
  actors->define(
      "try", {.start_check = refuse, .on_end = [&](const Action& it, Outcome, const absl::Status&) {
                deepest = std::max(deepest, ++depth);
                if (++tries < 1000) it.actor().submit("try").IgnoreError();
                --depth;
              }});
  submit(actors->add(1), "try");
  world.run_for(5s);
  EXPECT_LT(tries, 1000);
  EXPECT_EQ(deepest, 1);
  EXPECT_THAT(take_errors(), testing::Not(IsEmpty()));
}

TEST_F(WastedTurns, ASuspendedCommandGivesWayOnlyWhenAllAreSuspended) {
  open({.queue_cap = 2});
  const Actor monster = actors->add(1, {.control = Control::automatic});
  submit(monster, "dig");
  world.run_for(1s);
  monster.interrupt();
  const Pid second = submit(monster, "dig");
  EXPECT_THAT(monster.submit("hit"), FailsWith("the queue is full"));
  world.run_for(1s);
  monster.interrupt();
  const Pid third = submit(monster, "hit");
  std::vector<Pid> queued;
  for (const QueueEntry& entry : monster.queue()) queued.push_back(entry.pid);
  EXPECT_THAT(queued, testing::UnorderedElementsAre(second, third));
}

}  // namespace
}  // namespace orrery::test
