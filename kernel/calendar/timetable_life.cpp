// How a timetable joins its scheduler, and leaves it.

#include <vector>

#include "calendar/timetable.h"
#include "support/misuse.h"
#include "support/text.h"

namespace orrery::calendars {

using support::cat;

void Timetable::open(const Clock& parent, const Date& start) {
  Scheduler* const world = parent.scheduler();
  if (world != nullptr) {
    // The default start stands for the first day, also where the first month has none.
    absl::Status status = start == Date() ? absl::OkStatus() : calendar_.check(start);
    if (world->has_kind(key_)) {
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
  world->define_kind(
      key_, [self = shared_from_this()](Event& event) { self->fire_kind(event); },
      {.on_cancel = [this](Pid pid, std::string_view, CancelReason) { schedules_.erase(pid); }});
  root_ = world->root();
  parent_name_ = parent.name();
  clock_ = clock;
}

void Timetable::close() {
  support::require_own_thread(root_, "a GameClock");
  Scheduler* const world = root_.scheduler();
  if (world == nullptr) return;
  world->remove_section(*this);
  std::vector<CancelHook> waits;
  for (const Pid pid : in_order()) {
    if (const CancelHook& hook = schedules_.at(pid).on_close) waits.push_back(hook);
  }
  // Only removing a kind ends a clock without hooks. The game clock has no kind, in saves either,
  // so it goes beneath a clock that has.
  if (clock_.alive()) clock_.move_to(root_.add_clock({.kind = {key_}}));
  world->remove_kind(key_);
  // It is left only if the move was refused, at the limit of depth.
  world->cancel(clock_.pid());
  for (const CancelHook& hook : waits) hook(CancelReason::clock_ended);
}

}  // namespace orrery::calendars
