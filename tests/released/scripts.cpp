// Scripts that wait for random things, and what wakes or ends them.

#include <stdexcept>

#include "orrery/wait.h"
#include "released/operations.h"

namespace orrery::released {
namespace {

constexpr int deepest_script = 2;

Script<int> wander(Program& p, int id, int depth);

Script<> await_signal(Program& p, int id) {
  const Time limit = p.span(12);
  if (p.dice.one_in(2)) {
    const int value = co_await p.world->signal;
    p.note("heard", id, value);
  } else {
    const auto winner = co_await any(p.world->signal, limit);
    p.note("heard_or_timed_out", id, winner.index());
  }
}

Script<> await_branches(Program& p, int id, int depth) {
  const int first = ++p.last_id;
  const int second = ++p.last_id;
  const Time limit = p.span(12);
  if (p.dice.one_in(2)) {
    const auto winner = co_await any(wander(p, first, depth), wander(p, second, depth), limit);
    p.note("any", id, winner.index());
  } else {
    const auto values = co_await all(wander(p, first, depth), limit, wander(p, second, depth));
    p.note("all", id, std::get<0>(values), std::get<2>(values));
  }
}

Script<> await_date(Program& p, int id) {
  const When when = pick_when(p);
  const Date date = co_await until(*p.world->game, when);
  p.note("date_came", id, date);
}

Script<> await_command(Program& p, int id) {
  const Actor actor = pick_actor(p);
  if (!actor || is_jammed(p, actor)) co_return;
  const std::string command = pick_command(p);
  const Time limit = p.span(6);
  if (p.dice.one_in(3)) {
    const auto winner = co_await any(perform(actor, command, "n"), limit);
    p.note("performed_or_timed_out", id, winner.index());
  } else {
    const Performed result = co_await perform(actor, command, "n");
    p.note("performed", id, result.outcome, result.why);
  }
}

Script<> await_script(Program& p, int id) {
  const ScriptHandle<int> other = p.one_of(p.world->scripts);
  if (!other) co_return;
  const int value = co_await other;
  p.note("joined", id, other.pid(), value);
}

Script<> pick_wait(Program& p, int id, int depth) {
  switch (p.dice.below(depth < deepest_script ? 6 : 5)) {
    case 0:
      return await_signal(p, id);
    case 1:
      return await_date(p, id);
    case 2:
    case 3:
      return await_command(p, id);
    case 4:
      return await_script(p, id);
    default:
      return await_branches(p, id, depth + 1);
  }
}

Script<int> wander(Program& p, int id, int depth) {
  const Keepsake local(p, id);
  const Pid pid = co_await this_script::pid;
  const Clock clock = co_await this_script::clock;
  for (int waits = p.dice.below(depth == 0 ? 8 : 3); waits > 0; --waits) {
    p.called("script", id, pid, clock.now());
    try {
      if (p.dice.one_in(2)) {
        const Time delay = p.delay();
        co_await delay;
      } else {
        co_await pick_wait(p, id, depth);
      }
    } catch (const Interrupted& interrupted) {
      p.note("interrupted", id, interrupted.reason());
      if (p.dice.one_in(6)) throw;
    } catch (const BrokenWait&) {
      p.note("broken_wait", id);
    }
  }
  p.called("script_ends", id, clock.now());
  p.maybe_throw();
  co_return id;
}

void start_script(Program& p) {
  if (p.setting.closures == Closures::none) return;
  const int id = ++p.last_id;
  const ScriptOptions options{script_name, p.priority(), pick_transient(p, true)};
  const Actor actor = p.dice.one_in(4) ? pick_actor(p) : Actor();
  const ScriptHandle<int> script =
      actor ? start(actor, wander(p, id, 0), options) : start(p.zone(), wander(p, id, 0), options);
  if (script) p.world->scripts.push_back(script);
  p.note("start", id, p.remember(script.pid()));
}

void emit_signal(Program& p) {
  const int value = ++p.last_id;
  p.note("emit", value, p.world->signal.emit(value));
}

void interrupt_script(Program& p) {
  const ScriptHandle<int> script = p.one_of(p.world->scripts);
  p.note("interrupt_script", script.pid(), script.interrupt(p.dice.pick({"", "ouch"})));
}

void ask_about_script(Program& p) {
  const ScriptHandle<int> script = p.one_of(p.world->scripts);
  const int* const result = script.result();
  p.note("outcome", script.pid(), script.outcome(), result == nullptr ? 0 : *result);
  if (script.outcome()) std::erase(p.world->scripts, script);
}

void cancel_scripts(Program& p) {
  if (p.dice.one_in(4)) {
    cancel_named(p, p.zone(), script_name);
  } else {
    cancel_event(p, p.one_of(p.world->scripts).pid());
  }
}

}  // namespace

Menu script_operations() {
  return {{20, start_script},
          {7, emit_signal},
          {7, interrupt_script},
          {7, ask_about_script},
          {3, cancel_scripts}};
}

}  // namespace orrery::released
