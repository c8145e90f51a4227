#pragma once

#include <array>
#include <memory>
#include <string>
#include <utility>

#include "orrery/actors.h"
#include "orrery/effects.h"
#include "orrery/snapshot.h"
#include "support/noting_world.h"

namespace orrery::test {

/// The actor 1, and effects and commands that write a timeline.
class EffectsTest : public NotingWorld {
 protected:
  /// Gives the effect each hook that it lacks.
  void define(std::string_view name, Effect effect) {
    if (!effect.on_tick && effect.tick_every) {
      effect.on_tick = [this](const ActiveEffect& it, const Event&) { note("tick x", it.stacks); };
    }
    if (!effect.on_end) {
      effect.on_end = [this](const ActiveEffect& it, EffectEnd why) {
        constexpr std::array reasons{"expired", "dispelled", "replaced", "target_ended"};
        note(it.name, it.payload, " ", reasons.at(static_cast<std::size_t>(why)));
      };
    }
    EXPECT_TRUE(effects->define(name, std::move(effect)));
  }

  /// Notes the command's name when it succeeds, and otherwise what became of it.
  void define_command(std::string_view name, Command command) {
    command.on_end = [this](const Action& action, Outcome outcome, const absl::Status&) {
      constexpr std::array outcomes{"", " failed", " cancelled"};
      note(action.name(), outcomes.at(static_cast<std::size_t>(outcome)));
    };
    EXPECT_TRUE(actors->define(name, std::move(command)));
  }

  Pid apply_to(const EffectTarget& target, std::string_view name,
               const ApplyOptions& options = {}) {
    const absl::StatusOr<Pid> pid = effects->apply(target, name, options);
    EXPECT_EQ(pid.status(), absl::OkStatus());
    return pid.value_or(Pid());
  }
  Pid give(std::string_view name, const ApplyOptions& options = {}) {
    return apply_to(babs(), name, options);
  }
  Pid submit(std::string_view command) {
    const absl::StatusOr<Pid> pid = babs().submit(command);
    EXPECT_EQ(pid.status(), absl::OkStatus());
    return pid.value_or(Pid());
  }

  [[nodiscard]] Actor babs() const { return actors->find(1); }
  [[nodiscard]] Rate pace() const { return babs().clock().rate(); }

  /// Each effect as "name payload xstacks seconds".
  [[nodiscard]] std::string affects(const EffectFilter& filter = {}) const {
    std::string text;
    for (const ActiveEffect& each : effects->list(babs(), filter)) {
      text += support::cat(text.empty() ? "" : ", ", each.name, each.payload, " x", each.stacks);
      if (each.left() != never) text += support::cat(" ", each.left() / 1s, "s");
    }
    return text;
  }

  std::string notes_until(Time time) {
    world.run_until(time);
    return take_notes();
  }

  void reload() { ASSERT_EQ(load(world, save(world).value()).status(), absl::OkStatus()); }

  void SetUp() override { actors->add(1); }

  std::unique_ptr<Actors> actors = std::make_unique<Actors>(world);
  std::unique_ptr<Effects> effects = std::make_unique<Effects>(*actors);
};

}  // namespace orrery::test
