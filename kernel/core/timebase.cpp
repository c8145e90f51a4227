#include "core/timebase.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace orrery::core {
namespace {

/// `origin - distance`, but not below zero.
Time step_back(Time origin, absl::uint128 distance) {
  if (distance >= static_cast<std::uint64_t>(origin.count())) return Time::zero();
  return origin - Time(static_cast<Time::rep>(absl::Uint128Low64(distance)));
}

}  // namespace

std::uint64_t Timebase::wide_quotient(absl::uint128 dividend, std::uint32_t divisor) {
  return absl::Uint128Low64(
      std::min<absl::uint128>(dividend / divisor, std::numeric_limits<std::uint64_t>::max()));
}

Time Timebase::reaches_far(Time local) const {
  const absl::uint128 needed = product(local - local_origin, denominator) - remainder;
  return advance(parent_origin, needed + (numerator - 1), numerator);
}

Time Timebase::project_local(Time parent) const {
  if (frozen() || parent >= parent_origin) return local_at(parent);
  const absl::uint128 behind = product(parent_origin - parent, numerator) + (denominator - 1);
  return step_back(local_origin, (behind - remainder) / denominator);
}

Time Timebase::project_parent(Time local) const {
  if (frozen() || local > local_origin) return reaches(local);
  return step_back(parent_origin,
                   (product(local_origin - local, denominator) + remainder) / numerator);
}

void Timebase::rebase(Time now) {
  if (now <= parent_origin) return;
  if (!frozen()) {
    const absl::uint128 fractions = progress(now);
    local_origin = advance(local_origin, fractions, denominator);
    remainder = static_cast<std::uint32_t>(absl::Uint128Low64(fractions % denominator));
  }
  parent_origin = now;
}

void Timebase::set_rate(Time now, Rate rate) {
  rebase(now);
  numerator = static_cast<std::uint32_t>(rate.numerator());
  if (numerator == 0) return;
  const auto new_denominator = static_cast<std::uint32_t>(rate.denominator());
  remainder = static_cast<std::uint32_t>(std::uint64_t{remainder} * new_denominator / denominator);
  denominator = new_denominator;
}

void Timebase::set_stopped(Time now, bool stop) {
  rebase(now);
  stopped = stop;
}

void Timebase::jump(Time now, Time distance) {
  rebase(now);
  local_origin = later(local_origin, distance);
}

void Timebase::move(Time now, Time new_parent_now) {
  rebase(now);
  parent_origin = later(new_parent_now, parent_origin - now);
}

void Timebase::delay(Time now, Time duration) {
  rebase(now);
  parent_origin = later(parent_origin, duration);
}

Time Timebase::take_missed(Time now) {
  const Time reading = local_origin;
  stopped = false;
  rebase(now);
  stopped = true;
  return std::exchange(local_origin, reading) - reading;
}

Time Checks::wait(Time parent) const {
  const Time delay = phase - parent % every;
  return delay < Time::zero() ? delay + every : delay;
}

void Checks::align(Time now, Time delay) {
  const Time to_multiple = every - now % every;
  phase = delay >= to_multiple ? delay - to_multiple : every - (to_multiple - delay);
}

}  // namespace orrery::core
