// A frame clock is three clocks. Beneath the outer one, the *pacer* runs at the frequency, so that
// each of its seconds is exactly one step, and each callback is a continuous event on it. Beside
// the pacer is the stretched clock.

#include "orrery/frame_clock.h"

#include <absl/numeric/int128.h>
#include <absl/status/statusor.h>

#include <algorithm>
#include <utility>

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

struct FrameClock::State {
  /// How the stretched clock goes with the outer one while its rate stays the same.
  struct Course {
    Time outer{};
    Time stretched{};
    Rate rate;

    /// The stretched time at a later outer time. Rounding can leave it a microsecond short.
    [[nodiscard]] Time at(Time time) const {
      return later(stretched, support::scale(time - outer, rate));
    }
  };

  FrameClockOptions options;
  Clock outer;
  Clock pacer;
  Clock stretched;
  /// The latest step that had a callback, and the course that it was on.
  FrameStep latest;
  Course course;
  std::int64_t callbacks = 0;
  /// The last step that was due while there were none.
  std::int64_t unheard = 0;
  /// No fewer than the callbacks that have yet to finish the latest step or an idle turn.
  std::int64_t unfinished = 0;

  /// Moves `course` on to the outer time `time`, unless the rate changed after that: the clocks
  /// know only the present rate, and an overdue step belongs to the one before.
  void follow(Time time) {
    const Course present{time, outer.convert(time, stretched),
                         stretched.paused() ? 0 : stretched.rate()};
    if (present.rate != course.rate) {
      const Clock root = outer.scheduler()->root();
      const Time now = root.convert(root.now(), outer);
      const Time lead = present.stretched - course.at(time);
      const Time lead_now = outer.convert(now, stretched) - course.at(now);
      // The two courses cross where the rate changed.
      if (lead < Time(0) ? lead_now >= Time(0) : lead > Time(1) && lead_now <= Time(1)) return;
    }
    course = present;
  }

  /// The stretched time of the step that the pacer has at `due`.
  Time time_of(Time due) {
    if (!stretched.alive()) return latest.time;
    const Time time = pacer.convert(due, outer);
    follow(time);
    // A step that falls between two microseconds runs at the later one. Take off what the stretched
    // clock gains in that wait, or a fixed step at 60 Hz would not have a fixed length.
    const std::int64_t parts = options.frequency.numerator();
    const std::int64_t past = due.count() % parts * options.frequency.denominator() % parts;
    const Rate rate = course.rate;
    const Time gain((parts - past) % parts * rate.numerator() / (parts * rate.denominator()));
    return std::max(course.at(time) - gain, latest.time);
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
  const Clock stretched =
      outer.add_clock({.rate = *stretched_rate(options, options.stretch), .start = options.start});
  state_ = std::make_shared<State>(State{options,
                                         outer,
                                         pacer,
                                         stretched,
                                         {.time = options.start.time()},
                                         {outer.now(), stretched.now(), stretched.rate()}});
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
  const bool wait_in_line = state_->admit();
  auto leave = [owner = state_](State* /*state*/) { --owner->callbacks; };
  const Time first = step_after(pacer.now());
  auto call = [state = std::unique_ptr<State, decltype(leave)>(state_.get(), leave), first,
               callback = std::move(callback)](Event& event) mutable {
    if (event.now() < first || event.now() % pacer_period != Time::zero()) {
      event.scheduler().reschedule_at(event.pid(), step_after(event.now()));
    } else {
      callback(state->step_of(event));
    }
    state->unfinished = std::max<std::int64_t>(state->unfinished - 1, 0);
  };
  return pacer.every(pacer_period, std::move(call),
                     {.name = options.name,
                      .priority = options.priority,
                      .first = wait_in_line ? Time::zero() : first - pacer.now(),
                      .if_exists = options.if_exists,
                      .on_cancel = options.on_cancel});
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
  state_->options.stretch = stretch;
  return stretched.set_rate(*rate);
}

Rate FrameClock::stretch() const { return clock().alive() ? state_->options.stretch : 0; }

double FrameClock::fraction() const {
  return std::chrono::duration<double>(pacer().now() % pacer_period) / pacer_period;
}

Clock FrameClock::clock() const { return state_ ? state_->stretched : Clock(); }

Clock FrameClock::outer() const { return state_ ? state_->outer : Clock(); }

Clock FrameClock::pacer() const { return state_ ? state_->pacer : Clock(); }

}  // namespace orrery
