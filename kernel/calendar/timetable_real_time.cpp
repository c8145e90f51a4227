// How a timetable with a time zone keeps to the real time. Its clock runs with the root, which is
// right until the program stalls, is paused or is started again, or the system's clock is set. So
// an event on the root compares the two now and then, and so does each schedule before it runs.

#include <algorithm>
#include <chrono>

#include "calendar/timetable.h"
#include "orrery/snapshot.h"

namespace orrery::calendars {

namespace {

using namespace std::chrono_literals;

constexpr Time between_comparisons = 10s;
/// A run that is paced is always a little late.
constexpr Time tolerance = 1s;
/// A system clock that has gone back by more was wrong before, and is not waited for.
constexpr Time longest_wait = 1h;
constexpr std::string_view comparison_payload = "compare";

}  // namespace

Timetable::RealTime Timetable::real_time() const {
  const Time utc = (source_ != nullptr ? source_->utc()
                                       : std::chrono::floor<Time>(std::chrono::system_clock::now()))
                       .time_since_epoch();
  const auto seconds = std::chrono::floor<std::chrono::seconds>(utc);
  return {seconds.count() + Dates::second_of_1970, utc - seconds};
}

Time Timetable::real_reading() const {
  const RealTime real = real_time();
  return later(origin_.time_of(real.second), real.fraction);
}

void Timetable::start_comparing(bool at_once) {
  if (!dates_.zone()) return;
  const Pid comparison = root_.every(
      between_comparisons, Kind{key_, comparison_payload},
      {.priority = Priority::highest, .if_exists = IfExists::keep, .if_missed = IfMissed::once});
  behind_ = at_once;
  if (at_once) root_.scheduler()->reschedule(comparison, Time::zero());
}

void Timetable::compare_with_real_time() {
  behind_ = false;
  if (!clock_.alive() || clock_.paused()) return;
  if (clock_.rate() != 1) {
    clock_.set_rate(1);
    accept("set_rate", absl::FailedPreconditionError("it keeps the real time, so its rate is 1"));
    if (!clock_.alive()) return;
  }
  const Time lag = real_reading() - clock_.now();
  if (lag >= tolerance) {
    accept("follow the real time", elapse(clock_, lag, IfMissed::once).status());
  } else if (-lag > longest_wait) {
    shift_origin(real_time().second, {});
  } else if (-lag >= tolerance) {
    clock_.delay(std::min(-lag, between_comparisons));
  }
}

bool Timetable::is_put_off_as_early(Event& event) {
  const Time lead = dates_.zone() ? event.now() - real_reading() : Time::zero();
  if (lead <= Time::zero()) return false;
  clock_.delay(std::min(lead, between_comparisons));
  event.scheduler().reschedule_at(event.pid(), event.now());
  return true;
}

}  // namespace orrery::calendars
