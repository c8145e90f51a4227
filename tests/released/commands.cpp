// The functions that the actor layer calls: those of commands, and those that ask for turns.

#include <algorithm>
#include <stdexcept>

#include "released/operations.h"

namespace orrery::released {
namespace {

constexpr int command_count = 10;
/// The arguments for which a computed cost throws.
constexpr std::string_view bad_args = "bad";

/// Marks a function of this actor as running.
class AsSubject {
 public:
  AsSubject(Program& p, const Actor& actor, Pid command = {})
      : actor_(p.subject, actor), command_(p.subject_command, command) {}

 private:
  Override<Actor> actor_;
  Override<Pid> command_;
};

/// The body of every function of a command.
void on_action(Program& p, std::string_view topic, const Action& action) {
  const AsSubject subject(p, action.actor(), action.pid());
  p.called(topic, action.actor(), action.name(), action.args(), action.pid(), action.repeats(),
           action.actor().clock().now());
  p.maybe_throw();
}

absl::Status on_check(Program& p, std::string_view topic, const Action& action) {
  on_action(p, topic, action);
  return p.dice.one_in(7) ? absl::FailedPreconditionError("on purpose") : absl::OkStatus();
}

void add_stages(Program& p, Action& action) {
  const AsSubject subject(p, action.actor(), action.pid());
  ClockOptions options{.name = p.dice.pick({"", "", "do_stages"})};
  if (p.dice.one_in(3)) options.rate = p.rate();
  if (p.dice.one_in(8)) options.check_every = p.span(3);
  options.transient = pick_transient(p, false);
  options.on_cancel = pick_hook(p, options.transient);
  const Clock stages = action.add_clock(options);
  p.note(stages ? "add_stages" : "add_stages_refused", stages);
  if (!stages) return;
  p.world->clocks.push_back(stages);
  Pid last;
  for (int count = p.dice.below(4); count > 0 && stages.alive(); --count) {
    if (p.dice.one_in(4)) {
      const Clock clock = p.dice.one_in(3) ? stages.add_clock({.end_when_drained = true}) : stages;
      if (clock) schedule_on(p, clock);
    } else {
      const Time delay = p.span(4) - p.setting.unit;
      last = p.remember(stages.after(delay, Kind{pick_kind(p)}));
      p.note("stage", last);
    }
  }
  if (p.dice.one_in(12)) p.note("cancel_own_stage", p.scheduler().cancel(last));
}

void on_effect(Program& p, Action& action, bool staged) {
  const bool may_add = !p.in_error_handler && (action.pid() ? staged : p.blunders());
  if (may_add && !p.dice.one_in(5)) add_stages(p, action);
  if (p.dice.one_in(6)) action.set_recovery(p.span(3) - p.setting.unit);
  if (p.sometimes(5)) {
    p.note("repeat");
    action.repeat();
  }
  on_action(p, "effect", action);
  if (may_add && p.dice.one_in(20)) add_stages(p, action);
}

void on_failure(Program& p, Action& action, const absl::Status& why) {
  p.note("failed", why);
  if (p.dice.one_in(4)) action.set_recovery(p.span(3) - p.setting.unit);
  if (p.dice.one_in(8)) action.repeat();
  if (p.blunders()) add_stages(p, action);
  on_action(p, "on_failure", action);
}

/// How often a view asks for a cost is not promised, so a cost takes no notes, rolls no dice and
/// does not throw in a view.
Cost pick_cost(const Program& p, Dice& dice) {
  const Time base = p.setting.unit * dice.pick({0, 0, 1, 2, 3, 5});
  if (!dice.one_in(3)) return base;
  return [&p, base](const Action& action) -> Duration {
    if (action.args() == bad_args && !p.viewing_queue && !p.in_error_handler) {
      throw std::runtime_error("on purpose");
    }
    return base + p.setting.unit * (std::ssize(action.args()) - 1 + action.repeats() % 2);
  };
}

Command pick_definition(Program& p, Dice& dice) {
  Command command{.wind_up = pick_cost(p, dice), .recovery = pick_cost(p, dice)};
  command.if_interrupted = dice.pick({IfInterrupted::suspend, IfInterrupted::suspend,
                                      IfInterrupted::cancel, IfInterrupted::carry_on});
  command.immediate = dice.one_in(10);
  const bool watched = dice.one_in(3);
  const bool staged = dice.one_in(3);
  if (watched) command.check_every = p.setting.unit * (1 + dice.below(2));
  if (staged) command.expected_stages = pick_cost(p, dice);
  if (dice.one_in(3)) {
    command.entry_check = [&p](const Action& action) {
      const absl::Status status = on_check(p, "entry_check", action);
      return is_jammed(p, action.actor()) ? absl::AbortedError("jammed") : status;
    };
  }
  if (watched || dice.one_in(2)) {
    command.execution_check = [&p](const Action& action) {
      return on_check(p, "execution_check", action);
    };
  }
  if (!dice.one_in(3)) {
    command.on_start = [&p](const Action& action) { on_action(p, "on_start", action); };
  }
  if (!dice.one_in(10)) {
    command.effect = [&p, staged](Action& action) { on_effect(p, action, staged); };
  }
  if (!dice.one_in(4)) {
    command.on_failure = [&p](Action& action, const absl::Status& why) {
      on_failure(p, action, why);
    };
  }
  if (!dice.one_in(4)) {
    command.on_cancel = [&p](const Action& action) { on_action(p, "on_cancel", action); };
  }
  return command;
}

bool has_command_to_run(Program& p, const Actor& actor) {
  return std::ranges::any_of(queue_of(p, actor), [](const QueueEntry& entry) {
    return entry.state != CommandState::suspended;
  });
}

// What becomes of an actor that tries to act and is refused is not promised, so it spends time.
void on_turn(Program& p, const Actor& actor) {
  if (p.setting.sleepers && p.dice.one_in(12)) {
    p.note("sleep", actor);
    return;
  }
  const AsSubject subject(p, actor);
  const Override asked(p.asked, actor);
  p.called("on_turn", actor, actor.clock().now());
  if (p.sometimes(10)) {
    if (actor.alive()) p.note("free_turn", actor.spend(Time::zero()));
    return;
  }
  // Commands that take no time could go on for ever, so each burns fuel.
  if (!p.dice.one_in(5) && p.sometimes(1)) submit_to(p, actor);
  if (actor.alive() && !has_command_to_run(p, actor)) {
    p.note("spend", actor, actor.spend(p.span(4)));
  }
  p.maybe_throw();
}

void on_wait(Program& p, const Actor& actor) {
  const AsSubject subject(p, actor);
  p.called("on_wait", actor, actor.waiting(), actor.clock().now());
  if (p.sometimes(4)) submit_to(p, actor);
  p.maybe_throw();
}

}  // namespace

void open_actors(Program& p, bool all_commands) {
  Dice dice(~p.setting.seed);
  ActorsOptions options{.normal_speed = all_commands ? 100 : 120, .queue_cap = p.setting.queue_cap};
  if (!dice.one_in(20)) options.on_turn = [&p](const Actor& actor) { on_turn(p, actor); };
  if (!dice.one_in(8)) options.on_wait = [&p](const Actor& actor) { on_wait(p, actor); };
  if (dice.one_in(2)) {
    options.on_refused = [&p](ActorId id, const absl::Status& why) {
      p.called("on_refused", id, why);
    };
  }
  p.world->actors = std::make_unique<Actors>(p.scheduler(), std::move(options));
  for (int number = 0; number < command_count - (all_commands ? 0 : 2); ++number) {
    p.world->actors->define(std::string(command_prefix) + std::to_string(number),
                            pick_definition(p, dice));
  }
}

std::string pick_command(Program& p) {
  const int number = p.blunders() ? command_count : p.dice.below(command_count);
  return std::string(command_prefix) + std::to_string(number);
}

std::string pick_args(Program& p) {
  return std::string(p.dice.one_in(20) ? bad_args : p.dice.pick({"", "n", "n", "up", "down"}));
}

SubmitOptions pick_submit_options(Program& p, const Actor& actor) {
  SubmitOptions options;
  if (p.dice.one_in(4)) options.position = p.dice.below(std::size_t{4});
  if (p.dice.one_in(2)) return options;
  options.transient_on_done = p.setting.closures != Closures::any && !p.dice.one_in(40);
  options.on_done = [&p, actor, id = ++p.last_id](Outcome outcome, const absl::Status& why) {
    const AsSubject subject(p, actor);
    p.called("on_done", id, actor, outcome, why);
    p.maybe_throw();
  };
  return options;
}

}  // namespace orrery::released
