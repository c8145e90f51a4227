#include <algorithm>
#include <array>

#include "effect/effects_fixture.h"

namespace orrery::test {
namespace {

using EffectSpeed = EffectsTest;

TEST_F(EffectSpeed, AHasteAndASlowCombineInEitherOrder) {
  define("haste", {.duration = 10s, .speed = 2});
  define("slow", {.duration = 4s, .speed = {1, 2}});
  for (const auto& names : {std::array{"haste", "slow"}, std::array{"slow", "haste"}}) {
    const Time start = world.now();
    ActorId source = 7;
    for (const char* name : names) give(name, {.source = source++});
    std::vector<Rate> rates;
    for (const Time time : {4s - 1us, Time(4s), 10s - 1us, Time(10s)}) {
      world.run_until(start + time);
      rates.push_back(pace());
    }
    EXPECT_THAT(rates, ElementsAre(1, 2, 2, 1));
    EXPECT_EQ(babs().clock().now(), start / 10 * 16 + 16s);
  }
}

TEST_F(EffectSpeed, TheProductIsExactInEveryOrderThoughPartsOfItDoNotFit) {
  define("hex", {.stacking = Stacking::separate, .max_stacks = 4});
  const std::array<Rate, 4> factors{{{1'000'003, 7}, {999'983, 11}, {5, 1'000'003}, {3, 999'983}}};
  std::array<std::size_t, 4> order{0, 1, 2, 3};
  do {
    for (const std::size_t at : order) give("hex", {.speed = factors.at(at)});
    EXPECT_EQ(pace(), Rate(15, 77));
    effects->dispel(babs());
    EXPECT_EQ(pace(), 1);
  } while (std::ranges::next_permutation(order).found);
}

TEST_F(EffectSpeed, AProductThatDoesNotFitIsTheNearestUntilItFitsAgain) {
  define("fast", {.max_stacks = 200, .speed = 2});
  define("slow", {.max_stacks = 200, .speed = {1, 2}});
  for (int count = 0; count < 200; ++count) give("fast");
  EXPECT_EQ(pace(), Rate::max_term);
  for (int count = 0; count < 199; ++count) give("slow");
  EXPECT_EQ(pace(), 2);
  effects->dispel(babs(), {.tag = "fast"});
  EXPECT_EQ(pace(), Rate(1, Rate::max_term));
}

TEST_F(EffectSpeed, SetSpeedSetsWhatEffectsMultiply) {
  define("haste", {.duration = 2s, .speed = 2});
  give("haste");
  babs().set_speed(150);
  EXPECT_EQ(babs().speed(), 150);
  EXPECT_EQ(pace(), 3);
  world.run();
  EXPECT_EQ(pace(), Rate(3, 2));
}

TEST_F(EffectSpeed, AHasteHurriesAWindUpButNotItsOwnEnd) {
  define("haste", {.duration = 2s, .speed = 3});
  define_command("dig", {.wind_up = 10s});
  submit("dig");
  world.run_for(1s);
  give("haste");
  EXPECT_EQ(notes_until(60s), "haste expired@3, dig@6");
}

TEST_F(EffectSpeed, OnAPlainClockItMultipliesTheRateAndRunsInThatClocksTime) {
  define("warp", {.duration = 12s, .speed = 2});
  const Clock level = world.add_clock({.rate = 3});
  apply_to(level, "warp");
  EXPECT_EQ(level.rate(), 6);
  EXPECT_FALSE(effects->list(level).at(0).actor);
  EXPECT_EQ(notes_until(60s), "warp expired@2");
  EXPECT_EQ(level.rate(), 3);
}

TEST_F(EffectSpeed, ARateThatTheGameSetsMeanwhileIsTheClocksOwn) {
  define("warp", {.duration = 10s, .speed = 2});
  const Clock level = world.add_clock();
  apply_to(level, "warp");
  level.set_rate(5);
  EXPECT_EQ(notes_until(60s), "warp expired@2");
  EXPECT_EQ(level.rate(), 5);
}

}  // namespace
}  // namespace orrery::test
