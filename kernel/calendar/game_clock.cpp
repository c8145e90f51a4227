#include "orrery/game_clock.h"

#include <utility>

#include "calendar/timetable.h"

// A call that can reach a user's code holds the timetable by a copy of the pointer, since that code
// may destroy the game clock.

namespace orrery {

using calendars::Timetable;

GameClock::GameClock(const Clock& parent, const GameClockOptions& options)
    : timetable_(std::make_shared<Timetable>(options)) {
  timetable_->open(parent, options);
}

GameClock::~GameClock() { timetable_->close(); }

Clock GameClock::clock() const { return timetable_->clock(); }

const Calendar& GameClock::calendar() const { return timetable_->calendar(); }

Date GameClock::date() const { return timetable_->date(); }

Time GameClock::time_of(const Date& date) const {
  if (!std::shared_ptr(timetable_)->accept("time_of", calendar().check(date))) return never;
  return timetable_->time_of(date);
}

absl::Status GameClock::set_date(const Date& date, const SetDateOptions& options) {
  return std::shared_ptr(timetable_)->set_date(date, options);
}

RunResult GameClock::run_until(const Date& date, const RunOptions& options) {
  return std::shared_ptr(timetable_)->run_until(date, options);
}

Pid GameClock::add(const When& when, Kind kind, const ScheduleOptions& options) {
  return std::shared_ptr(timetable_)->add(when, kind, options);
}

Pid GameClock::add(const When& when, Handler handler, const ScheduleOptions& options) {
  return std::shared_ptr(timetable_)->add(when, std::move(handler), options);
}

}  // namespace orrery
