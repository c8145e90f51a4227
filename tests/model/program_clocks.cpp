// What a program does with clocks.

#include <algorithm>

#include "model/program.h"

namespace orrery::model {

// Zero, just below a power of two, or decades of uptime.
Micros Program::landmark() {
  constexpr Micros year = one_second * 86'400 * 365;
  // The wheel has a level for each byte.
  const int byte_edge = 8 * (1 + dice_.below(7));
  const Micros power = Micros{1} << dice_.pick({byte_edge, byte_edge - 1, 1 + dice_.below(62)});
  return dice_.pick<Micros>({0, std::max<Micros>(power - dice_.below(3 * setting_.scale), 0),
                             (10 + dice_.below(80)) * year});
}

Ratio Program::rate() {
  if (dice_.one_in(12)) return {0, 1};
  if (dice_.one_in(12)) {
    return {INT32_MAX - dice_.below(1000), INT32_MAX - dice_.below(1'000'000'000)};
  }
  return {1 + dice_.below(9), 1 + dice_.below(9)};
}

ClockSpec Program::clock_spec() {
  return {.rate = rate(),
          .check_every = dice_.one_in(3) ? 1 + dice_.below(2 * setting_.scale) : 0,
          .start = dice_.one_in(2) ? 0 : landmark(),
          .end_when_drained = dice_.one_in(5)};
}

// The root, or a clock that no actor or calendar owns.
int Program::own_clock() {
  return clocks_.empty() || dice_.one_in(4) ? root_id : dice_.pick(clocks_);
}

int Program::any_clock() {
  const int roll = dice_.below(16);
  if (roll < 2 && !actors_.empty()) return dice_.pick(actors_) + roll;
  if (roll == 2 && !games_.empty()) return dice_.pick(games_);
  return roll == 3 ? last_stages_ : own_clock();
}

void Program::add_clock() {
  const int parent = any_clock();
  const bool added = clocks().add_clock(++last_clock_, parent, clock_spec());
  see("add_clock", added);
  if (added) clocks_.push_back(last_clock_);
  cull(clocks_, setting_.clocks, "cancel_clock",
       [&](int victim) { return clocks().cancel_clock(victim); });
}

void Program::change_clock() {
  const int clock = own_clock();
  see("clock", clock);
  const int roll = dice_.below(16);
  if (roll < 3) {
    add_clock();
  } else if (roll < 7) {
    see("set_rate", clocks().set_rate(clock, rate()));
  } else if (roll < 11) {
    see("set_paused", clocks().set_paused(clock, dice_.one_in(4)));
  } else if (roll < 13) {
    see("move", clocks().move(clock, any_clock()));
  } else if (roll < 14) {
    see("jump", clocks().jump(clock, dice_.below(2 * setting_.scale)));
  } else {
    hold_or_release();
  }
}

void Program::hold_or_release() {
  if (running_event_) {
    hold(*running_event_);
  } else if (!holders_.empty()) {
    see("release", clocks().release(holders_.back()));
    holders_.pop_back();
  }
}

void Program::hold(int event) {
  const int home = homes_[event];
  bool held = false;
  if (dice_.one_in(2) && std::ranges::count(clocks_, home) > 0) {
    // It holds a clock in passing, and leaves. Only a pause then keeps it from running.
    const int host = dice_.pick(clocks_);
    held = clocks().move(home, host) && clocks().hold(host);
    see("move holder", clocks().move(home, any_clock()));
    see("pause holder", clocks().set_paused(home, held && !dice_.one_in(4)));
  }
  // Most clocks are not above the event, and refuse.
  for (int tries = 0; tries < 4 && !held; ++tries) {
    const int clock = any_clock();
    held = (clock != root_id || dice_.one_in(8)) && clocks().hold(clock);
  }
  see("hold", held);
  if (held) holders_.push_back(event);
}

}  // namespace orrery::model
