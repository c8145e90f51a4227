#include "orrery/autosave.h"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "core/engine.h"
#include "core/misuse.h"
#include "orrery/snapshot.h"
#include "support/text.h"

namespace orrery {

class Autosave::State {
 public:
  State(const Scheduler& world, std::filesystem::path path, AutosaveOptions options)
      : root_(world.root()), path_(std::move(path)), options_(std::move(options)) {}

  void start(Scheduler& world, const std::shared_ptr<State>& self) {
    writer_ = std::thread([this] { write_until_stopped(); });
    // The lowest priority puts the save after everything else of its instant.
    timer_ = world.every(options_.every, [self] { on_timer(self); },
                         {.name = "autosave", .priority = Priority::lowest, .transient = true});
  }

  void stop() {
    core::require_may_change(root_, "an Autosave was destroyed");
    if (Scheduler* const world = root_.scheduler()) world->cancel(timer_);
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
    writer_.join();
  }

  absl::Status save_now() {
    const absl::StatusOr<std::string> bytes = snapshot();
    if (!bytes.ok()) return bytes.status();
    // An older save must not land after this one.
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !waiting_ && !writing_; });
    return write_file(path_, *bytes);
  }

 private:
  // No save can be made while a clock catches up, so one follows for all the periods in that time.
  static void on_timer(const std::shared_ptr<State>& self) {
    Scheduler& world = *self->root_.scheduler();
    if (!core::Engine::of(world).deferred.has_urgent()) {
      self->save_in_background();
    } else if (!std::exchange(self->deferred_, true)) {
      world.defer([weak = std::weak_ptr(self)] {
        if (const std::shared_ptr<State> state = weak.lock()) {
          state->deferred_ = false;
          state->save_in_background();
        }
      });
    }
  }

  [[nodiscard]] absl::StatusOr<std::string> snapshot() const {
    const Scheduler* const world = root_.scheduler();
    if (world == nullptr) {
      return absl::FailedPreconditionError(
          "cannot save: the scheduler is gone, or belongs to another thread");
    }
    try {
      return save(*world, {.data = options_.data ? options_.data() : std::string()});
    } catch (...) {
      return support::exception_status("cannot save: the game's data function");
    }
  }

  void save_in_background() {
    absl::StatusOr<std::string> bytes = snapshot();
    if (!bytes.ok()) {
      root_.scheduler()->report(support::with_context("autosave", bytes.status()));
      return;
    }
    {
      const std::scoped_lock lock(mutex_);
      waiting_ = *std::move(bytes);
    }
    changed_.notify_all();
  }

  void write_until_stopped() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return waiting_ || stopping_; });
      const std::optional<std::string> bytes = std::exchange(waiting_, std::nullopt);
      if (!bytes) return;
      writing_ = true;
      lock.unlock();
      tell(write_file(path_, *bytes));
      lock.lock();
      writing_ = false;
      changed_.notify_all();
    }
  }

  void tell(const absl::Status& status) const {
    try {
      if (options_.on_written) {
        options_.on_written(status);
      } else if (!status.ok()) {
        support::print_error(support::with_context("autosave", status));
      }
    } catch (...) {
      support::print_error(support::exception_status("autosave: on_written"));
    }
  }

  Clock root_;
  std::filesystem::path path_;
  AutosaveOptions options_;
  Pid timer_;
  bool deferred_ = false;
  std::thread writer_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<std::string> waiting_;
  bool writing_ = false;
  bool stopping_ = false;
};

Autosave::Autosave(Scheduler& world, std::filesystem::path path, AutosaveOptions options)
    : state_(std::make_shared<State>(world, std::move(path), std::move(options))) {
  state_->start(world, state_);
}

Autosave::~Autosave() { state_->stop(); }

absl::Status Autosave::save_now() { return state_->save_now(); }

}  // namespace orrery
