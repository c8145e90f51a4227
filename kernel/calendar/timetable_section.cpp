#include <utility>

#include "calendar/saved.h"
#include "calendar/timetable.h"
#include "core/port.h"
#include "core/schema.h"
#include "support/text.h"

namespace orrery::calendars {
namespace {

using support::cat;
using support::quote;

absl::Status check_saved(const Saved& saved, const Dates& dates, std::string_view name,
                         const LoadScope& scope) {
  const Calendar& calendar = dates.calendar();
  if (saved.shape != hash_shape(dates)) {
    return absl::FailedPreconditionError(
        cat("it was saved under the calendar ", quote(saved.calendar_name),
            ", whose months, leap years, day or use of real time differ from those of "
            "this program's ",
            quote(calendar.spec().name)));
  }
  if (saved.origin.time < Time::zero() ||
      calendar.to_seconds(calendar.to_date(saved.origin.second)) != saved.origin.second) {
    return absl::DataLossError("its date is out of range");
  }
  return check_pids(saved, name, scope);
}

/// Whether the week, the seasons or the moons decide its dates.
bool depends_on_details(const When& when) {
  if (const Every* const every = std::get_if<Every>(&when)) return *every > Every::year;
  if (const DatePattern* const pattern = std::get_if<DatePattern>(&when)) {
    return !pattern->weekday.empty();
  }
  return std::holds_alternative<MoonPattern>(when);
}

}  // namespace

absl::StatusOr<std::string> Timetable::save(const SaveScope& scope) const {
  if (clock_.alive() ? !scope.contains(clock_.pid()) : !scope.whole) return std::string();
  const CalendarSpec& spec = calendar().spec();
  Saved saved{hash_shape(dates_), hash_details(dates_), spec.name,
              clock_.alive() ? clock_.pid() : Pid(), origin_};
  for (const Pid pid : in_order()) {
    if (scope.contains(pid)) saved.schedules.emplace_back(pid, schedules_.at(pid));
  }
  return encode(saved);
}

Section::Commit Timetable::commit_of_none(const LoadScope& scope) {
  return [self = shared_from_this(), whole = scope.whole,
          gone = about_to_be_replaced(scope)](const PidMap& pid_of) {
    if (!whole) return;
    for (const Pid pid : gone) self->schedules_.erase(pid);
    const bool survived = self->clock_.alive() && !pid_of(self->clock_.pid());
    if (!survived) self->start_afresh();
  };
}

absl::StatusOr<Section::Commit> Timetable::prepare(std::string_view bytes, const LoadScope& scope) {
  if (bytes.empty()) return commit_of_none(scope);
  absl::StatusOr<Saved> saved = decode(bytes);
  if (!saved.ok()) return saved.status();
  absl::Status status = check_saved(*saved, dates_, name_, scope);
  if (!scope.whole && !(clock_.events().empty() && clock_.children().empty())) {
    status.Update(absl::AlreadyExistsError(
        cat("the game clock ", quote(name_), " is in use here, and the import would replace it")));
  }
  for (auto& [pid, schedule] : saved->schedules) {
    if (status.ok()) status = scope.upgrade(pid, schedule.work);
    if (!status.ok() || schedule.work.kind.empty()) {
      continue;
    }
    if (const absl::Status problem = check_when(schedule.when); !problem.ok()) {
      status = scope.unknown(pid, cat("a date that this calendar lacks (", problem.message(), ")"));
    }
  }
  if (!status.ok()) return status;
  return Commit([self = shared_from_this(), whole = scope.whole, gone = about_to_be_replaced(scope),
                 parsed = *std::move(saved)](const PidMap& pid_of) mutable {
    // The unused clock gives way, unless the import has just been put beneath it.
    const Clock& unused = self->clock_;
    if (!whole && unused.children().empty()) self->root_.scheduler()->cancel(unused.pid());
    for (const Pid pid : gone) self->schedules_.erase(pid);
    self->restore(std::move(parsed), pid_of, whole);
  });
}

std::vector<Pid> Timetable::about_to_be_replaced(const LoadScope& scope) const {
  std::vector<Pid> pids;
  // An import brings new pids, and may come from a schedule that is still using its entry.
  if (!scope.whole) return pids;
  for (const auto& [pid, schedule] : schedules_) {
    if (!core::port::is_transient(*root_.scheduler(), pid)) pids.push_back(pid);
  }
  return pids;
}

void Timetable::start_afresh() {
  const Clock parent = root_.scheduler()->find_clock(parent_name_);
  use(make_clock(parent && !dates_.zone() ? parent : root_));
  start_comparing(/*at_once=*/false);
}

void Timetable::restore(Saved saved, const PidMap& pid_of, bool whole) {
  Scheduler& world = *root_.scheduler();
  use(world.find_clock(pid_of(saved.clock)));
  origin_ = saved.origin;
  behind_ = false;
  // What is transient keeps its date, rather than its delay.
  for (const Pid pid : whole ? in_order() : std::vector<Pid>()) {
    core::port::move_in_place(world, pid,
                              std::max(next_due(schedules_.at(pid).when), clock_.now()));
  }
  const bool edited = saved.details != hash_details(dates_);
  for (auto& [saved_pid, schedule] : saved.schedules) {
    const Pid pid = pid_of(saved_pid);
    if (edited && (dates_.zone() || depends_on_details(schedule.when)) &&
        world.remaining(pid) > Time::zero()) {
      world.reschedule_at(pid, next_due(schedule.when));
    }
    if (const auto kind = whole ? std::nullopt : world.find_kind(schedule.work.kind)) {
      schedule.work.payload = core::with_new_pids(kind->schema, schedule.work.payload, pid_of);
    }
    schedule.serial = ++serials_;
    schedules_.emplace(pid, std::move(schedule));
  }
  if (clock_) start_comparing(/*at_once=*/true);
}

}  // namespace orrery::calendars
