#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "orrery/bytes.h"
#include "orrery/scheduler.h"
#include "support/naive_world.h"

namespace orrery::test {

/// A `Scheduler` behind the interface of `NaiveWorld`.
class RealWorld {
 public:
  using Micros = NaiveWorld::Micros;

  /// With `kinds_only` the world can be saved; otherwise it mixes kinds and closures.
  explicit RealWorld(std::function<void(int)> on_event, bool kinds_only = false)
      : on_event_(std::move(on_event)), kinds_only_(kinds_only), world_(make_scheduler()) {
    clocks_[0] = world_->root().pid();
  }

  [[nodiscard]] std::unique_ptr<Scheduler> make_scheduler() {
    // The model expects refusals, and sees each in a return value.
    auto world =
        std::make_unique<Scheduler>(SchedulerOptions{.on_error = [](const absl::Status&) {}});
    world->define_kind(
        "event", [this](Event& event) { fire(event, std::stoi(std::string(event.payload()))); });
    return world;
  }
  std::unique_ptr<Scheduler>& scheduler() { return world_; }

  bool add_clock(int id, int parent, const NaiveWorld::ClockSpec& spec) {
    if (!clock(parent)) return false;
    clocks_[id] = clock(parent)
                      .add_clock({.rate = {spec.num, spec.den},
                                  .check_every = Time(spec.check_every),
                                  .start = Time(spec.start),
                                  .end_when_drained = spec.end_when_drained})
                      .pid();
    return static_cast<bool>(clocks_[id]);
  }

  bool schedule(int id, int on, const NaiveWorld::EventSpec& spec) {
    if (!clock(on)) return false;
    const std::string payload = std::to_string(id);
    events_[id] = kinds_only_ || id % 4 == 0
                      ? add(clock(on), spec, Kind{"event", payload})
                      : add(clock(on), spec, [this, id](Event& event) { fire(event, id); });
    return static_cast<bool>(events_[id]);
  }

  bool reschedule(int id, Micros delay) {
    if (running_ != nullptr && running_->pid() == events_[id]) return running_->rearm(Time(delay));
    return world_->reschedule(events_[id], Time(delay));
  }
  bool cancel(int id) { return world_->cancel(events_[id]); }
  bool cancel_clock(int id) { return world_->cancel(clocks_[id]); }
  bool set_rate(int id, int num, int den) { return clock(id) && clock(id).set_rate({num, den}); }
  bool set_paused(int id, bool paused) {
    return clock(id) && (paused ? clock(id).pause() : clock(id).resume());
  }
  bool jump(int id, Micros distance) { return clock(id) && clock(id).jump(Time(distance)); }
  bool move(int id, int parent) { return clock(id) && clock(id).move_to(clock(parent)); }
  bool hold(int /*id*/, int on) { return running_->hold(clock(on)); }
  bool release(int id) { return world_->release(events_[id]); }

  Micros now(int id) { return clock(id).now().count(); }
  std::optional<Micros> remaining(int id) {
    const std::optional<Time> left = world_->remaining(events_[id]);
    return left ? std::optional(left->count()) : std::nullopt;
  }
  [[nodiscard]] std::size_t pending() const { return world_->pending(); }
  [[nodiscard]] Micros next_due() const { return world_->next_due().value_or(never).count(); }
  std::size_t run_until(Micros end, std::size_t budget) {
    return world_->run_until(Time(end), {.budget = budget}).events;
  }

 private:
  Clock clock(int id) { return world_->find_clock(clocks_[id]); }

  void fire(Event& event, int id) {
    running_ = &event;
    // A query must change nothing, so ask at times when the model does not.
    if (id % 3 == 0) static_cast<void>(world_->next_due());
    if (id % 7 == 0) static_cast<void>(event.clock().find("event"));
    on_event_(id);
    running_ = nullptr;
  }

  template <class Work>
  static Pid add(const Clock& on, const NaiveWorld::EventSpec& spec, const Work& work) {
    const auto priority = static_cast<Priority>(spec.priority);
    if (spec.period > 0) {
      return on.every(Time(spec.period), work,
                      {.priority = priority, .first = Time(spec.delay), .count = spec.count});
    }
    if (priority == Priority::normal) return on.after(Time(spec.delay), work);
    return on.after(Time(spec.delay), work, {.priority = priority});
  }

  std::function<void(int)> on_event_;
  bool kinds_only_;
  std::unique_ptr<Scheduler> world_;
  std::map<int, Pid> clocks_;
  std::map<int, Pid> events_;
  Event* running_ = nullptr;
};

}  // namespace orrery::test
