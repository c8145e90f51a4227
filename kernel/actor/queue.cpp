#include <utility>

#include "actor/stage.h"
#include "orrery/bytes.h"
#include "support/wide_time.h"

namespace orrery::actor {
namespace {

using support::cat;
using support::quote;

// Numbers go round rather than taking the lowest free one, so that a number typed a moment late
// does not hit the command that came next.
int next_number(Record& record, std::size_t cap) {
  const std::size_t highest = std::max<std::size_t>(99, 2 * std::max(cap, record.queue.size()));
  do {
    record.last_number = static_cast<std::uint16_t>(record.last_number % highest + 1);
  } while (std::ranges::count(record.queue, int{record.last_number}, &Entry::number) > 0);
  return record.last_number;
}

/// When an event's last call is due; for an endless one, its next.
Time last_due(const EventInfo& event) {
  const std::int64_t repeats = event.calls_left.value_or(1) - 1;
  if (repeats == 0 || !event.period) return event.due;
  return repeats > never / *event.period ? never : later(event.due, repeats * *event.period);
}

/// How much of its parent's time a clock needs for its last event. A halted clock is taken to go on
/// now, which can miss the wait for one check.
Time time_left(const Clock& clock) {
  const Clock parent = clock.parent();
  Time last = clock.now();
  for (const EventInfo& event : clock.events()) last = std::max(last, last_due(event));
  for (const Clock& child : clock.children()) {
    last = std::max(last, later(clock.now(), time_left(child)));
  }
  const Rate rate = clock.rate();
  if (last == never || rate.numerator() == 0) return never;
  if (!clock.paused()) return std::max(clock.due_on(last, parent) - parent.now(), Time::zero());
  const support::Wide left = support::Wide((last - clock.now()).count()) * rate.denominator();
  return support::saturate((left + rate.numerator() - 1) / rate.numerator());
}

}  // namespace

absl::StatusOr<Pid> Stage::submit(const Actor& actor, std::string_view name, std::string_view args,
                                  SubmitOptions options) {
  const auto gone = [&] {
    return absl::FailedPreconditionError(cat("there is no actor ", actor.id()));
  };
  const auto full = [&] {
    return absl::ResourceExhaustedError(
        cat("the queue is full: it holds ", options_.queue_cap, " commands"));
  };
  Record* record = find(actor);
  if (record == nullptr) return gone();
  const auto found = definitions_.find(support::view(name));
  if (found == definitions_.end()) return absl::NotFoundError("there is no command " + quote(name));
  if (args.size() > max_payload_bytes) {
    return absl::InvalidArgumentError(
        cat("the arguments have ", args.size(), " bytes, but the limit is ", max_payload_bytes));
  }
  const Definition& definition = *found->second;
  const Command& command = definition.command;
  if (!command.immediate && record->refusing) {
    return absl::UnavailableError("the last command could not start, so try again later");
  }
  if (!command.immediate && record->queue.size() >= options_.queue_cap) return full();

  Action action(actor, definition.name, args, {}, 0);
  absl::Status status = verify(action, command.entry_check);
  if (status.ok() && command.immediate) status = run_immediate(action, command, options.on_done);
  if (!status.ok()) return status;
  if (command.immediate) return Pid();
  record = find(actor);
  if (record == nullptr) return gone();
  if (record->queue.size() >= options_.queue_cap) return full();

  Entry entry;
  entry.pid =
      record->clock.after(never, Kind{command_kind, pack(actor.id())}, {.name = definition.name});
  if (!entry.pid) return absl::FailedPreconditionError("the actor's time has run out");
  entry.definition = &definition;
  entry.args = std::move(action.args_);
  entry.number = next_number(*record, options_.queue_cap);
  entry.on_done = std::move(options.on_done);
  entry.transient_on_done = options.transient_on_done;
  const Pid pid = entry.pid;
  record->queue.push_back(std::move(entry));
  if (options.position) actor.reorder(pid, *options.position);
  proceed(actor, Pace::in_line);
  return pid;
}

absl::Status Stage::run_immediate(Action& action, const Command& command, const OnDone& on_done) {
  action.recovery_ = Time::zero();
  absl::Status verdict = perform(action, command, verify(action, command.execution_check));
  if (verdict.ok()) tell(action.actor(), on_done, Outcome::succeeded, verdict);
  return verdict;
}

void Stage::on_submit(Event& event) {
  ActorId id = 0;
  std::string_view name;
  std::string_view args;
  absl::Status status = unpack(event.payload(), id, name, args);
  if (status.ok()) {
    const Actor actor = handle(find(id));
    status = actor ? submit(actor, name, args, {}).status()
                   : absl::FailedPreconditionError(cat("there is no actor ", id));
  }
  if (status.ok()) return;
  if (options_.on_refused) {
    options_.on_refused(id, status);
  } else {
    event.scheduler().report(support::with_context(cat(quote(name), " of actor ", id), status));
  }
}

bool Stage::cancel(const Actor& actor, Pid command) {
  Record* const record = find(actor);
  Entry* const entry = record == nullptr ? nullptr : record->find(command);
  if (entry == nullptr) return false;
  if (record->acting && record->current == command) {
    entry->last_round = true;
    return false;
  }
  finish(actor, command, Outcome::cancelled, {}, Pace::in_line);
  return true;
}

// Stops the current command where it is, keeping its progress.
void Stage::halt(Record& record) const {
  if (!record.current || record.acting) return;
  Scheduler& world = *scheduler();
  Entry& entry = *record.find(std::exchange(record.current, {}));
  world.cancel(std::exchange(record.watch, {}));
  if (entry.stages) {
    // If a load left them out, the command's event is about to end it.
    if (const Clock stages = world.find_clock(entry.stages)) stages.pause();
  } else if (const std::optional<Time> left = world.remaining(entry.pid); left != never) {
    entry.left = left;
    world.reschedule(entry.pid, never);
  }
}

Pid Stage::interrupt(const Actor& actor) {
  Record* const record = find(actor);
  Entry* const entry = record == nullptr ? nullptr : record->in_progress();
  if (entry == nullptr) return {};
  const Pid pid = entry->pid;
  switch (entry->definition->command.if_interrupted) {
    case IfInterrupted::carry_on:
      return {};
    case IfInterrupted::cancel:
      cancel(actor, pid);
      break;
    case IfInterrupted::suspend:
      entry->suspended = true;
      halt(*record);
      proceed(actor, Pace::in_line);
      break;
  }
  return pid;
}

bool Stage::resume(const Actor& actor, Pid command) {
  Record* const record = find(actor);
  Entry* const entry = record == nullptr ? nullptr : record->find(command);
  if (entry == nullptr || !entry->suspended) return false;
  const bool behind_another =
      record->in_progress() != nullptr || (record->current && record->current != command);
  entry->suspended = false;
  record->move(*entry, behind_another ? 1 : 0);
  proceed(actor, Pace::in_line);
  return true;
}

void Stage::delay_until(const Actor& actor, Time time) {
  Record& record = *find(actor);
  const bool longer = time > record.ready_at;
  record.ready_at = std::max(record.ready_at, time);
  if (longer && time > record.clock.now()) halt(record);
  if (!record.turn) {
    proceed(actor, Pace::in_line);
  } else if (longer || !scheduler()->remaining(record.turn)) {
    // No time spent, in the middle of a turn, is a free action.
    schedule_turn(record, record.ready_at, longer ? Pace::in_line : Pace::at_once);
  }
}

Time Stage::work_left(const Record& record, const Entry& entry, const Action& action) {
  const Scheduler* const world = record.clock.scheduler();
  if (world == nullptr) return never;
  if (const Clock stages = world->find_clock(entry.stages)) return time_left(stages);
  const Command& command = entry.definition->command;
  std::optional<Time> wind_up = entry.left;
  if (entry.pid == record.current) wind_up = world->remaining(entry.pid).value_or(Time::zero());
  if (!wind_up) wind_up = std::max(command.wind_up.of(action), Time::zero());
  return later(*wind_up, command.expected_stages.of(action));
}

Stage::Forecast Stage::forecast(const Actor& actor) {
  const Record* const record = find(actor);
  if (record == nullptr) return {};
  // A copy, since costs are the game's code.
  const Record now = *record;
  const Scheduler& world = *scheduler();
  Forecast forecast{{}, now.turn ? now.ready_at : now.clock.now()};
  Time& time = forecast.free_at;
  // A fast clock can read later than an event that has yet to run, and what follows counts from
  // that.
  if (const std::optional<EventInfo> event = world.info(now.current))
    time = std::min(time, event->due);
  for (const Entry& entry : now.queue) {
    CommandState state = CommandState::waiting;
    if (entry.started && &entry == now.queue.data()) state = CommandState::in_progress;
    if (entry.suspended) state = CommandState::suspended;
    QueueEntry& line = forecast.entries.emplace_back(
        QueueEntry{entry.pid, entry.number, entry.definition->name, entry.args, state, never});

    const Command& command = entry.definition->command;
    const Action action = action_for(actor, entry);
    guarded(actor, action.name(), [&] {
      line.left = work_left(now, entry, action);
      if (entry.suspended) return;
      time = later(time, line.left);
      line.finish = now.clock.due_on(time, world.root());
      time = later(time, entry.stages ? entry.recovery : command.recovery.of(action));
    }).IgnoreError();
    time = std::max(time, now.ready_at);
  }
  return forecast;
}

std::vector<QueueEntry> Stage::view(const Actor& actor) { return forecast(actor).entries; }

}  // namespace orrery::actor
