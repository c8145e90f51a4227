// Scripted keys in small dungeons. A monster that is walled in takes its turns and harms nobody.
#include "rules.h"

#include "player.h"
#include "spells.h"

namespace rogue::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Speed, EachMonsterActsInProportionToIt) {
  Player player({"", "#@#Z#s#r#h#b"});
  player.wait(20);
  EXPECT_EQ(player.now(), 20 * turn);
  const auto count = [&](orrery::ActorId id) { return player.deeds_of(id, {}, 20 * turn); };
  EXPECT_THAT((std::array{count(0), count(1), count(2), count(3), count(4), count(5)}),
              ElementsAre(20, 10, 16, 20, 30, 40));
}

TEST(Speed, AHoundBitesThreeTimesInTwoTurns) {
  Player player({"", "#@h"});
  player.wait(1);
  EXPECT_EQ(player.health(), 20 - 2 * 2);
  player.wait(1);
  EXPECT_EQ(player.health(), 20 - 3 * 2);
}

TEST(Haste, GivesTwentyActionsInTenTurns) {
  Player player({"", "#@#r"});
  player.type("f");
  EXPECT_THAT(player.screen(), HasSubstr("Speed 200 (haste 10)"));
  player.wait(18);
  EXPECT_EQ(player.now(), 19 * turn / 2);
  EXPECT_EQ(speed_of(player.game, hero_id), 200);
  player.wait(1);
  EXPECT_EQ(player.now(), 10 * turn);
  EXPECT_EQ(speed_of(player.game, hero_id), 100);
  EXPECT_EQ(player.deeds_of(1, {}, 10 * turn), 10);
}

TEST(Haste, ASecondPotionLengthensItButDoesNotStack) {
  Player player({"", "#@!"});
  player.type("lff");
  EXPECT_EQ(speed_of(player.game, hero_id), 200);
  EXPECT_EQ(time_left(player.game, Spell::haste, hero_id), 19 * turn);
}

TEST(Slow, HalvesTheFourNearestMonstersForSixteenTurns) {
  Player player({"", "#@#h#r#r#r#r"});
  player.type("s");
  player.wait(19);
  EXPECT_EQ(player.deeds_of(1, {}, 16 * turn), 12);
  EXPECT_EQ(player.deeds_of(4, {}, 16 * turn), 8);
  EXPECT_EQ(player.deeds_of(5, {}, 16 * turn), 16);
  EXPECT_EQ(player.deeds_of(1, 16 * turn, 20 * turn), 6);
}

TEST(Slow, VenomStretchesTheActionThatIsUnderWay) {
  Player player({"", "#@s"});
  player.type("l");
  EXPECT_EQ(player.now(), 2 * turn);
  EXPECT_THAT(player.screen(), HasSubstr("Speed 50 (slow 2)"));
  player.type("f");
  EXPECT_EQ(player.now(), 3 * turn);
  EXPECT_EQ(speed_of(player.game, hero_id), 100);
}

TEST(Mending, AMonsterRegainsAPointEveryTwentyTurnsFromItsFirstWound) {
  Player player({"", "#@Z"});
  player.type("ll");
  player.game.state.hero().at = {9, 9};
  player.wait(17);
  EXPECT_EQ(player.game.state.creatures.at(1).health, 12 - 2 * 3);
  player.wait(1);
  EXPECT_EQ(player.game.state.creatures.at(1).health, 12 - 2 * 3 + 1);
}

TEST(Bomb, BurnsForFourTurnsAndSparesWhoeverIsThreeStepsAway) {
  Player player({"", "#@...", "", "#Z#", "", "#r"});
  player.type("bll");
  EXPECT_EQ(player.shown({1, 1}), '1');
  EXPECT_THAT(player.screen(), HasSubstr("Fuse 1"));
  EXPECT_EQ(player.game.actors.all().size(), 3U);
  player.type("l");
  EXPECT_THAT(player.screen(), HasSubstr("The bomb explodes! The zombie dies."));
  EXPECT_EQ(player.game.actors.all().size(), 2U);
  EXPECT_EQ(player.health(), 20);
  const Map& map = player.game.state.here().map;
  EXPECT_EQ((map[{1, 2}]), Tile::floor);
  EXPECT_EQ((map[{0, 1}]), Tile::wall);
}

TEST(Bomb, HasteDoesNotHurryTheFuse) {
  Player player({"", "#@"});
  player.type("fb");
  player.wait(6);
  EXPECT_EQ(player.health(), 20);
  player.wait(1);
  EXPECT_EQ(player.now(), 9 * turn / 2);
  EXPECT_EQ(player.health(), 20 - 12);
}

TEST(Lock, TakesTwentyTurnsInPeace) {
  Player player({"", "#@="});
  player.type("lo");
  EXPECT_EQ(player.now(), 21 * turn);
  EXPECT_TRUE(player.game.state.has_orrery);
}

