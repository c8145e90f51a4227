#pragma once

#include <absl/functional/any_invocable.h>
#include <absl/status/status.h>

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <vector>

#include "orrery/scheduler.h"
#include "orrery/time_source.h"

namespace orrery::runner {

using Task = absl::AnyInvocable<void(Scheduler&)>;

/// A bounded queue from many threads to one, which takes all of it at a time.
class Inbox {
 public:
  Inbox(std::size_t cap, TimeSource& waker) : cap_(cap), waker_(&waker) {}

  /// `may_wait` counts only while the inbox is being served. A refused task is left as it is.
  absl::Status push(Task& task, bool may_wait);

  /// Swaps the waiting tasks into `batch`, which is empty. Returns false once closed: the batch is
  /// then the last. If there are none, the next push wakes the time source.
  bool take(std::vector<Task>& batch);

  /// Accepts work, and lets posters wait for room.
  void serve();
  /// Refuses work from now on, also that of posters who are waiting.
  void close();

 private:
  std::size_t cap_;
  TimeSource* waker_;
  std::mutex mutex_;
  std::condition_variable room_;
  std::vector<Task> tasks_;
  bool served_ = false;
  bool closed_ = false;
  bool idle_ = false;
};

}  // namespace orrery::runner
