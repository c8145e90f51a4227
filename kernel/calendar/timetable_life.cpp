// How a timetable joins its scheduler, and leaves it.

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
                     {.on_cancel = [this](Pid pid, std::string_view,
                                          CancelReason reason) { on_kind_cancelled(pid, reason); },
                      .told_if_discarded = true});
  root_ = world->root();
  parent_name_ = parent.name();
  clock_ = clock;
}

void Timetable::close() {
  support::require_own_thread(root_, "a GameClock was destroyed");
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

void Timetable::on_kind_cancelled(Pid pid, CancelReason reason) {
  const auto ended = schedules_.extract(pid);
  if (ended.empty()) return;
  const Input& work = ended.mapped().work;
  const std::optional<KindOptions> kind = root_.scheduler()->find_kind(work.kind);
  if (kind && kind->on_cancel && (reason != CancelReason::discarded || kind->told_if_discarded)) {
    kind->on_cancel(pid, work.payload, reason);
  }
}

}  // namespace orrery::calendars
