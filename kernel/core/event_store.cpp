#include "core/event_store.h"

#include <utility>

namespace orrery::core {
namespace {

/// Empties a string, keeping its memory for the next event unless that is a lot.
void recycle(std::string& text) {
  constexpr std::size_t most_kept = 256;
  text.clear();
  if (text.capacity() > most_kept) text.shrink_to_fit();
}

}  // namespace

// Slot 0 is never used, so that no event has the null pid.
EventStore::EventStore() { reset(1); }

EventStore::~EventStore() {
  for (Index index = 0; index < slots_.size(); ++index) {
    Slot& slot = slots_[index];
    if (slot.ops != nullptr && slot.ops->destroy != nullptr) slot.ops->destroy(slot.storage.data());
  }
}

void EventStore::grow() {
  tags_.push_back(Tag::make(0, Tag::vacant));
  free_.emplace_back();
  free_[free_count_++] = slots_.grow();
}

Progress EventStore::progress(const Slot& slot) const {
  const Progress noted = extra(slot).facts.progress;
  if (slot.stride == 0) return noted;
  const Time previous = slot.due - Time(slot.stride);
  return {previous, noted.calls + (previous - noted.previous) / Time(slot.stride)};
}

Extra& EventStore::ensure_extra(Slot& slot) {
  if (!slot.has_extra()) {
    const Index index = extras_.take();
    extras_[index].facts.clock = std::exchange(slot.link, index | Slot::extra_flag);
  }
  return extra(slot);
}

void EventStore::give_back_extra(Index extra_index) {
  Extra& old = extras_[extra_index];
  old.facts = {};
  recycle(old.name);
  recycle(old.payload);
  extras_.give_back(extra_index);
}

void EventStore::set_hook(Extra& owner, const CancelHook& hook) {
  if (!hook) return;
  owner.facts.hook = hooks_.take();
  hooks_[owner.facts.hook] = hook;
}

CancelHook EventStore::take_hook(Extra& owner) {
  const Index index = std::exchange(owner.facts.hook, no_index);
  if (index == no_index) return nullptr;
  hooks_.give_back(index);
  return std::exchange(hooks_[index], nullptr);
}

void EventStore::reset(Index count) {
  slots_.clear();
  extras_.clear();
  while (slots_.size() < count) slots_.grow();
  tags_.assign(count, Tag::make(0, Tag::vacant));
  free_.resize(count);
  free_count_ = 0;
  set_aside_ = 1;
}

void EventStore::restore(Pid pid, Tag::State state) {
  tags_[index_of(pid)] = Tag::make(generation_of(pid), state);
  if (state == Tag::vacant) add_free(index_of(pid), tags_[index_of(pid)]);
}

}  // namespace orrery::core
