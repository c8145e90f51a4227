#include "orrery/actor.h"

#include <absl/strings/numbers.h>

#include "actor/stage.h"
#include "core/misuse.h"

namespace orrery {
namespace {

using actor::Entry;
using actor::Record;
using actor::Stage;

/// A handle's stage, kept alive for the call, and its record if the actor is alive.
struct Target {
  std::shared_ptr<Stage> stage;
  Record* record = nullptr;

  explicit operator bool() const { return record != nullptr; }
};

Target look_up(const Actor& actor) {
  std::shared_ptr<Stage> stage = Stage::of(actor);
  Record* const record =
      stage != nullptr && stage->scheduler() != nullptr ? stage->find(actor) : nullptr;
  return {std::move(stage), record};
}

absl::Status missing(const Actor& actor) {
  if (!actor) return absl::FailedPreconditionError("the actor is null");
  return absl::FailedPreconditionError(
      actor.scheduler() == nullptr ? support::cat("actor ", actor.id(), ": ", actor::unusable)
                                   : support::cat("there is no actor ", actor.id()));
}

/// As `look_up`, for a call that is an error without an actor.
Target require(const Actor& actor, std::string_view call) {
  Target target = look_up(actor);
  if (target) return target;
  core::report(actor.scheduler(), support::with_context(call, missing(actor)));
  return {};
}

}  // namespace

Clock Actor::timers() const {
  const Target target = look_up(*this);
  return target ? target.record->timers : Clock();
}

Clock Actor::clock() const {
  const Target target = look_up(*this);
  return target ? target.record->clock : Clock();
}

int Actor::speed() const {
  const Target target = look_up(*this);
  return target ? target.record->speed : 0;
}

bool Actor::set_speed(int speed) const {
  const Target target = require(*this, "set_speed");
  return target && target.stage->set_speed(*target.record, speed);
}

bool Actor::move_to(const Clock& zone) const {
  const Target target = require(*this, "move_to");
  if (!target || !Clock(target.record->timers).move_to(zone)) return false;
  // If it held its old zone, it must hold the new one instead.
  const Record* const record = target.stage->find(*this);
  if (record != nullptr && record->holds) target.stage->stop_waiting(*record);
  return true;
}

bool Actor::set_control(Control control, const Clock& holds) const {
  const Target target = require(*this, "set_control");
  if (!target) return false;
  target.record->control = control;
  target.record->holds = holds.pid();
  target.stage->stop_waiting(*target.record);
  target.stage->proceed(*this, actor::Pace::in_line);
  return true;
}

bool Actor::remove() const {
  const Target target = look_up(*this);
  if (target) target.stage->remove(id_, pid_);
  return static_cast<bool>(target);
}

absl::StatusOr<Pid> Actor::submit(std::string_view command, std::string_view args,
                                  SubmitOptions options) const {
  const Target target = look_up(*this);
  if (!target) return missing(*this);
  return target.stage->submit(Actor(*this), command, args, std::move(options));
}

std::vector<QueueEntry> Actor::queue() const {
  const Target target = look_up(*this);
  return target ? target.stage->view(Actor(*this)) : std::vector<QueueEntry>();
}

bool Actor::cancel(Pid command) const {
  const Target target = look_up(*this);
  return target && target.stage->cancel(Actor(*this), command);
}

absl::StatusOr<QueueEntry> Actor::cancel(std::string_view number_or_name) const {
  // The view comes first, since it runs the game's costs, which may do anything.
  const Actor self = *this;
  const std::vector<QueueEntry> entries = queue();
  const Target target = look_up(self);
  if (!target) return missing(self);
  int number = 0;
  const bool numeric = absl::SimpleAtoi(support::view(number_or_name), &number);
  const Record& record = *target.record;
  const auto found = std::ranges::find_if(entries, [&](const QueueEntry& entry) {
    if (record.acting && entry.pid == record.current) return false;
    return entry.name == number_or_name || (numeric && entry.number == number);
  });
  if (found != entries.end() && self.cancel(found->pid)) return *found;
  return absl::NotFoundError(support::cat("there is no ", numeric ? "entry " : "command ",
                                          support::quote(number_or_name), " in the queue"));
}

std::size_t Actor::clear() const {
  const Target target = look_up(*this);
  if (!target) return 0;
  const Actor self = *this;
  std::vector<Pid> pids;
  pids.reserve(target.record->queue.size());
  for (const Entry& entry : target.record->queue) pids.push_back(entry.pid);
  // From the back, so that none starts because the one before it has gone.
  return static_cast<std::size_t>(std::count_if(
      pids.rbegin(), pids.rend(), [&](Pid pid) { return target.stage->cancel(self, pid); }));
}

bool Actor::reorder(Pid command, std::size_t position) const {
  const Target target = look_up(*this);
  Entry* const entry = target ? target.record->find(command) : nullptr;
  if (entry == nullptr) return false;
  const bool first_is_fixed = target.record->current || target.record->in_progress() != nullptr;
  if (first_is_fixed && entry == target.record->queue.data()) return false;
  target.record->move(*entry, std::max<std::size_t>(position, first_is_fixed ? 1 : 0));
  return true;
}

Pid Actor::interrupt() const {
  const Target target = look_up(*this);
  return target ? target.stage->interrupt(Actor(*this)) : Pid();
}

bool Actor::resume(Pid command) const {
  const Target target = look_up(*this);
  return target && target.stage->resume(Actor(*this), command);
}

bool Actor::stun(Duration duration) const {
  const Target target = require(*this, "stun");
  if (!target) return false;
  const Record& record = *target.record;
  const Time now = record.clock.now();
  // During its turn, the actor's time stands at the turn's.
  const Time from = record.turn ? std::min(record.ready_at, now) : now;
  target.stage->delay_until(Actor(*this), later(from, duration.time()));
  return true;
}

bool Actor::spend(Duration duration) const {
  const Target target = require(*this, "spend");
  if (!target) return false;
  const Record& record = *target.record;
  const Time from = record.turn ? record.ready_at : std::max(record.ready_at, record.clock.now());
  target.stage->delay_until(Actor(*this), later(from, duration.time()));
  return true;
}

Scheduler* Actor::scheduler() const {
  const auto* const stage = support::Anchors::find<Stage>(anchor_);
  return stage == nullptr ? nullptr : stage->scheduler();
}

bool Actor::waiting() const {
  const Target target = look_up(*this);
  return target && target.stage->is_waiting(*target.record);
}

bool Actor::alive() const { return static_cast<bool>(look_up(*this)); }

}  // namespace orrery
