#include "model/effects/script.h"

namespace orrery::model::effects {
namespace {

/// It has many factors of 2 and 3, as speeds do, so that times rarely need rounding.
constexpr Time beat((std::int64_t{1} << 26) * 6561);

Time roll_beats(Dice& dice, int most) { return (1 + dice.below(most)) * beat; }
Time roll_duration(Dice& dice) { return dice.one_in(12) ? never : roll_beats(dice, 9); }
Rate roll_speed(Dice& dice) { return dice.pick<Rate>({1, 1, 2, {1, 2}, {3, 2}, {2, 3}}); }
const char* roll_tag(Dice& dice) { return dice.pick({"a", "b", "n0"}); }

std::optional<ActorId> roll_source(Dice& dice) {
  return dice.pick<std::optional<ActorId>>({std::nullopt, 0U, 1U});
}

Effect roll_effect(Dice& dice) {
  Effect effect{.duration = roll_duration(dice),
                .stacking = static_cast<Stacking>(dice.below(3)),
                .max_stacks = 1 + dice.below(3),
                .if_active = static_cast<IfActive>(dice.below(5)),
                .reset_ticks = dice.one_in(3),
                .expire_singly = dice.one_in(3),
                .actor_pace = dice.one_in(4),
                .speed = roll_speed(dice),
                .tags = {roll_tag(dice)}};
  if (dice.one_in(2)) effect.tick_every = roll_beats(dice, 3);
  if (dice.one_in(5)) effect.stun = dice.pick({Stun::hold, Stun::cancel});
  if (dice.one_in(4)) effect.blocks = {roll_tag(dice)};
  if (dice.one_in(8)) effect.immune_to = {roll_tag(dice)};
  if (effect.if_active == IfActive::strongest) {
    effect.max_stacks = 1;
    effect.stacking = dice.pick({Stacking::by_target, Stacking::by_source});
  } else if (!effect.actor_pace && dice.one_in(8)) {
    // Never the weaker of two, so that a freeze does not begin among the ties of an instant.
    effect.speed = 0;
  }
  return effect;
}

ApplyOptions roll_options(Dice& dice, const Effect& effect) {
  ApplyOptions options{
      .source = roll_source(dice), .payload = dice.pick({"", "p"}), .strength = dice.below(3)};
  if (dice.one_in(2)) options.duration = roll_duration(dice);
  if (dice.one_in(effect.if_active == IfActive::strongest ? 2 : 6))
    options.speed = roll_speed(dice);
  return options;
}

}  // namespace

Rules roll_rules(Dice& dice) {
  Rules rules;
  for (Effect& effect : rules.effects) effect = roll_effect(dice);
  for (Cooldown& cooldown : rules.cooldowns) {
    cooldown = {roll_beats(dice, 8), 1 + dice.below(2), dice.one_in(2), dice.one_in(3)};
  }
  for (CommandRule& command : rules.commands) {
    command = {dice.below(4) * beat, dice.below(3) * beat, roll_tag(dice), {}};
    for (std::size_t at = 0; at < rules.cooldowns.size(); ++at) {
      if (dice.one_in(2)) command.cooldowns.push_back(at);
    }
  }
  return rules;
}

Operation roll_operation(Dice& dice, const Rules& rules) {
  using enum Operation::Verb;
  Operation operation;
  operation.verb = dice.one_in(4) ? dice.pick({dispel, dispel, cancel, reschedule, set_speed,
                                               use_cooldown, shorten_cooldown, come_or_go, reload})
                                  : dice.pick({apply, apply, apply, submit, submit, run});
  // Most go to one target, so that they meet.
  operation.target = dice.one_in(2) ? 0 : dice.below(target_count);
  operation.time = roll_beats(dice, operation.verb == run ? 3 : 9);
  operation.speed = dice.pick({50, 100, 150, 200});
  if (operation.verb == apply) {
    operation.position = dice.below(rules.effects.size());
    operation.options = roll_options(dice, rules.effects.at(operation.position));
  } else if (operation.verb == dispel) {
    operation.filter = {dice.one_in(3) ? "" : roll_tag(dice), roll_source(dice)};
  } else if (operation.verb == submit) {
    operation.position = dice.below(rules.commands.size());
  } else {
    operation.position = dice.below(rules.cooldowns.size());
    if (operation.verb == shorten_cooldown && dice.one_in(4)) operation.time = never;
  }
  return operation;
}

}  // namespace orrery::model::effects
