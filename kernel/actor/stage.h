#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <string_view>
#include <vector>

#include "actor/record.h"
#include "actor/records.h"
#include "orrery/actors.h"
#include "orrery/section.h"
#include "support/anchors.h"
#include "support/text.h"

namespace orrery::actor {

// Each has the packed id of its actor as its payload.
inline constexpr std::string_view actor_kind = "orrery.actor";
inline constexpr std::string_view command_kind = "orrery.command";
inline constexpr std::string_view turn_kind = "orrery.turn";
inline constexpr std::string_view watch_kind = "orrery.watch";
inline constexpr std::string_view stages_kind = "orrery.stages";
// This one has the command's name and arguments after the id.
inline constexpr std::string_view submit_kind = "orrery.submit";

inline constexpr std::string_view unusable =
    "these Actors were refused or destroyed, or their scheduler is gone or belongs to another "
    "thread";

struct Saved;

/// Whether a step of no length carries on something that the actor has just done. If so it runs
/// before all else that is due, so a turn and its effect, or a free action, are one move.
enum class Pace : std::uint8_t { in_line, at_once };

/// Everything behind `Actors`. Each group of functions below has its own source file.
///
/// The game's code can remove any actor or command, so no `Record` or `Entry` is used across a call
/// to it: functions that make such calls take an `Actor` and look it up again.
class Stage final : public Section, public std::enable_shared_from_this<Stage> {
 public:
  Stage(Scheduler& world, ActorsOptions options);

  // stage.cpp: the set of actors and commands.

  void open();
  void close();
  /// Null if the handle is, or its `Actors` is gone.
  static std::shared_ptr<Stage> of(const Actor& actor);
  /// Null once closed, without a scheduler, or on the wrong thread.
  [[nodiscard]] Scheduler* scheduler() const { return root_.scheduler(); }
  /// Null unless the actor is alive. The caller has made sure of the thread.
  [[nodiscard]] Record* find(ActorId id) const;
  [[nodiscard]] Record* find(const Actor& actor) const;
  [[nodiscard]] Actor handle(const Record* record) const;
  [[nodiscard]] Actor owner(Pid pid) const;
  [[nodiscard]] std::vector<Actor> all() const;
  bool define(std::string_view name, Command command);
  Actor add(ActorId id, const ActorOptions& options);
  bool set_speed(Record& record, int speed) const;
  void remove(ActorId id, Pid pid);
  bool refuse(std::string_view call, std::string_view why) const;

  // queue.cpp: what a player does to a queue.

  absl::StatusOr<Pid> submit(const Actor& actor, std::string_view name, std::string_view args,
                             SubmitOptions options);
  bool cancel(const Actor& actor, Pid command);
  Pid interrupt(const Actor& actor);
  bool resume(const Actor& actor, Pid command);
  void delay_until(const Actor& actor, Time time);
  [[nodiscard]] std::vector<QueueEntry> view(const Actor& actor);

  // flow.cpp: a command's way from wind-up to recovery.

  /// Starts whatever the actor should do next, if it is free.
  void proceed(const Actor& actor, Pace pace);
  Clock add_stages(const Action& action, ClockOptions options) const;

  // turns.cpp

  [[nodiscard]] bool is_waiting(const Record& record) const;
  /// Lets the turn event run again, which finds out whether it still has to wait.
  void stop_waiting(const Record& record);
  [[nodiscard]] std::vector<Actor> waiting() const;
  Actor next(Time limit);
  [[nodiscard]] std::vector<Turn> preview(std::size_t count, Time cost,
                                          const PreviewOptions& options);

  // section.cpp

  [[nodiscard]] absl::StatusOr<std::string> save(const SaveScope& scope) const override;
  [[nodiscard]] absl::StatusOr<Commit> prepare(std::string_view bytes,
                                               const LoadScope& scope) override;
  void skip(std::span<const Pid> missed) override;

 private:
  /// When each entry of a queue finishes, and when the actor is free after them all.
  struct Forecast {
    std::vector<QueueEntry> entries;
    Time free_at{};
  };

  // stage.cpp
  [[nodiscard]] Actor actor_of(std::string_view payload) const;
  [[nodiscard]] static Action action_for(const Actor& actor, const Entry& entry);

  /// Calls the game's code. An exception is reported and returned.
  template <class Call>
  absl::Status guarded(const Actor& actor, std::string_view name, const Call& call) const {
    try {
      call();
      return absl::OkStatus();
    } catch (...) {
      absl::Status status =
          support::exception_status(support::cat(support::quote(name), " of actor ", actor.id()));
      if (Scheduler* const world = scheduler()) world->report(status);
      return status;
    }
  }

  // queue.cpp
  absl::Status run_immediate(Action& action, const Command& command, const OnDone& on_done);
  void halt(Record& record) const;
  [[nodiscard]] static Time work_left(const Record& record, const Entry& entry,
                                      const Action& action);
  [[nodiscard]] Forecast forecast(const Actor& actor);
  void on_submit(Event& event);

  // flow.cpp
  void begin(const Actor& actor, Pid pid, Pace pace);
  void fail_to_begin(const Actor& actor, Pid pid, const absl::Status& why, Pace pace);
  void owe_recovery(Record& record, Time recovery);
  absl::Status perform(Action& action, const Command& command, absl::Status verdict);
  absl::Status verify(const Action& action,
                      const std::function<absl::Status(const Action&)>& check);
  void on_command(Event& event);
  void on_watch(Event& event);
  void on_stages_ended(const Actor& actor, Pid stages, CancelReason reason);
  void end_stages(const Actor& actor, Entry& entry, CancelReason reason);
  void end_round(const Actor& actor, Pid pid);
  void finish(const Actor& actor, Pid pid, Outcome outcome, const absl::Status& why, Pace pace);
  void tell(const Actor& actor, const OnDone& on_done, Outcome outcome,
            const absl::Status& why) const;

  // turns.cpp
  void schedule_turn(Record& record, Time time, Pace pace);
  void on_turn(Event& event);
  void on_turn_cancelled(const Actor& actor, Pid turn);
  [[nodiscard]] Clock clock_to_hold(const Record& record) const;

  // section.cpp
  absl::Status check_vacant(ActorId id) const;
  absl::Status resolve(Record& record, const std::vector<std::string>& names,
                       const LoadScope& scope) const;
  void restore(Saved saved, const PidMap& pids, bool whole);

  Clock root_;
  ActorsOptions options_;
  detail::Anchor anchor_ = support::Anchors::add(this);
  bool open_ = false;
  absl::flat_hash_map<std::string, std::unique_ptr<Definition>> definitions_;
  Records records_;
  /// Longest first.
  std::vector<ActorId> waiting_;
};

}  // namespace orrery::actor
