#include "effect/effects_fixture.h"

namespace orrery::test {
namespace {

class Cooldowns : public EffectsTest {
 protected:
  Cooldowns() {
    effects->define_cooldown("bolt", {.duration = 5s, .wait = true});
    effects->define_cooldown("potion", {.duration = 60s, .charges = 3});
    define_command("bolt", {.wind_up = 2s, .cooldowns = {"bolt"}});
    define_command("quaff", {.wind_up = 1s, .cooldowns = {"potion"}});
    define_command("sip", {.immediate = true, .cooldowns = {"potion"}});
  }
  [[nodiscard]] std::string state(std::string_view name) const {
    const CooldownInfo info = effects->cooldown(babs(), name);
    return support::cat(info.charges, " in ", info.left / 1s);
  }
  void use(std::string_view name, int count = 1) {
    for (; count > 0; --count) EXPECT_EQ(effects->use_cooldown(babs(), name), absl::OkStatus());
  }
};

TEST_F(Cooldowns, AQueuedSpellStartsWhenItsCooldownEndsThoughItsCasterIsHasted) {
  define("haste", {.speed = 2});
  submit("bolt");
  submit("bolt");
  EXPECT_EQ(notes_until(3s), "bolt@2");
  EXPECT_EQ(babs().readiness().state, Readiness::State::held_back);
  EXPECT_EQ(babs().queue().at(0).finish, 9s);
  give("haste");
  EXPECT_EQ(babs().queue().at(0).finish, 8s);
  EXPECT_EQ(babs().readiness().at, 8s);
  EXPECT_EQ(notes_until(60s), "bolt@8");
}

TEST_F(Cooldowns, OneAtItsActorsPaceIsHurried) {
  effects->define_cooldown("bolt",
                           {.duration = 8s, .wait = true, .actor_pace = true, .redefine = true});
  use("bolt");
  submit("bolt");
  babs().set_speed(200);
  EXPECT_EQ(babs().queue().at(0).finish, 5s);
  EXPECT_EQ(notes_until(60s), "bolt@5");
}

TEST_F(Cooldowns, SharedChargesComeBackOneAfterAnother) {
  EXPECT_EQ(state("potion"), "3 in 0");
  submit("sip");
  submit("quaff");
  world.run_for(10s);
  submit("sip");
  EXPECT_EQ(state("potion"), "0 in 50");
  EXPECT_EQ(babs().submit("quaff").status(),
            absl::UnavailableError("'potion' is not ready for another 50s"));
  EXPECT_EQ(effects->cooldown(actors->add(2), "potion").charges, 3);
  world.run_until(130s);
  EXPECT_EQ(state("potion"), "2 in 50");
  world.run_until(180s);
  EXPECT_EQ(state("potion"), "3 in 0");
}

TEST_F(Cooldowns, ACommandFailsIfTheChargeHasGoneWhenItComesUpOrExecutes) {
  use("potion", 2);
  submit("quaff");
  submit("quaff");
  EXPECT_EQ(notes_until(60s), "quaff@1, quaff failed@1");
  submit("quaff");
  use("potion");
  EXPECT_EQ(notes_until(100s), "quaff failed@61");
}

TEST_F(Cooldowns, ACommandThatIsCancelledOrFailsTakesNoCharge) {
  define_command("miss", {.execution_check = [](const Action&) { return absl::AbortedError("no"); },
                          .cooldowns = {"potion"}});
  babs().cancel(submit("quaff"));
  submit("miss");
  EXPECT_EQ(notes_until(1s), "quaff cancelled@0, miss failed@0");
  EXPECT_EQ(state("potion"), "3 in 0");
}

TEST_F(Cooldowns, ACommandWaitsForAllOfItsCooldownsAndTakesOneOfEach) {
  effects->define_cooldown("global", {.duration = 8s, .wait = true});
  define_command("nova", {.cooldowns = {"bolt", "global", "potion"}});
  use("bolt");
  use("global");
  submit("nova");
  EXPECT_EQ(babs().queue().at(0).finish, 8s);
  EXPECT_EQ(notes_until(9s), "nova@8");
  EXPECT_EQ(state("bolt") + ", " + state("global") + ", " + state("potion"),
            "0 in 4, 0 in 7, 2 in 59");
}

TEST_F(Cooldowns, AnImmediateCommandCannotWait) {
  define_command("zap", {.immediate = true, .cooldowns = {"bolt"}});
  submit("zap");
  world.run_for(1us);
  EXPECT_THAT(babs().submit("zap"), FailsWith("'bolt' is not ready for another 5s"));
}

TEST_F(Cooldowns, ARepeatWaitsEachTime) {
  define_command("volley", {.wind_up = 1s,
                            .effect =
                                [this](Action& action) {
                                  note("shot");
                                  if (action.repeats() < 2) action.repeat();
                                },
                            .cooldowns = {"bolt"}});
  submit("volley");
  EXPECT_EQ(notes_until(60s), "shot@1, shot@7, shot@13, volley@13");
}

TEST_F(Cooldowns, AnotherCommandCanBePutAheadOfOneThatWaits) {
  use("bolt");
  submit("bolt");
  ASSERT_TRUE(babs().submit("quaff", {}, {.position = 0}).ok());
  EXPECT_EQ(notes_until(60s), "quaff@1, bolt@7");
}

TEST_F(Cooldowns, ShorteningMayBringBackSeveralCharges) {
  EXPECT_FALSE(effects->shorten_cooldown(babs(), "potion", 1s));
  use("potion", 3);
  EXPECT_TRUE(absl::IsUnavailable(effects->use_cooldown(babs(), "potion")));
  EXPECT_TRUE(effects->shorten_cooldown(babs(), "potion", 10s));
  EXPECT_EQ(state("potion"), "0 in 50");
  effects->shorten_cooldown(babs(), "potion", 115s);
  EXPECT_EQ(state("potion"), "2 in 55");
  effects->shorten_cooldown(babs(), "potion", 55s);
  EXPECT_EQ(state("potion"), "3 in 0");
}

TEST_F(Cooldowns, AResetStartsACommandThatWaits) {
  effects->define_cooldown("bolt", {.duration = never, .wait = true, .redefine = true});
  use("bolt");
  EXPECT_THAT(effects->use_cooldown(babs(), "bolt"), FailsWith("'bolt' is used up"));
  submit("bolt");
  world.run_for(10s);
  EXPECT_EQ(babs().readiness().at, never);
  EXPECT_TRUE(effects->shorten_cooldown(babs(), "bolt", never));
  EXPECT_EQ(notes_until(60s), "bolt@12");
}

TEST_F(Cooldowns, AreNotEffectsThoughTheyShareAName) {
  define("bolt", {.immune_to = {"bolt"}});
  give("bolt");
  use("bolt");
  EXPECT_EQ(effects->dispel(babs()), 1);
  EXPECT_EQ(affects(), "");
  EXPECT_FALSE(effects->has(babs(), "bolt"));
  EXPECT_EQ(state("bolt"), "0 in 5");
}

TEST_F(Cooldowns, APlainClockCanHaveThem) {
  const Clock trap = world.add_clock({.rate = 5});
  EXPECT_EQ(effects->use_cooldown(trap, "bolt"), absl::OkStatus());
  EXPECT_EQ(effects->cooldown(trap, "bolt").charges, 0);
  world.run_for(1s);
  EXPECT_EQ(effects->cooldown(trap, "bolt").charges, 1);
}

TEST_F(Cooldowns, TheQueueForeseesOnlyAWaitThatHasBegun) {
  submit("bolt");
  submit("bolt");
  EXPECT_EQ(babs().queue().at(1).finish, 4s);
  babs().clear();
  use("bolt");
  submit("quaff");
  submit("bolt");
  EXPECT_EQ(babs().queue().at(1).finish, 7s);
}

TEST_F(Cooldowns, ACommandIsNotForecastToWaitForTheChargeThatItHasTaken) {
  define_command("zap", {.recovery = 1s,
                         .effect = [this](Action&) { times.push_back(babs().readiness().at); },
                         .cooldowns = {"bolt"}});
  submit("zap");
  world.run();
  EXPECT_THAT(times, ElementsAre(1s));
}

TEST_F(Cooldowns, AWaitAndAStunOverlap) {
  define("stun", {.duration = 7s, .stun = Stun::hold});
  use("bolt");
  submit("bolt");
  give("stun");
  EXPECT_EQ(babs().queue().at(0).finish, 9s);
  EXPECT_EQ(notes_until(9s), "stun expired@7, bolt@9");
  submit("bolt");
  give("stun", {.duration = 1s});
  EXPECT_EQ(babs().queue().at(0).finish, 16s);
  EXPECT_EQ(notes_until(60s), "stun expired@10, bolt@16");
}

TEST_F(Cooldowns, ACommandThatWaitsFailsWhenTheEffectsAreDestroyed) {
  use("bolt");
  submit("bolt");
  effects.reset();
  EXPECT_EQ(notes_until(60s), "bolt failed@0");
  EXPECT_THAT(babs().submit("bolt"), FailsWith("there is no cooldown 'bolt'"));
}

}  // namespace
}  // namespace orrery::test
