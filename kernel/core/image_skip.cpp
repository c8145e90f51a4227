#include <algorithm>

#include "core/engine.h"
#include "core/image.h"

namespace orrery::core {

std::vector<EventInfo> Archivist::skip(Time distance) const {
  ClockTree& clocks = engine_->clocks_;
  ClockNode& top = clocks[index_of(clock_)];
  const bool root = top.is_root();
  if (root) {
    top.reading = std::min(later(top.reading, distance), never - Time(1));
  } else {
    engine_->jump(top, distance);
  }

  std::vector<Pid> missed;
  list_missed(clock_, missed);
  std::erase_if(missed, [&](Pid pid) { return skip_calls(pid); });
  std::vector<Order> orders;
  orders.reserve(missed.size());
  for (const Pid pid : missed) orders.push_back(engine_->events_[index_of(pid)].order);
  for (const auto& [name, section] : sections()) section->skip(missed);

  std::vector<EventInfo> cancelled;
  for (std::size_t at = 0; at < missed.size(); ++at) {
    const Slot* const slot = engine_->events_.find(missed[at]);
    if (slot == nullptr || slot->order != orders[at]) continue;
    cancelled.push_back(engine_->info(missed[at]).value_or(EventInfo()));
    engine_->cancel(missed[at], CancelReason::skipped);
  }
  // What hooks scheduled behind a missed event was offered at that event's time.
  if (root) clocks.for_each_child(top, [&](ClockNode& child) { clocks.offer_afresh(child); });
  return cancelled;
}

void Archivist::list_missed(Pid clock, std::vector<Pid>& missed) const {
  const ClockTree& clocks = engine_->clocks_;
  const ClockNode& node = clocks[index_of(clock)];
  if (node.timebase.frozen()) return;
  std::vector<Entry> entries;
  clocks.list_events(node, entries);
  const Time now = std::min(clocks.exact(node), never - Time(1));
  for (const Entry& entry : entries) {
    if (entry.time <= now) missed.push_back(engine_->events_.pid(entry.target));
  }
  clocks.for_each_child(node, [&](const ClockNode& child) { list_missed(child.pid(), missed); });
}

bool Archivist::skip_calls(Pid pid) const {
  Slot& slot = engine_->events_[index_of(pid)];
  if (!slot.has_extra()) return false;
  engine_->events_.break_stride(slot);
  Extra::Facts& facts = engine_->events_.extra(slot).facts;
  if (facts.period == Time::zero()) return false;
  const Time now = engine_->clocks_.exact(engine_->clocks_[facts.clock]);
  const std::int64_t later_calls = (now - slot.due) / facts.period;
  Progress& progress = facts.progress;
  if (later_calls >= facts.count - progress.calls - 1) return false;
  progress = {slot.due + later_calls * facts.period, progress.calls + later_calls + 1};
  return engine_->reschedule(pid, later(progress.previous, facts.period), true, {});
}

}  // namespace orrery::core
