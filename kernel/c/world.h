#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "orrery/actors.h"
#include "orrery/c/base.h"
#include "orrery/c/event.h"
#include "orrery/game_clock.h"
#include "orrery/pacer.h"
#include "orrery/scheduler.h"

namespace orrery::c {

class Call;

/// Owns one `void*` of the game's.
class Data {
 public:
  Data(void* pointer, OrreryDestroy destroy) : pointer_(pointer), destroy_(destroy) {}
  Data(Data&& other) noexcept
      : pointer_(other.pointer_), destroy_(std::exchange(other.destroy_, nullptr)) {}
  Data& operator=(Data&&) = delete;
  ~Data() { release(); }

  [[nodiscard]] void* get() const { return pointer_; }
  /// Runs the game's destructor, unless that has been done or handed on.
  void release() noexcept;
  /// Hands the pointer on to several callbacks, of which the last to go destroys it.
  [[nodiscard]] std::shared_ptr<const Data> share() {
    return std::make_shared<const Data>(std::move(*this));
  }

 private:
  void* pointer_;
  OrreryDestroy destroy_;
};

/// An event whose callback is running, and what that callback was given.
struct RunningEvent {
  Event* event = nullptr;
  OrreryEvent* view = nullptr;
};

/// A scheduler, with what the C API keeps beside it.
struct State {
  explicit State(SchedulerOptions options) : scheduler(std::move(options)) {}

  /// The innermost call of the C API. Every callback runs inside one.
  Call* call = nullptr;
  /// What the innermost callback may change, if anything.
  RunningEvent running;
  Action* action = nullptr;

  /// Points into `message_text`, or to a literal when there was no memory for that.
  const char* message = "";
  std::string message_text;

  PacerOptions pacer_options;
  std::optional<Pacer> pacer;
  std::unique_ptr<Actors> actors;
  std::unique_ptr<GameClock> game_clock;
  /// Last, so that it is destroyed first: the layers would otherwise cancel events, with hooks.
  Scheduler scheduler;
};

}  // namespace orrery::c

/// What a C program's handle points to. It is never freed or reused, so a stale one can be told.
struct OrreryScheduler {
  /// Null from the moment that destruction starts, so also for the game's destructors.
  std::unique_ptr<orrery::c::State> state;
};
