#pragma once

#include <absl/status/status.h>

#include <cstdint>

#include "actor/record.h"
#include "actor/system.h"

namespace orrery::actor {

/// Whether a step of no length carries on something that the actor has just done. If so it runs
/// before all else that is due, so a turn and its effect, or a free action, are one move.
enum class Pace : std::uint8_t { in_line, at_once };

/// Takes the commands of one lane through the phases of phases.h. The caller pins the actor.
class Flow {
 public:
  Flow(ActorSystem& system, Record& actor, Lane& lane)
      : system_(system), actor_(actor), lane_(lane) {}

  /// The priority of a step of no length. A move cannot be carried on in the middle of another's.
  [[nodiscard]] Priority priority(Pace pace) const {
    const bool own_move = system_.moving == nullptr || system_.moving == &actor_;
    return pace == Pace::at_once && own_move ? Priority::highest : actor_.priority;
  }

  /// Starts whatever the lane should do next, if it is free.
  void proceed(Pace pace);
  /// Starts a command of an idle lane, or takes it up again.
  void begin(Entry& entry, Pace pace);
  /// Stops the current command where it is, keeping its progress. One that is acting goes on.
  void halt();
  /// Ends a command that is queued, tells the game, and proceeds.
  void finish(Entry& entry, Outcome outcome, const absl::Status& why, Pace pace);

  /// Fails the command in progress, even one that a stun holds, if the gate now forbids it.
  void fail_if_barred();
  /// Starts the periodic check of a wind-up that has `left` to go, if it needs one and has none.
  void watch_wind_up(Entry& entry, Time left) {
    const Time period = entry.command().check_every.time();
    if (period > Time::zero() && period < left && !entry.facts.watch) start_watch(entry);
  }

  /// The command's event has run, or its periodic check's.
  void on_command(Entry& entry, Event& event);
  void on_watch(Entry& entry);
  /// For `Action::add_clock`.
  static Clock add_stages(const Action& action, ClockOptions options);
  void end_stages(Entry& entry, CancelReason reason);
  /// Tells the game that the commands of an actor which has been removed are cancelled.
  void tell_of_removal();

  /// Runs a check, which may be empty. An exception is reported, and fails it.
  template <class Check>
  ORRERY_INLINE absl::Status verify(const Check& check, Action& action) const {
    if (!check) return absl::OkStatus();
    try {
      return check(action);
    } catch (...) {
      return system_.report_exception(actor_, action.name());
    }
  }
  absl::Status run_immediate(Entry& entry, Action& action);

 private:
  [[nodiscard]] bool alive() const { return system_.alive(actor_); }
  [[nodiscard]] bool is_current(const Entry& entry) const {
    return alive() && lane_.current() == &entry;
  }
  [[nodiscard]] Scheduler& world() const { return system_.world(); }

  bool passes_start_check(Entry& entry, Pace pace);
  void refuse_start(Entry& entry, Action& action, const absl::Status& why, Pace pace);
  void start_wind_up(Entry& entry, Pace pace);
  void fail_to_begin(Entry& entry, const absl::Status& why, Pace pace);
  void start_watch(Entry& entry);
  void stop_watch(Entry& entry);
  void fail_current(Entry& entry, Action& action, const absl::Status& why);
  void fail_stopped(Entry& entry, Action& action, absl::Status why);
  void execute(Entry& entry, Event& event);
  absl::Status pass_gate(const Command& command, Action& action);
  void perform(const Command& command, Action& action, absl::Status& verdict);
  bool abort(Entry& entry, Action& action, const absl::Status& why);
  void await_stages(Entry& entry);
  void end_round(Entry& entry);
  void note_waste(Time turn_came);
  void leave_queue(Entry& entry);
  void owe_recovery(const Entry& entry);
  void tell_end(Entry& entry, Outcome outcome, const absl::Status& why);

  ActorSystem& system_;
  Record& actor_;
  Lane& lane_;
};

}  // namespace orrery::actor
