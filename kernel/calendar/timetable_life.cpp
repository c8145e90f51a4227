// How a timetable joins its scheduler, and leaves it.

#include "calendar/timetable.h"
#include "core/misuse.h"
#include "core/port.h"
#include "support/text.h"

namespace orrery::calendars {

using support::cat;

void Timetable::open(const Clock& parent, const Date& start) {
  Scheduler* const world = parent.scheduler();
  if (world != nullptr) {
    // The default start stands for the first day, also where the first month has none.
    absl::Status status = start == Date() ? absl::OkStatus() : calendar_.check(start);
    if (world->find_kind(key_)) {
      status = absl::AlreadyExistsError("the scheduler has one of that name; give each its own");
    }
    world->report(support::with_context(cat("game clock ", support::quote(name_)), status));
    if (!status.ok()) return;
  }
  const Clock clock = parent.add_clock({.name = name_, .rate = first_rate_});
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
  clock_ = clock;
}

void Timetable::close() {
  core::require_may_change(root_, "a GameClock was destroyed");
  Scheduler* const world = root_.scheduler();
  if (world == nullptr) return;
  world->remove_section(*this);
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
