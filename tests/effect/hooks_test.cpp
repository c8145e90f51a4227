#include <functional>
#include <stdexcept>

#include "effect/effects_fixture.h"

namespace orrery::test {
namespace {

/// A hex has one hook that does something, once. It starts at 0 s, ticks at 2 s, loses its second
/// stack at 3 s, ticks at 4 s and 6 s, and then expires.
class EffectHooks : public EffectsTest, public testing::WithParamInterface<std::string> {
 protected:
  void play(std::function<void(const ActiveEffect&)> deed) {
    deed_ = std::move(deed);
    define("hex", {.duration = 3s,
                   .tick_every = 2s,
                   .max_stacks = 2,
                   .expire_singly = true,
                   .speed = 2,
                   .stun = Stun::cancel,
                   .blocks = {"spell"},
                   .on_start = [this](const ActiveEffect& it) { ++starts, reach("start", it); },
                   .on_tick = [this](const ActiveEffect& it, const Event&) { reach("tick", it); },
                   .on_change =
                       [this](const ActiveEffect& it, const ActiveEffect& before) {
                         reach(it.stacks > before.stacks ? "gain" : "loss", it);
                       },
                   .on_end =
                       [this](const ActiveEffect& it, EffectEnd why) {
                         ends.push_back(why);
                         reach("end", it);
                       }});
    const Actor target = babs();
    for (int count = 0; count < 2 && effects; ++count) effects->apply(target, "hex").IgnoreError();
    world.run_until(60s);
    EXPECT_FALSE(deed_) << "the hook was not reached";
    EXPECT_EQ(world.pending(), 0);
  }
  [[nodiscard]] static bool at(std::string_view hook) { return GetParam() == hook; }

  std::size_t starts = 0;
  std::vector<EffectEnd> ends;

 private:
  void reach(std::string_view hook, const ActiveEffect& it) {
    if (!at(hook) || !deed_) return;
    std::exchange(deed_, {})(it);
    EXPECT_EQ(it.name, "hex") << "what a hook is given lasts until it returns";
  }

  std::function<void(const ActiveEffect&)> deed_;
};

INSTANTIATE_TEST_SUITE_P(Each, EffectHooks, testing::Values("start", "gain", "tick", "loss", "end"),
                         [](const auto& each) { return each.param; });

TEST_P(EffectHooks, MayDispelItsEffect) {
  play([&](const ActiveEffect&) { EXPECT_EQ(effects->dispel(babs()), at("end") ? 0 : 1); });
  EXPECT_EQ(ends.size(), starts);
  EXPECT_EQ(ends.at(0), at("end") ? EffectEnd::expired : EffectEnd::dispelled);
  EXPECT_EQ(pace(), 1);
}

TEST_P(EffectHooks, MayCancelItsPid) {
  play([&](const ActiveEffect& it) {
    EXPECT_EQ(world.cancel(it.pid), !at("end"));
    EXPECT_FALSE(effects->has(babs(), "hex"));
  });
  EXPECT_EQ(ends.size(), starts);
  EXPECT_EQ(ends.at(0), at("end") ? EffectEnd::expired : EffectEnd::dispelled);
  EXPECT_EQ(babs().readiness().state, Readiness::State::ready);
}

TEST_P(EffectHooks, MayApplyItAgain) {
  play([&](const ActiveEffect& it) {
    EXPECT_EQ(give("hex", {.duration = 5s}) == it.pid, !at("end"));
    EXPECT_EQ(affects(), at("end") ? "hex x1 5s" : "hex x2 5s");
  });
  EXPECT_EQ(ends, std::vector(at("end") ? 2 : 1, EffectEnd::expired));
  EXPECT_EQ(pace(), 1);
}

TEST_P(EffectHooks, MayRemoveItsActor) {
  play([](const ActiveEffect& it) { it.actor.remove(); });
  EXPECT_THAT(ends, ElementsAre(at("end") ? EffectEnd::expired : EffectEnd::target_ended));
}

TEST_P(EffectHooks, MayDestroyTheEffects) {
  play([&](const ActiveEffect&) { effects.reset(); });
  EXPECT_EQ(ends.size(), at("end") ? 1 : 0);
  EXPECT_EQ(pace(), 1);
  EXPECT_EQ(babs().readiness().state, Readiness::State::ready);
}

TEST_P(EffectHooks, MayDestroyTheActors) {
  play([&](const ActiveEffect&) { actors.reset(); });
  EXPECT_EQ(ends.size(), at("end") ? 1 : 0);
}

TEST_P(EffectHooks, MayRedefineItsEffect) {
  play([&](const ActiveEffect&) { define("hex", {.duration = 3s, .redefine = true}); });
  EXPECT_EQ(take_notes(), at("end") ? "" : at("loss") ? "hex expired@6" : "hex expired@3");
  EXPECT_EQ(pace(), 1);
}

TEST_P(EffectHooks, MayThrowAndTheEffectGoesOn) {
  play([](const ActiveEffect&) { throw std::runtime_error("oops"); });
  EXPECT_THAT(take_errors(), ElementsAre(AllOf(HasSubstr("the effect 'hex'"), HasSubstr("oops"))));
  EXPECT_THAT(ends, ElementsAre(EffectEnd::expired));
  EXPECT_EQ(babs().clock().now(), 60s + 3 * 3s + 3s);
}

TEST_P(EffectHooks, MaySave) {
  std::string bytes;
  play([&](const ActiveEffect&) { bytes = save(world).value(); });
  ends.clear();
  ASSERT_EQ(load(world, bytes).status(), absl::OkStatus());
  world.run_until(60s);
  EXPECT_EQ(ends.size(), at("end") ? 0 : 1);
  EXPECT_EQ(babs().clock().now(), at("start") ? 63s : 72s);
  EXPECT_EQ(babs().readiness().state, Readiness::State::ready);
}

using EffectsAndCommands = EffectsTest;

TEST_F(EffectsAndCommands, ACommandThatAStunCancelsMayRemoveItsActor) {
  define("bash", {.stun = Stun::cancel, .blocks = {"spell"}});
  define_command("dig",
                 {.wind_up = 3s, .on_cancel = [](const Action& it) { it.actor().remove(); }});
  submit("dig");
  give("bash");
  EXPECT_EQ(take_notes(), "bash target_ended@0, dig cancelled@0");
}

TEST_F(EffectsAndCommands, ACommandThatABlockFailsMayDestroyEverything) {
  define("silence", {.blocks = {"spell"}});
  define_command("cast", {.wind_up = 3s,
                          .on_failure =
                              [this](Action&, const absl::Status&) {
                                effects.reset();
                                actors.reset();
                              },
                          .tags = {"spell"}});
  submit("cast");
  give("silence");
  EXPECT_FALSE(actors);
  EXPECT_EQ(world.pending(), 0);
}

TEST_F(EffectsAndCommands, AnEffectThatIsDispelledMayDispelTheNext) {
  define("a", {.on_end = [this](const ActiveEffect&, EffectEnd) { effects->dispel(babs()); }});
  define("b", {});
  give("a");
  give("b");
  EXPECT_EQ(effects->dispel(babs()), 1);
  EXPECT_EQ(take_notes(), "b dispelled@0");
}

}  // namespace
}  // namespace orrery::test
