// A naive actor's way from its turn through wind-up, effect and stages to recovery.

#include <algorithm>

#include "model/naive_actors.h"

namespace orrery::model {

Priority NaiveActors::priority(const Body& body, bool carries_on) const {
  const bool own_move = moving_ == nullptr || moving_ == &body;
  return carries_on && own_move ? Priority::highest : Priority::normal;
}

std::function<void()> NaiveActors::as_move(Body& body, void (NaiveActors::*step)(Body&)) {
  return [this, &body, step] {
    moving_ = &body;
    (this->*step)(body);
    moving_ = nullptr;
  };
}

void NaiveActors::go_on(Body& body, bool carries_on) {
  if (body.busy()) return;
  Job* const next = body.next_job();
  const Micros now = clocks_.now(body.clock);
  if (body.phase == Phase::before_turn) {
    if (next != nullptr) clocks_.release(body.event);
  } else if (body.ready_at > now) {
    await_turn(body, body.ready_at, false);
  } else if (next != nullptr) {
    begin(body, *next, carries_on);
  } else if (body.control != Control::queued) {
    await_turn(body, now, carries_on);
  }
}

void NaiveActors::await_turn(Body& body, Micros time, bool carries_on) {
  const Micros delay = time - clocks_.now(body.clock);
  const Priority rank = priority(body, carries_on);
  body.ready_at = time;
  if (body.phase == Phase::before_turn) {
    clocks_.reschedule(body.event, delay, rank);
    return;
  }
  body.phase = Phase::before_turn;
  body.event = --last_event_;
  clocks_.schedule(body.event, body.clock, {delay, rank}, as_move(body, &NaiveActors::take_turn));
}

void NaiveActors::take_turn(Body& body) {
  body.ready_at = clocks_.now(body.clock);
  if (body.control == Control::automatic && body.next_job() == nullptr) {
    in_callback_ = &body;
    listener_.on_turn(body.id);
    in_callback_ = nullptr;
    const bool spent = clocks_.remaining(body.event).has_value();
    if (!alive(body) || spent) return;
  }
  if (Job* const next = body.next_job()) {
    begin(body, *next, true);
  } else if (body.control == Control::turn_based) {
    const bool beneath = clocks_.within(body.clock, body.holds);
    clocks_.hold(beneath ? body.holds : clocks_.parent_of(body.id));
    body.waiting_since = ++waits_;
    listener_.on_wait(body.id);
  } else {
    body.phase = Phase::idle;
  }
}

void NaiveActors::begin(Body& body, Job& job, bool carries_on) {
  body.place(job, 0);
  if (job.stages) {
    body.phase = Phase::stages;
    clocks_.set_paused(*job.stages, false);
    return;
  }
  if (!job.started) listener_.on_start(body.id, job.id);
  job.started = true;
  body.phase = Phase::wind_up;
  body.event = --last_event_;
  const bool at_once = carries_on && job.wind_up_left == 0;
  clocks_.schedule(body.event, body.clock, {job.wind_up_left, priority(body, at_once)},
                   as_move(body, &NaiveActors::execute));
  if (job.spec.watched && rules_.watch_every < job.wind_up_left) {
    body.watch = --last_event_;
    clocks_.schedule(last_event_, body.clock,
                     {.delay = rules_.watch_every, .period = rules_.watch_every},
                     as_move(body, &NaiveActors::watch));
  }
}

void NaiveActors::stop_wind_up(Body& body) {
  if (body.watch) clocks_.cancel(*body.watch);
  body.watch.reset();
  clocks_.cancel(body.event);
}

// An effect is not stopped: `execute` looks afterwards.
void NaiveActors::halt(Body& body) {
  if (!body.busy() || body.phase == Phase::effect) return;
  Job& job = body.queue.front();
  if (job.stages) {
    clocks_.set_paused(*job.stages, true);
  } else {
    job.wind_up_left = clocks_.remaining(body.event).value_or(0);
    stop_wind_up(body);
  }
  body.phase = Phase::idle;
}

void NaiveActors::watch(Body& body) {
  Job& job = body.queue.front();
  if (clocks_.remaining(body.event) == 0 || listener_.passes(job.id)) return;
  job.recovery = listener_.on_failure(body.id, job.id).recovery.value_or(0);
  drop(body, job);
  go_on(body, true);
}

void NaiveActors::execute(Body& body) {
  stop_wind_up(body);
  Job& job = body.queue.front();
  body.phase = Phase::effect;
  const bool passed = listener_.passes(job.id);
  in_callback_ = &body;
  const Aftermath aftermath = passed ? listener_.on_effect(body.id, job.id, job.repeats)
                                     : listener_.on_failure(body.id, job.id);
  in_callback_ = nullptr;
  if (!alive(body)) return;

  job.recovery = aftermath.recovery.value_or(job.spec.recovery);
  job.again = aftermath.repeat && passed && !job.cancelled_in_effect;
  if (!job.stages || clocks_.is_empty(*job.stages) || job.cancelled_in_effect) {
    end_round(body, job);
    return;
  }
  body.phase = Phase::stages;
  if (job.suspended || body.ready_at > clocks_.now(body.clock)) halt(body);
  go_on(body, true);
}

bool NaiveActors::add_stages(int clock, const ClockSpec& spec) {
  Body& body = *in_callback_;
  ClockSpec draining = spec;
  draining.end_when_drained = true;
  if (!clocks_.add_clock(clock, body.clock, draining)) return false;
  body.queue.front().stages = clock;
  clocks_.when_ended(clock,
                     [this, &body, clock](bool drained) { stages_ended(body, clock, drained); });
  return true;
}

void NaiveActors::stages_ended(Body& body, int stages, bool drained) {
  const auto job = std::ranges::find(body.queue, stages, &Job::stages);
  if (job == body.queue.end()) return;
  job->stages.reset();
  if (body.phase == Phase::effect && body.busy_with(*job)) return;
  if (drained) {
    end_round(body, *job);
  } else {
    cancel(body.id, job->id);
  }
}

void NaiveActors::end_round(Body& body, Job& job) {
  if (job.again) {
    // The next round takes this one's place in the queue.
    body.queue.insert(std::next(std::ranges::find(body.queue, job.id, &Job::id)),
                      {.id = job.id,
                       .spec = job.spec,
                       .wind_up_left = job.spec.wind_up,
                       .repeats = job.repeats + 1,
                       .started = true,
                       .suspended = job.suspended});
  }
  drop(body, job);
  go_on(body, true);
}

// Takes the job out of the queue, and starts whatever recovery its effect has earned.
void NaiveActors::drop(Body& body, Job& job) {
  const Micros recovered = after(clocks_.now(body.clock), job.recovery);
  if (job.recovery > 0 && recovered > body.ready_at) {
    body.ready_at = recovered;
    if (body.phase == Phase::before_turn) await_turn(body, recovered, false);
  }
  if (body.busy_with(job)) {
    stop_wind_up(body);
    body.phase = Phase::idle;
  }
  const std::optional<int> stages = job.stages;
  body.queue.erase(std::ranges::find(body.queue, job.id, &Job::id));
  if (stages) clocks_.cancel_clock(*stages);
}

}  // namespace orrery::model
