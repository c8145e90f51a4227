#include "effect/effects_fixture.h"

namespace orrery::test {
namespace {

class SavedEffects : public EffectsTest {
 protected:
  std::string log_out() {
    std::string bytes = export_clock(babs().timers()).value();
    world.cancel(babs().pid(), CancelReason::discarded);
    return bytes;
  }
  void log_in(std::string_view bytes) {
    ASSERT_EQ(import_clock(world.root(), bytes).status(), absl::OkStatus());
  }
  void forget_definitions() {
    effects.reset();
    effects = std::make_unique<Effects>(*actors);
  }
};

TEST_F(SavedEffects, AHasteHasItsTimeLeftAfterADayLoggedOut) {
  define("haste", {.duration = 600s, .speed = 2});
  give("haste", {.source = 7});
  world.run_for(12s);
  const std::string bytes = log_out();
  world.run_for(24h);
  log_in(bytes);
  EXPECT_EQ(affects({.source = 7}), "haste x1 588s");
  EXPECT_EQ(pace(), 2);
  EXPECT_EQ(notes_until(48h), "haste expired@87000");
  EXPECT_EQ(pace(), 1);
}

TEST_F(SavedEffects, ALoadKeepsPidsStacksAndPhaseAndCallsNoHook) {
  define("poison", {.duration = 6s,
                    .tick_every = 4s,
                    .max_stacks = 2,
                    .expire_singly = true,
                    .on_start = [this](const ActiveEffect&) { note("start"); }});
  give("poison");
  const Pid pid = give("poison", {.source = 0, .payload = "A", .duration = 5s, .strength = -3});
  world.run_for(1s);
  const std::string bytes = save(world).value();
  reload();
  EXPECT_EQ(save(world).value(), bytes);
  const ActiveEffect it = effects->list(babs()).at(0);
  EXPECT_EQ(std::tie(it.pid, it.source, it.strength, it.actor), std::tuple(pid, 0U, -3, babs()));
  EXPECT_EQ(notes_until(60s), "start@0, tick x2@4, tick x1@8, poisonA expired@10");
}

TEST_F(SavedEffects, WeakerApplicationsTravelWithTheirSources) {
  define("haste", {.if_active = IfActive::strongest});
  give("haste", {.source = 7, .payload = "W", .duration = 9s, .speed = 2, .strength = 1});
  give("haste", {.source = 8, .payload = "S", .duration = 3s, .speed = 3, .strength = 2});
  log_in(log_out());
  EXPECT_EQ(affects({.source = 8}), "hasteS x1 3s");
  world.run_for(4s);
  EXPECT_EQ(affects({.source = 7}), "hasteW x1 5s");
  EXPECT_EQ(pace(), 2);
}

TEST_F(SavedEffects, StunsBlocksAndWaitsGoOn) {
  define("stun", {.duration = 2s, .stun = Stun::hold, .blocks = {"spell"}});
  effects->define_cooldown("bolt", {.duration = 5s, .wait = true});
  define_command("bolt", {.wind_up = 2s, .cooldowns = {"bolt"}});
  define_command("cast", {.tags = {"spell"}});
  submit("bolt");
  submit("bolt");
  world.run_for(1s);
  give("stun");
  reload();
  log_in(log_out());
  EXPECT_THAT(babs().submit("cast"), FailsWith("'stun' prevents that"));
  EXPECT_EQ(notes_until(5s), "stun expired@3, bolt@4");
  reload();
  log_in(log_out());
  EXPECT_EQ(notes_until(60s), "bolt@11");
}

TEST_F(SavedEffects, ALoadDiscardsThoseThatCameAfterTheSave) {
  define("haste", {.duration = 9s, .speed = 2});
  const std::string bytes = save(world).value();
  give("haste");
  ASSERT_TRUE(load(world, bytes).ok());
  EXPECT_EQ(affects(), "");
  EXPECT_EQ(pace(), 1);
  EXPECT_EQ(notes_until(60s), "");
}

TEST_F(SavedEffects, EachImportOfALevelHasItsOwnEffectsAndRate) {
  define("warp", {.duration = 12s, .speed = 2});
  const Clock level = world.add_clock({.rate = 3});
  apply_to(level, "warp");
  const Clock copy = import_clock(world.root(), export_clock(level).value()).value().clock;
  effects->dispel(copy);
  EXPECT_EQ(copy.rate(), 3);
  EXPECT_EQ(level.rate(), 6);
  EXPECT_EQ(notes_until(60s), "warp dispelled@0, warp expired@2");
}

TEST_F(SavedEffects, AnUnknownEffectFailsTheLoadOrIsDroppedWithoutTrace) {
  define("hex", {.tick_every = 1s, .speed = 2, .stun = Stun::hold});
  define("warp", {.speed = 2});
  define("glow", {.duration = 9s});
  define_command("dig", {.wind_up = 2s});
  apply_to(world.add_clock({.name = "level", .rate = 3}), "warp");
  give("hex");
  give("glow");
  submit("dig");
  const std::string bytes = save(world).value();
  forget_definitions();
  define("glow", {});
  EXPECT_THAT(load(world, bytes), FailsWith("the effect 'hex'"));
  EXPECT_THAT(load(world, bytes, {.if_unknown = IfUnknown::drop}).value().dropped,
              ElementsAre(HasSubstr("'hex'"), HasSubstr("'warp'")));
  EXPECT_EQ(world.find_clock("level").rate(), 3);
  EXPECT_EQ(notes_until(60s), "dig@2, glow expired@9");
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(SavedEffects, ACommandDoesNotWaitForACooldownThatWasDropped) {
  effects->define_cooldown("bolt", {.duration = 5s, .wait = true});
  define_command("bolt", {.cooldowns = {"bolt"}});
  submit("bolt");
  submit("bolt");
  world.run_for(1s);
  const std::string bytes = save(world).value();
  forget_definitions();
  EXPECT_THAT(load(world, bytes), FailsWith("the cooldown 'bolt'"));
  ASSERT_TRUE(load(world, bytes, {.if_unknown = IfUnknown::drop}).ok());
  EXPECT_EQ(notes_until(60s), "bolt@0, bolt failed@1");
}

TEST_F(SavedEffects, AProgramWithoutEffectsCanDropThemAll) {
  define("hex", {.speed = 2, .stun = Stun::hold});
  define_command("dig", {.wind_up = 2s});
  give("hex");
  submit("dig");
  const std::string bytes = save(world).value();
  effects.reset();
  EXPECT_THAT(load(world, bytes), FailsWith("orrery.effect"));
  ASSERT_TRUE(load(world, bytes, {.if_unknown = IfUnknown::drop}).ok());
  EXPECT_EQ(notes_until(60s), "dig@2");
}

TEST_F(SavedEffects, AnActorsOwnClockIsExportedAloneOnlyWithTheGamesEvents) {
  define("poison", {.duration = 9s, .tick_every = 3s, .actor_pace = true});
  define_command("dig", {.wind_up = 2s});
  int growls = 0;
  world.define_kind("growl", [&] { ++growls; });
  babs().clock().after(1s, Kind{"growl"});
  log_in(export_clock(babs().clock()).value());
  const auto names_the_cure = FailsWith("export its timers(), not its clock()");
  submit("dig");
  EXPECT_THAT(export_clock(babs().clock()), names_the_cure);
  EXPECT_EQ(notes_until(2s), "dig@2");
  EXPECT_EQ(growls, 2);
  give("poison");
  EXPECT_THAT(export_clock(babs().clock()), names_the_cure);
  EXPECT_TRUE(export_clock(babs().timers()).ok());
}

}  // namespace
}  // namespace orrery::test
