#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "model/world.h"
#include "orrery/scheduler.h"

namespace orrery::model {

/// The pids that the kernel gave to a program's ids. They are kept across loads, stale ones too.
class PidTable {
 public:
  /// Returns whether the pid is not null.
  bool set(int id, Pid pid) {
    const auto at = static_cast<std::size_t>(id);
    if (at >= pids_.size()) pids_.resize(at + 1);
    pids_[at] = pid;
    return static_cast<bool>(pid);
  }
  Pid operator[](int id) const {
    const auto at = static_cast<std::size_t>(id);
    return at < pids_.size() ? pids_[at] : Pid();
  }
  bool operator==(const PidTable&) const = default;

 private:
  std::vector<Pid> pids_;
};

ClockOptions clock_options(const ClockSpec& spec);

/// A `Scheduler` as a `ClockLayer`.
class RealClocks final : public ClockLayer {
 public:
  /// With `closures`, most events are closures, which take the kernel's short ways but cannot be
  /// saved. Otherwise all are kinds.
  RealClocks(Listener& listener, bool closures) : listener_(listener), closures_(closures) {}

  /// Replaces the scheduler with a fresh one.
  void reboot();

  bool add_clock(int id, int parent, const ClockSpec& spec) override;
  bool cancel_clock(int id) override;
  bool set_rate(int id, Ratio rate) override;
  bool set_paused(int id, bool paused) override;
  bool jump(int id, Micros distance) override;
  bool move(int id, int parent) override;
  [[nodiscard]] Micros now(int id) const override;

  bool schedule(int id, int clock, const EventSpec& spec) override;
  bool reschedule(int id, Micros delay, std::optional<Priority> priority) override;
  bool set_period(int id, Micros period) override;
  bool cancel(int id) override;
  bool release(int id) override;
  [[nodiscard]] std::optional<Micros> remaining(int id) const override;
  bool hold(int clock) override;
  [[nodiscard]] Call call() const override;

  [[nodiscard]] Scheduler& scheduler() const { return *scheduler_; }
  [[nodiscard]] Clock find(int id) const { return scheduler_->find_clock(clock_pids[id]); }
  [[nodiscard]] bool is_closure(int event) const { return closures_ && event % 4 != 0; }

  PidTable clock_pids;
  PidTable event_pids;

 private:
  void fire(Event& event, int id);

  Listener& listener_;
  bool closures_;
  std::unique_ptr<Scheduler> scheduler_;
  Event* running_ = nullptr;
};

}  // namespace orrery::model
