// Scheduling, changing and cancelling events, and what their callbacks and hooks do.

#include <array>

#include "released/operations.h"

namespace orrery::released {
namespace {

/// To be called before a call that looks for the running event in order to end or spare it.
void disown_running(Program& p) {
  if (p.own_event != nullptr && !p.scheduler().remaining(p.running.pid)) p.disowned = p.running.pid;
}

EventOptions pick_event_options(Program& p, std::string_view name, std::string_view kind) {
  const bool transient = pick_transient(p, kind.empty());
  return {.name = name,
          .priority = p.priority(),
          .if_exists = pick_if_exists(p, name.empty() ? kind : name),
          .transient = transient,
          .on_cancel = pick_hook(p, transient)};
}

RepeatOptions pick_repeat_options(Program& p, const EventOptions& common) {
  RepeatOptions options{.name = common.name,
                        .priority = common.priority,
                        .if_exists = common.if_exists,
                        .transient = common.transient,
                        .on_cancel = common.on_cancel};
  if (p.dice.one_in(3)) options.first = p.delay();
  if (!p.dice.one_in(3)) options.count = p.blunders() ? 0 : 1 + p.dice.below(5);
  return options;
}

template <class W>
Pid schedule_work(Program& p, const Clock& clock, W&& work, std::string_view kind = {}) {
  const bool absolute = p.dice.one_in(4);
  const Time when = absolute ? p.time_on(clock) : p.delay();
  if (p.dice.one_in(3) && (!kind.empty() || p.setting.closures == Closures::any)) {
    return absolute ? clock.at(when, std::forward<W>(work))
                    : clock.after(when, std::forward<W>(work));
  }
  const std::string name = p.dice.one_in(3) ? "" : p.name();
  const EventOptions options = pick_event_options(p, name, kind);
  if (p.dice.one_in(3)) {
    const Time period = p.blunders() ? Time::zero() : std::max(p.delay(), p.setting.unit * 3);
    return clock.every(period, std::forward<W>(work), pick_repeat_options(p, options));
  }
  return absolute ? clock.at(when, std::forward<W>(work), options)
                  : clock.after(when, std::forward<W>(work), options);
}

Pid schedule_closure(Program& p, const Clock& clock, int id) {
  switch (p.dice.below(5)) {
    case 0:
      return schedule_work(p, clock, Keepsake(p, id));
    case 1:
      // Too large to be stored in the event's own slot.
      return schedule_work(
          p, clock, [keepsake = Keepsake(p, id), padding = std::array<char, 64>{}](Event& event) {
            padding[0] == 0 ? keepsake(event) : void();
          });
    default:
      return schedule_work(p, clock, [&p, id](Event& event) { on_event(p, event, id); });
  }
}

void hold_own_event(Program& p, Event& event) {
  Clock clock = event.clock();
  if (!clock.alive()) return;
  while (clock.parent() && p.dice.one_in(3)) clock = clock.parent();
  if (p.blunders()) clock = p.clock();
  const bool held = event.hold(clock);
  if (held) p.world->holders.push_back(event.pid());
  p.note(held ? "hold" : "hold_refused", clock);
}

/// Makes one of the calls that only a running event has.
void use_own_event(Program& p, Event& event) {
  const int roll = p.dice.below(10);
  if (roll < 7 && event.pid() == p.disowned) return;
  if (roll < 5) {
    const Time delay = p.delay();
    p.note("rearm", delay, event.rearm(delay));
  } else if (roll < 7) {
    hold_own_event(p, event);
  } else if (roll < 9) {
    if (event.payload().empty() && !p.dice.one_in(8)) return;
    const bool changed = event.set_payload(p.payload());
    p.note("set_payload", changed, event.payload());
  } else {
    Input work{std::string(pick_kind(p)), p.payload()};
    const bool called = event.delegate(work);
    p.note("delegate", called, work.payload, event.payload());
  }
}

void release_holder(Program& p) {
  std::vector<Pid>& holders = p.world->holders;
  Pid pid;
  if (holders.empty()) {
    pid = p.event();
  } else {
    pid = holders.front();
    holders.erase(holders.begin());
  }
  p.note("release", pid, p.scheduler().release(pid));
}

void change_period(Program& p) {
  const Pid pid = p.event();
  if (is_backing_event(p.scheduler().name(pid))) return;
  const bool continuous = p.scheduler().info(pid).value_or(EventInfo()).period.has_value();
  if (!continuous && !p.dice.one_in(6)) return;
  const Time period = p.blunders() ? Time::zero() : p.span(8);
  p.note("set_period", pid, period, p.scheduler().set_period(pid, period));
}

void cancel_by_name(Program& p) {
  const Clock clock = p.clock();
  cancel_named(p, clock, p.dice.one_in(4) ? std::string(kind_names[0]) : p.name());
}

void forget_kind(Program& p) {
  const std::string_view kind = kind_names[p.dice.below(kind_names.size())];
  if (p.subject || !p.dice.one_in(3)) return;
  p.note("remove_kind", kind, p.scheduler().remove_kind(kind));
}

}  // namespace

void define_kind(Program& p, std::string_view name) {
  KindOptions options{.told_if_discarded = name == "bookkeeper"};
  if (name != "plain") {
    options.on_cancel = [&p, name](Pid pid, std::string_view payload, CancelReason reason) {
      p.called("kind_hook", name, pid, payload, reason);
      p.maybe_throw();
    };
  }
  const auto handler = [&p, id = ++p.last_id](Event& event) { on_event(p, event, id); };
  p.note("define_kind", name, p.scheduler().define_kind(name, handler, std::move(options)));
}

std::string_view pick_kind(Program& p) {
  const std::string_view name = kind_names[p.dice.below(kind_names.size())];
  const bool defined = p.scheduler().find_kind(name).has_value();
  if (defined == p.blunders()) define_kind(p, name);
  return name;
}

void on_event(Program& p, Event& event, int id) {
  const Override running(p.running, Running{event.pid(), std::string(event.name())});
  const Override own(p.own_event, &event);
  p.called("event", id, event.pid(), event.name(), event.payload(), event.call(),
           p.has_skipped ? never : event.elapsed(), event.clock(), event.now(),
           event.clock().now());
  while (p.sometimes(4)) {
    use_own_event(p, event);
    p.react();
  }
  p.maybe_throw();
}

CancelHook pick_hook(Program& p, bool transient) {
  if ((!transient && p.setting.closures != Closures::any) || !p.dice.one_in(3)) return nullptr;
  return [&p, id = ++p.last_id](CancelReason reason) {
    p.called("hook", id, reason);
    p.maybe_throw();
  };
}

bool pick_transient(Program& p, bool closure) {
  if (p.setting.closures == Closures::transient && closure) return true;
  return p.setting.closures != Closures::none && p.dice.one_in(10);
}

IfExists pick_if_exists(Program& p, std::string_view name) {
  if (p.dice.one_in(2) || (name.empty() && !p.blunders())) return IfExists::add;
  if (name == p.running.name) disown_running(p);
  return p.dice.pick({IfExists::replace, IfExists::extend, IfExists::keep});
}

CancelReason pick_reason(Program& p) {
  return p.dice.one_in(3) ? CancelReason::discarded : static_cast<CancelReason>(p.dice.below(7));
}

void schedule_on(Program& p, const Clock& clock) {
  const Closures closures = p.setting.closures;
  if (closures != Closures::none && p.dice.below(10) < (closures == Closures::any ? 6 : 1)) {
    const int id = ++p.last_id;
    const Pid pid = schedule_closure(p, clock, id);
    p.note("schedule_closure", id, clock, p.remember(pid));
  } else {
    const std::string_view kind = pick_kind(p);
    const std::string payload = p.payload();
    const Pid pid = schedule_work(p, clock, Kind{kind, payload}, kind);
    p.note("schedule_kind", kind, clock, p.remember(pid));
  }
}

void cancel_event(Program& p, Pid pid) {
  Scheduler& world = p.scheduler();
  if (pid == p.running.pid) disown_running(p);
  if (p.subject && !may_drain(p, world.find_clock(world.info(pid).value_or(EventInfo()).clock))) {
    return;
  }
  p.note("cancel", pid, p.dice.one_in(4) ? world.cancel(pid, pick_reason(p)) : world.cancel(pid));
}

void cancel_named(Program& p, const Clock& clock, std::string_view name) {
  if (name == p.running.name) disown_running(p);
  if (may_drain(p, clock)) p.note("cancel_named", clock, name, clock.cancel(name));
}

void reschedule_event(Program& p, Pid pid) {
  if (pid == p.running.pid && (pid == p.disowned || p.in_backing_event())) return;
  Scheduler& world = p.scheduler();
  RescheduleOptions options;
  if (p.dice.one_in(3)) options.priority = p.priority();
  if (p.dice.one_in(3)) {
    const Time time = p.time_on(world.find_clock(world.info(pid).value_or(EventInfo()).clock));
    p.note("reschedule_at", pid, time, world.reschedule_at(pid, time, options));
  } else {
    const Time delay = p.delay();
    p.note("reschedule", pid, delay, world.reschedule(pid, delay, options));
  }
}

Menu event_operations() {
  return {{40, [](Program& p) { schedule_on(p, p.clock()); }},
          {10, [](Program& p) { cancel_event(p, p.event()); }},
          {8, [](Program& p) { reschedule_event(p, p.event()); }},
          {4, cancel_by_name},
          {5, release_holder},
          {4, change_period, From::not_error_handler},
          {1, forget_kind}};
}

}  // namespace orrery::released
