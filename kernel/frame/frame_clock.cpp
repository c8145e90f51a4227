// A frame clock is three clocks. Beneath the outer one, the *pacer* runs at the frequency, so that
// each of its seconds is exactly one step, and each callback is a continuous event on it. Beside
// the pacer is the stretched clock.

#include "orrery/frame_clock.h"

#include <absl/numeric/int128.h>
#include <absl/status/statusor.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "core/port.h"
#include "orrery/scheduler.h"
#include "support/nearest_rate.h"
#include "support/text.h"
#include "support/wide_time.h"

namespace orrery {
namespace {

using support::cat;

constexpr Time pacer_period = std::chrono::seconds(1);
constexpr std::int64_t max_frequency = 1'000'000;

std::string format_rate(Rate rate) { return cat(rate.numerator(), "/", rate.denominator()); }

absl::Status check_length(std::string_view field, const std::optional<Duration>& length) {
  if (!length || length->time() > Time::zero()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      cat(field, " is ", support::format_time(length->time()), ", but must be positive"));
}

/// The stretched clock's rate. The other options have been checked.
absl::StatusOr<Rate> stretched_rate(const FrameClockOptions& options, Rate stretch) {
  if (!stretch.valid()) {
    return absl::InvalidArgumentError(
        cat("the stretch is ", format_rate(stretch),
            ", but its numerator must be from 0 and its denominator from 1, each up to ",
            Rate::max_term));
  }
  const auto wide = [](std::int64_t term) { return absl::uint128(term); };
  const auto rate_for = [&](Duration step, Rate factor) {
    const Rate frequency = options.frequency;
    return support::nearest_rate(
        wide(step.time().count()) * wide(frequency.numerator() * factor.numerator()),
        wide(pacer_period.count()) * wide(frequency.denominator() * factor.denominator()));
  };
  Rate rate = options.step ? rate_for(*options.step, stretch) : stretch;
  if (options.max_step) {
    // A rate that is too large comes as 1/0, which compares above all others here.
    const Rate cap = rate_for(*options.max_step, 1);
    if (rate.numerator() * cap.denominator() > cap.numerator() * rate.denominator()) rate = cap;
  }
  if (rate.valid()) return rate;
  return absl::InvalidArgumentError(
      cat("a stretched step would last over ", Rate::max_term, " periods"));
}

void refuse(const Clock& clock, std::string_view call, const absl::Status& why) {
  if (Scheduler* const world = clock.scheduler()) world->report(support::with_context(call, why));
}

/// The pacer's time of the first step after `now`.
Time step_after(Time now) { return later(now - now % pacer_period, pacer_period); }

}  // namespace

absl::Status FrameClockOptions::check() const {
  if (!frequency.valid() || frequency.numerator() == 0 ||
      frequency.numerator() > max_frequency * frequency.denominator()) {
    return absl::InvalidArgumentError(cat("the frequency is ", format_rate(frequency),
                                          ", but must be above 0 and at most ", max_frequency,
                                          ", with terms up to ", Rate::max_term));
  }
  if (name.size() > max_name_bytes) {
    return absl::InvalidArgumentError(cat("the name is longer than ", max_name_bytes, " bytes"));
  }
  if (start.time() < Time::zero()) return absl::InvalidArgumentError("start cannot be negative");
  if (absl::Status status = check_length("step", step); !status.ok()) return status;
  if (absl::Status status = check_length("max_step", max_step); !status.ok()) return status;
  return stretched_rate(*this, stretch).status();
}

struct FrameClock::State final : core::ClockOwner {
  /// How the stretched clock went with the outer one until a change.
  struct Course {
    core::Timebase timebase;
    /// The outer time of that change.
    Time until;
  };

  State(FrameClockOptions given, Clock outer_clock, Clock pacer_clock)
      : options(std::move(given)),
        outer(std::move(outer_clock)),
        pacer(std::move(pacer_clock)),
        latest{.time = options.start.time()} {}

  FrameClockOptions options;
  Clock outer;
  Clock pacer;
  Clock stretched;
  /// The latest step that had a callback.
  FrameStep latest;
  /// The courses that steps which are overdue were on, oldest first.
  std::deque<Course> past;
  std::int64_t callbacks = 0;
  /// The last step that was due while there were none.
  std::int64_t unheard = 0;
  /// No fewer than the callbacks that have yet to finish the latest step or an idle turn.
  std::int64_t unfinished = 0;

  void on_clock_changed(const core::Timebase& before, const core::Timebase& after,
                        Time now) override {
    if (stretched.parent() != outer || !pacer.alive()) {
      past.clear();
      return;
    }
    // A step's length is counted from the step before, also if that had no callback.
    const std::int64_t due = outer.convert(now, pacer) / pacer_period;
    const std::int64_t first = callbacks == 0 ? due : std::max(latest.number + 1, unheard);
    const Time last_step = pacer.convert(due * pacer_period, outer);
    // A course is kept only if such a step fell in it.
    if (first <= due &&
        (past.empty() || (past.back().until <= last_step && past.back().until < now))) {
      if (callbacks == 0) past.clear();
      past.push_back({before, now});
    }
    // A jump lengthens the next step, however overdue that is.
    const Time jump = after.local_origin - before.local_at(now);
    for (Course& course : past) {
      course.timebase.local_origin = later(course.timebase.local_origin, jump);
    }
  }

