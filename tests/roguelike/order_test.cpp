// The order of turns: it is foretold, and neither real time nor a save disturbs it.
#include <orrery/bytes.h>
#include <orrery/snapshot.h>

#include <utility>

#include "forecast.h"
#include "player.h"
#include "rules.h"
#include "save.h"
#include "scenery.h"
#include "spells.h"

namespace rogue::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using What = Coming::What;

TEST(Forecast, ListsTurnsAndTheBombInOrder) {
  // After one turn. The zombie's turn at 2 was booked at 0, so it goes before the hero's.
  Player player({"", "#@#####h#Z"});
  player.type("b");
  EXPECT_THAT(forecast(player.game, 10),
              ElementsAre(Coming{What::action, 0, {}}, Coming{What::action, 1, turn / 3},
                          Coming{What::action, 2, turn}, Coming{What::action, 0, turn},
                          Coming{What::action, 1, turn}, Coming{What::action, 1, 5 * turn / 3},
                          Coming{What::action, 0, 2 * turn}, Coming{What::action, 1, 7 * turn / 3},
                          Coming{What::blast, 0, 3 * turn}, Coming{What::action, 2, 3 * turn}));
  EXPECT_THAT(player.screen(), HasSubstr("0.33 h hound"));
  EXPECT_THAT(player.screen(), HasSubstr("3.00 ( BOOM"));
}

TEST(Forecast, StopsWhereASpellEndsOrTheSunSets) {
  Player player({"", "#@"});
  player.type("f");
  player.wait(17);
  EXPECT_THAT(forecast(player.game, 10),
              ElementsAre(Coming{What::action, 0, {}}, Coming{What::action, 0, turn / 2},
                          Coming{What::haste_ends, 0, turn}));
  player.wait(2 + 49);
  EXPECT_THAT(forecast(player.game, 10),
              ElementsAre(Coming{What::action, 0, {}}, Coming{What::sunset, 0, turn}));
}

TEST(Forecast, ComesTrueAtEveryTurnThroughHasteAndSlow) {
  Player player({"", "#@#b#h#s#Z"});
  std::vector<std::pair<std::size_t, std::vector<Deed>>> promises;
  for (const char* opening : {"", "f", "s"}) {
    player.type(opening);
    for (int action = 0; action < 19; ++action) {
      std::vector<Deed> foretold;
      for (const Coming& coming : forecast(player.game, 10)) {
        if (coming.what != What::action) continue;
        foretold.push_back({coming.who, player.now() + coming.delay});
      }
      promises.emplace_back(player.deeds.size(), foretold);
      player.wait(1);
    }
    player.wait(5);
  }
  for (const auto& [first, foretold] : promises) {
    ASSERT_FALSE(foretold.empty());
    ASSERT_LE(first + foretold.size(), player.deeds.size());
    EXPECT_THAT(foretold, testing::ElementsAreArray(&player.deeds[first], foretold.size()));
  }
}

TEST(RealTime, WaterAndTorchesMoveWhileTheTurnClockStands) {
  Player player({"#*", "#@~#r"});
  player.type("b");
  const State before = player.game.state;
  const orrery::Date date = player.game.sky.date();
  std::string water;
  std::string torch;
  // The turn took 30 ms, so the frames begin at 30, 150, 300, 450, 600 and 750 ms.
  for (int frame = 0; frame < 6; ++frame) {
    water += player.shown({2, 1});
    torch += player.shown({1, 0});
    EXPECT_EQ(until_next_frame(player.game), frame == 0 ? 120ms : 150ms);
    player.game.world.run_for(until_next_frame(player.game));
  }
  EXPECT_EQ(torch, "*^*^**");
  EXPECT_EQ(water, "~~~~~~");
  player.game.world.run_for(600ms);
  EXPECT_EQ(player.shown({2, 1}), '-');

  EXPECT_EQ(player.game.world.run_for(24h).events, 0U);
  EXPECT_EQ(player.game.world.next_due(), std::nullopt);
  EXPECT_EQ(player.now(), turn);
  EXPECT_EQ(player.game.sky.date(), date);
  EXPECT_TRUE(player.game.state == before);
}

TEST(RealTime, ABlastDiesDownWithoutAKey) {
  Player player({"", "#@..."});
  player.type("blll");
  EXPECT_EQ(player.shown({1, 1}), '%');
  player.game.world.run_for(360ms);
  EXPECT_EQ(player.shown({1, 1}), '.');
}

TEST(RealTime, HowLongThePlayerThinksChangesNothing) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Player instant(seed);
    Player pondering(seed);
    orrery::Random pauses(seed);
    const std::string keys = "b" + random_keys(seed, 100);
    instant.type(keys);
    for (const char key : keys) {
      // Some keys come before the last turn has played out, and some long after.
      pondering.game.world.run_for(pauses.between(0us, pauses.chance(1, 2) ? turn : 1h));
      pondering.session.press(key);
    }
    pondering.type("");
    EXPECT_GT(instant.deeds.size(), 100U);
    EXPECT_EQ(pondering.deeds, instant.deeds);
    EXPECT_TRUE(pondering.game.state == instant.game.state);
  }
}

TEST(Seed, TheSameGivesTheSameGameAndAnotherDoesNot) {
  Player first(7);
  Player second(7);
  Player other(8);
  for (Player* player : {&first, &second, &other}) player->type(random_keys(0, 60));
  EXPECT_EQ(first.screen(), second.screen());
  EXPECT_EQ(first.deeds, second.deeds);
  EXPECT_TRUE(first.game.state == second.game.state);
  EXPECT_FALSE(first.game.state.levels[crypt] == other.game.state.levels[crypt]);
}

