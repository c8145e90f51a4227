// Chains that reach the zero-delay limit. Each is a single line of events in an empty world, and
// only its length is noted: how the limit is reported may change.

#include "released/operations.h"

namespace orrery::released {
namespace {

void chain_of_new_events(Scheduler& world, int& calls) {
  world.after(Time::zero(), [&world, &calls] {
    ++calls;
    chain_of_new_events(world, calls);
  });
}

void chain_of_rearms(Scheduler& world, int& calls) {
  world.after(Time::zero(), [&calls](Event& event) {
    ++calls;
    event.rearm(Time::zero());
  });
}

void chain_of_jumps(Scheduler& world, int& calls) {
  const Clock clock = world.add_clock({.end_when_drained = true});
  const auto jump = [&calls](Event& event) {
    ++calls;
    if (!event.clock().jump(Time(5))) event.scheduler().cancel(event.pid());
  };
  clock.every(Time(5), jump, {.first = Time::zero()});
}

void chain_of_free_actions(Program& p, int& calls) {
  p.world->actors->define("spin", {.effect = [&calls](Action& action) {
                            ++calls;
                            action.repeat();
                          }});
  const Actor actor = p.world->actors->add(0);
  const auto on_done = [&p, actor](Outcome outcome, const absl::Status& why) {
    p.note("spun", outcome, why, actor.submit("spin"));
  };
  p.note("spin", actor.submit("spin", "", {.on_done = on_done}));
}

}  // namespace

void run_away(Program& p) {
  const Override expecting(p.expecting_limit, true);
  int& calls = p.runaway_calls;
  if (p.world->actors) {
    chain_of_free_actions(p, calls);
  } else {
    p.dice.pick({chain_of_new_events, chain_of_rearms, chain_of_jumps})(p.scheduler(), calls);
  }
  const RunResult result = p.scheduler().run_for(Time(1));
  p.note("runaway", calls, result.reason, result.events, result.errors > 0);
}

}  // namespace orrery::released
