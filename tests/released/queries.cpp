// Questions about events and clocks.

#include "released/operations.h"

namespace orrery::released {
namespace {

void ask_about_event(Program& p) {
  const Pid pid = p.dice.one_in(12) ? p.clock().pid() : p.event();
  if (pid == p.running.pid && p.in_backing_event()) return;
  const Scheduler& world = p.scheduler();
  p.note("info", pid, world.name(pid), world.remaining(pid), world.info(pid),
         world.find_clock(pid));
}

void ask_about_world(Program& p) {
  if (p.in_backing_event()) return;
  p.note("pending", p.scheduler().pending(), p.scheduler().next_due());
}

void ask_about_clock(Program& p) {
  const Clock clock = p.clock();
  p.note("clock", clock, clock.alive(), clock.now(), clock.name(), clock.rate(),
         clock.check_every(), clock.paused(), clock.parent(), clock.children());
}

void list_events(Program& p) {
  const Clock clock = p.clock();
  // A listing of a large crowd costs as much as the rest of the program.
  if (p.dice.below(1 + p.setting.crowd / 1000) == 0) p.note("events", clock, p.events_on(clock));
}

void look_up_name(Program& p) {
  const Clock clock = p.clock();
  const std::string name = p.name();
  p.note("find", clock, name, clock.find(name), p.scheduler().find_clock(name));
}

void convert_time(Program& p) {
  const Clock clock = p.clock();
  const Clock other = p.clock();
  const Time time = p.time_on(clock);
  p.note("convert", clock, time, other, clock.convert(time, other));
}

void ask_when_due(Program& p) {
  const Clock clock = p.clock();
  Clock above = clock;
  while (above.parent() && !p.dice.one_in(4)) above = above.parent();
  if (p.blunders()) above = p.clock();
  const Time time = p.time_on(clock);
  p.note("due_on", clock, time, above, clock.due_on(time, above));
}

}  // namespace

Menu query_operations() {
  return {{8, ask_about_event}, {5, ask_about_world}, {3, ask_about_clock}, {4, list_events},
          {4, look_up_name},    {2, convert_time},    {3, ask_when_due}};
}

}  // namespace orrery::released
