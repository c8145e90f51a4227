#include "runner/inbox.h"

#include <utility>

#include "support/text.h"

namespace orrery::runner {

absl::Status Inbox::push(Task& task, bool may_wait) {
  std::unique_lock lock(mutex_);
  if (may_wait && served_) room_.wait(lock, [this] { return closed_ || tasks_.size() < cap_; });
  if (closed_) return absl::UnavailableError("the runner has stopped");
  if (tasks_.size() >= cap_) {
    return absl::ResourceExhaustedError(
        support::cat("the runner's inbox is full: it holds ", cap_, " pieces of work"));
  }
  tasks_.push_back(std::move(task));
  // Under the lock: once the task can be taken, its effect may be to destroy the runner.
  if (std::exchange(idle_, false)) waker_->wake();
  return absl::OkStatus();
}

bool Inbox::take(std::vector<Task>& batch) {
  const std::scoped_lock lock(mutex_);
  tasks_.swap(batch);
  idle_ = batch.empty();
  if (batch.size() >= cap_) room_.notify_all();
  return !closed_;
}

void Inbox::serve() {
  const std::scoped_lock lock(mutex_);
  served_ = true;
  closed_ = false;
}

void Inbox::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  room_.notify_all();
  waker_->wake();
}

}  // namespace orrery::runner
