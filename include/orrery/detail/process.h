#pragma once

#include <coroutine>
#include <cstdint>
#include <exception>
#include <list>
#include <memory>
#include <optional>
#include <string_view>

#include "orrery/actor.h"
#include "orrery/clock.h"
#include "orrery/detail/export.h"
#include "orrery/detail/line.h"
#include "orrery/detail/wait.h"
#include "orrery/event.h"
#include "orrery/pid.h"
#include "orrery/time.h"

namespace orrery {
struct ScriptOptions;
}

namespace orrery::detail {

class Fault;

/// The part of a coroutine's promise that does not depend on its result.
struct Frame {
  std::coroutine_handle<> coroutine;
  Process* process = nullptr;
  /// The frame that awaits this one as a subroutine.
  Frame* caller = nullptr;
  std::exception_ptr error;
};

/// A started script: a stack of frames, and the event that resumes the top one.
///
/// No frame resumes another. Each says what it wants and returns to `step`, so the thread's stack
/// does not grow with the script's. The event owns the frames; handles share only the outcome.
///
/// A script that is an operand of a group runs as a *branch*: a process of its own that may refer
/// to its parent's frames, and so never outlives them.
class ORRERY_API Process : public Link, public std::enable_shared_from_this<Process> {
 public:
  /// The outermost frame is the script itself, or only keeps the function that makes it.
  enum class Base : std::uint8_t { script, keeper };

  explicit Process(Base base = Base::script);
  virtual ~Process();

  /// These take the frame, which may be null, and destroy it if they are refused.
  bool start(const Clock& clock, Frame* frame, const ScriptOptions& options);
  bool start(const Actor& actor, Frame* frame, const ScriptOptions& options);
  bool start(const Scheduler& world, Frame* frame, const ScriptOptions& options);
  void start_branch(Wait& owner, Frame* frame);
  /// Parts a branch from its parent, and cancels it if it has not ended.
  void end_branch() noexcept;
  /// Stops a branch that is sure to be ended, and those beneath it, from taking another step or
  /// being given anything meanwhile. It runs none of the game's code.
  void abandon();

  // What the running frame asks for as it suspends.

  void sleep(Time delay) {
    request_ = Request::sleep;
    delay_ = delay;
  }
  void wait_for(Wait& wait) {
    request_ = Request::wait;
    wait_ = &wait;
  }
  void call(Frame& callee) {
    request_ = Request::call;
    callee.process = this;
    callee.caller = top_;
    top_ = &callee;
  }
  void leave_frame() { request_ = Request::leave; }

  /// Called as a frame resumes: throws the oldest interrupt or failure, if there is one.
  void throw_if_faulted() {
    if (faulted()) [[unlikely]] {
      throw_fault();
    }
  }

  // For waits.

  /// Queues a step, unless one is queued or running. The error handler may run.
  void wake();
  /// Queues an exception for the script's current or next wait, and wakes it.
  void raise(std::shared_ptr<Fault> fault);
  /// For a wait that is ready as it opens and may be so for good: has the script resume in a step
  /// of its own, so that the zero-delay limit ends a loop over that wait.
  void pass_turn() { passing_ = true; }
  void add_timeout(Timeout& timeout);
  /// Has the next step close the losers of an `any`.
  void add_decided(Group& group) { decided_.push_back(group); }
  /// Tells `wait` when the script ends, which may be at once.
  void join(Wait& wait);
  [[nodiscard]] bool faulted() const { return !faults_.empty(); }
  /// Whether every wait that it has open will be closed without being taken.
  [[nodiscard]] bool giving_up() const { return faulted() || abandoned_ || outcome_; }
  /// `shared_from_this` for callers that must not throw.
  std::shared_ptr<Process> share() noexcept { return weak_from_this().lock(); }

  // For handles.

  bool interrupt(std::string_view reason);
  [[nodiscard]] Pid pid() const { return pid_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }
  [[nodiscard]] std::optional<Outcome> outcome() const { return outcome_; }

 private:
  class Callback;
  enum class Request : std::uint8_t { sleep, wait, call, leave };

  /// Moves the result out of the script's own frame.
  virtual void keep_result(Frame& frame) = 0;

  // process.cpp: stepping.
  const void* step(Event& event);
  bool prepare(Event& event);
  bool serve(Event& event);
  bool settle(Event& event);
  bool may_go_on(Event& event) const;
  [[nodiscard]] bool top_is_the_script() const;
  void expire_timeouts(Time time);
  void rearm(Event& event, Time delay);
  [[noreturn]] void throw_fault();

  // process_end.cpp: finishing and unwinding.
  void finish(Event& event);
  void tell_joiners(const std::shared_ptr<Fault>& fault);
  void on_event_ended() noexcept;
  void unwind() noexcept;
  void destroy_frames() noexcept;
  void cancel_event() const;

  // A sleep touches only the members up to `faults_`.
  Frame* top_ = nullptr;
  Time delay_{};
  /// Null during a plain sleep.
  Wait* wait_ = nullptr;
  Request request_ = Request::sleep;
  bool running_ = false;
  /// The next step was queued by `wake`, and not for the end of a delay.
  bool woken_ = true;
  /// A step was refused as one too many for its instant, so the next one cancels the script.
  bool refused_ = false;
  bool abandoned_ = false;
  bool passing_ = false;
  Base base_;
  std::optional<Outcome> outcome_;
  /// For a branch, its parent's wait for it.
  Wait* owner_ = nullptr;
  std::list<std::shared_ptr<Fault>> faults_;

  Clock clock_;
  Pid pid_;
  /// In order of time.
  Line<Timeout> timeouts_;
  Line<Group> decided_;
  Line<Wait> joiners_;
  Line<Process> branches_;
  std::exception_ptr error_;
  /// Itself, from the end of its event until a branch that was running then has stopped.
  std::shared_ptr<Process> lingering_;
};

}  // namespace orrery::detail
