// A program's rounds, and what it does with events.

#include "model/program.h"

#include <algorithm>

namespace orrery::model {

void Program::start(World& world) {
  world_ = &world;
  world.run_until(landmark(), 0);
  for (const GameSpec& game : setting_.games) add_game(game);
  if (!setting_.prefilled) return;
  for (std::size_t count = 0; count < setting_.clocks; ++count) add_clock();
  for (std::size_t count = 0; count < setting_.actors; ++count) add_actor();
  const int home = setting_.crowd_on_root ? root_id : own_clock();
  for (std::size_t count = 0; count < setting_.crowd; ++count) schedule(home);
}

void Program::round() {
  for (int count = dice_.below(8); count > 0; --count) {
    act();
    world_->validate();
    world_->rest();
  }
  for (std::size_t count = world_->pending(); count < setting_.events / 2; ++count) {
    schedule(any_clock());
    world_->validate();
  }
  serve_players();
  world_->validate();
  world_->rest();
  see("next_due", world_->next_due());
  const Micros end = clocks().now(root_id) + dice_.below(2 * setting_.scale);
  see("events", world_->run_until(end, 1 + dice_.below(setting_.budget)));
  world_->validate();
  world_->rest();
  see("root", clocks().now(root_id));
  see("pending", world_->pending());
}

void Program::act() {
  ++operations_;
  const int roll = dice_.below(24);
  if (roll < 4 && setting_.clocks > 0) {
    change_clock();
  } else if (roll >= 4 && roll < 12 && setting_.actors > 0) {
    if (actors_.size() < setting_.actors || dice_.one_in(40)) add_actor();
    if (actors_.empty()) return;
    change_actor(running_actor_ && dice_.one_in(2) ? *running_actor_ : dice_.pick(actors_));
  } else if (roll >= 12 && roll < 15 && !games_.empty()) {
    change_game();
  } else if (dice_.one_in(2)) {
    change_event();
  } else if (world_->pending() < setting_.events) {
    schedule(any_clock());
  }
}

// What every callback does.
void Program::react() {
  ++operations_;
  world_->validate();
  see("root", clocks().now(root_id));
  for (int count = 0; count < 3; ++count) see("now", clocks().now(any_clock()));
  for (int count = dice_.below(4); count > 0; --count) {
    act();
    world_->validate();
  }
}

Micros Program::delay() {
  const Micros scale = setting_.scale;
  const int roll = dice_.below(40);
  if (roll == 0) return forever;
  if (roll == 1) return -dice_.below(scale);
  if (roll == 2) return dice_.below(scale * 1000);
  if (roll < 8) return 0;
  return roll < 20 ? scale * dice_.below(4) : dice_.below(3 * scale);
}

Priority Program::priority() { return static_cast<Priority>(dice_.below(7)); }

int Program::any_event() {
  if (running_event_ && dice_.one_in(4)) return *running_event_;
  if (dice_.one_in(8)) return dice_.below(last_event_ + 1);
  return std::max(last_event_ - dice_.below(static_cast<int>(setting_.events) * 2), 0);
}

void Program::schedule(int clock) {
  EventSpec spec{.delay = delay(), .priority = dice_.one_in(3) ? priority() : Priority::normal};
  if (dice_.one_in(4)) {
    spec.period = 1 + dice_.below(2 * setting_.scale);
    spec.count =
        dice_.one_in(3) ? dice_.pick<std::int64_t>({200, endless, endless}) : 1 + dice_.below(6);
  }
  homes_[++last_event_] = clock;
  see("schedule", clocks().schedule(last_event_, clock, spec));
}

void Program::change_event() {
  const int event = any_event();
  see("target", event);
  const int roll = dice_.below(12);
  if (roll < 4) {
    see("cancel", clocks().cancel(event));
  } else if (roll < 8) {
    const auto new_priority = dice_.one_in(5) ? std::optional(priority()) : std::nullopt;
    see("reschedule", clocks().reschedule(event, delay(), new_priority));
  } else if (roll < 9) {
    see("set_period", clocks().set_period(event, 1 + dice_.below(2 * setting_.scale)));
  } else {
    see("remaining", clocks().remaining(event).value_or(-1));
    see("pending", world_->pending());
  }
}

void Program::on_event(int id) {
  see("event", id);
  running_event_ = id;
  // Before or after, since what the callback does to its own event must not change these.
  const bool ask_first = dice_.one_in(2);
  if (!ask_first) react();
  see("call", clocks().call().number);
  see("elapsed", clocks().call().elapsed);
  if (ask_first) react();
  running_event_.reset();
}

}  // namespace orrery::model
