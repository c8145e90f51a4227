#include "core/prefetcher.h"

#include <algorithm>
#include <utility>

#include "support/builtins.h"

namespace orrery::core {

ORRERY_INLINE void Prefetcher::start(std::uint32_t target) {
  if (is_offer(target)) {
    support::prefetch(&clocks_[offering_clock(target)], sizeof(ClockNode));
  } else {
    events_.prefetch(target);
  }
  leads_[lead_count_++] = target;
}

void Prefetcher::advance() {
  // Each lead gives way to at most one, so the list is rewritten in place. In a deep tree the leads
  // may outlast the room for them, and the oldest are dropped.
  const std::span<const std::uint32_t> old = std::span(leads_).first(lead_count_);
  lead_count_ = 0;
  for (const std::uint32_t target :
       old.last(std::min(old.size(), leads_.size() - 2 * queue::Wheel::batch))) {
    if (is_offer(target)) {
      const queue::Queue& queue = clocks_[offering_clock(target)].queue;
      queue.prefetch();
      if (queue.likely_top().time != never) start(queue.likely_top().target);
    } else if (const Slot& slot = events_[target]; events_.live(target)) {
      if (slot.has_extra()) support::prefetch(&events_.extra(slot));
      if (slot.ops->prefetch != nullptr) slot.ops->prefetch(slot.ops->shared, slot.storage.data());
    }
  }
}

void Prefetcher::fetch(std::span<const Entry, queue::Wheel::batch> coming) {
  if (lead_count_ > 0) advance();
  for (const Entry& entry : coming) {
    if (is_offer(entry.target) || !EventStore::was_booked(entry)) [[unlikely]] {
      start(entry.target);
    } else {
      events_.prefetch(entry.target);
    }
  }
}

void Prefetcher::look_ahead(std::span<ClockNode* const> path) {
  std::size_t level = 0;
  while (path[level]->queue.extent() < several) {
    if (++level == path.size()) return;
  }
  if (path[level]->queue.wheel() != nullptr || level + 1 == path.size()) return;
  const ClockNode& zone = *path[level + 1];
  advance();
  const queue::Wheel* const wheel = zone.queue.wheel();
  const Entry& next = wheel != nullptr ? wheel->likely_top() : zone.queue.likely_top();
  if (next.time != never) start(next.target);
  // In a smaller world the zones' own queues stay in the cache.
  if (events_.size() < 4 * large_world) return;
  if (const queue::Tournament* const tree = zone.queue.tournament()) tree->prefetch_nodes();
  const ClockNode* const last = std::exchange(last_zone_, &zone);
  if (last != nullptr && last->queue.tournament() != nullptr) {
    last->queue.tournament()->prefetch_rivals();
  }
}

}  // namespace orrery::core
