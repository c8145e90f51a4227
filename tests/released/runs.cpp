// The ways to let time pass, and to send input.

#include "orrery/snapshot.h"
#include "released/operations.h"

namespace orrery::released {
namespace {

RunResult run_somehow(Program& p) {
  Scheduler& world = p.scheduler();
  const RunOptions options = pick_run_options(p);
  switch (p.dice.below(12)) {
    case 0:
      return world.run(options);
    case 1:
    case 2:
      return world.run_until(p.time_on(world.root()), options);
    case 3:
      return world.run_until(world.next_due().value_or(world.now()), options);
    default:
      return world.run_for(p.span(p.setting.crowd > 0 ? 40 : 6), options);
  }
}

void run_world(Program& p) {
  const RunResult result = run_somehow(p);
  Scheduler& world = p.scheduler();
  p.note("run", result, world.now(), world.pending(), world.next_due());
  if (p.world->fingerprint) p.note("fingerprint", p.world->fingerprint->value());
  if (result.reason != StopReason::waiting || p.dice.one_in(4)) return;
  const Actor actor = p.world->actors ? p.world->actors->owner(result.waiting) : Actor();
  p.note("waited_for", actor);
  if (actor.waiting()) {
    if (!submit_to(p, actor)) p.note("spend", actor, actor.spend(p.span(4)));
  } else {
    p.note("release", result.waiting, world.release(result.waiting));
  }
}

void step_world(Program& p) {
  const bool ran = p.scheduler().step();
  p.note("step", ran, p.scheduler().now());
}

void send_input(Program& p) {
  const Input input{std::string(p.blunders() ? "undefined" : input_kind), p.payload()};
  p.note("input", p.scheduler().input(input));
}

void pass_downtime(Program& p) {
  const Clock clock = p.dice.one_in(2) ? p.scheduler().root() : p.clock();
  const Time downtime = p.blunders() ? p.dice.pick({never, -p.setting.unit}) : p.span(20);
  const bool skip = !p.dice.one_in(3);
  // The release passed no time on a clock that stands still, and reported success.
  if (clock.alive() && clock.convert(later(clock.now(), Time(1)), p.scheduler().root()) == never)
    return;
  p.has_skipped = p.has_skipped || skip;
  const auto cancelled = elapse(clock, downtime, skip ? IfMissed::skip : IfMissed::run);
  p.note(skip ? "elapse_skip" : "elapse_run", clock, downtime, cancelled, clock.now());
}

/// From inside a callback all but `stop` are refused.
void meddle_with_run(Program& p) {
  if (p.depth == 0) return;
  if (!p.dice.one_in(4)) {
    p.note("stop");
    p.scheduler().stop();
  } else if (p.own_event != nullptr) {
    p.note("nested_run", p.scheduler().run_for(p.setting.unit));
    send_input(p);
  }
}

/// An observed run takes a different loop, which a callback can switch to or from.
void toggle_observer(Program& p) {
  // Only an observer can tell that a backing event is running.
  if (p.setting.has_layers()) return;
  p.note("toggle_observer");
  if (p.world->observer) {
    p.world->observer = nullptr;
    p.world->fingerprint = nullptr;
    if (p.own_event == nullptr) p.running = {};
  } else if (p.setting.observed) {
    p.observe();
  }
}

}  // namespace

RunOptions pick_run_options(Program& p) {
  RunOptions options;
  if (p.dice.one_in(4)) options.budget = p.dice.below(std::size_t{8});
  if (p.dice.one_in(6)) {
    options.until = [&p, left = p.dice.below(8)]() mutable {
      p.note("until", left);
      p.maybe_throw();
      return left-- <= 0;
    };
  }
  return options;
}

Menu run_operations() {
  return {{30, run_world, From::outside},
          {4, step_world, From::outside},
          {3, send_input, From::outside},
          {3, pass_downtime, From::outside},
          {2, meddle_with_run, From::not_error_handler},
          {1, toggle_observer, From::not_error_handler}};
}

}  // namespace orrery::released