/// Saves, loads into a fresh world, and plays the same keys in both.
void expect_same_future(Player& original, std::string_view keys) {
  original.type("S");
  Player loaded;
  ASSERT_EQ(load(loaded.game, original.file), absl::OkStatus());
  EXPECT_EQ(forecast(loaded.game, 10), forecast(original.game, 10));
  original.deeds.clear();
  original.type(keys);
  loaded.type(keys);
  EXPECT_GT(original.deeds.size(), 20U);
  EXPECT_EQ(loaded.deeds, original.deeds);
  EXPECT_EQ(loaded.game.sky.date(), original.game.sky.date());
  EXPECT_TRUE(loaded.game.state == original.game.state);
}

TEST(Save, KeepsTheTurnOrderAndTheDice) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Player player(seed);
    player.type("..fs.b");
    expect_same_future(player, random_keys(seed, 80));
  }
}

/// The bomb went off before dusk, so it cannot have harmed the wraith.
void expect_rubble_and_a_wraith(const Player& player) {
  const State& state = player.game.state;
  EXPECT_EQ(state.hero().level, ruins);
  EXPECT_EQ((state.here().map[{3, 1}]), Tile::floor);
  EXPECT_TRUE(lit_bombs(player.game).empty());
  const Creature& newest = state.creatures.rbegin()->second;
  EXPECT_EQ(newest.species, Species::wraith);
  EXPECT_EQ(newest.health, 12);
}

TEST(Save, KeepsAHalfPickedLockAPausedFuseAndTheComingDusk) {
  Player player({"", "#@>#####h#."}, {"", "#<=.....r"});
  player.type("lb>lo");
  ASSERT_THAT(player.screen(), HasSubstr("Lock partly picked"));
  expect_same_future(player, "llo" + std::string(40, '.') + "h<..");
  EXPECT_TRUE(player.game.state.has_orrery);
  expect_rubble_and_a_wraith(player);
}

// It was saved where the test above saves.
TEST(Save, AVersion1SaveCarriesOn) {
  Player player;
  ASSERT_EQ(load(player.game, FIXTURES "/version-1.save"), absl::OkStatus());
  EXPECT_THAT(player.screen(), HasSubstr("Lock partly picked"));
  player.type("llo" + std::string(40, '.') + "h<..");
  EXPECT_TRUE(player.game.state.has_orrery);
  expect_rubble_and_a_wraith(player);
}

// In {"", "#@>####r"} above {"", "#<"}, after "lfsb>..": turn 4, with spells kept as named timers.
// The haste ends at 11. The rat's slow ends at 17.5, and the ruins were left at 2.5.
TEST(Save, AVersion1SavesSpellsCarryOnAsEffects) {
  Player player;
  ASSERT_EQ(load(player.game, FIXTURES "/version-1-spells.save"), absl::OkStatus());
  EXPECT_THAT(player.screen(), HasSubstr("Speed 200 (haste 7)"));
  EXPECT_EQ(speed_of(player.game, 1), 50);
  player.wait(13);
  EXPECT_EQ(speed_of(player.game, hero_id), 200);
  player.wait(1);
  EXPECT_EQ(player.now(), 11 * turn);
  EXPECT_THAT(player.screen(), HasSubstr("The haste wears off."));
  EXPECT_EQ(speed_of(player.game, hero_id), 100);

  player.type("<");
  EXPECT_THAT(player.screen(), HasSubstr("A bomb has gone off in The Ruins."));
  EXPECT_EQ(time_left(player.game, Spell::slow, 1), 11 * turn / 2);
  player.wait(6);
  EXPECT_EQ(speed_of(player.game, 1), 100);
}

TEST(Save, AnUpgradedSaveIsSavedAgainWhole) {
  Player player;
  ASSERT_EQ(load(player.game, FIXTURES "/version-1-spells.save"), absl::OkStatus());
  expect_same_future(player, "..<" + std::string(20, '.'));
}

TEST(Save, ABadFileIsExplainedAndChangesNothing) {
  Player player(1);
  player.type("S.");
  const State before = player.game.state;
  const std::string good = orrery::read_file(player.file).value();
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  Player stranded(1);
  stranded.game.state.hero().at = {-1, 99};
  stranded.type("S");

  for (const auto& [bytes, reason] :
       {std::pair<std::string, const char*>{good.substr(0, good.size() / 2), "truncated"},
        {flipped, "corrupt"},
        {orrery::save(player.game.world, {.data = orrery::pack("chess")}).value(), "another game"},
        {orrery::read_file(stranded.file).value(), "impossible"}}) {
    ASSERT_EQ(orrery::write_file(player.file, bytes), absl::OkStatus());
    EXPECT_THAT(load(player.game, player.file).ToString(), HasSubstr(reason));
    EXPECT_TRUE(player.game.state == before);
    EXPECT_EQ(player.now(), turn);
  }
}

TEST(Save, AsksBeforeReplacingAFileThatIsNotThisGames) {
  Player player({"", "#@"});
  ASSERT_EQ(orrery::write_file(player.file, "precious"), absl::OkStatus());
  player.type("S.S");
  EXPECT_EQ(orrery::read_file(player.file).value(), "precious");
  player.type("S");
  EXPECT_EQ(load(player.game, player.file), absl::OkStatus());
}

TEST(Save, AFailureIsShownAndQuittingStillAsks) {
  Player player({"", "#@"});
  Session session(player.game, player.file / "no such folder", false);
  session.press('S');
  EXPECT_THAT(player.screen(), HasSubstr("Not saved: "));
  session.press('q');
  EXPECT_FALSE(session.finished());
  session.press('q');
  EXPECT_TRUE(session.finished());
}

}  // namespace
}  // namespace rogue::test
