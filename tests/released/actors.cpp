// What is done to actors and their queues.

#include <algorithm>
#include <functional>

#include "orrery/snapshot.h"
#include "released/operations.h"

namespace orrery::released {
namespace {

constexpr ActorId most_actors = 6;

/// Makes an operation of one that needs an actor.
template <void (*Make)(Program&, const Actor&)>
void with_actor(Program& p) {
  if (const Actor actor = pick_actor(p)) Make(p, actor);
}

bool is_suspended(const QueueEntry& entry) { return entry.state == CommandState::suspended; }

Control pick_control(Program& p) {
  return p.dice.pick({Control::queued, Control::queued, Control::automatic, Control::automatic,
                      Control::turn_based});
}

int pick_speed(Program& p) {
  return p.dice.pick({100, 100, 100, 200, 50, 150, 33, 301, 70, 0, -5});
}

/// Mostly one in this actor's queue.
Pid pick_entry(Program& p, const Actor& actor) {
  const Pid queued = p.one_of(queue_of(p, actor)).pid;
  return queued && !p.dice.one_in(10) ? queued : p.event();
}

void submit_several(Program& p, const Actor& actor) {
  do {
    submit_to(p, actor);
  } while (p.dice.one_in(3));
}

/// Submits and cancels until the numbers of entries have gone round.
void use_up_numbers(Program& p, const Actor& actor) {
  if (!p.dice.one_in(6)) return;
  p.note("use_up_numbers", actor);
  const std::string command = pick_command(p);
  for (int count = 0; count < 110 && !is_jammed(p, actor); ++count) {
    const absl::StatusOr<Pid> pid = actor.submit(command);
    if (pid.ok()) actor.cancel(*pid);
  }
}

void submit_as_input(Program& p) {
  const ActorId id = p.dice.below(most_actors);
  if (is_jammed(p, p.world->actors->find(id))) return;
  const std::string command = pick_command(p);
  p.note("actor_input", id, command, p.scheduler().input(Actors::input(id, command, pick_args(p))));
}

void cancel_entry(Program& p, const Actor& actor) {
  const Pid pid = pick_entry(p, actor);
  p.note("cancel_entry", actor, pid, actor.cancel(pid));
}

void cancel_as_typed(Program& p, const Actor& actor) {
  const QueueEntry entry = p.one_of(queue_of(p, actor));
  const std::string text = p.dice.one_in(2) ? entry.name : std::to_string(entry.number);
  const Override viewing(p.viewing_queue, true);
  p.note("cancel_typed", actor, text, actor.cancel(text));
}

void clear_queue(Program& p, const Actor& actor) { p.note("clear", actor, actor.clear()); }

/// Goes behind the actor's back, to the events and clocks that carry out its commands and turns.
void meddle_with_events(Program& p, const Actor& actor) {
  const Clock stages = p.one_of(actor.clock().children());
  if (stages && p.dice.one_in(4)) {
    cancel_clock(p, stages);
    return;
  }
  const Clock clock = stages && p.dice.one_in(3) ? stages : actor.clock();
  const Pid pid = p.remember(p.one_of(p.events_on(clock)).pid);
  p.dice.one_in(2) ? cancel_event(p, pid) : reschedule_event(p, pid);
}

void reorder_entry(Program& p, const Actor& actor) {
  const Pid pid = pick_entry(p, actor);
  const std::size_t position = p.dice.below(std::size_t{4});
  p.note("reorder", actor, pid, position, actor.reorder(pid, position));
}

void interrupt_actor(Program& p, const Actor& actor) {
  const Pid pid = actor.interrupt();
  p.note(pid ? "interrupt" : "interrupt_nothing", actor, pid);
}

void resume_entry(Program& p, const Actor& actor) {
  std::vector<QueueEntry> entries = queue_of(p, actor);
  if (!p.dice.one_in(8)) std::erase_if(entries, std::not_fn(is_suspended));
  const Pid pid = p.one_of(entries).pid;
  const bool resumed = actor.resume(pid);
  p.note(resumed ? "resume_entry" : "resume_nothing", actor, pid);
}

void take_time(Program& p, const Actor& actor) {
  const Time time = p.dice.one_in(20) ? p.delay() : p.span(5) - p.setting.unit;
  if (p.dice.one_in(2)) {
    p.note("stun", actor, time, actor.stun(time));
  } else {
    p.note("spend", actor, time, actor.spend(time));
  }
}

void change_speed(Program& p, const Actor& actor) {
  const int speed = pick_speed(p);
  p.note("set_speed", actor, speed, actor.set_speed(speed));
}

void change_control(Program& p, const Actor& actor) {
  const Control control = pick_control(p);
  const Clock holds = p.dice.one_in(2) ? p.zone() : Clock();
  p.note("set_control", actor, control, holds, actor.set_control(control, holds));
}

void move_actor(Program& p, const Actor& actor) {
  const Clock zone = p.zone();
  if (is_within(zone, actor.timers()) && !p.blunders()) return;
  p.note("move_actor", actor, zone, actor.move_to(zone));
}

void remove_actor(Program& p, const Actor& actor) {
  p.note("remove", actor, p.dice.one_in(3) ? p.scheduler().cancel(actor.pid()) : actor.remove());
}

void export_with_clock_astray(Program& p, const Actor& actor) {
  if (!actor.alive()) return;
  const bool moved = actor.clock().move_to(p.scheduler().root());
  const absl::Status status = export_clock(actor.timers()).status();
  p.note("clock_astray", actor, moved, status, actor.clock().move_to(actor.timers()));
}

void ask_about_actor(Program& p, const Actor& actor) {
  p.note("queue", actor, actor.alive(), actor.waiting(), actor.speed(), actor.timers(),
         actor.clock(), actor.clock().now(), queue_of(p, actor));
}

void ask_about_actors(Program& p) {
  const Actors& actors = *p.world->actors;
  const Pid pid = p.dice.one_in(2) ? p.event() : p.clock().pid();
  // Finding the owner of an event takes its `info`.
  if (pid == p.running.pid && p.in_backing_event()) return;
  p.note("actors", actors.all(), actors.waiting(), pid, actors.owner(pid));
}

void preview_turns(Program& p) {
  PreviewOptions options;
  if (p.dice.one_in(4)) options.only = [](const Actor& actor) { return actor.id() % 2 == 0; };
  const std::size_t count = p.dice.below(std::size_t{10});
  const Time cost = p.span(4) - p.setting.unit;
  const Override viewing(p.viewing_queue, true);
  p.note("preview", count, cost, p.world->actors->preview(count, cost, options));
}

void play_next_turn(Program& p) {
  const Time limit = p.dice.one_in(8) ? never : later(p.scheduler().now(), p.span(8));
  const Actor actor = p.world->actors->next(limit);
  p.note("next", actor, p.scheduler().now());
  if (actor) p.dice.one_in(3) ? take_time(p, actor) : submit_several(p, actor);
}

}  // namespace

Actor pick_actor(Program& p) {
  if (p.subject.alive() && p.dice.one_in(2)) return p.subject;
  // It may have ended since.
  if (p.blunders()) return p.subject ? p.subject : p.world->last_added;
  if (p.own_event != nullptr && p.dice.one_in(2)) {
    if (Actor owner = p.world->actors->owner(p.own_event->clock().pid())) return owner;
  }
  return p.one_of(p.world->actors->all());
}

void add_actor(Program& p) {
  const ActorId id = p.dice.below(most_actors);
  if (p.world->actors->find(id) && !p.blunders()) return;
  ActorOptions options{.control = pick_control(p), .name = p.dice.pick({"", "hero"})};
  if (p.dice.one_in(2)) options.speed = pick_speed(p);
  if (p.dice.one_in(2)) options.zone = p.zone();
  if (p.dice.one_in(2)) options.holds = p.dice.one_in(4) ? p.zone() : options.zone;
  const Actor actor = p.world->actors->add(id, options);
  if (actor) p.world->last_added = actor;
  p.note("add_actor", actor, options.control, options.zone, options.holds);
}

bool submit_to(Program& p, const Actor& actor) {
  if (is_jammed(p, actor)) return false;
  const std::string command = pick_command(p);
  const std::string args = pick_args(p);
  const absl::StatusOr<Pid> pid = actor.submit(command, args, pick_submit_options(p, actor));
  p.note(pid.ok() ? "submit" : "submit_refused", actor, command, args, pid);
  if (pid.ok()) p.remember(*pid);
  return pid.ok();
}

std::vector<QueueEntry> queue_of(Program& p, const Actor& actor) {
  const Override viewing(p.viewing_queue, true);
  return actor.queue();
}

bool is_jammed(Program& p, const Actor& actor) {
  const std::vector<QueueEntry> queue = queue_of(p, actor);
  return queue.size() >= p.setting.queue_cap && std::ranges::any_of(queue, is_suspended);
}

Actor actor_with_clock(const Program& p, const Clock& clock) {
  const Actor owner = p.world->actors ? p.world->actors->owner(clock.pid()) : Actor();
  return owner && owner.clock() == clock ? owner : Actor();
}

bool is_in_stages(const Clock& clock) {
  return clock && (clock.name().starts_with(command_prefix) || is_in_stages(clock.parent()));
}

bool may_drain(const Program& p, const Clock& clock) { return !p.subject || !is_in_stages(clock); }

bool may_pause(const Program& p, const Clock& clock) {
  if (!p.world->actors) return true;
  std::vector<Actor> in_turn = p.world->actors->waiting();
  in_turn.push_back(p.asked);
  return std::ranges::none_of(in_turn,
                              [&](const Actor& actor) { return is_within(actor.clock(), clock); });
}

Menu actor_operations() {
  return {{14, add_actor},
          {36, with_actor<submit_several>, From::not_error_handler},
          {1, with_actor<use_up_numbers>, From::outside},
          {4, submit_as_input, From::outside},
          {5, with_actor<cancel_entry>},
          {3, with_actor<cancel_as_typed>},
          {2, with_actor<clear_queue>},
          {8, with_actor<meddle_with_events>},
          {4, with_actor<reorder_entry>},
          {9, with_actor<interrupt_actor>},
          {10, with_actor<resume_entry>},
          {9, with_actor<take_time>},
          {5, with_actor<change_speed>},
          {4, with_actor<change_control>},
          {3, with_actor<move_actor>},
          {2, with_actor<remove_actor>},
          {1, with_actor<export_with_clock_astray>, From::outside},
          {12, with_actor<ask_about_actor>},
          {4, ask_about_actors},
          {4, preview_turns},
          {12, play_next_turn, From::outside}};
}

}  // namespace orrery::released
