#include <chrono>
#include <string>

#include "mud/village.h"

namespace mud {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

class MudCombat : public testing::Test, public Village {
 protected:
  MudCombat() { read(ann); }

  /// From `finger`. Clears Ann's screen.
  int life(const std::string& name) {
    const std::string answer = type(ann, "finger " + name);
    return std::stoi(answer.substr(answer.rfind("Life ") + 5));
  }

  ConnectionId ann = join("Ann");
  ConnectionId bob = join("Bob");
};

TEST_F(MudCombat, RoundsTakeTwoSecondsAndTheVictimHitsBack) {
  EXPECT_EQ(type(ann, "kill bob"), "");
  EXPECT_EQ(type(ann, "kill bubba"), "You are fighting already.\n");
  EXPECT_EQ(ms_until(ann, "You hit Bob."), 1000);
  EXPECT_EQ(ms_until(ann, "Bob hits you."), 1000);
  EXPECT_EQ(ms_until(ann, "You hit Bob."), 1000);
  EXPECT_EQ(life("ann"), 90);
  EXPECT_EQ(life("bob"), 80);
}

TEST_F(MudCombat, TheLoserIsOutForTenSecondsAndThenHeals) {
  // She hits at 1, 3 ... 19 s, and he at 2, 4 ... 18 s.
  type(ann, "kill bob");
  EXPECT_EQ(ms_until(bob, "Everything goes black."), 19'000);
  EXPECT_EQ(life("ann"), 10);
  EXPECT_EQ(type(ann, "queue"), "Your queue is empty.\n");
  EXPECT_EQ(type(ann, "kill bob"), "Bob is out cold.\n");
  EXPECT_EQ(prompt(bob), "<life 0, mana 100, stunned 10.0 s>");
  type(ann, "poison bob");
  EXPECT_EQ(ms_until(ann, "The poison has no hold on Bob."), 500);
  type(bob, "east");
  EXPECT_THAT(type(bob, "queue"), HasSubstr("9.8 s to go"));
  EXPECT_EQ(ms_until(bob, "You come round"), 9500);
  EXPECT_EQ(ms_until(bob, "You walk east."), 300);
  EXPECT_EQ(life("bob"), 50);
  wait(9700ms);
  EXPECT_EQ(life("bob"), 55);
  wait(90s);
  EXPECT_EQ(life("bob"), 100);
  EXPECT_THAT(type(bob, "affects"), testing::EndsWith("Nothing affects you.\n"));
}

TEST_F(MudCombat, AFighterCanCastAndHasteQuickensTheRoundUnderWay) {
  type(ann, "kill bob");
  EXPECT_EQ(type(ann, "haste"), "");
  EXPECT_EQ(ms_until(ann, "You hit Bob."), 500 + 250);
  EXPECT_EQ(ms_until(ann, "You hit Bob."), 1000);
}

TEST_F(MudCombat, WalkingAwayEndsAFight) {
  type(ann, "kill bob");
  wait(1500ms);
  type(bob, "west");
  EXPECT_EQ(ms_until(bob, "Ann is not here."), 500);
  EXPECT_EQ(ms_until(ann, "Bob is not here."), 1000);
  EXPECT_EQ(type(ann, "queue"), "Your queue is empty.\n");
}

TEST_F(MudCombat, AnNpcFightsBackAndRunsOnAfterAKnockOut) {
  // Slowed at 0.5 s, he would leave at 14.5 s. Hasted at 1 s, she hits at 1, 2 ... 10 s.
  for (const char* line : {"kill bubba", "slow bubba", "haste"}) type(ann, line);
  EXPECT_EQ(ms_until(ann, "Bubba hits you."), 1000 + 2500);
  EXPECT_EQ(ms_until(ann, "Bubba is knocked out."), 10'000 - 3500);
  EXPECT_EQ(ms_until(ann, "Bubba comes round."), 10'000);
  EXPECT_GT(ms_until(ann, "Bubba flees"), 0);
}

TEST_F(MudCombat, ThePromptShowsLagInRealSeconds) {
  EXPECT_EQ(prompt(ann), "<life 100, mana 100, ready>");
  type(ann, "charge bob");
  EXPECT_EQ(prompts(ann), "<life 100, mana 100, busy 1.5 s>");
  prompts(bob);
  wait(1s);
  EXPECT_EQ(prompts(ann), "<life 100, mana 100, recovering 0.5 s>");
  EXPECT_EQ(prompts(bob), "<life 95, mana 100, stunned 1.0 s>");
  type(ann, "slow");
  wait(1s);
  type(ann, "slap bob");
  EXPECT_EQ(prompt(ann), "<life 100, mana 90, busy 1.0 s>");
}

TEST_F(MudCombat, PoisonStacksAndKeepsItsPhase) {
  // Doses at 0.5 and 1 s: ticks at 3.5, 6.5 and 9.5 s, and the end at 10 s.
  type(ann, "poison bob");
  type(ann, "poison bob");
  EXPECT_EQ(ms_until(bob, "The poison burns"), 3500);
  EXPECT_EQ(type(bob, "affects"),
            "You are affected by:\n  poison x2 from Ann, 6.5 s left\n  healing\n");
  EXPECT_EQ(ms_until(bob, "The poison spell wears off."), 6500);
  EXPECT_EQ(life("bob"), 100 - 3 * 4);
}

TEST_F(MudCombat, PoisonStopsAtThreeDoses) {
  for (const ConnectionId caster : {ann, ann, bob, bob}) type(caster, "poison bob");
  wait(3500ms);
  EXPECT_EQ(life("bob"), 100 - 6);
}

TEST_F(MudCombat, PoisonCanKnockOutAndThenEnds) {
  // Eight blows by 15 s, and 6 at each of 3.5, 6.5 and 9.5 s, leave 2 for a new dose to take.
  for (const char* line : {"kill bob", "poison bob", "poison bob", "poison bob"}) type(ann, line);
  wait(15'500ms);
  type(ann, "cancel kill");
  type(bob, "cancel kill");
  EXPECT_EQ(life("bob"), 2);
  type(ann, "poison bob");
  EXPECT_EQ(ms_until(bob, "Everything goes black.\nThe poison spell is broken."), 500 + 3000);
  EXPECT_EQ(type(bob, "affects"), "You are affected by:\n  unconscious, 10.0 s left\n");
}

TEST_F(MudCombat, PoisonHasThreeChargesThatComeBackInTurn) {
  for (int i = 0; i < 3; ++i) type(ann, "poison bob");
  watch(ann, 1500ms);
  EXPECT_EQ(type(ann, "poison bob"), "'poison' is not ready for another 9s.\n");
  EXPECT_EQ(type(ann, "affects"),
            "Nothing affects you.\nCooldown of poison: 0 ready, and one more in 9.0 s.\n");
  wait(9s);
  EXPECT_THAT(type(ann, "affects"), HasSubstr("poison: 1 ready, and one more in 10.0 s."));
}

TEST_F(MudCombat, DispelEndsAllMagicAndWaitsForItsCooldown) {
  for (const char* line : {"slow bob", "poison bob", "slap bob", "dispel bob", "dispel bob"}) {
    type(ann, line);
  }
  EXPECT_EQ(ms_until(bob, "The slow spell is broken.\nThe poison spell is broken."), 2000);
  EXPECT_EQ(type(bob, "affects"), "You are affected by:\n  healing\n");
  EXPECT_THAT(type(bob, "finger"), HasSubstr("Speed 10,"));
  // The cooldown, and then the wind-up.
  EXPECT_THAT(prompt(ann), HasSubstr("waiting 5.5 s>"));
  EXPECT_EQ(ms_until(ann, "There is no magic to dispel."), 5000 + 500);
}

TEST_F(MudCombat, EffectsAndCooldownsWaitWhileTheirPlayerIsAway) {
  type(ann, "poison");
  wait(1500ms);
  hang_up(ann);
  wait(1h);
  EXPECT_EQ(type(join("Ann"), "affects"),
            "You are affected by:\n  poison from Ann, 8.0 s left\n"
            "Cooldown of poison: 2 ready, and one more in 9.0 s.\n");
}

TEST_F(MudCombat, AHurledFireballLandsThoughItsCasterCancelsAndWalksOff) {
  type(ann, "fireball bob");
  ASSERT_EQ(ms_until(ann, "You hurl"), 2000);
  type(ann, "clear");
  type(ann, "east");
  EXPECT_EQ(ms_until(bob, "eyebrows off.\nThe hay cart catches fire."), 600);
  EXPECT_EQ(life("bob"), 70);
}

TEST_F(MudCombat, AHurledFireballLandsThoughItsCasterQuits) {
  type(ann, "fireball bob");
  wait(2s);
  type(ann, "quit");
  EXPECT_EQ(ms_until(bob, "Ann's fireball bursts!\nThe blast takes"), 600);
}

TEST_F(MudCombat, AHurledFireballLandsThoughItsCasterIsStunned) {
  type(ann, "fireball bob");
  wait(1100ms);
  type(bob, "charge ann");
  ASSERT_EQ(ms_until(bob, "You charge into Ann"), 1000);
  EXPECT_EQ(ms_until(bob, "The blast takes"), 500);
}

TEST_F(MudCombat, AHurledFireballMissesSomeoneWhoLeaves) {
  type(ann, "fireball bob");
  wait(2s);
  type(bob, "east");
  EXPECT_THAT(watch(bob, 1s), Not(HasSubstr("blast")));
  EXPECT_THAT(read(ann), HasSubstr("The hay cart catches fire."));
}

}  // namespace
}  // namespace mud
