// Saves that leave out a part of an actor, and imports of one.

#include "actor/actors_fixture.h"
#include "orrery/snapshot.h"

namespace orrery::test {
namespace {

/// The actor 'A' is in the transient stages of a chant, and has a step queued behind it.
class LostStages : public ActorsTest {
 protected:
  LostStages() {
    actors.define("chant", {.effect = [](Action& action) {
                    action.add_clock({.transient = true}).after(1min, [] {});
                  }});
    const Actor priest = actors.add('A');
    chant = queue(priest, "chant");
    queue(priest, "step");
    world.run_for(1s);
  }

  Actor reload() {
    const std::string bytes = save(world).value();
    actors.find('A').remove();
    EXPECT_EQ(load(world, bytes).status(), absl::OkStatus());
    return actors.find('A');
  }

  Pid chant;
};

TEST_F(LostStages, TheCommandEndsThoughItsActorIsStunnedFirst) {
  const Actor priest = reload();
  priest.stun(2s);
  world.run_for(1min);
  EXPECT_THAT(priest.queue(), IsEmpty());
  EXPECT_THAT(times, ElementsAre(4s));
}

TEST_F(LostStages, TwoSuchCommandsEachEndWhicheverIsWokenFirst) {
  Actor priest = actors.find('A');
  priest.cancel(chant);
  // It follows the step at once, and so has a higher priority than the one that interrupts it.
  const Pid first = queue(priest, "chant");
  queue(priest, "chant");
  world.run_for(2s);
  ASSERT_EQ(priest.interrupt(), first);
  world.run_for(1s);
  priest = reload();
  world.run_for(1s);
  EXPECT_THAT(priest.queue(), IsEmpty());
}

/// The actor 'A' is exported in mid-step. Ending its level runs a hook, ahead of the actor's own,
/// that imports it.
class ImportedActor : public ActorsTest {
 protected:
  ImportedActor() {
    const auto bring_back = [this](CancelReason) {
      status = import_clock(world.root(), bytes).status();
    };
    level.after(1h, [] {}, {.on_cancel = bring_back});
    original = actors.add('A', {.zone = level});
    queue(original, "step");
    bytes = export_clock(original.timers()).value();
  }

  Clock level = world.add_clock();
  Actor original;
  std::string bytes;
  absl::Status status = absl::UnknownError("the hook has not run");
};

TEST_F(ImportedActor, ItTakesThePlaceOfOneWhoseHookHasYetToRun) {
  original.clear();
  world.cancel(level.pid());
  EXPECT_EQ(status, absl::OkStatus());
  world.run();
  EXPECT_TRUE(actors.find('A'));
  EXPECT_EQ(log, "A");
}

TEST_F(ImportedActor, ItIsRefusedWhileTheLastOfItsIdHasCommandsToEnd) {
  world.cancel(level.pid());
  EXPECT_THAT(status, FailsWith("the last actor with id 65 is still ending"));
  EXPECT_EQ(import_clock(world.root(), bytes).status(), absl::OkStatus());
}

TEST_F(ActorsTest, AnImportedActorThatHeldTheRootStillDoes) {
  const Clock level = world.add_clock();
  const Actor original =
      actors.add('A', {.control = Control::turn_based, .zone = level, .holds = world.root()});
  const std::string bytes = export_clock(original.timers()).value();
  original.remove();
  ASSERT_TRUE(import_clock(level, bytes).ok());
  EXPECT_EQ(world.run_for(1s).reason, StopReason::waiting);
}

}  // namespace
}  // namespace orrery::test
