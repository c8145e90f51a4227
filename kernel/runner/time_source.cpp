#include "orrery/time_source.h"

namespace orrery {

TimeSource::~TimeSource() = default;

std::chrono::sys_time<Time> TimeSource::utc() {
  return std::chrono::floor<Time>(std::chrono::system_clock::now());
}

std::chrono::sys_time<Time> ManualTime::utc() {
  const std::scoped_lock lock(mutex_);
  return utc_at_zero_ + now_;
}

void ManualTime::set_utc(std::chrono::sys_time<Time> utc) {
  const std::scoped_lock lock(mutex_);
  utc_at_zero_ = utc - now_;
}

Time ManualTime::now() {
  const std::scoped_lock lock(mutex_);
  return now_;
}

void ManualTime::sleep_until(Time deadline) {
  std::unique_lock lock(mutex_);
  deadline_ = deadline;
  asleep_ = true;
  changed_.notify_all();
  changed_.wait(lock, [this] { return woken_ || now_ >= deadline_; });
  asleep_ = woken_ = false;
}

void ManualTime::wake() {
  const std::scoped_lock lock(mutex_);
  woken_ = true;
  changed_.notify_all();
}

void ManualTime::advance(Duration duration) {
  const std::scoped_lock lock(mutex_);
  now_ = later(now_, duration.time());
  changed_.notify_all();
}

Time ManualTime::wait_for_sleeper() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return asleep_ && !woken_ && now_ < deadline_; });
  return deadline_;
}

}  // namespace orrery
