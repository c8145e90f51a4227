// What the game can ask of a naive actor.

#include "model/naive_actors.h"

#include <algorithm>
#include <iterator>
#include <ranges>

namespace orrery::model {

NaiveActors::Job* NaiveActors::Body::job(int command) {
  const auto found = std::ranges::find(queue, command, &Job::id);
  return found == queue.end() ? nullptr : &*found;
}

NaiveActors::Job* NaiveActors::Body::next_job() {
  const auto found = std::ranges::find(queue, false, &Job::suspended);
  return found == queue.end() ? nullptr : &*found;
}

NaiveActors::Job* NaiveActors::Body::in_progress() {
  if (queue.empty() || !queue.front().started || queue.front().suspended) return nullptr;
  return &queue.front();
}

void NaiveActors::Body::place(const Job& job, std::size_t position) {
  std::list<Job> taken;
  taken.splice(taken.end(), queue, std::ranges::find(queue, job.id, &Job::id));
  const auto ahead = static_cast<std::ptrdiff_t>(std::min(position, queue.size()));
  queue.splice(std::next(queue.begin(), ahead), taken);
}

NaiveActors::Body* NaiveActors::living(int id) {
  return bodies_.contains(id) && alive(bodies_.at(id)) ? &bodies_.at(id) : nullptr;
}

bool NaiveActors::add(int id, const ActorSpec& spec) {
  std::erase_if(bodies_, [&](const auto& each) {
    return !alive(each.second) && &each.second != in_callback_;
  });
  if (!clocks_.add_clock(id, spec.zone, {})) return false;
  clocks_.add_clock(id + 1, id, {});
  bodies_[id] = {.id = id, .clock = id + 1, .control = spec.control, .holds = spec.holds};
  // A player who is set aside holds nobody up.
  for (const int clock : {id, id + 1}) {
    clocks_.when_paused(clock, [this, id] { clocks_.release(bodies_.at(id).event); });
  }
  set_speed(id, spec.speed);
  go_on(bodies_.at(id), false);
  return true;
}

bool NaiveActors::remove(int id) { return clocks_.cancel_clock(id); }

bool NaiveActors::set_speed(int id, int speed) {
  return clocks_.set_rate(id + 1, {std::max(speed, 0), rules_.normal_speed});
}

bool NaiveActors::move(int id, int zone) {
  if (!clocks_.move(id, zone)) return false;
  // Its turn comes again, to hold whichever clock it now should.
  const Body& body = bodies_.at(id);
  if (body.holds != root_id) clocks_.release(body.event);
  return true;
}

bool NaiveActors::set_control(int id, Control control, int holds) {
  Body* const body = living(id);
  if (body == nullptr) return false;
  body->control = control;
  body->holds = holds;
  clocks_.release(body->event);
  go_on(*body, false);
  return true;
}

bool NaiveActors::stun(int id, Micros duration) {
  Body* const body = living(id);
  if (body == nullptr) return false;
  Micros from = clocks_.now(body->clock);
  if (body->phase == Phase::before_turn) from = std::min(from, body->ready_at);
  delay_until(*body, after(from, duration));
  return true;
}

bool NaiveActors::spend(int id, Micros duration) {
  Body* const body = living(id);
  if (body == nullptr) return false;
  Micros from = body->ready_at;
  if (body->phase != Phase::before_turn) from = std::max(from, clocks_.now(body->clock));
  delay_until(*body, after(from, duration));
  return true;
}

void NaiveActors::delay_until(Body& body, Micros time) {
  const bool longer = time > body.ready_at;
  if (longer) body.ready_at = time;
  if (body.phase != Phase::before_turn) {
    if (longer && time > clocks_.now(body.clock)) halt(body);
    go_on(body, false);
  } else if (longer) {
    await_turn(body, time, false);
  } else if (!clocks_.remaining(body.event)) {
    // A free action, in the middle of its turn.
    await_turn(body, body.ready_at, true);
  }
}

bool NaiveActors::submit(int id, int command, const CommandSpec& spec,
                         std::optional<std::size_t> position) {
  Body* const body = living(id);
  if (body == nullptr) return false;
  std::optional<int> giving_way;
  if (body->queue.size() >= rules_.queue_cap) {
    for (const Job& job : body->queue) {
      if (!job.suspended) return false;
      if (!body->busy_with(job)) giving_way = job.id;
    }
    if (!giving_way || body->control != Control::automatic) return false;
  }
  if (!listener_.passes(command)) return false;
  if (giving_way) cancel(id, *giving_way);
  body->queue.push_back({command, spec, spec.wind_up});
  if (position) reorder(id, command, *position);
  go_on(*body, false);
  return true;
}

bool NaiveActors::cancel(int id, int command) {
  Body* const body = living(id);
  Job* const job = body == nullptr ? nullptr : body->job(command);
  if (job == nullptr) return false;
  if (body->phase == Phase::effect && body->busy_with(*job)) {
    job->cancelled_in_effect = true;
    return false;
  }
  drop(*body, *job);
  listener_.on_cancel(id, command);
  go_on(*body, false);
  return true;
}

std::size_t NaiveActors::clear(int id) {
  const std::vector<QueueLine> lines = queue(id);
  std::size_t cancelled = 0;
  for (const QueueLine& line : std::views::reverse(lines)) {
    if (cancel(id, line.command)) ++cancelled;
  }
  return cancelled;
}

bool NaiveActors::reorder(int id, int command, std::size_t position) {
  Body* const body = living(id);
  const Job* const job = body == nullptr ? nullptr : body->job(command);
  if (job == nullptr) return false;
  if (body->busy() || body->in_progress() != nullptr) {
    if (job == &body->queue.front()) return false;
    position = std::max<std::size_t>(position, 1);
  }
  body->place(*job, position);
  return true;
}

std::optional<int> NaiveActors::interrupt(int id) {
  Body* const body = living(id);
  Job* const job = body == nullptr ? nullptr : body->in_progress();
  if (job == nullptr || job->spec.if_interrupted == IfInterrupted::carry_on) return std::nullopt;
  const int command = job->id;
  if (job->spec.if_interrupted == IfInterrupted::cancel) {
    cancel(id, command);
  } else {
    job->suspended = true;
    halt(*body);
    go_on(*body, false);
  }
  return command;
}

bool NaiveActors::resume(int id, int command) {
  Body* const body = living(id);
  Job* const job = body == nullptr ? nullptr : body->job(command);
  if (job == nullptr || !job->suspended) return false;
  if (!body->busy_with(*job)) {
    body->place(*job, body->busy() || body->in_progress() != nullptr ? 1 : 0);
  }
  job->suspended = false;
  go_on(*body, false);
  return true;
}

std::vector<QueueLine> NaiveActors::queue(int id) const {
  std::vector<QueueLine> lines;
  if (!clocks_.has_clock(id)) return lines;
  const Body& body = bodies_.at(id);
  for (const Job& job : body.queue) {
    QueueLine line{job.id, CommandState::waiting, job.wind_up_left};
    if (job.started && lines.empty()) line.state = CommandState::in_progress;
    if (job.suspended) line.state = CommandState::suspended;
    if (body.busy_with(job)) line.left = clocks_.remaining(body.event).value_or(0);
    if (job.stages) line.left.reset();
    lines.push_back(line);
  }
  return lines;
}

std::vector<int> NaiveActors::waiting() const {
  std::vector<int> ids;
  for (const auto& [id, body] : bodies_) {
    if (clocks_.is_holding(body.event)) ids.push_back(id);
  }
  std::ranges::sort(ids, {}, [&](int id) { return bodies_.at(id).waiting_since; });
  return ids;
}

std::size_t NaiveActors::parked() const {
  std::size_t count = 0;
  for (const auto& [id, body] : bodies_) {
    const bool has_event = body.phase == Phase::wind_up || body.phase == Phase::effect;
    if (alive(body)) count += body.queue.size() - (has_event ? 1 : 0);
  }
  return count;
}

}  // namespace orrery::model
