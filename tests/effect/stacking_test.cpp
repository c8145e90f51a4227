#include "effect/effects_fixture.h"

namespace orrery::test {
namespace {

class EffectStacks : public EffectsTest {
 protected:
  auto noting_change() {
    return [this](const ActiveEffect& now, const ActiveEffect& before) {
      note(before.payload, before.stacks, ">", now.payload, now.stacks);
    };
  }
  void renew_at_2_4_6_and_8() {
    for (const Time time : {0s, 2s, 4s, 6s, 8s}) {
      world.run_until(time);
      give("poison");
    }
  }
};

TEST_F(EffectStacks, ARenewedPoisonKeepsItsPhase) {
  define("poison", {.duration = 9s, .tick_every = 3s});
  renew_at_2_4_6_and_8();
  EXPECT_EQ(notes_until(60s),
            "tick x1@3, tick x1@6, tick x1@9, tick x1@12, tick x1@15, poison expired@17");
}

TEST_F(EffectStacks, OrResetsIt) {
  define("poison", {.duration = 9s, .tick_every = 3s, .reset_ticks = true});
  renew_at_2_4_6_and_8();
  EXPECT_EQ(notes_until(60s), "tick x1@11, tick x1@14, tick x1@17, poison expired@17");
}

TEST_F(EffectStacks, StopAtTheCapAndEndTogether) {
  define("poison", {.duration = 9s, .max_stacks = 3, .on_change = noting_change()});
  renew_at_2_4_6_and_8();
  EXPECT_EQ(notes_until(60s), "1>2@2, 2>3@4, poison expired@17");
}

TEST_F(EffectStacks, OrExpireOneByOne) {
  define("rage", {.duration = 4s,
                  .max_stacks = 3,
                  .expire_singly = true,
                  .speed = 2,
                  .on_change = noting_change()});
  for (int count = 0; count < 3; ++count) give("rage");
  EXPECT_EQ(pace(), 8);
  EXPECT_EQ(notes_until(5s), "1>2@0, 2>3@0, 3>2@4");
  EXPECT_EQ(pace(), 4);
  EXPECT_EQ(notes_until(60s), "2>1@8, rage expired@12");
}

TEST_F(EffectStacks, EachSourceHasItsOwn) {
  define("bleed", {.duration = 9s, .stacking = Stacking::by_source, .max_stacks = 2});
  for (int count = 0; count < 3; ++count) give("bleed", {.source = 0});
  world.run_for(1s);
  give("bleed");
  give("bleed", {.source = 8});
  EXPECT_EQ(affects(), "bleed x2 8s, bleed x1 9s, bleed x1 9s");
}

TEST_F(EffectStacks, TheSeparateInstanceThatWouldEndFirstGivesWay) {
  define("burn", {.duration = 9s, .stacking = Stacking::separate, .max_stacks = 2});
  give("burn", {.payload = "A"});
  give("burn", {.payload = "B", .duration = 5s});
  give("burn", {.payload = "C", .duration = 1s});
  EXPECT_EQ(notes_until(60s), "burnB replaced@0, burnC expired@1, burnA expired@9");
}

TEST_F(EffectStacks, UnlessItIsKept) {
  define("burn", {.duration = 9s, .stacking = Stacking::separate, .if_active = IfActive::keep});
  const Pid first = give("burn", {.payload = "A"});
  EXPECT_EQ(give("burn", {.payload = "B"}), first);
  EXPECT_EQ(notes_until(60s), "burnA expired@9");
}

TEST_F(EffectStacks, TheCapOnInstancesHoldsWhenOnStartAppliesAnother) {
  define(
      "burn",
      {.duration = 9s, .stacking = Stacking::separate, .on_start = [this](const ActiveEffect& it) {
         if (it.payload == "B") give("burn", {.payload = "C"});
       }});
  give("burn", {.payload = "A"});
  give("burn", {.payload = "B"});
  EXPECT_EQ(affects(), "burnC x1 9s");
  EXPECT_EQ(take_notes(), "burnA replaced@0, burnB replaced@0");
}

TEST_F(EffectStacks, ExtendingAddsTheNewDurationAndStopsAtNever) {
  define("buff", {.duration = 9s, .if_active = IfActive::extend});
  give("buff");
  world.run_for(2s);
  give("buff", {.duration = 5s});
  EXPECT_EQ(affects(), "buff x1 12s");
  give("buff", {.duration = never});
  give("buff");
  EXPECT_EQ(affects(), "buff x1");
}

TEST_F(EffectStacks, KeepingTheLongerNeverShortens) {
  define("buff", {.duration = 60s, .if_active = IfActive::keep_longer});
  give("buff", {.duration = 3600s});
  give("buff");
  EXPECT_EQ(notes_until(3600s), "buff expired@3600");
  give("buff", {.duration = 5s});
  give("buff");
  EXPECT_EQ(affects(), "buff x1 60s");
}

TEST_F(EffectStacks, KeepChangesNothingButTheStacks) {
  define("mark", {.duration = 9s, .max_stacks = 2, .if_active = IfActive::keep});
  give("mark", {.source = 7, .payload = "A", .strength = 1});
  world.run_for(2s);
  give("mark", {.source = 8, .payload = "B", .speed = 2, .strength = 2});
  EXPECT_EQ(affects({.source = 7}), "markA x2 7s");
  EXPECT_EQ(effects->list(babs()).at(0).strength, 1);
  EXPECT_EQ(pace(), 1);
}

TEST_F(EffectStacks, OnChangeIsToldOfAPayloadOrStrengthButNotOfTime) {
  define("mark", {.duration = 9s, .on_change = noting_change()});
  give("mark", {.payload = "A"});
  give("mark", {.payload = "A", .duration = 20s});
  give("mark", {.payload = "B"});
  give("mark", {.payload = "B", .strength = 1});
  EXPECT_EQ(take_notes(), "A1>B1@0, B1>B1@0");
}

class StrongestWins : public EffectStacks {
 protected:
  StrongestWins() {
    define("haste", {.if_active = IfActive::strongest, .on_change = noting_change()});
  }
  void weak(Time time) {
    give("haste", {.source = 1, .payload = "W", .duration = time, .speed = 2, .strength = 1});
  }
  void strong(Time time) {
    give("haste", {.source = 2, .payload = "S", .duration = time, .speed = 3, .strength = 2});
  }
};

TEST_F(StrongestWins, AndThenTheWeakerForWhatItHasLeft) {
  weak(10s);
  world.run_for(1s);
  strong(3s);
  EXPECT_EQ(pace(), 3);
  EXPECT_EQ(notes_until(4s), "W1>S1@1, S1>W1@4");
  EXPECT_EQ(pace(), 2);
  EXPECT_EQ(notes_until(60s), "hasteW expired@10");
}

TEST_F(StrongestWins, AlsoIfTheWeakerComesSecondOrHasNoEnd) {
  strong(3s);
  weak(never);
  EXPECT_EQ(notes_until(60s), "S1>W1@3");
  EXPECT_EQ(affects(), "hasteW x1");
}

TEST_F(StrongestWins, DispellingOneSourceLeavesTheOther) {
  weak(10s);
  strong(3s);
  world.run_for(1s);
  EXPECT_EQ(effects->dispel(babs(), {.source = 2}), 1);
  EXPECT_EQ(affects(), "hasteW x1 9s");
  strong(3s);
  EXPECT_EQ(effects->dispel(babs(), {.source = 1}), 1);
  EXPECT_EQ(notes_until(60s), "W1>S1@0, S1>W1@1, W1>S1@1, hasteS expired@4");
}

TEST_F(StrongestWins, OneThatAStrongerOutlastsIsForgotten) {
  weak(3s);
  strong(10s);
  effects->dispel(babs(), {.source = 2});
  EXPECT_EQ(take_notes(), "W1>S1@0, hasteS dispelled@0");
}

}  // namespace
}  // namespace orrery::test