  /// The stretched time of the step that the pacer has at `due`. No earlier one is asked for again.
  Time time_of(Time due) {
    if (!stretched.alive()) return latest.time;
    const Time time = pacer.convert(due, outer);
    while (!past.empty() && past.front().until <= time) past.pop_front();
    Time reading = outer.convert(time, stretched);
    Rate rate = stretched.paused() ? 0 : stretched.rate();
    if (!past.empty()) {
      const core::Timebase& then = past.front().timebase;
      reading = then.project_local(time);
      rate = then.stopped ? 0 : then.rate();
    }
    // A step that falls between two microseconds runs at the later one. Take off what the stretched
    // clock gains in that wait, or a fixed step at 60 Hz would not have a fixed length.
    const std::int64_t parts = options.frequency.numerator();
    const std::int64_t excess = due.count() % parts * options.frequency.denominator() % parts;
    const Time gain((parts - excess) % parts * rate.numerator() / (parts * rate.denominator()));
    return std::max(reading - gain, latest.time);
  }

  /// The step that `event` is a call of. Its first callback fixes it for the rest.
  FrameStep step_of(const Event& event) {
    const std::int64_t number = event.now() / pacer_period;
    if (number != latest.number) {
      if (number != latest.number + 1) latest.time = time_of(event.now() - pacer_period);
      const Time time = time_of(event.now());
      latest = {.number = number, .time = time, .length = time - latest.time};
      unfinished = callbacks;
    }
    latest.pid = event.pid();
    return latest;
  }

  /// Counts a new callback. Returns false only if every other has had the last step that is due.
  bool admit() {
    const std::int64_t due = pacer.now() / pacer_period;
    if (callbacks++ == 0) {
      unheard = due;
      unfinished = 0;
    }
    const bool stepping = std::max(latest.number, unheard) < due || unfinished > 0;
    if (stepping) ++unfinished;
    return stepping;
  }
};

FrameClock::FrameClock(const Clock& parent, const FrameClockOptions& options) {
  if (const absl::Status status = options.check(); !status.ok() && parent.alive()) {
    refuse(parent, "FrameClock", status);
    return;
  }
  const Clock outer = parent.add_clock({.name = options.name, .transient = true});
  if (!outer) return;
  const Clock pacer = outer.add_clock({.rate = options.frequency});
  if (!pacer) {
    if (Scheduler* const world = outer.scheduler()) world->cancel(outer.pid());
    return;
  }
  state_ = std::make_shared<State>(options, outer, pacer);
  // Its hook keeps the owner for as long as the clock lasts.
  state_->stretched = outer.add_clock({.rate = *stretched_rate(options, options.stretch),
                                       .start = options.start,
                                       .on_end = [state = state_](const Ending& /*ending*/) {}});
  core::port::set_owner(*outer.scheduler(), state_->stretched.pid(), state_.get());
}

Pid FrameClock::on_step(absl::AnyInvocable<void(const FrameStep&)> callback,
                        const EventOptions& options) const {
  const Clock pacer = this->pacer();
  if (callback == nullptr) {
    refuse(pacer, "on_step", absl::InvalidArgumentError("the callback is null"));
    return {};
  }
  // The clock gives its own reason for refusing.
  if (!pacer.alive()) return pacer.after(Time::zero(), [] {});
  // Queued for the next step at once, it would get ahead of the callbacks that have yet to finish
  // this one. So it takes an idle turn behind them.
  // A copy, since the hook of a callback that this replaces may destroy the handle.
  const std::shared_ptr<State> state = state_;
  const bool wait_in_line = state->admit();
  auto leave = [state, own = options.on_end](const Ending& ending) {
    --state->callbacks;
    if (own) own(ending);
  };
  const Time first = step_after(pacer.now());
  auto call = [state, first, callback = std::move(callback)](Event& event) mutable {
    if (event.now() < first || event.now() % pacer_period != Time::zero()) {
      event.scheduler().reschedule_at(event.pid(), step_after(event.now()));
    } else {
      callback(state->step_of(event));
    }
    state->unfinished = std::max<std::int64_t>(state->unfinished - 1, 0);
  };
  const Pid kept = options.if_exists == IfExists::add || options.if_exists == IfExists::replace
                       ? Pid()
                       : pacer.find(options.name);
  const Pid pid = pacer.every(pacer_period, std::move(call),
                              {.name = options.name,
                               .priority = options.priority,
                               .first = wait_in_line ? Time::zero() : first - pacer.now(),
                               .if_exists = options.if_exists,
                               .on_cancel = options.on_cancel,
                               .on_end = std::move(leave),
                               .if_throws = options.if_throws,
                               .if_missed = options.if_missed});
  // No event was made, so none will end.
  if (!pid || pid == kept) --state->callbacks;
  return pid;
}

bool FrameClock::set_stretch(Rate stretch) const {
  const Clock stretched = clock();
  // The clock gives its own reason for refusing.
  if (!stretched.alive()) return stretched.set_rate(stretch);
  const absl::StatusOr<Rate> rate = stretched_rate(state_->options, stretch);
  if (!rate.ok()) {
    refuse(stretched, "set_stretch", rate.status());
    return false;
  }
  if (!stretched.set_rate(*rate)) return false;
  state_->options.stretch = stretch;
  return true;
}

Rate FrameClock::stretch() const { return clock().alive() ? state_->options.stretch : 0; }

double FrameClock::fraction() const {
  return std::chrono::duration<double>(pacer().now() % pacer_period) / pacer_period;
}

Clock FrameClock::clock() const { return state_ ? state_->stretched : Clock(); }

Clock FrameClock::outer() const { return state_ ? state_->outer : Clock(); }

Clock FrameClock::pacer() const { return state_ ? state_->pacer : Clock(); }

}  // namespace orrery
