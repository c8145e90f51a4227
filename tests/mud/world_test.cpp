#include <chrono>
#include <cstdint>
#include <string>

#include "game/map.h"
#include "game/state.h"
#include "mud/village.h"

namespace mud {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

TEST(MudMap, EveryExitHasAWayBackAndEveryRoomCanBeReached) {
  for (std::size_t i = 0; i < room_count; ++i) {
    const auto here = static_cast<RoomId>(i);
    EXPECT_LE(moves_between(RoomId::square, here), 3U);
    for (const Exit& exit : room(here).exits) EXPECT_EQ(moves_between(exit.to, here), 1U);
  }
}

TEST(MudChase, EachRunsAtTheirOwnSpeed) {
  Village village;
  const ConnectionId ann = village.join("Ann");
  // A run is 6 s at speed 10. Bubba needs one, and Babs two.
  EXPECT_EQ(village.ms_until(ann, "Bubba flees east."), 7500);
  EXPECT_EQ(village.ms_until(ann, "Babs storms in"), 13'333 - 7500);
}

TEST(MudChase, BabsCatchesBubbaAgainAndAgain) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Village village({.seed = seed});
    const ConnectionId ann = village.join("Ann");
    for (int i = 0; i < 2; ++i) EXPECT_GT(village.ms_until(ann, "Babs catches Bubba"), 0) << seed;
  }
}

