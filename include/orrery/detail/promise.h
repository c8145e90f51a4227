#pragma once

// What makes a `Script` a coroutine, and the awaiters that its `co_await` expressions become.

#include <concepts>
#include <coroutine>
#include <exception>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "orrery/detail/process.h"
#include "orrery/detail/wait.h"
#include "orrery/time.h"

namespace orrery {
template <class T>
class Script;
}

namespace orrery::detail {

template <class T>
class Promise;

/// Holds a script's result.
template <class T>
struct Result {
  template <std::convertible_to<T> Value = T>
  void return_value(Value&& returned) {
    value.emplace(std::forward<Value>(returned));
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only called once the script has returned
  T take() { return std::move(*value); }

  std::optional<T> value;
};

template <>
struct Result<void> {
  void return_void() {}
  void take() {}
};

struct DestroyFrame {
  void operator()(Frame* frame) const noexcept { frame->coroutine.destroy(); }
};

template <class T>
using OwnedFrame = std::unique_ptr<Promise<T>, DestroyFrame>;

class SleepAwaiter : public std::suspend_always {
 public:
  SleepAwaiter(Process& process, Time delay) : process_(&process) { process.sleep(delay); }
  void await_resume() const { process_->throw_if_faulted(); }

 private:
  Process* process_;
};

template <class W>
class WaitAwaiter : public std::suspend_always {
 public:
  template <class A>
  WaitAwaiter(Process& process, A&& awaitable)
      : process_(&process), wait_(as_wait(std::forward<A>(awaitable))) {}
  WaitAwaiter(const WaitAwaiter&) = delete;
  WaitAwaiter& operator=(const WaitAwaiter&) = delete;
  ~WaitAwaiter() { wait_.close(); }

  void await_suspend(std::coroutine_handle<> /*caller*/) { process_->wait_for(wait_); }
  auto await_resume() {
    process_->throw_if_faulted();
    if constexpr (std::derived_from<W, Group>) wait_.confirm();
    return wait_.take();
  }

 private:
  Process* process_;
  W wait_;
};

/// Lends a subroutine's frame to the process while it runs. The process can then destroy a chain
/// of any length in a loop, where frames that owned each other would recurse.
template <class T>
class CallAwaiter : public std::suspend_always {
 public:
  CallAwaiter(Process& process, OwnedFrame<T> callee)
      : process_(&process), owned_(std::move(callee)), callee_(owned_.get()) {
    if (callee_ == nullptr) throw_broken("the script is empty: it was moved from");
  }

  void await_suspend(std::coroutine_handle<> /*caller*/) { process_->call(*owned_.release()); }
  T await_resume() {
    const OwnedFrame<T> callee(callee_);
    if (callee->error) std::rethrow_exception(callee->error);
    return callee->take();
  }

 private:
  Process* process_;
  OwnedFrame<T> owned_;
  Promise<T>* callee_;
};

struct OwnPid {};
struct OwnClock {};

class PidAwaiter : public std::suspend_never {
 public:
  explicit PidAwaiter(Pid pid) : pid_(pid) {}
  Pid await_resume() const { return pid_; }

 private:
  Pid pid_;
};

class ClockAwaiter : public std::suspend_never {
 public:
  explicit ClockAwaiter(const Clock& clock) : clock_(&clock) {}
  Clock await_resume() const { return *clock_; }

 private:
  const Clock* clock_;
};

template <class T>
class Promise : public Frame, public Result<T> {
 public:
  // Not an aggregate, which a compiler would try to fill from the script's arguments.
  Promise() = default;

  Script<T> get_return_object() {
    coroutine = std::coroutine_handle<Promise>::from_promise(*this);
    return Script<T>(this);
  }
  std::suspend_always initial_suspend() noexcept { return {}; }
  std::suspend_always final_suspend() noexcept {
    process->leave_frame();
    return {};
  }
  void unhandled_exception() { error = std::current_exception(); }

  // NOLINTBEGIN(clang-analyzer-core.*): it does not model the construction of a promise
  template <Awaitable A>
  auto await_transform(A&& awaitable) {
    if constexpr (std::same_as<WaitFor<A>, Timeout>) {
      return SleepAwaiter(*process, Duration(awaitable).time());
    } else {
      return WaitAwaiter<WaitFor<A>>(*process, std::forward<A>(awaitable));
    }
  }
  template <FloatingDuration Delay>
  std::suspend_never await_transform(Delay /*delay*/) {
    static_assert(!FloatingDuration<Delay>, ORRERY_FLOATING_DURATION_ADVICE);
    return {};
  }
  template <class U>
  CallAwaiter<U> await_transform(Script<U>&& callee) {
    return {*process, frame_of(std::move(callee))};
  }
  PidAwaiter await_transform(OwnPid /*tag*/) { return PidAwaiter(process->pid()); }
  ClockAwaiter await_transform(OwnClock /*tag*/) { return ClockAwaiter(process->clock()); }
  // NOLINTEND(clang-analyzer-core.*)
};

template <class T>
class ProcessOf final : public Process {
 public:
  using Process::Process;

  Result<T> result;

 private:
  void keep_result([[maybe_unused]] Frame& frame) override {
    if constexpr (!std::is_void_v<T>) result.return_value(static_cast<Promise<T>&>(frame).take());
  }
};

/// A wait for a script that was started elsewhere.
template <class T>
class Join final : public Wait {
 public:
  explicit Join(std::shared_ptr<ProcessOf<T>> target) : target_(std::move(target)) {}

  void confirm() override {
    if constexpr (!std::is_void_v<T>) {
      if (!target_->result.value) throw_broken("the script's result has been moved to another");
    }
  }

  T take() {
    if constexpr (!std::is_void_v<T>) {
      confirm();
      Result<T>& result = target_->result;
      if constexpr (std::is_copy_constructible_v<T>) {
        return Result<T>(result).take();
      } else {
        Result<T> moved = std::move(result);
        target_->result.value.reset();
        return moved.take();
      }
    }
  }

 private:
  void begin() override {
    if (target_ == nullptr) {
      fail("the script's handle is null");
    } else {
      target_->join(*this);
    }
  }

  std::shared_ptr<ProcessOf<T>> target_;
};

/// A wait for a script that is an operand of a group, and runs beside the others.
template <class T>
class Branch final : public Wait {
 public:
  explicit Branch(OwnedFrame<T> frame) : frame_(std::move(frame)) {}

  T take() { return branch_->result.take(); }

 private:
  void begin() override {
    branch_ = std::make_shared<ProcessOf<T>>();
    branch_->start_branch(*this, frame_.release());
  }
  void withdraw() noexcept override {
    if (branch_ != nullptr) branch_->end_branch();
  }
  void abandon() override {
    if (branch_ != nullptr) branch_->abandon();
  }

  OwnedFrame<T> frame_;
  std::shared_ptr<ProcessOf<T>> branch_;
};

}  // namespace orrery::detail
