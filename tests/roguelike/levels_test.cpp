// What a level has lived through when the hero comes back to it.
#include "player.h"
#include "rules.h"
#include "spells.h"

namespace rogue::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Levels, MonstersTakeNoTurnsWhileTheHeroIsAway) {
  Player player({"", "#@>#####r"}, {"", "#<#r"});
  player.type("l.>");
  player.wait(10);
  EXPECT_THAT(player.screen(), HasSubstr("The Crypt"));
  player.type("<");
  // Away from turn 2 to turn 13.
  EXPECT_EQ(player.now(), 14 * turn);
  EXPECT_EQ(player.shown({2, 1}), '@');
  EXPECT_EQ(player.deeds_of(1, 2 * turn, 13 * turn), 0);
  EXPECT_EQ(player.deeds_of(1, 13 * turn, 14 * turn), 1);
  EXPECT_EQ(player.deeds_of(2, {}, 2 * turn), 0);
  EXPECT_EQ(player.deeds_of(2, 2 * turn, 13 * turn), 11);
}

TEST(Levels, AMonsterWhoseTurnWasDueTakesItOnlyOnceTheHeroIsBack) {
  // The rat bites at 0. Its turn at 1 comes after the hero's, and is left waiting.
  Player player({"", "#@>r"}, {"", "####<"});
  player.type("l>");
  player.wait(3);
  EXPECT_EQ(player.health(), 20 - 1);
  player.type("<");
  EXPECT_EQ(player.now(), 6 * turn);
  EXPECT_EQ(player.deeds_of(1, turn, 6 * turn), 1);
  EXPECT_EQ(player.health(), 20 - 2);
}

TEST(Levels, ABombLeftBehindGoesOffThereAndSparesTheHero) {
  Player player({"", "#@>#r"}, {"", "#<##r"});
  player.type("lb>");
  player.wait(10);
  player.type("<");
  EXPECT_THAT(player.screen(), HasSubstr("A bomb has gone off in The Ruins."));
  EXPECT_THAT(player.screen(), Not(HasSubstr("dies")));
  EXPECT_EQ(player.health(), 20);
  const State& state = player.game.state;
  EXPECT_FALSE(state.creatures.contains(1));
  EXPECT_TRUE(state.creatures.contains(2));
  EXPECT_EQ((state.levels[ruins].map[{3, 1}]), Tile::floor);
  EXPECT_EQ((state.levels[crypt].map[{3, 1}]), Tile::wall);
}

TEST(Levels, AFuseBurnsOnThroughAShortAbsence) {
  // Lit at 1, so it goes off at 5. The hero is away from 2 to 3.
  Player player({"", "#@>"}, {"", "#<"});
  player.type("lb><");
  EXPECT_THAT(player.screen(), HasSubstr("Fuse 1"));
  player.wait(1);
  EXPECT_EQ(player.health(), 20 - 12);
}

TEST(Levels, ASpellRunsOutOnALevelLeftBehind) {
  // Read at 1, so it ends at 17.
  Player player({"", "#@>#r"}, {"", "#<"});
  player.type("ls>");
  player.wait(5);
  player.type("<");
  EXPECT_EQ(time_left(player.game, Spell::slow, 1), (17 - 9) * turn);
  EXPECT_EQ(speed_of(player.game, 1), 50);
  player.type(">");
  player.wait(10);
  player.type("<");
  EXPECT_EQ(time_left(player.game, Spell::slow, 1), std::nullopt);
  EXPECT_EQ(speed_of(player.game, 1), 100);
}

TEST(Levels, AMonsterMendsForTheTimeAwayButNotPastItsFullLife) {
  // Hit at 0, it is due a point at 20, 40 and 60.
  for (const auto& [away, health] : {std::pair{15U, 9}, {45U, 11}, {200U, 12}}) {
    Player player({"", "#>@Z"}, {"", "#<"});
    player.type("lh>");
    player.wait(away);
    player.type("<");
    EXPECT_EQ(player.game.state.creatures.at(1).health, health) << away;
    EXPECT_EQ(player.game.effects.has(player.game.actors.find(1), "mending"), health < 12);
  }
}

TEST(Levels, TheRuinsStayPausedAfterDusk) {
  Player player({"", "#@>#r"}, {"", "#<"});
  player.type("l>");
  player.wait(70);
  EXPECT_EQ(player.game.state.creatures.at(2).species, Species::wraith);
  EXPECT_EQ(player.deeds_of(1, 2 * turn, player.now()), 0);
  EXPECT_EQ(player.deeds_of(2, {}, player.now()), 0);
}

TEST(Levels, HasteGoesDownTheStairsWithTheHero) {
  Player player({"", "#@>"}, {"", "#<"});
  player.type("lf>.");
  EXPECT_EQ(time_left(player.game, Spell::haste, hero_id), 17 * turn / 2);
}

}  // namespace
}  // namespace rogue::test
