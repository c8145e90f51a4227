#include "sync/estimator.h"

#include <algorithm>
#include <chrono>

#include "sync/arithmetic.h"

namespace orrery::sync {
namespace {

// The window is long enough to pin the skew down, and short enough to follow a warming crystal.
constexpr std::size_t max_samples = 256;
constexpr Time max_age = std::chrono::minutes(15);

/// How many samples the reported round trip and jitter cover.
constexpr std::size_t recent_samples = 16;

}  // namespace

Time Tolerance::between(Time first, Time second) const {
  // Each machine's timestamp is rounded down, and so is the drift.
  return scale(std::chrono::abs(second - first), max_skew_ppb, billion) + 2 * resolution + Time(1);
}

bool Tolerance::possible(const Sample& sample) const {
  return sample.round_trip() >= -between(sample.client_sent, sample.client_received);
}

Estimator::Estimator(Tolerance tolerance, const Reply& reply, const Sample& sample)
    : tolerance_(tolerance),
      session_(reply.session),
      course_(reply.course),
      heard_(sample.client_received),
      tightest_above_(sample),
      tightest_below_(sample) {
  add(reply, sample);
}

Time Estimator::ceiling(const Sample& sample, Time timestamp) const {
  return sample.above() + tolerance_.between(sample.client_sent, timestamp);
}

Time Estimator::floor(const Sample& sample, Time timestamp) const {
  return sample.below() - tolerance_.between(sample.client_received, timestamp);
}

bool Estimator::agrees(const Reply& reply, const Sample& sample) const {
  const Time out = sample.client_sent;
  const Time back = sample.client_received;
  return reply.session == session_ && ceiling(sample, out) >= floor(tightest_below_, out) &&
         floor(sample, back) <= ceiling(tightest_above_, back);
}

void Estimator::add(const Reply& reply, const Sample& sample) {
  const Time now = sample.client_received;
  if (reply.course.timestamp >= course_.timestamp) {
    course_ = reply.course;
    heard_ = now;
  }
  if (ceiling(sample, now) < ceiling(tightest_above_, now)) tightest_above_ = sample;
  if (floor(sample, now) > floor(tightest_below_, now)) tightest_below_ = sample;

  std::erase_if(samples_,
                [&](const Sample& old) { return std::chrono::abs(now - old.middle()) > max_age; });
  if (samples_.size() == max_samples) samples_.erase(samples_.begin());
  samples_.insert(std::ranges::upper_bound(samples_, sample.middle(), {}, &Sample::middle), sample);

  line_ = fit(samples_, tolerance_.max_skew_ppb);
  const Time guess = line_.at(now);
  line_.offset +=
      std::min(std::max(guess, floor(tightest_below_, now)), ceiling(tightest_above_, now)) - guess;
}

std::span<const Sample> Estimator::recent() const {
  return std::span(samples_).last(std::min(samples_.size(), recent_samples));
}

Time Estimator::round_trip() const {
  Time sum{};
  for (const Sample& sample : recent()) sum += sample.round_trip();
  return std::max(sum / std::ssize(recent()), Time::zero());
}

Time Estimator::jitter() const {
  const Time mean = round_trip();
  Time sum{};
  for (const Sample& sample : recent()) sum += std::chrono::abs(sample.round_trip() - mean);
  return sum / std::ssize(recent());
}

Time Estimator::server_time(Time timestamp) const {
  const Time since = timestamp + line_.at(timestamp) - course_.timestamp;
  const Time time = saturate(Wide(course_.time.count()) + scale(since, course_.rate).count());
  return std::min(time, never - Time(1));
}

Time Estimator::error_bound(Time timestamp) const {
  const Time guess = line_.at(timestamp);
  const Time doubt = std::max(ceiling(tightest_above_, timestamp) - guess,
                              guess - floor(tightest_below_, timestamp));
  // The server's reading is rounded down, and so are the two products.
  return later(scale(doubt, course_.rate), Time(magnitude(course_.rate) + 2));
}

Rate Estimator::rate() const { return multiply(course_.rate, {billion + line_.skew_ppb, billion}); }

}  // namespace orrery::sync
