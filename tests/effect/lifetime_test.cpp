#include "effect/effects_fixture.h"

namespace orrery::test {
namespace {

using EffectLife = EffectsTest;

TEST_F(EffectLife, TheLastTickComesBeforeTheEnd) {
  define("poison", {.duration = 9s, .tick_every = 3s});
  give("poison");
  EXPECT_EQ(notes_until(60s), "tick x1@3, tick x1@6, tick x1@9, poison expired@9");
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(EffectLife, OnStartIsToldOnceWhenItIsInForce) {
  std::vector<ActiveEffect> started;
  define("haste", {.duration = 9s, .speed = 2, .on_start = [&](const ActiveEffect& it) {
                     started.push_back(it);
                     EXPECT_EQ(pace(), 2);
                     EXPECT_EQ(it.left(), 9s);
                   }});
  const Pid pid = give("haste", {.source = 7, .payload = "wand", .strength = 3});
  EXPECT_EQ(give("haste"), pid);
  ASSERT_EQ(started.size(), 1);
  const ActiveEffect& it = started.front();
  EXPECT_EQ(std::tie(it.pid, it.name, it.source, it.payload, it.stacks, it.strength),
            std::tuple(pid, "haste", 7U, "wand", 1, 3));
  EXPECT_EQ(it.actor, babs());
  EXPECT_EQ(it.clock, babs().timers());
  world.run();
  EXPECT_EQ(it.left(), 0s);
}

TEST_F(EffectLife, WithoutADurationItLastsUntilItIsDispelled) {
  define("curse", {});
  give("curse");
  EXPECT_EQ(notes_until(1000h), "");
  EXPECT_EQ(effects->list(babs()).at(0).left(), never);
  EXPECT_EQ(effects->dispel(babs()), 1);
  EXPECT_EQ(take_notes(), "curse dispelled@3600000");
}

TEST_F(EffectLife, ItsPidReschedulesAndDispelsIt) {
  define("poison", {.duration = 9s, .tick_every = 3s, .speed = 2});
  world.reschedule(give("poison"), 4s);
  EXPECT_EQ(notes_until(10s), "tick x1@3, poison expired@4");
  EXPECT_TRUE(world.cancel(give("poison")));
  EXPECT_EQ(pace(), 1);
  EXPECT_EQ(notes_until(60s), "poison dispelled@10");
}

TEST_F(EffectLife, ItEndsWithItsTargetHoweverThatEnds) {
  define("a", {.duration = 9s, .tick_every = 3s});
  define("b", {.actor_pace = true});
  const Clock zone = world.add_clock();
  for (int way = 0; way < 3; ++way) {
    const Actor victim = actors->add(2, {.zone = zone});
    apply_to(victim, "a");
    apply_to(victim, "b");
    if (way == 0) victim.remove();
    if (way == 1) world.cancel(victim.clock().pid());
    if (way == 2) world.cancel(zone.pid());
    EXPECT_THAT(take_notes(), testing::AnyOf("a target_ended@0, b target_ended@0",
                                             "b target_ended@0, a target_ended@0"));
  }
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(EffectLife, ItKeepsTheZonesPaceOrByChoiceItsActors) {
  define("zone", {.duration = 4s});
  define("own", {.duration = 4s, .tick_every = 4s, .actor_pace = true});
  babs().move_to(world.add_clock({.rate = {1, 2}}));
  babs().set_speed(400);
  give("zone");
  give("own");
  EXPECT_EQ(notes_until(60s), "tick x1@2, own expired@2, zone expired@8");
}

TEST_F(EffectLife, EitherOfAnActorsClocksMeansTheActor) {
  define("haste", {.duration = 4s, .speed = 2});
  EXPECT_EQ(apply_to(babs().clock(), "haste"), apply_to(babs().timers(), "haste"));
  EXPECT_EQ(affects(), "haste x1 4s");
  EXPECT_EQ(babs().timers().rate(), 1);
}

TEST_F(EffectLife, ItEndsBeforeATurnUnlessThatHasTheTiesAndCameEarlier) {
  define("glow", {.duration = 2s});
  define_command("dig", {.wind_up = 2s});
  submit("dig");
  give("glow");
  EXPECT_EQ(notes_until(2s), "glow expired@2, dig@2");
  babs().set_priority(Priority::high);
  submit("dig");
  give("glow");
  EXPECT_EQ(notes_until(4s), "dig@4, glow expired@4");
  give("glow");
  submit("dig");
  EXPECT_EQ(notes_until(6s), "glow expired@6, dig@6");
}

TEST_F(EffectLife, TagsNamesAndSourcesChooseEffects) {
  define("haste", {.duration = 9s, .tags = {"magic"}});
  define("slow", {.duration = 4s, .stacking = Stacking::by_source, .tags = {"magic", "curse"}});
  give("slow", {.source = 7, .payload = "7"});
  give("haste", {.source = 7});
  give("slow", {.source = 8, .payload = "8"});
  EXPECT_EQ(affects(), "slow7 x1 4s, haste x1 9s, slow8 x1 4s");
  EXPECT_EQ(affects({.source = 7}), "slow7 x1 4s, haste x1 9s");
  EXPECT_EQ(affects({.tag = "curse", .source = 8}), "slow8 x1 4s");
  EXPECT_TRUE(effects->has(babs(), "curse") && effects->has(babs(), "haste"));
  EXPECT_FALSE(effects->has(babs(), "poison") || effects->has(actors->add(2), "magic"));
  EXPECT_EQ(effects->dispel(babs(), {.tag = "haste", .source = 8}), 0);
  EXPECT_EQ(effects->dispel(babs(), {.source = 7}), 2);
  EXPECT_EQ(effects->dispel(babs(), {.tag = "magic"}), 1);
  EXPECT_EQ(take_notes(), "slow7 dispelled@0, haste dispelled@0, slow8 dispelled@0");
}

TEST_F(EffectLife, ImmunityRefusesNewEffectsAndLeavesOldOnes) {
  define("venom", {.duration = 9s, .tags = {"poison"}});
  define("rot", {});
  define("ward", {.duration = 2s, .immune_to = {"poison", "rot"}});
  give("venom");
  give("ward");
  EXPECT_THAT(effects->apply(babs(), "venom"), FailsWith("'ward' gives immunity to 'venom'"));
  EXPECT_TRUE(absl::IsPermissionDenied(effects->apply(babs(), "rot").status()));
  world.run_for(2s);
  give("rot");
  EXPECT_EQ(affects(), "venom x1 7s, rot x1");
}

TEST_F(EffectLife, InstancesKeepTheirTimesStacksAndSpeedsWhenItIsRedefined) {
  define("hex", {.duration = 9s, .max_stacks = 2, .speed = 2});
  define_command("hit", {});
  give("hex");
  give("hex");
  define("hex", {.duration = 1s,
                 .stun = Stun::hold,
                 .tags = {"new"},
                 .on_end = [this](const ActiveEffect&, EffectEnd) { note("over"); },
                 .redefine = true});
  EXPECT_EQ(affects({.tag = "new"}), "hex x2 9s");
  EXPECT_EQ(pace(), 4);
  submit("hit");
  EXPECT_EQ(notes_until(60s), "over@9, hit@9");
}

TEST_F(EffectLife, DestroyingTheEffectsEndsThemAndCallsNoHook) {
  define("hex", {.duration = 9s, .tick_every = 1s, .speed = 2, .stun = Stun::hold});
  define_command("dig", {.wind_up = 2s});
  give("hex");
  submit("dig");
  effects.reset();
  EXPECT_EQ(notes_until(60s), "dig@2");
  EXPECT_EQ(world.pending(), 0);
}

TEST(EffectsAlone, NeedNoActorsAndMayOutliveTheirScheduler) {
  std::optional<Scheduler> world(std::in_place);
  Effects effects(*world);
  int ends = 0;
  effects.define("rain", {.duration = 5s, .on_end = [&](const auto&, EffectEnd) { ++ends; }});
  const Clock root = world->root();
  ASSERT_TRUE(effects.apply(root, "rain").ok());
  world->run();
  EXPECT_EQ(world->now(), 5s);
  ASSERT_TRUE(effects.apply(root, "rain").ok());
  world.reset();
  EXPECT_EQ(ends, 1);
  EXPECT_FALSE(effects.has(root, "rain"));
  EXPECT_THAT(effects.apply(root, "rain"), FailsWith("their scheduler is gone"));
}

}  // namespace
}  // namespace orrery::test
