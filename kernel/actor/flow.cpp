#include <utility>

#include "actor/stage.h"
#include "orrery/bytes.h"

namespace orrery::actor {
namespace {

bool drained(const Clock& clock) { return clock.children().empty() && clock.events().empty(); }

}  // namespace

void Stage::proceed(const Actor& actor, Pace pace) {
  Record* const record = find(actor);
  if (record == nullptr) return;
  record->between = false;
  if (record->current) return;
  const Entry* const next = record->next_to_run();
  if (record->turn) {
    if (next != nullptr) stop_waiting(*record);
    return;
  }
  const Time now = record->clock.now();
  if (record->ready_at > now) {
    schedule_turn(*record, record->ready_at, Pace::in_line);
  } else if (next != nullptr) {
    begin(actor, next->pid, pace);
  } else if (record->control != Control::queued) {
    schedule_turn(*record, now, pace);
  }
}

void Stage::begin(const Actor& actor, Pid pid, Pace pace) {
  Record* record = find(actor);
  record->move(*record->find(pid), 0);
  Entry& entry = record->queue.front();
  const Command& command = entry.definition->command;
  const bool first = !std::exchange(entry.started, true);
  record->current = pid;
  if (entry.stages) {
    if (const Clock stages = scheduler()->find_clock(entry.stages)) stages.resume();
    return;
  }

  const Action action = action_for(actor, entry);
  std::optional<Time> wind_up = std::exchange(entry.left, std::nullopt);
  record->starting = true;
  const absl::Status status = guarded(actor, action.name(), [&] {
    if (first && command.on_start) command.on_start(action);
    if (!wind_up) wind_up = command.wind_up.of(action);
  });
  record = find(actor);
  if (record == nullptr) return;
  record->starting = false;
  if (!status.ok()) {
    fail_to_begin(actor, pid, status, pace);
    return;
  }
  if (record->current != pid) return;

  const Time delay = wind_up.value_or(Time::zero());
  const bool at_once = pace == Pace::at_once && delay <= Time::zero();
  if (!scheduler()->reschedule(pid, delay, {at_once ? Priority::highest : Priority::normal})) {
    fail_to_begin(actor, pid, absl::ResourceExhaustedError("too many free actions in one instant"),
                  pace);
  } else if (command.check_every.time() > Time::zero() && command.check_every.time() < delay) {
    record->watch = record->clock.every(command.check_every, Kind{watch_kind, pack(actor.id())});
  }
}

void Stage::fail_to_begin(const Actor& actor, Pid pid, const absl::Status& why, Pace pace) {
  if (Record* const record = find(actor)) record->refusing = true;
  finish(actor, pid, Outcome::failed, why, pace);
  if (Record* const record = find(actor)) record->refusing = false;
}

void Stage::owe_recovery(Record& record, Time recovery) {
  const Time end = later(record.clock.now(), recovery);
  if (recovery <= Time::zero() || end <= record.ready_at) return;
  record.ready_at = end;
  if (record.turn) schedule_turn(record, end, Pace::in_line);
}

absl::Status Stage::verify(const Action& action,
                           const std::function<absl::Status(const Action&)>& check) {
  absl::Status verdict;
  if (check)
    verdict.Update(guarded(action.actor(), action.name(), [&] { verdict = check(action); }));
  return verdict;
}

// Runs the effect or the failure, and returns the verdict on the whole.
absl::Status Stage::perform(Action& action, const Command& command, absl::Status verdict) {
  action.in_effect_ = verdict.ok();
  verdict.Update(guarded(action.actor(), action.name(), [&] {
    // A check can remove its own actor.
    if (find(action.actor()) == nullptr) return;
    if (!action.recovery_) action.recovery_ = command.recovery.of(action);
    if (verdict.ok() && command.effect) command.effect(action);
    if (!verdict.ok() && command.on_failure) command.on_failure(action, verdict);
  }));
  return verdict;
}

void Stage::on_command(Event& event) {
  const Actor actor = actor_of(event.payload());
  const Pid pid = event.pid();
  Record* record = find(actor);
  Entry* entry = record == nullptr ? nullptr : record->find(pid);
  if (entry == nullptr) return;
  if (record->current != pid || entry->stages) {
    // Something other than a wind-up woke it.
    event.rearm(never);
    if (entry->stages && drained(scheduler()->find_clock(entry->stages))) {
      end_stages(actor, *entry, CancelReason::drained);
    }
    return;
  }

  scheduler()->cancel(std::exchange(record->watch, {}));
  record->acting = true;
  const Command& command = entry->definition->command;
  Action action = action_for(actor, *entry);
  // Kept aside so that an actor which dies in its effect is not told that it was cancelled.
  OnDone on_done = std::exchange(entry->on_done, nullptr);
  const absl::Status verdict = perform(action, command, verify(action, command.execution_check));
  const Outcome outcome = verdict.ok() ? Outcome::succeeded : Outcome::failed;

  record = find(actor);
  if (record != nullptr) record->acting = false;
  entry = record == nullptr ? nullptr : record->find(pid);
  if (entry == nullptr) {
    tell(actor, on_done, outcome, verdict);
    return;
  }
  entry->on_done = std::move(on_done);
  entry->recovery = action.recovery_.value_or(Time::zero());
  entry->again = action.repeat_;
  const Clock stages = scheduler()->find_clock(entry->stages);
  const bool staged = stages && !drained(stages);
  if (!verdict.ok() || entry->last_round || !(staged || entry->again)) {
    finish(actor, pid, outcome, verdict, Pace::at_once);
    return;
  }
  event.rearm(never);
  if (!staged) {
    end_round(actor, pid);
  } else if (entry->suspended || record->ready_at > record->clock.now()) {
    halt(*record);
    proceed(actor, Pace::at_once);
  }
}

void Stage::on_watch(Event& event) {
  const Actor actor = actor_of(event.payload());
  Record* record = find(actor);
  const Entry* const entry = record == nullptr ? nullptr : record->find(record->current);
  if (entry == nullptr || record->watch != event.pid()) {
    event.scheduler().cancel(event.pid());
    return;
  }
  // A check that falls on the end of the wind-up is left to that.
  if (event.scheduler().remaining(entry->pid) == Time::zero()) return;
  const Command& command = entry->definition->command;
  Action action = action_for(actor, *entry);
  const absl::Status verdict = verify(action, command.execution_check);
  record = find(actor);
  if (verdict.ok() || record == nullptr || record->current != action.pid()) return;

  record->acting = true;
  action.recovery_ = Time::zero();
  perform(action, command, verdict).IgnoreError();
  record = find(actor);
  if (record == nullptr) return;
  record->acting = false;
  if (Entry* const failed = record->find(action.pid())) {
    failed->recovery = action.recovery_.value_or(Time::zero());
  }
  finish(actor, action.pid(), Outcome::failed, verdict, Pace::at_once);
}

Clock Stage::add_stages(const Action& action, ClockOptions options) const {
  Record* record = find(action.actor());
  const Entry* const entry = record == nullptr ? nullptr : record->find(action.pid());
  if (entry == nullptr || !action.in_effect_ || entry->stages) {
    refuse("add_clock",
           "only the effect of a living actor's queued command can have a sub-queue, "
           "and only one");
    return {};
  }
  const std::string payload = pack(record->id);
  options.kind = {stages_kind, payload};
  options.end_when_drained = true;
  if (options.name.empty()) options.name = action.name();
  Clock stages = record->clock.add_clock(options);
  if (stages) record->find(action.pid())->stages = stages.pid();
  return stages;
}

void Stage::on_stages_ended(const Actor& actor, Pid stages, CancelReason reason) {
  Record* const record = find(actor);
  const auto entry = std::ranges::find(record->queue, stages, &Entry::stages);
  if (entry != record->queue.end()) end_stages(actor, *entry, reason);
}

void Stage::end_stages(const Actor& actor, Entry& entry, CancelReason reason) {
  const Record& record = *find(actor);
  if (record.acting && record.current == entry.pid) {
    entry.stages = {};
  } else if (reason != CancelReason::drained) {
    finish(actor, entry.pid, Outcome::cancelled, {}, Pace::in_line);
  } else if (entry.again) {
    end_round(actor, entry.pid);
  } else {
    finish(actor, entry.pid, Outcome::succeeded, {}, Pace::at_once);
  }
}

// Makes a command that repeats ready for its next wind-up.
void Stage::end_round(const Actor& actor, Pid pid) {
  Record& record = *find(actor);
  Entry& entry = *record.find(pid);
  owe_recovery(record, std::exchange(entry.recovery, {}));
  if (record.current == pid) record.current = {};
  entry.again = false;
  if (entry.repeats < max_repeats) ++entry.repeats;
  scheduler()->cancel(std::exchange(entry.stages, {}));
  proceed(actor, Pace::at_once);
}

void Stage::finish(const Actor& actor, Pid pid, Outcome outcome, const absl::Status& why,
                   Pace pace) {
  Record* const record = find(actor);
  Entry* const found = record == nullptr ? nullptr : record->find(pid);
  if (found == nullptr) return;
  const Entry entry = std::move(*found);
  record->queue.erase(record->queue.begin() + (found - record->queue.data()));
  owe_recovery(*record, entry.recovery);
  Scheduler& world = *scheduler();
  if (record->current == pid) {
    record->current = {};
    record->between = true;
    world.cancel(std::exchange(record->watch, {}));
  }
  world.cancel(pid);
  world.cancel(entry.stages);

  const Command& command = entry.definition->command;
  if (outcome == Outcome::cancelled && command.on_cancel && !entry.discarded &&
      find(actor) != nullptr) {
    const Action action = action_for(actor, entry);
    guarded(actor, action.name(), [&] { command.on_cancel(action); }).IgnoreError();
  }
  if (!entry.discarded) tell(actor, entry.on_done, outcome, why);
  proceed(actor, pace);
}

void Stage::tell(const Actor& actor, const OnDone& on_done, Outcome outcome,
                 const absl::Status& why) const {
  if (on_done) guarded(actor, "on_done", [&] { on_done(outcome, why); }).IgnoreError();
}

}  // namespace orrery::actor
