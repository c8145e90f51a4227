#include "model/real_clocks.h"

#include <string>

#include "orrery/bytes.h"

namespace orrery::model {
namespace {

template <class Work>
Pid add_event(const Clock& clock, const EventSpec& spec, const Work& work) {
  const Time delay(spec.delay);
  if (spec.period > 0) {
    RepeatOptions options{.priority = spec.priority, .first = delay};
    if (spec.count != endless) options.count = spec.count;
    return clock.every(Time(spec.period), work, options);
  }
  // The call without options has a path of its own.
  if (spec.priority == Priority::normal) return clock.after(delay, work);
  return clock.after(delay, work, {.priority = spec.priority});
}

}  // namespace

ClockOptions clock_options(const ClockSpec& spec) {
  return {.rate = {spec.rate.num, spec.rate.den},
          .check_every = Time(spec.check_every),
          .start = Time(spec.start),
          .end_when_drained = spec.end_when_drained};
}

void RealClocks::reboot() {
  // The model expects refusals, and sees each in a return value.
  scheduler_ =
      std::make_unique<Scheduler>(SchedulerOptions{.on_error = [](const absl::Status&) {}});
  scheduler_->define_kind("event",
                          [this](Event& event) { fire(event, unpack_as<int>(event.payload())); });
  clock_pids.set(root_id, scheduler_->root().pid());
}

bool RealClocks::add_clock(int id, int parent, const ClockSpec& spec) {
  return find(parent) && clock_pids.set(id, find(parent).add_clock(clock_options(spec)).pid());
}

bool RealClocks::cancel_clock(int id) { return scheduler_->cancel(clock_pids[id]); }

bool RealClocks::set_rate(int id, Ratio rate) {
  return find(id) && find(id).set_rate({rate.num, rate.den});
}

bool RealClocks::set_paused(int id, bool paused) {
  return find(id) && (paused ? find(id).pause() : find(id).resume());
}

bool RealClocks::jump(int id, Micros distance) { return find(id) && find(id).jump(Time(distance)); }

bool RealClocks::move(int id, int parent) { return find(id) && find(id).move_to(find(parent)); }

Micros RealClocks::now(int id) const { return find(id).now().count(); }

bool RealClocks::schedule(int id, int clock, const EventSpec& spec) {
  const Clock on = find(clock);
  if (!on) return false;
  return event_pids.set(id, is_closure(id)
                                ? add_event(on, spec, [this, id](Event& event) { fire(event, id); })
                                : add_event(on, spec, Kind{"event", pack(id)}));
}

bool RealClocks::reschedule(int id, Micros delay, std::optional<Priority> priority) {
  if (!priority && running_ != nullptr && running_->pid() == event_pids[id]) {
    return running_->rearm(Time(delay));
  }
  return scheduler_->reschedule(event_pids[id], Time(delay), {priority});
}

bool RealClocks::set_period(int id, Micros period) {
  return scheduler_->set_period(event_pids[id], Time(period));
}

bool RealClocks::cancel(int id) { return scheduler_->cancel(event_pids[id]); }

bool RealClocks::release(int id) { return scheduler_->release(event_pids[id]); }

std::optional<Micros> RealClocks::remaining(int id) const {
  const std::optional<Time> left = scheduler_->remaining(event_pids[id]);
  return left ? std::optional(left->count()) : std::nullopt;
}

bool RealClocks::hold(int clock) { return running_->hold(find(clock)); }

Call RealClocks::call() const { return {running_->call(), running_->elapsed().count()}; }

void RealClocks::fire(Event& event, int id) {
  running_ = &event;
  // A query must change nothing, so ask at times when the model does not.
  if (id % 3 == 0) static_cast<void>(scheduler_->next_due());
  if (id % 7 == 0) static_cast<void>(event.clock().find("event"));
  listener_.on_event(id);
  running_ = nullptr;
}

}  // namespace orrery::model
