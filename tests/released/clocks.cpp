// Adding, changing and ending clocks.

#include <algorithm>

#include "released/operations.h"

namespace orrery::released {
namespace {

/// Null if the dice chose the root, unless that is a blunder.
Clock pick_changeable(Program& p) {
  const Clock clock = p.clock();
  return clock != p.scheduler().root() || p.blunders() ? clock : Clock();
}

Clock pick_to_retime(Program& p) {
  const Clock clock = pick_changeable(p);
  p.has_changed_paused_clock = p.has_changed_paused_clock || clock.paused();
  return clock;
}

void change_rate(Program& p) {
  const Clock clock = pick_to_retime(p);
  if (!clock) return;
  const Rate rate = p.rate();
  p.note("set_rate", clock, rate, clock.set_rate(rate));
}

void pause_clock(Program& p) {
  const Clock clock = pick_changeable(p);
  if (clock && may_pause(p, clock)) p.note("pause", clock, clock.pause());
}

void resume_clock(Program& p) {
  Clock clock = pick_changeable(p);
  for (int tries = 0; tries < 3 && !clock.paused(); ++tries) clock = pick_changeable(p);
  if (clock) p.note("resume", clock, clock.resume());
}

void jump_clock(Program& p) {
  const Clock clock = pick_to_retime(p);
  if (!clock) return;
  Time distance = p.dice.one_in(8) ? Time::zero() : p.span(12);
  if (p.blunders()) distance = p.dice.pick({-distance, -distance, never});
  p.note("jump", clock, distance, clock.jump(distance));
}

void move_clock(Program& p) {
  const Clock clock = pick_to_retime(p);
  const Clock parent = p.zone();
  if (!clock || actor_with_clock(p, clock) || !may_drain(p, clock.parent())) return;
  if (is_within(parent, clock) && !p.blunders()) return;
  p.note("move_clock", clock, parent, clock.move_to(parent));
}

void add_clock_anywhere(Program& p) {
  const Clock clock = add_clock_to(p, p.clock());
  for (int events = p.dice.below(3); events > 0 && clock.alive(); --events) schedule_on(p, clock);
}

bool has_work_pending(const Actor& actor) {
  return std::ranges::any_of(actor.clock().events(), [](const EventInfo& event) {
    return event.kind == "orrery.command" || event.kind == "orrery.turn";
  });
}

}  // namespace

Clock add_clock_to(Program& p, const Clock& parent) {
  const std::string name = p.dice.one_in(2) ? p.name() : "";
  const std::string payload = p.payload();
  ClockOptions options{.name = name,
                       .rate = p.rate(),
                       .check_every = p.dice.one_in(5) ? p.span(4) : Time::zero(),
                       .start = p.dice.one_in(4) ? p.span(1000) : Time::zero(),
                       .paused = p.dice.one_in(16),
                       .end_when_drained = p.dice.one_in(4),
                       .transient = pick_transient(p, false)};
  options.on_cancel = pick_hook(p, options.transient);
  if (p.dice.one_in(3)) options.kind = {pick_kind(p), payload};
  if (p.dice.one_in(150)) options.start = never - p.span(30);
  Clock clock = parent.add_clock(options);
  if (clock) p.world->clocks.push_back(clock);
  p.note("add_clock", parent, clock);
  return clock;
}

void cancel_clock(Program& p, const Clock& clock) {
  if (!may_drain(p, clock.parent())) return;
  // What becomes of an idle actor that loses its own clock is not promised.
  if (const Actor actor = actor_with_clock(p, clock); actor && !has_work_pending(actor)) return;
  Scheduler& world = p.scheduler();
  const Pid pid = clock.pid();
  p.note("cancel_clock", pid,
         p.dice.one_in(4) ? world.cancel(pid, pick_reason(p)) : world.cancel(pid));
}

bool is_within(const Clock& inner, const Clock& outer) {
  return inner && (inner == outer || is_within(inner.parent(), outer));
}

Menu clock_operations() {
  return {{8, add_clock_anywhere},
          {4, change_rate},
          {2, pause_clock},
          {4, resume_clock},
          {3, jump_clock},
          {4, move_clock},
          {3, [](Program& p) { cancel_clock(p, pick_changeable(p)); }}};
}

}  // namespace orrery::released
