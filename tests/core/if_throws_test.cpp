#include <stdexcept>

#include "orrery/snapshot.h"
#include "support/noting_world.h"

namespace orrery::test {
namespace {

class Throwing : public NotingWorld {
 protected:
  Throwing() {
    world.define_kind("job",
                      [this](Event& event) {
                        note(event.call());
                        before_throwing(event);
                        throw std::runtime_error("jam");
                      },
                      {.on_end = noting_end("job")});
  }

  /// Checks that each call was reported.
  std::string play() {
    const RunResult result = world.run({.budget = 9});
    EXPECT_EQ(result.errors, result.events);
    EXPECT_THAT(take_errors(), ::testing::Each(HasSubstr("jam")));
    return take_notes();
  }

  std::function<void(Event&)> before_throwing = [](Event&) {};
};

TEST_F(Throwing, EndsAnEventByDefaultEvenOneThatArmedItself) {
  before_throwing = [](Event& event) { event.rearm(1s); };
  world.every(1s, Kind{"job"});
  world.after(2s, Kind{"job"}, {.self_armed = true});
  EXPECT_EQ(play(), "1@1, job threw@1, 1@2, job threw@2");
}

TEST_F(Throwing, CarryingOnKeepsThePhaseAndTheCountAlsoThroughASave) {
  world.every(2s, Kind{"job"}, {.count = 3, .if_throws = IfThrows::carry_on});
  ASSERT_TRUE(load(world, save(world).value()).ok());
  EXPECT_EQ(play(), "1@2, 2@4, 3@6, job threw@6");
}

TEST_F(Throwing, AOneShotEventCarriesOnOnlyIfItWasArmed) {
  before_throwing = [](Event& event) {
    if (event.now() == 1s) event.rearm(3s);
  };
  world.after(1s, Kind{"job"}, {.self_armed = true, .if_throws = IfThrows::carry_on});
  EXPECT_EQ(play(), "1@1, 1@4, job threw@4");
}

TEST_F(Throwing, CarryingOnDoesNotUndoACancel) {
  before_throwing = [&](Event& event) { world.cancel(event.pid()); };
  world.every(1s, Kind{"job"}, {.if_throws = IfThrows::carry_on});
  EXPECT_EQ(play(), "1@1, job cancelled@1");
}

}  // namespace
}  // namespace orrery::test
