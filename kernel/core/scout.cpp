#include "core/scout.h"

#include "support/builtins.h"

namespace orrery::core {

ORRERY_INLINE Scout::Lead* Scout::fetch(const Entry& entry, Lead* out) const {
  if (entry.is_simple()) {
    support::prefetch(&(*events_)[entry.target]);
    support::prefetch(&events_->tag(entry.target));
    return out;
  }
  if (entry.is_offer()) {
    const ClockNode& clock = (*clocks_)[entry.child()];
    support::prefetch(&clock.timebase);
    support::prefetch(&clock.queue);
  } else {
    support::prefetch(&(*events_)[entry.target]);
  }
  *out = {entry.target, entry.order};
  return out + 1;
}

ORRERY_INLINE void Scout::fetch_rest(const Lead& event) const {
  const Slot& slot = (*events_)[event.target];
  if (slot.stride != 0 || slot.order != event.order || !slot.has_extra()) return;
  const Extra& extra = events_->extra(slot);
  support::prefetch(&extra.facts);
  if (slot.ops != nullptr && slot.ops->prefetch != nullptr) {
    slot.ops->prefetch(slot.storage.data());
  } else {
    support::prefetch(&extra.payload);
    support::prefetch(&events_->tag(event.target));
  }
}

void Scout::visit(std::span<const Entry> coming) {
  Lead* out = leads_.data();
  // In a deep tree the leads may outlast the room for them.
  const std::size_t dropped = count_ + coming.size() > leads_.size() ? coming.size() : 0;
  for (const Lead lead : std::span(leads_).first(count_).subspan(dropped)) {
    if ((lead.target & Entry::offer_flag) == 0) {
      fetch_rest(lead);
    } else {
      out = fetch((*clocks_)[lead.target & ~Entry::offer_flag].queue.first(), out);
    }
  }
  for (const Entry& entry : coming) out = fetch(entry, out);
  count_ = static_cast<std::size_t>(out - leads_.data());
}

}  // namespace orrery::core
