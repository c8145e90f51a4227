// How a timetable joins its scheduler, and leaves it.

#include "calendar/timetable.h"
#include "core/misuse.h"
#include "core/port.h"
#include "support/text.h"

namespace orrery::calendars {

using support::cat;

namespace {

absl::StatusOr<absl::TimeZone> zone_for(const Clock& parent, const GameClockOptions& options) {
  if (parent.parent() || options.rate || options.start != Date()) {
    return absl::InvalidArgumentError(
        "with a time zone it keeps the real time, so it lies on the root, with no rate or start");
  }
  absl::TimeZone zone;
  if (absl::LoadTimeZone(std::string(options.time_zone), &zone)) return zone;
  return absl::NotFoundError(cat("the system has no time zone named ",
                                 support::quote(options.time_zone), "; is tzdata installed?"));
}

}  // namespace

Clock Timetable::make_clock(const Clock& parent) {
  const RealTime start = dates_.zone() ? real_time() : RealTime{first_second_, {}};
  origin_ = {start.second};
  return parent.add_clock(
      {.name = name_, .rate = dates_.zone() ? Rate() : first_rate_, .start = start.fraction});
}

void Timetable::use(const Clock& clock) {
  if (clock_.alive()) core::port::disown(*root_.scheduler(), clock_.pid(), *this);
  clock_ = clock;
  core::port::set_owner(*root_.scheduler(), clock.pid(), this);
}

void Timetable::open(const Clock& parent, const GameClockOptions& options) {
  const Date& start = options.start;
  Scheduler* const world = parent.scheduler();
  if (world != nullptr) {
    // The default start stands for the first day, also where the first month has none.
    absl::Status status = start == Date() ? absl::OkStatus() : calendar().check(start);
    if (!options.time_zone.empty()) {
      const absl::StatusOr<absl::TimeZone> zone = zone_for(parent, options);
      if (zone.ok()) dates_ = Dates(*zone);
      status = zone.status();
    }
    if (world->find_kind(key_)) {
      status = absl::AlreadyExistsError("the scheduler has one of that name; give each its own");
    }
    world->report(support::with_context(cat("game clock ", support::quote(name_)), status));
    if (!status.ok()) return;
  }
  const Clock clock = make_clock(parent);
  if (world == nullptr || !clock) return;
  if (!world->add_section(key_, *this)) {
    world->cancel(clock.pid());
    return;
  }
  world->define_kind(key_, [self = shared_from_this()](Event& event) { self->fire_kind(event); },
                     {.on_end = [this](const Ending& ending) { on_kind_ended(ending); }});
  core::port::set_delegated_work(*world, key_, [this](Pid pid) -> Input* {
    const auto found = schedules_.find(pid);
    return found == schedules_.end() ? nullptr : &found->second.work;
  });
  root_ = world->root();
  parent_name_ = parent.name();
  use(clock);
  start_comparing(/*at_once=*/false);
}

void Timetable::close() {
  core::require_may_change(root_, "a GameClock was destroyed");
  Scheduler* const world = root_.scheduler();
  if (world == nullptr) return;
  world->remove_section(*this);
  core::port::disown(*world, clock_.pid(), *this);
  world->cancel(clock_.pid(), CancelReason::discarded);
  world->remove_kind(key_);
}

std::vector<Pid> Timetable::delegating_to(std::string_view kind) const {
  std::vector<Pid> pids = in_order();
  std::erase_if(pids, [&](Pid pid) { return schedules_.at(pid).work.kind != kind; });
  return pids;
}

void Timetable::on_kind_ended(const Ending& ending) {
  const auto ended = schedules_.extract(ending.pid);
  if (ended.empty()) return;
  const Input& work = ended.mapped().work;
  const Ending passed_on{ending.pid, ending.clock, ending.reason, work.payload};
  core::port::tell_kind(*root_.scheduler(), work.kind, passed_on,
                        /*end_hook_only=*/ended.mapped().ended_in_call);
}

}  // namespace orrery::calendars
