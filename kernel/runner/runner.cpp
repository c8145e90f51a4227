#include "orrery/runner.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "runner/inbox.h"
#include "support/os.h"
#include "support/text.h"

namespace orrery {

class Runner::Thread {
 public:
  explicit Thread(RunnerOptions options)
      : world_(std::move(options.scheduler)),
        pacer_(world_, std::move(options.pacer)),
        inbox_(std::max<std::size_t>(options.inbox_cap, 1), *pacer_.source_) {
    if (options.inbox_cap == 0) {
      world_.report(absl::InvalidArgumentError("Runner: inbox_cap is 0, so 1 is used"));
    }
  }

  Scheduler& world() { return world_; }
  [[nodiscard]] bool is_current() const { return id_.load() == std::this_thread::get_id(); }

  bool start() {
    if (is_current()) return false;
    const std::scoped_lock lock(lifecycle_);
    if (thread_.joinable() && !stopping_) return false;
    // It stopped itself, and nobody has waited for it yet.
    if (thread_.joinable()) thread_.join();
    stopping_ = false;
    inbox_.serve();
    std::promise<void> started;
    std::future<void> confined = started.get_future();
    thread_ = std::thread([this, started = std::move(started)]() mutable {
      adopt_world();
      pacer_.restart(unpaused_now().first);
      started.set_value();
      support::prefer_punctual_wakeups();
      serve();
      release_world();
    });
    confined.wait();
    return true;
  }

  void stop() {
    if (is_current()) {
      ask_to_stop();
      return;
    }
    const std::scoped_lock lock(lifecycle_);
    ask_to_stop();
    if (thread_.joinable()) {
      thread_.join();
    } else if (inbox_.take(batch_); !batch_.empty()) {
      // It never started, but what it accepted is still owed a run.
      adopt_world();
      run_batch();
      release_world();
    }
  }

  void set_paused(bool paused) {
    const std::scoped_lock lock(shared_);
    if (paused == paused_since_.has_value()) return;
    // The moment is noted here, since the thread may be asleep or busy.
    const Time now = pacer_.source_->now();
    if (!paused) time_paused_ += now - paused_since_.value_or(now);
    paused_since_ = paused ? std::optional(now) : std::nullopt;
    pacer_.source_->wake();
  }

  absl::Status post(runner::Task& task, IfFull if_full) {
    if (!task) return absl::InvalidArgumentError("the work is empty");
    return inbox_.push(task, if_full == IfFull::wait && !is_current());
  }

  Lag lag() const {
    const std::scoped_lock lock(shared_);
    return lag_;
  }

 private:
  /// A long catch-up is cut into runs of this many events, so that `stop` is heard.
  static constexpr std::size_t slice = 4096;

  void ask_to_stop() {
    stopping_ = true;
    inbox_.close();
  }

  void adopt_world() {
    id_ = std::this_thread::get_id();
    world_.confine_to(id_);
  }

  void release_world() {
    world_.confine_to({});
    id_ = std::thread::id();
  }

  void serve() {
    for (bool open = true; open;) {
      open = inbox_.take(batch_);
      const auto [now, paused] = unpaused_now();
      run_to(pacer_.catch_up_target(world_, now));
      const bool idle = batch_.empty();
      run_batch();
      if (open && idle) sleep(now, paused);
    }
  }

  /// The wall time less all pauses, which is what the pacer follows, and whether it is paused.
  std::pair<Time, bool> unpaused_now() {
    const std::scoped_lock lock(shared_);
    known_pauses_ = time_paused_;
    return {paused_since_.value_or(pacer_.source_->now()) - time_paused_,
            paused_since_.has_value()};
  }

  void sleep(Time now, bool paused) {
    pacer_.source_->sleep_until(paused ? never : later(pacer_.deadline(now), known_pauses_));
  }

  void run_to(Time target) {
    if (pacer_.lag().latest != published_.latest || pacer_.lag().slipped != published_.slipped) {
      const std::scoped_lock lock(shared_);
      lag_ = published_ = pacer_.lag();
    }
    StopReason reason = StopReason::budget;
    do {
      reason = pacer_.run_to(world_, target, {.budget = slice}).reason;
    } while ((reason == StopReason::budget || reason == StopReason::stopped) && !stopping_);
  }

  void run_batch() {
    for (runner::Task& task : batch_) {
      try {
        std::exchange(task, nullptr)(world_);
      } catch (...) {
        world_.report(support::exception_status("posted work"));
      }
      // Whatever it made due runs before the next, so the result does not depend on batching.
      while (world_.next_due() == world_.now()) world_.run_until(world_.now());
    }
    batch_.clear();
  }

  Scheduler world_;
  Pacer pacer_;
  runner::Inbox inbox_;

  // The thread's own.
  std::vector<runner::Task> batch_;
  Time known_pauses_{};
  Lag published_;

  std::mutex lifecycle_;
  std::thread thread_;
  std::atomic<std::thread::id> id_;
  std::atomic<bool> stopping_ = false;

  mutable std::mutex shared_;
  std::optional<Time> paused_since_;
  Time time_paused_{};
  Lag lag_;
};

Runner::Runner(RunnerOptions options) : thread_(std::make_unique<Thread>(std::move(options))) {}

Runner::~Runner() {
  if (thread_->is_current()) {
    support::print_error(absl::FailedPreconditionError(
        "a Runner was destroyed on its own thread; call stop() there and destroy it elsewhere"));
    std::terminate();
  }
  thread_->stop();
}

Scheduler& Runner::world() { return thread_->world(); }

bool Runner::start() { return thread_->start(); }

void Runner::stop() { thread_->stop(); }

void Runner::pause() { thread_->set_paused(true); }

void Runner::resume() { thread_->set_paused(false); }

absl::Status Runner::post(absl::AnyInvocable<void(Scheduler&)> work, IfFull if_full) {
  return thread_->post(work, if_full);
}

absl::Status Runner::post(Input input, IfFull if_full) {
  return post([input = std::move(input)](Scheduler& world) { world.report(world.input(input)); },
              if_full);
}

absl::Status Runner::post_awaited(absl::AnyInvocable<void(Scheduler&)> work, IfFull if_full) {
  if (!thread_->is_current()) return post(std::move(work), if_full);
  return absl::FailedPreconditionError("call: on the runner's own thread, do the work or post it");
}

Lag Runner::lag() const { return thread_->lag(); }

}  // namespace orrery
