// Reading and changing the payload and the count of a pending event.

#include "support/noting_world.h"

namespace orrery::test {
namespace {

class ByPid : public NotingWorld {
 protected:
  ByPid() {
    world.define_kind(burn, [this](int heat) { note(heat); },
                      {.on_end = [this](const Ending&, int heat) { note("end", heat); }});
    world.define_kind(chill, [](int) {});
  }

  const TypedKind<int> burn{"burn"};
  const TypedKind<int> chill{"chill"};
};

TEST_F(ByPid, ANewPayloadDoesNotMoveTheEvent) {
  const Pid first = world.after(1s, burn(1));
  world.after(1s, burn(2));
  EXPECT_EQ(world.payload(first, burn), 1);
  EXPECT_EQ(world.payload(first, chill), std::nullopt);
  EXPECT_TRUE(world.set_payload(first, burn(3)));
  EXPECT_EQ(world.payload(first), pack(3));
  world.run();
  EXPECT_EQ(take_notes(), "3@1, end3@1, 2@1, end2@1");
}

TEST_F(ByPid, TheRunningEventsPayloadIsForItsLaterCallsAndItsHook) {
  const TypedKind<int> grow("grow");
  world.define_kind(grow,
                    [&](Event& event, int size) {
                      EXPECT_TRUE(world.set_payload(event.pid(), grow(size * 2)));
                      EXPECT_EQ(event.payload(), pack(size * 2));
                      note(size);
                    },
                    {.on_end = [&](const Ending&, int size) { note("end", size); }});
  world.every(1s, grow(1), {.count = 3});
  world.run();
  EXPECT_EQ(take_notes(), "1@1, 2@2, 4@3, end8@3");
}

TEST_F(ByPid, APayloadOfAnyLengthIsFollowedByAZeroByte) {
  std::string expected;
  int checks = 0;
  const auto check = [&](std::string_view payload) {
    ++checks;
    EXPECT_EQ(std::string(payload.data(), payload.size() + 1), expected + '\0');
  };
  world.define_kind("text",
                    [&](Event& event) {
                      check(event.payload());
                      // The new bytes are part of the old.
                      event.set_payload(event.payload().substr(expected.size() / 2));
                      expected.erase(0, expected.size() / 2);
                      check(event.payload());
                    },
                    {.on_end = [&](const Ending& ending) { check(ending.payload); }});
  const std::string text = std::string(35, 'a') + std::string(35, 'b');
  for (std::size_t length = text.size(); length-- > 0;) {
    const std::string_view payload = std::string_view(text).substr(0, length);
    expected = payload;
    world.after(1s, Kind{"text", payload});
    world.run();
    expected = payload;
    world.set_payload(world.after(1s, Kind{"text", std::string(70 - length, 'c')}), payload);
    world.run();
  }
  EXPECT_EQ(checks, 70 * 6);
}

TEST_F(ByPid, APayloadIsRefusedToAClosureToAnotherKindAndBeyondTheLimit) {
  const Pid closure = world.after(1s, [] {});
  const Pid fire = world.after(1s, burn(1));
  EXPECT_EQ(world.payload(closure), std::nullopt);
  EXPECT_FALSE(world.set_payload(closure, "x"));
  EXPECT_FALSE(world.set_payload(fire, chill(2)));
  EXPECT_FALSE(world.set_payload(fire, std::string(max_payload_bytes + 1, 'x')));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("only an event of a kind"),
                                         HasSubstr("'burn', not 'chill'"), HasSubstr("limit")));
  EXPECT_EQ(world.payload(fire, burn), 1);
}

TEST_F(ByPid, APidOfNoEventIsNoError) {
  const Pid stale = world.every(1s, burn(1));
  world.cancel(stale);
  const Pid heir = world.every(1s, burn(2));
  for (const Pid pid : {stale, Pid(), Pid(UINT64_MAX - 1), world.add_clock().pid()}) {
    EXPECT_EQ(world.payload(pid), std::nullopt);
    EXPECT_EQ(world.payload(pid, burn), std::nullopt);
    EXPECT_FALSE(world.set_payload(pid, burn(3)));
    EXPECT_FALSE(world.set_calls_left(pid, 1));
  }
  EXPECT_EQ(world.payload(heir, burn), 2);
}

TEST_F(ByPid, ACountCanBeGivenChangedAndLifted) {
  const Pid pid = world.every(1s, [&](Event& event) { note(event.call()); }, {.count = 2});
  world.step();
  EXPECT_TRUE(world.set_calls_left(pid, std::nullopt));
  EXPECT_EQ(world.info(pid).value_or(EventInfo()).calls_left, std::nullopt);
  world.run_until(3s);
  EXPECT_TRUE(world.set_calls_left(pid, INT64_MAX));
  EXPECT_TRUE(world.set_calls_left(pid, 2));
  EXPECT_EQ(world.info(pid).value_or(EventInfo()).calls_left, 2);
  world.run_until(9s);
  EXPECT_EQ(take_notes(), "1@1, 2@2, 3@3, 4@4, 5@5");
}

TEST_F(ByPid, ACountLeavesOutTheCallThatIsRunningEvenTheLast) {
  world.every(1s,
              [&](Event& event) {
                note(event.call());
                if (event.call() == 2) event.rearm(5s);
                if (event.call() <= 2) world.set_calls_left(event.pid(), event.call());
              },
              {.count = 1});
  world.run_until(1min);
  EXPECT_EQ(take_notes(), "1@1, 2@2, 3@7, 4@8");
}

TEST_F(ByPid, ACountIsRefusedBelowOneAndToAOneShotEvent) {
  const Pid pid = world.every(1s, burn(1), {.count = 2});
  EXPECT_FALSE(world.set_calls_left(pid, 0));
  EXPECT_FALSE(world.set_calls_left(pid, -1));
  EXPECT_FALSE(world.set_calls_left(world.after(1s, [] {}), 2));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("cancel it"), HasSubstr("must be positive"),
                                         HasSubstr("not continuous")));
  world.run();
  EXPECT_EQ(take_notes(), "1@1, 1@2, end1@2");
}

}  // namespace
}  // namespace orrery::test
