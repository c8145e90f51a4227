// What a program does with actors.

#include <algorithm>

#include "model/program.h"

namespace orrery::model {

// Often zero or a round number, so that actors tie.
Micros Program::cost() {
  return dice_.one_in(2) ? setting_.scale * dice_.below(3) : dice_.below(2 * setting_.scale);
}

int Program::speed() {
  const int normal = setting_.rules.normal_speed;
  if (dice_.one_in(12)) return -dice_.below(2);
  return dice_.pick({normal, 2 * normal, 1 + dice_.below(3 * normal)});
}

Control Program::control() {
  // Hundreds of players would cut every run short.
  const bool may_play = dice_.below(setting_.actors) < 5;
  if (may_play && dice_.one_in(4)) return Control::turn_based;
  return dice_.one_in(3) ? Control::queued : Control::automatic;
}

// The handle of a clock that has ended would be null, and so mean the root.
int Program::clock_to_hold() {
  const int clock = own_clock();
  return clock != root_id && clocks().jump(clock, 0) ? clock : root_id;
}

void Program::add_actor() {
  const int id = last_clock_ + 1;
  last_clock_ += 2;
  const bool added = actors().add(id, {speed(), control(), any_clock(), clock_to_hold()});
  see("add_actor", added);
  if (added) actors_.push_back(id);
  cull(actors_, setting_.actors, "remove", [&](int victim) { return actors().remove(victim); });
}

void Program::submit(int actor) {
  const CommandSpec spec{cost(), cost(),
                         dice_.pick({IfInterrupted::suspend, IfInterrupted::suspend,
                                     IfInterrupted::cancel, IfInterrupted::carry_on}),
                         dice_.one_in(4)};
  const auto position = dice_.one_in(4) ? std::optional(dice_.below<std::size_t>(4)) : std::nullopt;
  see("submit", actors().submit(actor, ++last_command_, spec, position));
}

void Program::choose_move(int actor) {
  const int roll = dice_.below(12);
  if (roll < 8) {
    submit(actor);
  } else if (roll < 11) {
    see("spend", actors().spend(actor, cost()));
  }
}

void Program::change_actor(int actor) {
  see("actor", actor);
  const int roll = dice_.below(64);
  if (roll < 16) {
    submit(actor);
  } else if (roll < 22) {
    const bool alive = actors().set_speed(actor, speed());
    see("set_speed", alive);
    if (!alive) std::erase(actors_, actor);
  } else if (roll < 25) {
    see("move_to", actors().move(actor, any_clock()));
  } else if (roll < 28) {
    const Control new_control = control();
    see("set_control", actors().set_control(actor, new_control, clock_to_hold()));
  } else if (roll < 31) {
    see("stun", actors().stun(actor, cost()));
  } else if (roll < 33) {
    see("spend", actors().spend(actor, cost()));
  } else if (roll < 35) {
    see("hold timers", clocks().set_paused(actor, dice_.one_in(6)));
  } else if (roll < 36 && last_stages_ != root_id) {
    see("cancel stages", clocks().cancel_clock(last_stages_));
  } else {
    change_queue(actor);
  }
}

void Program::change_queue(int actor) {
  const std::vector<QueueLine> lines = actors().queue(actor);
  for (const QueueLine& line : lines) {
    see("queued", line.command);
    see("state", line.state);
    see("left", line.left.value_or(-1));
  }
  // Sometimes another actor's, or one that is over.
  const int command = lines.empty() || dice_.one_in(8) ? dice_.below(last_command_ + 1)
                                                       : lines[dice_.below(lines.size())].command;
  const int roll = dice_.below(24);
  if (roll < 4) {
    see("cancel command", actors().cancel(actor, command));
  } else if (roll < 5) {
    see("clear", actors().clear(actor));
  } else if (roll < 8) {
    see("reorder", actors().reorder(actor, command, dice_.below<std::size_t>(4)));
  } else if (roll < 14) {
    see("interrupt", actors().interrupt(actor).value_or(-1));
  } else {
    see("resume", actors().resume(actor, command));
  }
}

// Without this, a world would spend most of its rounds held for input.
void Program::serve_players() {
  for (const int actor : actors().waiting()) {
    see("waiting", actor);
    ++operations_;
    choose_move(actor);
  }
  if (!holders_.empty() && dice_.one_in(2)) hold_or_release();
}

void Program::add_stages() {
  const bool added = actors().add_stages(++last_clock_, clock_spec());
  see("add_stages", added);
  if (!added) return;
  last_stages_ = last_clock_;
  for (int count = dice_.below(4); count > 0; --count) schedule(last_stages_);
}

void Program::see_step(std::string_view what, int actor, int command) {
  see(what, command);
  see("of actor", actor);
  see("at", clocks().now(actor + 1));
}

void Program::on_turn(int actor) {
  see_step("turn", actor, 0);
  running_actor_ = actor;
  choose_move(actor);
  react();
  running_actor_.reset();
}

void Program::on_wait(int actor) { see_step("wait", actor, 0); }

bool Program::passes(int command) {
  see("check", command);
  return !dice_.one_in(8);
}

void Program::on_start(int actor, int command) { see_step("start", actor, command); }

Aftermath Program::on_effect(int actor, int command, std::int64_t repeats) {
  see_step("effect", actor, command);
  see("repeats", repeats);
  running_actor_ = actor;
  if (dice_.one_in(4)) add_stages();
  react();
  running_actor_.reset();
  return {dice_.one_in(4) ? std::optional(cost()) : std::nullopt, dice_.one_in(4)};
}

Aftermath Program::on_failure(int actor, int command) {
  see_step("failure", actor, command);
  return {dice_.one_in(3) ? std::optional(cost()) : std::nullopt, dice_.one_in(4)};
}

void Program::on_cancel(int actor, int command) { see_step("cancelled", actor, command); }

}  // namespace orrery::model
