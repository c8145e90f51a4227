#pragma once

#include <absl/status/status.h>

#include <atomic>
#include <thread>

#include "support/builtins.h"
#include "support/text.h"

namespace orrery::core {

/// Which thread may use a scheduler. It is the one part that other threads read.
class ThreadGate {
 public:
  /// A default id lets every thread in.
  void confine_to(std::thread::id thread) {
    owner_.store(thread, std::memory_order_release);
    known_.store(thread == std::thread::id() ? nullptr : this, std::memory_order_release);
  }

  [[nodiscard]] ORRERY_INLINE bool is_open() { return is_known_open() || admit(); }

  /// As `is_open`, but calling no function, and false until this thread has passed that.
  [[nodiscard]] ORRERY_INLINE bool is_known_open() const {
    const void* const known = known_.load(std::memory_order_acquire);
    return known == nullptr || known == support::thread_token();
  }

  /// On standard error, since the error handler belongs to the other thread too.
  ORRERY_COLD static void say_refused() {
    support::print_error(absl::FailedPreconditionError(
        "a call was refused: the scheduler belongs to another thread; post work to its Runner"));
  }

 private:
  ORRERY_NOINLINE bool admit() {
    const std::thread::id owner = owner_.load(std::memory_order_acquire);
    if (owner != std::this_thread::get_id()) return owner == std::thread::id();
    known_.store(support::thread_token(), std::memory_order_relaxed);
    return true;
  }

  /// Null without an owner; the owner's token once it has called; until then, no thread's.
  std::atomic<const void*> known_ = nullptr;
  std::atomic<std::thread::id> owner_;
};

}  // namespace orrery::core
