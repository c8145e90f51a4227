// The events of the naive clocks, and how they run.

#include <algorithm>
#include <utility>

#include "model/naive_clocks.h"

namespace orrery::model {

bool NaiveClocks::schedule(int id, int clock, const EventSpec& spec) {
  return schedule(id, clock, spec, [this, id] { listener_.on_event(id); });
}

bool NaiveClocks::schedule(int id, int clock, const EventSpec& spec, std::function<void()> work) {
  if (!has_clock(clock)) return false;
  events_[id] = {.id = id,
                 .clock = clock,
                 .due = after(now(clock), spec.delay),
                 .priority = spec.priority,
                 .sequence = ++sequence_,
                 .period = spec.period,
                 .count = spec.period == 0 ? 1 : spec.count,
                 .last_call = now(clock),
                 .work = std::move(work)};
  clocks_.at(clock).events.push_back(&events_.at(id));
  return rescan();
}

bool NaiveClocks::reschedule(int id, Micros delay, std::optional<Priority> priority) {
  if (!events_.contains(id)) return false;
  Event& event = events_.at(id);
  event.due = after(now(event.clock), delay);
  event.priority = priority.value_or(event.priority);
  event.sequence = ++sequence_;
  event.queued = true;
  holds_.erase(id);
  return rescan();
}

bool NaiveClocks::set_period(int id, Micros period) {
  if (!events_.contains(id) || events_.at(id).period == 0) return false;
  events_.at(id).period = period;
  return true;
}

bool NaiveClocks::cancel(int id) {
  if (!remaining(id)) return false;
  const int clock = events_.at(id).clock;
  erase_event(id);
  rescan();
  end_if_drained(clock);
  return true;
}

void NaiveClocks::erase_event(int id) {
  const Event& event = events_.at(id);
  std::erase(clocks_.at(event.clock).events, &event);
  holds_.erase(id);
  events_.erase(id);
}

bool NaiveClocks::hold(int clock) {
  if (!running_ || !events_.contains(running_->event)) return false;
  Event& event = events_.at(running_->event);
  if (event.queued || !within(event.clock, clock)) return false;
  event.queued = running_->held = true;
  holds_[event.id] = clock;
  return rescan();
}

bool NaiveClocks::release(int id) { return holds_.erase(id) > 0 && rescan(); }

Call NaiveClocks::call() const { return running_ ? running_->call : Call(); }

std::optional<Micros> NaiveClocks::remaining(int id) const {
  if (!events_.contains(id)) return std::nullopt;
  const Event& event = events_.at(id);
  if (!event.queued && event.calls + 1 >= event.count) return std::nullopt;
  const Micros time = event.queued ? event.due : after(event.due, event.period);
  return time == forever ? forever : std::max<Micros>(time - now(event.clock), 0);
}

std::size_t NaiveClocks::pending() const {
  const bool in_last_call =
      running_ && events_.contains(running_->event) && !remaining(running_->event);
  return events_.size() - (in_last_call ? 1 : 0);
}

Micros NaiveClocks::next_due() const { return is_held(root_id) ? forever : root_.first.time; }

std::size_t NaiveClocks::run_until(Micros end, std::size_t budget) {
  std::size_t count = 0;
  for (; !is_held(root_id); ++count) {
    const Place next = root_.first;
    if (next.time <= end && count == budget) break;
    root_.exact = std::min(next.time, end);
    pass_time_down(root_);
    if (next.time > end) break;
    run(next.event);
  }
  return count;
}

void NaiveClocks::run(int id) {
  Event& event = events_.at(id);
  const Micros time = event.due;
  const int own = event.clock;
  for (Clock* clock = &clocks_.at(own); clock != &root_; clock = clock->parent) {
    clock->reading = clock->first.time;
    clock->already_run = offer(*clock).time;
  }
  event.queued = false;
  holds_.erase(id);
  rescan();

  running_ = {id, own, event.period == 0 ? Call() : Call{event.calls + 1, time - event.last_call}};
  // A copy, since the work may cancel its event.
  const std::function<void()> work = event.work;
  work();
  const bool held = running_->held;
  running_.reset();

  if (events_.contains(id)) conclude(events_.at(id), time, held);
  end_if_drained(own);
  for (auto& [number, clock] : clocks_) clock.reading.reset();
}

void NaiveClocks::conclude(Event& event, Micros due, bool held) {
  // A call that held a clock is made again, so it does not count.
  if (held) return;
  ++event.calls;
  event.last_call = due;
  if (event.queued) return;
  if (event.calls >= event.count) {
    erase_event(event.id);
    return;
  }
  event.due = after(due, event.period);
  event.sequence = ++sequence_;
  event.queued = true;
  rescan();
}

}  // namespace orrery::model
