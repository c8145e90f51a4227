#include "core/tag_index.h"

namespace orrery::core {

bool TagIndex::has(Index clock, NameId tag) const {
  const auto first = keys_.lower_bound({clock, tag, 0});
  return first != keys_.end() && first->clock == clock && first->tag == tag;
}

void TagIndex::link(Key key) {
  const bool first = !has(key.clock, key.tag);
  keys_.insert(key);
  const ClockNode& clock = clocks_[key.clock];
  if (first && !clock.is_root()) link({clock.parent, key.tag, key.clock | offer_bit});
}

void TagIndex::unlink(Key key) noexcept {
  keys_.erase(key);
  const ClockNode& clock = clocks_[key.clock];
  if (!has(key.clock, key.tag) && !clock.is_root()) {
    unlink({clock.parent, key.tag, key.clock | offer_bit});
  }
}

template <class Visit>
void TagIndex::for_each_link(const ClockNode& clock, const Visit& visit) const {
  for (NameId tag = no_name;;) {
    const auto next = keys_.lower_bound({clock.index(), tag + 1, 0});
    if (next == keys_.end() || next->clock != clock.index()) return;
    tag = next->tag;
    visit(Key{clock.parent, tag, clock.index() | offer_bit});
  }
}

void TagIndex::add(Index event) noexcept {
  if (!built_) return;
  try {
    for (const NameId tag : events_.tags(events_[event]))
      link({events_.clock_of(event), tag, event});
  } catch (...) {
    drop();
  }
}

void TagIndex::remove(Index event) noexcept {
  if (!built_) return;
  for (const NameId tag : events_.tags(events_[event]))
    unlink({events_.clock_of(event), tag, event});
}

void TagIndex::detach(const ClockNode& clock) noexcept {
  for_each_link(clock, [this](const Key& key) { unlink(key); });
}

void TagIndex::attach(const ClockNode& clock) noexcept {
  try {
    for_each_link(clock, [this](const Key& key) { link(key); });
  } catch (...) {
    drop();
  }
}

void TagIndex::build() {
  built_ = true;
  events_.for_each_live([this](Index index, const Slot& /*slot*/) { add(index); });
  if (!built_) throw std::bad_alloc();
}

void TagIndex::gather(Index clock, NameId tag, Reach reach, std::vector<Index>& found) const {
  for (auto at = keys_.lower_bound({clock, tag, 0});
       at != keys_.end() && at->clock == clock && at->tag == tag; ++at) {
    if (!is_offer(at->member)) {
      found.push_back(at->member);
    } else if (reach == Reach::subtree) {
      gather(offering_clock(at->member), tag, reach, found);
    } else {
      return;
    }
  }
}

std::vector<Index> TagIndex::find(const ClockNode& clock, NameId tag, Reach reach) {
  if (!built_) build();
  std::vector<Index> found;
  gather(clock.index(), tag, reach, found);
  return found;
}

void TagIndex::validate(support::Validation& check) const {
  TagIndex fresh(events_, clocks_);
  if (built_) fresh.build();
  check.require(fresh.keys_ == keys_, "the index of tags is what the live events would make it");
}

}  // namespace orrery::core
