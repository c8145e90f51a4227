#include "core/newcomers.h"

#include <algorithm>

namespace orrery::core {

Newcomers::Newcomers(const State& state, const ClockNode& level)
    : state_(state), level_(level.pid), when_asked_(state.sequencer) {
  note_residents(level);
  std::ranges::sort(residents_);
}

void Newcomers::note_residents(const ClockNode& clock) {
  state_.clocks.for_each_child(clock, [&](const ClockNode& child) {
    // The running event was reached through the child but not its parent, so it has just moved.
    if (child.running() && !clock.running()) return;
    residents_.push_back(child.pid);
    note_residents(child);
  });
}

void Newcomers::find() {
  if (const ClockNode* const level = state_.clocks.find(level_)) find_beneath(*level);
  std::ranges::sort(found_);
}

void Newcomers::find_beneath(const ClockNode& clock) {
  state_.offers.for_each_event(clock, [&](const Entry& entry) {
    if (!when_asked_.has_issued(entry.order)) found_.push_back(state_.events.pid(entry.target));
  });
  state_.clocks.for_each_child(clock, [&](const ClockNode& child) {
    if (std::ranges::binary_search(residents_, child.pid)) {
      find_beneath(child);
    } else {
      found_.push_back(child.pid);
    }
  });
}

bool Newcomers::has(Pid pid) const { return std::ranges::binary_search(found_, pid); }

bool Newcomers::cover(Index event) const {
  if (found_.empty()) return false;
  const ClockNode* clock = &state_.clocks[state_.events.clock_of(event)];
  while (clock->pid != level_ && !has(clock->pid)) clock = &state_.clocks.parent_of(*clock);
  return clock->pid != level_ || has(state_.events.pid(event));
}

}  // namespace orrery::core