TEST(Lock, ABiteInterruptsItAndTheProgressIsKept) {
  // The rat steps at 0, 1 and 2, and bites at 3, when two turns of the twenty are done.
  Player player({"", "#@=...r"});
  player.type("lo");
  EXPECT_EQ(player.now(), 3 * turn);
  EXPECT_THAT(player.screen(), HasSubstr("You are interrupted!"));
  EXPECT_THAT(player.screen(), HasSubstr("Lock partly picked: 18 actions to go"));

  player.type("llho");
  EXPECT_THAT(player.screen(), HasSubstr("There is no chest here."));
  player.type("lo");
  EXPECT_EQ(player.now(), (3 + 4 + 18) * turn);
  EXPECT_TRUE(player.game.state.has_orrery);
}

TEST(Rest, HealsAPointInThreeTurnsUntilWell) {
  Player player({"", "#@"});
  player.game.state.hero().health = 16;
  player.type("r");
  EXPECT_EQ(player.now(), 12 * turn);
  EXPECT_EQ(player.health(), 20);
}

TEST(Rest, EndsAtABite) {
  Player player({"", "#@....r"});
  player.game.state.hero().health = 10;
  player.type("r");
  EXPECT_EQ(player.now(), 4 * turn);
  EXPECT_EQ(player.health(), 10 + 1 - 1);
  EXPECT_TRUE(player.game.hero().queue().empty());
}

TEST(Refusal, SaysWhyAndTakesNoTime) {
  Player player({"", "#@~"});
  player.game.state.potions = player.game.state.bombs = 0;
  for (const auto& [key, reason] : {std::pair{"h", "A wall"},
                                    {"l", "too deep"},
                                    {"f", "no potion"},
                                    {"s", "no monster"},
                                    {"b", "no bomb"},
                                    {">", "no stairs"},
                                    {"r", "no rest"},
                                    {"o", "no chest"},
                                    {"x", "does nothing"}}) {
    player.type(key);
    EXPECT_THAT(player.screen(), HasSubstr(reason));
  }
  EXPECT_EQ(player.now(), orrery::Time(0));
}

TEST(Sky, NightHidesTheRuinsAndBringsAWraithUntilDawn) {
  // From 15:00 at three minutes a turn: 18:00 is turn 60, 19:00 is 80 and 06:00 is 300.
  Player player({"", "#<####.####r", "#@"});
  player.type("k");
  player.game.state.here().map[{1, 2}] = Tile::wall;
  player.wait(58);
  EXPECT_THAT(player.screen(), HasSubstr("Day 1, 17:57, daylight"));
  EXPECT_EQ(player.shown({6, 1}), '.');
  player.wait(1);
  EXPECT_THAT(player.screen(), HasSubstr("Day 1, 18:00, dusk"));
  EXPECT_EQ(player.shown({6, 1}), 'W');
  EXPECT_EQ(player.shown({11, 1}), 'r');
  player.wait(20);
  EXPECT_THAT(player.screen(), HasSubstr("Day 1, 19:00, night"));
  EXPECT_EQ(player.shown({11, 1}), '.');
  player.wait(219);
  EXPECT_EQ(player.game.actors.all().size(), 3U);
  player.wait(1);
  EXPECT_THAT(player.screen(), HasSubstr("Day 2, 06:00, dawn"));
  EXPECT_EQ(player.shown({6, 1}), '.');
}

TEST(Ending, TheOrreryCarriedOutWins) {
  Player player({"", "#<@>"}, {"", "#<="});
  player.type("h<");
  EXPECT_THAT(player.screen(), HasSubstr("not leave without the orrery"));
  player.type("ll>loh<hh<");
  EXPECT_THAT(player.screen(), HasSubstr("You win, escaping with the orrery on turn 29."));
}

TEST(Ending, DeathStopsTheClockAndLeavesOnlyQuitting) {
  Player player({"", "#@Z"});
  player.wait(10);
  EXPECT_THAT(player.screen(), HasSubstr("You died on turn 6."));
  player.type("S");
  EXPECT_THAT(player.screen(), Not(HasSubstr("Saved")));
  EXPECT_FALSE(player.session.finished());
  player.type("q");
  EXPECT_TRUE(player.session.finished());
}

TEST(Dungeon, EveryOpenTileCanBeWalkedTo) {
  const auto dry = [](Tile tile) { return !is_solid(tile) && tile != Tile::water; };
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Player player(seed);
    for (const Level& level : player.game.state.levels) {
      const Grid<int> steps =
          steps_to(level.map, find_tiles(level.map, Tile::stairs_up).at(0), dry);
      ASSERT_TRUE(std::ranges::all_of(all_points(),
                                      [&](Point at) {
                                        return !dry(level.map[at]) ||
                                               (inside_rim(at) && steps[at] != unreachable);
                                      }))
          << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace rogue::test
