#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "orrery/actors.h"
#include "orrery/c/base.h"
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

}  // namespace orrery::c

/// What a C program's handle points to.
struct OrreryScheduler {
  explicit OrreryScheduler(orrery::SchedulerOptions options) : scheduler(std::move(options)) {}

  /// The innermost call of the C API. Every callback runs inside one.
  orrery::c::Call* call = nullptr;
  /// What the innermost callback may change, if anything.
  orrery::Event* event = nullptr;
  orrery::Action* action = nullptr;
  bool closing = false;

  /// Points into `message_text`, or to a literal when there was no memory for that.
  const char* message = "";
  std::string message_text;

  orrery::PacerOptions pacer_options;
  std::optional<orrery::Pacer> pacer;
  std::unique_ptr<orrery::Actors> actors;
  std::unique_ptr<orrery::GameClock> game_clock;
  /// Last, so that it is destroyed first: the layers would otherwise cancel events, with hooks.
  orrery::Scheduler scheduler;
};