TEST(MudChase, SlowingBubbaGetsHimCaughtWhereHeStands) {
  Village village;
  const ConnectionId ann = village.join("Ann");
  village.type(ann, "slow bubba");
  // He would leave at 14.5 s. She needs two runs and a grab: 12.3 s at speed 10.
  EXPECT_EQ(village.ms_until(ann, "Babs catches Bubba"), 13'666);
}

TEST(MudSky, DawnAndDuskFollowTheSun) {
  Village village({.start = {.month = 12, .day = 21, .hour = 7}});
  const ConnectionId ann = village.join("Ann");
  EXPECT_THAT(village.type(ann, "look"), HasSubstr("It is dark"));
  EXPECT_EQ(village.ms_until(ann, "Dawn breaks"), 60'000);
  EXPECT_THAT(village.type(ann, "look"), HasSubstr("It is dawn"));
  EXPECT_EQ(village.ms_until(ann, "Dusk falls"), 8 * 60'000);
}

TEST(MudSky, ThunderComesOnlyInAStorm) {
  Village village;
  const ConnectionId ann = village.join("Ann");
  EXPECT_EQ(village.ms_until(ann, "Clouds roll in"), 60'000);
  ASSERT_GT(village.ms_until(ann, "a thunderstorm breaks"), 0);
  EXPECT_THAT(village.type(ann, "look"), HasSubstr("a thunderstorm is raging"));
  EXPECT_EQ(village.ms_until(ann, "thunder rattles"), 5000);
  ASSERT_GT(village.ms_until(ann, "The storm grumbles off"), 0);
  EXPECT_THAT(village.watch(ann, 59s), Not(HasSubstr("thunder")));
}

TEST(MudSky, LightningStartsFiresButRainStaysOutdoors) {
  Village village;
  const ConnectionId ann = village.join("Ann");
  const ConnectionId bob = village.join("Bob");
  village.type(bob, "west");
  EXPECT_THAT(village.watch(ann, 5h),
              HasSubstr("strikes the hay cart!\nThe hay cart catches fire"));
  const std::string indoors = village.read(bob);
  EXPECT_THAT(indoors, HasSubstr("thunder rattles"));
  EXPECT_THAT(indoors, Not(HasSubstr("starts to rain")));
  EXPECT_THAT(indoors, Not(HasSubstr("A bolt")));
}

TEST(MudHolidays, TheNewYearIsRungIn) {
  Village village({.start = {.year = 7, .month = 12, .day = 31, .hour = 23, .minute = 55}});
  EXPECT_EQ(village.ms_until(village.join("Ann"), "Happy New Year! The bells ring in Year 8."),
            5000);
}

TEST(MudHolidays, EachPlayerGetsOneGiftOnTheFourteenthOfFebruary) {
  Village village({.start = {.month = 2, .day = 13, .hour = 23, .minute = 58}});
  const ConnectionId ann = village.join("Ann");
  EXPECT_EQ(village.ms_until(ann, "one red rose"), 2000);
  village.hang_up(ann);
  EXPECT_THAT(village.type(village.join("Ann"), "finger"), HasSubstr("roses 1."));
  EXPECT_THAT(village.type(village.connect(), "Bob"), HasSubstr("one red rose"));
  village.wait(24min);
  EXPECT_THAT(village.type(village.join("Cy"), "finger"), HasSubstr("roses 0."));
}

TEST(MudSave, ALoadedWorldPlaysExactlyAsOneThatNeverStopped) {
  Village original({.start = {.month = 12, .day = 31, .hour = 22}, .seed = 3});
  const ConnectionId before = original.join("Ann");
  for (const char* line : {"fireball", "haste", "east", "fireball", "north", "slow"}) {
    original.type(before, line);
  }
  original.connect();
  ASSERT_THAT(original.watch(before, 4300ms), testing::EndsWith("between your palms.\n"));

  Village loaded(original.save());
  ASSERT_TRUE(loaded.load_status().ok()) << loaded.load_status();
  const ConnectionId after = loaded.join("Ann");
  for (const char* line : {"time", "queue", "finger", "look"}) {
    EXPECT_EQ(loaded.type(after, line), original.type(before, line));
  }
  const std::string future = original.watch(before, 1h);
  EXPECT_THAT(future, HasSubstr("The toll booth catches fire."));
  EXPECT_THAT(future, HasSubstr("Happy New Year!"));
  EXPECT_EQ(loaded.watch(after, 1h), future);
}

TEST(MudSave, FiresBurnOnWhileQueuesWaitForTheirPlayers) {
  Village original;
  const ConnectionId ann = original.join("Ann");
  original.type(ann, "fireball");
  original.type(ann, "east");
  ASSERT_GT(original.ms_until(ann, "catches fire"), 0);

  Village loaded(original.save());
  const ConnectionId bob = loaded.join("Bob");
  EXPECT_EQ(loaded.ms_until(bob, "The hay cart burns out"), 40'000);
  EXPECT_EQ(loaded.ms_until(loaded.join("Ann"), "You walk east."), 500 + 300);
}

// It was saved as the hay cart caught fire, with Ann about to walk east.
TEST(MudSave, AVersion1SaveCarriesOn) {
  Village loaded(orrery::read_file(FIXTURES "/version-1.save").value());
  ASSERT_EQ(loaded.load_status(), absl::OkStatus());
  EXPECT_EQ(loaded.ms_until(loaded.join("Bob"), "The hay cart burns out"), 40'000);
  const ConnectionId ann = loaded.join("Ann");
  EXPECT_THAT(loaded.type(ann, "finger"), HasSubstr("skill 125%"));
  EXPECT_EQ(loaded.ms_until(ann, "You walk east."), 500 + 300);
}

// At 0.5 s Ann hasted herself and Bob slowed Bubba, and at 1 s Bob slowed Ann. It was saved at
// 2.2 s, when Cy's fireball was 0.4 s from Bob.
std::string version_1_spells() {
  return orrery::read_file(FIXTURES "/version-1-spells.save").value();
}

TEST(MudSave, AVersion1SavesHasteAndSlowCarryOnAsEffects) {
  Village upgraded(version_1_spells());
  ASSERT_EQ(upgraded.load_status(), absl::OkStatus());
  Village saved_again(upgraded.save());
  for (Village* village : {&upgraded, &saved_again}) {
    village->wait(10s);
    const ConnectionId ann = village->join("Ann");
    EXPECT_EQ(village->type(ann, "affects"),
              "You are affected by:\n  haste, 28.3 s left\n  slow, 28.8 s left\n");
    EXPECT_THAT(village->type(ann, "finger"), HasSubstr("Life 100. Speed 10,"));
    village->wait(18'299ms);
    EXPECT_THAT(village->type(ann, "finger bubba"), HasSubstr("Speed 4,"));
    village->wait(1ms);
    EXPECT_THAT(village->type(ann, "finger bubba"), HasSubstr("Speed 8,"));
    EXPECT_EQ(village->ms_until(ann, "The haste spell wears off."), 10'000);
    EXPECT_THAT(village->type(ann, "finger"), HasSubstr("Speed 5,"));
    EXPECT_EQ(village->ms_until(ann, "The slow spell wears off."), 500);
    EXPECT_THAT(village->type(ann, "finger"), HasSubstr("Speed 10,"));
  }
}

TEST(MudSave, AVersion1SavesFireballLandsOnce) {
  Village loaded(version_1_spells());
  const ConnectionId bob = loaded.join("Bob");
  EXPECT_EQ(loaded.ms_until(bob, "Cy's fireball bursts!\nThe blast takes your eyebrows off."), 400);
  loaded.join("Cy");
  EXPECT_THAT(loaded.watch(bob, 5s), Not(HasSubstr("bursts")));
}

TEST(MudSave, AFightGoesOnWithItsPoisonCooldownsAndFireball) {
  Village original;
  const ConnectionId before = original.join("Ann");
  for (const char* line : {"kill bubba", "poison bubba", "poison", "fireball bubba"}) {
    original.type(before, line);
  }
  ASSERT_EQ(original.ms_until(before, "You hurl"), 3000);
  original.watch(before, 100ms);

  Village loaded(original.save());
  ASSERT_EQ(loaded.load_status(), absl::OkStatus());
  const ConnectionId after = loaded.join("Ann");
  for (const char* line : {"affects", "queue", "finger", "finger bubba"}) {
    EXPECT_EQ(loaded.type(after, line), original.type(before, line));
  }
  const std::string future = original.watch(before, 1min);
  EXPECT_THAT(future, HasSubstr("Bubba reels"));
  EXPECT_EQ(loaded.watch(after, 1min), future);
}

TEST(MudSave, DataThatIsNotTheGamesIsRefused) {
  const Village village;
  const auto error = [&](const std::string& data) {
    return Village(village.save_with(data)).load_status().ToString();
  };
  EXPECT_THAT(error("another game"), HasSubstr("not saved by this version"));
  EXPECT_THAT(error(encode({.characters = {{.skill = 0}}})), HasSubstr("character 0"));
  EXPECT_THAT(error(encode({.characters = {{.life = -1}}})), HasSubstr("character 0"));
  EXPECT_THAT(error(encode({}) + "x"), Not(HasSubstr("OK")));
}

}  // namespace
}  // namespace mud
