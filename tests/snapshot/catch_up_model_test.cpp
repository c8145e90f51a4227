// A level that is left and catches up with `IfMissed::run`, against one that was never paused.

#include "orrery/actors.h"
#include "orrery/game_clock.h"
#include "orrery/random.h"
#include "orrery/snapshot.h"
#include "support/text.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

/// A level whose events and monsters change it at random, and note each call.
class BusyLevel {
 public:
  explicit BusyLevel(std::uint64_t seed) : streams_(world, seed) {
    world.define_kind("meddle", [this](Event& event) {
      note(support::cat(event.payload(), " #", event.call(), " at ", event.now().count()));
      meddle();
    });
    const auto bite = [this](Action& action) {
      note(support::cat("bite ", action.actor().id()));
      meddle();
    };
    actors_.define("bite", {.wind_up = 1s, .recovery = 2s, .effect = bite});
    for (int each = 0; each < 4; ++each) {
      any_clock().add_clock({.name = "room", .rate = any_rate(), .check_every = each % 2 * 700ms});
      any_clock().every(2s, Kind{"meddle", "drawn"}, {.tags = {"t"}, .up_to = 9s});
      any_clock().every((each + 2) * 1s, Kind{"meddle", "steady"});
    }
    for (ActorId id = 0; id < 3; ++id) {
      actors_.add(id, {.control = Control::automatic, .zone = any_clock()});
    }
    game_.on(DatePattern{.minute = 7}, Kind{"meddle", "bell"});
  }

  [[nodiscard]] Clock level() const { return world.find_clock("level"); }

  Scheduler world{{.on_error = [](const absl::Status& error) { ADD_FAILURE() << error; }}};
  std::vector<std::string> calls;

 private:
  Random& random() { return streams_["level"]; }
  Rate any_rate() { return {random().between(2, 5), 3}; }
  Time any_delay() { return random().between(0, 8) * 500ms; }
  Clock any_clock() {
    Clock clock = level();
    while (true) {
      std::vector<Clock> rooms = clock.children();
      std::erase_if(rooms, [](const Clock& each) { return each.name() != "room"; });
      const auto choice = random().between<std::size_t>(0, rooms.size());
      if (choice == rooms.size()) return clock;
      clock = rooms[choice];
    }
  }

  void note(const std::string& text) {
    calls.push_back(support::cat(text, " @", level().now().count()));
  }

  void meddle() {
    const Clock clock = any_clock();
    const bool room = clock != level();
    const Actor monster = actors_.find(random().between<ActorId>(0, 2));
    const int choice = random().between(0, 15);
    const Time delay = any_delay();
    if (choice < 3) clock.after(delay, Kind{"meddle", "once"}, {.tags = {"u"}});
    if (choice == 3) clock.cancel_tagged("u", Reach::subtree);
    if (choice == 4) clock.delay_tagged("t", delay, Reach::subtree);
    if (choice == 5) monster.set_speed(random().between(50, 200));
    if (choice == 6) monster.stun(delay);
    if (choice == 7) monster.move_to(clock);
    if (choice == 8 && room) clock.set_rate(any_rate());
    if (choice == 9 && room) clock.delay(delay);
    if (choice == 10 && room) clock.paused() ? clock.resume() : clock.pause();
    if (choice == 11 && room) clock.jump(delay);
    if (choice == 12 && clock.paused()) {
      EXPECT_EQ(catch_up(clock), absl::OkStatus());
    }
  }

  RandomStreams streams_;
  Actors actors_{world,
                 {.on_turn = [](const Actor& actor) { actor.submit("bite").IgnoreError(); }}};
  GameClock game_{world.add_clock({.name = "level", .rate = {2, 3}})};
};

class CatchingUpAgainstNoPause : public ::testing::TestWithParam<int> {};

TEST_P(CatchingUpAgainstNoPause, MakesTheSameCallsAtTheSameTimes) {
  const auto seed = static_cast<std::uint64_t>(GetParam());
  BusyLevel steady(seed);
  BusyLevel left(seed);
  Random random(seed, "visits");
  const auto pass = [&] {
    const Time time = random.between(0s, 15s);
    steady.world.run_for(time);
    left.world.run_for(time);
  };
  const auto come_back = [&] { EXPECT_EQ(catch_up(left.level()), absl::OkStatus()); };
  for (int visit = 0; visit < 8; ++visit) {
    pass();
    left.level().pause();
    pass();
    if (random.chance(1, 3)) {
      ASSERT_TRUE(load(left.world, save(left.world).value()).ok());
    }
    if (random.chance(1, 2)) {
      come_back();
    } else {
      left.world.after(0s, come_back);
      left.world.run_for(0s);
    }
    ASSERT_EQ(left.level().now(), steady.level().now());
    ASSERT_EQ(left.calls, steady.calls) << "visit " << visit;
  }
  EXPECT_GT(steady.calls.size(), 30U);
}

// However the rooms' rates change meanwhile, what was put off lands where it should.
TEST_P(CatchingUpAgainstNoPause, LeavesEventsInPhaseOrFrozen) {
  constexpr Time period = 1300ms;
  BusyLevel left(static_cast<std::uint64_t>(GetParam()));
  left.level().pause();
  struct Probe {
    Clock room;
    Pid once, skip, freeze;
  };
  std::vector<Probe> probes;
  std::vector<Clock> rooms = left.level().children();
  while (!rooms.empty()) {
    const Clock room = rooms.back();
    rooms.pop_back();
    if (room.name() != "room") continue;
    std::ranges::copy(room.children(), std::back_inserter(rooms));
    const auto add = [&](IfMissed choice) {
      return room.every(period, [] {}, {.if_missed = choice});
    };
    probes.push_back({room, add(IfMissed::once), add(IfMissed::skip), add(IfMissed::freeze)});
  }
  left.world.run_for(60s);
  ASSERT_EQ(catch_up(left.level()), absl::OkStatus());
  ASSERT_EQ(probes.size(), 4U);
  for (const Probe& probe : probes) {
    const auto due = [&](Pid pid) { return left.world.info(pid).value().due; };
    const Time next = (probe.room.now() / period + 1) * period;
    for (const Time time : {due(probe.once), due(probe.skip)}) {
      EXPECT_EQ(time % period, 0s);
      // It is earlier on a room that stands still or waits for a check, and so owes a call.
      EXPECT_LE(time, next);
      EXPECT_GT(probe.room.due_on(time, left.level()), left.level().now());
    }
    EXPECT_EQ(due(probe.freeze), probe.room.now() + period);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, CatchingUpAgainstNoPause, ::testing::Range(0, 20));

}  // namespace
}  // namespace orrery::test
