#include "effect/effects_fixture.h"
#include "support/change_watcher.h"

namespace orrery::test {
namespace {

using EffectRefusals = EffectsTest;

TEST_F(EffectRefusals, ABadDefinitionIsRefusedByName) {
  const std::vector<std::pair<Effect, const char*>> cases{
      {{.duration = 0s}, "the duration is 0"},
      {{.duration = -1s}, "the duration is -1"},
      {{.tick_every = 0s}, "tick_every is 0"},
      {{.max_stacks = 0}, "max_stacks is 0, but must be 1 to 1000"},
      {{.max_stacks = max_stacks + 1}, "max_stacks is 1001"},
      {{.on_tick = [](const ActiveEffect&, const Event&) {}}, "needs tick_every"},
      {{.max_stacks = 2, .if_active = IfActive::strongest}, "neither stack nor be separate"},
      {{.stacking = Stacking::separate, .if_active = IfActive::strongest}, "nor be separate"},
      {{.speed = -1}, "the speed is -1/1"},
      {{.speed = {1, 0}}, "the speed is 1/0"},
      {{.actor_pace = true, .speed = 0}, "a freeze would never end"},
      {{.tags = {""}}, "tag"},
      {{.blocks = {std::string(max_name_bytes + 1, 'x')}}, "tag"},
      {{.immune_to = std::vector<std::string>(max_tags + 1, "x")}, "tag"}};
  for (const auto& [effect, why] : cases) {
    EXPECT_FALSE(effects->define("hex", effect)) << why;
    EXPECT_THAT(take_errors(), ElementsAre(AllOf(HasSubstr("define 'hex'"), HasSubstr(why))));
  }
  EXPECT_EQ(effects->apply(babs(), "hex").status(),
            absl::NotFoundError("there is no effect 'hex'"));
}

TEST_F(EffectRefusals, ABadOrTakenNameIsRefused) {
  define("hex", {});
  for (const std::string& name : {std::string(), std::string(max_name_bytes + 1, 'x')}) {
    EXPECT_FALSE(effects->define(name, {}));
    EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("a name must have 1 to 1024 bytes")));
  }
  EXPECT_FALSE(effects->define("hex", {}));
  EXPECT_THAT(take_errors(), ElementsAre("define 'hex': it is already defined"));
}

TEST_F(EffectRefusals, ABadCooldownIsRefusedByName) {
  EXPECT_FALSE(effects->define_cooldown("bolt", {}));
  EXPECT_FALSE(effects->define_cooldown("bolt", {.duration = 1s, .charges = 0}));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("define_cooldown 'bolt': the duration is 0"),
                                         HasSubstr("define_cooldown 'bolt': charges is 0")));
}

TEST_F(EffectRefusals, AnUnknownCooldownIsNamed) {
  const absl::Status unknown = absl::NotFoundError("there is no cooldown 'bolt'");
  define_command("zap", {.cooldowns = {"bolt"}});
  EXPECT_EQ(babs().submit("zap").status(), unknown);
  EXPECT_EQ(effects->use_cooldown(babs(), "bolt"), unknown);
  EXPECT_EQ(effects->cooldown(babs(), "bolt").charges, 0);
  EXPECT_FALSE(effects->shorten_cooldown(babs(), "bolt", 1s));
  EXPECT_THAT(take_errors(), ElementsAre(unknown.message(), unknown.message()));
}

TEST_F(EffectRefusals, BadOptionsAreRefusedByName) {
  define("hex", {.actor_pace = true});
  const auto with = [&](const ApplyOptions& options) {
    return effects->apply(babs(), "hex", options);
  };
  EXPECT_THAT(with({.duration = 0s}), FailsWith("cannot apply 'hex': the duration is 0"));
  EXPECT_THAT(with({.speed = -2}), FailsWith("cannot apply 'hex': the speed is -2/1"));
  EXPECT_THAT(with({.speed = 0}), FailsWith("a freeze would never end"));
  EXPECT_THAT(with({.payload = std::string(max_payload_bytes + 1, 'x')}), FailsWith("a payload"));
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(EffectRefusals, APlainClockCannotBeStunnedBlockedOrFrozen) {
  define("stun", {.stun = Stun::hold});
  define("silence", {.blocks = {"spell"}});
  define("warp", {.speed = 2});
  const Clock level = world.add_clock();
  EXPECT_THAT(effects->apply(level, "stun"), FailsWith("the target is not an actor"));
  EXPECT_THAT(effects->apply(level, "silence"), FailsWith("the target is not an actor"));
  EXPECT_THAT(effects->apply(level, "warp", {.speed = 0}), FailsWith("would never end"));
  EXPECT_THAT(effects->apply(world.root(), "warp"), FailsWith("the root keeps its rate"));
}

TEST_F(EffectRefusals, ATargetThatIsGoneOrForeignHasNothing) {
  define("hex", {});
  const Scheduler other;
  const Actor gone = babs();
  gone.remove();
  EXPECT_THAT(effects->apply(gone, "hex"), FailsWith("the target is null or gone"));
  EXPECT_THAT(effects->apply(Clock(), "hex"), FailsWith("the target is null or gone"));
  EXPECT_THAT(effects->apply(other.root(), "hex"), FailsWith("another scheduler"));
  EXPECT_EQ(effects->dispel(gone), 0);
  EXPECT_THAT(effects->list(gone), IsEmpty());
}

TEST_F(EffectRefusals, AnObserverMayLookButNotChange) {
  define("hex", {});
  give("hex");
  while_observing(world, [&] {
    EXPECT_THAT(effects->apply(babs(), "hex"), FailsWith("use defer"));
    EXPECT_EQ(effects->dispel(babs()), 0);
    EXPECT_FALSE(effects->define("jinx", {}));
    log = affects();
  });
  EXPECT_EQ(log, "hex x1");
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("dispel"), HasSubstr("define")));
}

TEST_F(EffectRefusals, ACommandCannotNameACooldownTwice) {
  EXPECT_FALSE(actors->define("quaff", {.cooldowns = {"potion", "potion"}}));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("'potion' twice")));
}

TEST_F(EffectRefusals, ASecondSetIsRefusedAndLeavesTheFirstAlone) {
  define("silence", {.blocks = {"spell"}});
  define_command("cast", {.tags = {"spell"}});
  give("silence");
  EXPECT_THAT(Effects(*actors).apply(babs(), "silence"), FailsWith("were refused"));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("orrery.effects")));
  EXPECT_THAT(babs().submit("cast"), FailsWith("'silence' prevents that"));
}

}  // namespace
}  // namespace orrery::test
