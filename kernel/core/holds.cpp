#include "core/holds.h"

#include <cstdint>
#include <utility>
#include <vector>

namespace orrery::core {

void Holds::add(Index event, ClockNode& clock) {
  Extra& extra = events_.ensure_extra(events_[event]);
  ORRERY_ASSERT(extra.hold == no_index, "an event holds one clock at most");
  extra.hold = held_.take();
  held_[extra.hold] = clock.pid;
  if (clock.is_root()) {
    ORRERY_ASSERT(!root_holder_, "one event at most holds the root");
    root_holder_ = events_.pid(event);
  } else {
    ++clocks_.links(clock).holds;
    update_stopped(clock);
  }
}

void Holds::drop_hold(Extra& event) {
  ClockNode* const clock = clocks_.find(held_[event.hold]);
  held_.give_back(std::exchange(event.hold, no_index));
  if (clock == nullptr) return;
  if (clock->is_root()) {
    root_holder_ = {};
  } else {
    --clocks_.links(*clock).holds;
    update_stopped(*clock);
  }
}

void Holds::begin_stepping(ClockNode& clock) {
  stepped_.push_back(clock.is_root() ? Pid() : clock.pid);
  if (clock.is_root()) return;
  ++clocks_.links(clock).holds;
  update_stopped(clock);
}

void Holds::end_stepping() {
  ClockNode* const clock = clocks_.find(stepped_.back());
  stepped_.pop_back();
  if (clock != nullptr) {
    --clocks_.links(*clock).holds;
    update_stopped(*clock);
  }
}

void Holds::update_stopped(ClockNode& clock) {
  const ClockLinks& links = clocks_.links(clock);
  const bool stopped = links.paused || links.holds > 0;
  if (stopped == clock.timebase.stopped) return;
  offers_.retime(clock, [&](Timebase& timebase, Time now) { timebase.set_stopped(now, stopped); });
}

void Holds::validate(support::Validation& check) const {
  std::vector<std::uint32_t> counts(clocks_.size());
  for (const Pid stepped : stepped_) {
    if (clocks_.find(stepped) != nullptr) ++counts[index_of(stepped)];
  }
  events_.for_each_live([&](Index index, const Slot& event) {
    const ClockNode* const clock = held_by(event);
    if (clock == nullptr) return;
    ++counts[clock->index()];
    check.require(!clock->is_root() || root_holder_ == events_.pid(index),
                  "the event that holds the root is known");
  });
  clocks_.for_each_live([&](const ClockNode& clock) {
    const std::uint32_t known = root_holder_ ? 1 : 0;
    check.require(counts[clock.index()] == (clock.is_root() ? known : clocks_.links(clock).holds),
                  "a clock counts the events that hold it");
  });
}

}  // namespace orrery::core
