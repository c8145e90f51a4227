#include "core/namesakes.h"

#include <algorithm>
#include <utility>

namespace orrery::core {

Namesakes::Key Namesakes::key_of(const ClockNode& clock, Index event) const {
  const Slot& slot = events_[event];
  return {clock.index(), events_.sought_name(slot), slot.due.count(), slot.order, event};
}

Namesakes::Key Namesakes::key_of(const ClockNode& clock) const {
  return {no_index, clocks_.details(clock).name, 0, clock.pid.value(), 0};
}

void Namesakes::insert(const Key& key) noexcept {
  try {
    if (belongs(key)) keys_.insert(key);
  } catch (...) {
    drop_index();
  }
}

void Namesakes::erase(const Key& key) noexcept {
  if (belongs(key)) keys_.erase(key);
}

void Namesakes::add_clock(const ClockNode& clock) {
  if (clocks_indexed_) insert(key_of(clock));
}

void Namesakes::remove_clock(const ClockNode& clock) {
  if (clocks_indexed_) erase(key_of(clock));
}

void Namesakes::drop_index() noexcept {
  keys_.clear();
  nodes_.release();
  for (const Pid pid : indexed_clocks_) {
    if (ClockNode* const clock = clocks_.find(pid)) clock->indexed = false;
  }
  indexed_clocks_.clear();
  clocks_indexed_ = false;
}

// Brings the clock, and the name on every clock, into the index. False if memory ran out.
bool Namesakes::seek(ClockNode& clock, NameId name) noexcept {
  if (clock.indexed && !names_[name].unsought) return true;
  std::erase_if(indexed_clocks_, [this](Pid pid) { return clocks_.find(pid) == nullptr; });
  const auto index_events = [&](const ClockNode& each, NameId only) {
    offers_.for_each_event(each, [&](const Entry& entry) {
      const Key key = key_of(each, entry.target);
      if (belongs(key) && (only == no_name || key.name == only)) keys_.insert(key);
    });
  };
  try {
    if (std::exchange(names_[name].unsought, false)) {
      for (const Pid pid : indexed_clocks_) index_events(*clocks_.find(pid), name);
    }
    if (clock.indexed) return true;
    indexed_clocks_.push_back(clock.pid);
    clock.indexed = true;
    index_events(clock, no_name);
    return true;
  } catch (...) {
    drop_index();
    return false;
  }
}

void Namesakes::list(ClockNode& clock, NameId name, std::size_t most, std::vector<Entry>& found) {
  found.clear();
  if (clock.queue.extent() <= most_looked_through || !seek(clock, name)) {
    offers_.for_each_event(clock, [&](const Entry& entry) {
      if (events_.sought_name(events_[entry.target]) == name) found.push_back(entry);
    });
    std::ranges::sort(found, queue::before);
    found.resize(std::min(found.size(), most));
    return;
  }
  for (auto at = keys_.lower_bound({clock.index(), name, 0, 0, 0});
       found.size() < most && at != keys_.end() && at->clock == clock.index() && at->name == name;
       ++at) {
    found.push_back({Time(at->due), at->order, at->event, 0});
  }
}

Pid Namesakes::find_clock(NameId name) {
  try {
    if (!std::exchange(clocks_indexed_, true)) {
      clocks_.for_each_live([this](const ClockNode& clock) {
        if (const Key key = key_of(clock); belongs(key)) keys_.insert(key);
      });
    }
  } catch (...) {
    drop_index();
    throw;
  }
  const auto first = keys_.lower_bound({no_index, name, 0, 0, 0});
  return first != keys_.end() && first->name == name ? Pid(first->order) : Pid();
}

void Namesakes::validate(support::Validation& check) const {
  std::size_t count = 0;
  const auto expect = [&](const Key& key) {
    if (!belongs(key)) return;
    ++count;
    check.require(keys_.contains(key), "the index of names has all that it should");
  };
  clocks_.for_each_live([&](const ClockNode& clock) {
    if (clocks_indexed_) expect(key_of(clock));
    if (!clock.indexed) return;
    offers_.for_each_event(clock, [&](const Entry& entry) { expect(key_of(clock, entry.target)); });
  });
  check.require(count == keys_.size(), "the index of names has nothing else");
}

}  // namespace orrery::core
