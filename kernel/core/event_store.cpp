#include "core/event_store.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "support/short_text.h"

namespace orrery::core {

EventStore::~EventStore() {
  for_each_live([](Index /*index*/, Slot& slot) {
    if (slot.ops->destroy != nullptr) slot.ops->destroy(slot.storage.data());
  });
}

void EventStore::resize(Index size) {
  support::make_room(tags_, size);
  slots_.reserve(size);
  tags_.resize(size);
  while (slots_.size() < size) slots_.grow();
}

void EventStore::grow() {
  resize(std::max<Index>(size(), 1) + 1);
  add_free(size() - 1);
}

Extra& EventStore::ensure_extra(Slot& slot) {
  if (!slot.has_extra()) {
    const Index index = extras_.take();
    extras_[index] = {.name = std::exchange(slot.link, index | Slot::extra_bit)};
  }
  return extra(slot);
}

Rare& EventStore::ensure_rare(Slot& slot) {
  Index& index = ensure_extra(slot).rare;
  if (index == no_index) index = rares_.take();
  return rares_[index];
}

void EventStore::add_tag(Slot& slot, std::string_view tag) {
  std::vector<NameId>& tags = ensure_rare(slot).tags;
  const Name* const known = names_.find(tag);
  if (known != nullptr && std::ranges::count(tags, known->id) > 0) return;
  support::make_room(tags, tags.size() + 1);
  tags.push_back(names_.acquire(tag));
}

void EventStore::set_range(Slot& slot, Time shortest, Time longest, std::string_view stream) {
  Rare& rare = ensure_rare(slot);
  rare.shortest = shortest;
  rare.longest = longest;
  rare.stream = names_.acquire(stream);
}

NameId EventStore::drop_extra(Slot& slot) {
  const Extra& old = extra(slot);
  ORRERY_ASSERT(old.hooks == no_index && old.hold == no_index,
                "an event's hooks are taken, and its hold dropped, before it is freed");
  if (old.rare != no_index) {
    Rare& rare = rares_[old.rare];
    support::recycle(rare.long_payload);
    for (const NameId tag : rare.tags) names_.release(tag);
    rare.tags.clear();
    names_.release(std::exchange(rare.stream, no_name));
    rares_.give_back(old.rare);
  }
  extras_.give_back(slot.link & ~Slot::extra_bit);
  return old.name;
}

void EventStore::set_payload(Slot& slot, std::string_view payload) {
  if (payload.size() <= detail::inline_payload_bytes) {
    slot.set_short_payload(payload);
    return;
  }
  ensure_rare(slot).long_payload.assign(payload);
  slot.payload_size = Slot::long_payload;
}

std::vector<Index> EventStore::free_slots() const {
  std::vector<Index> free;
  for (Index index = first_free_; index != 0; index = tags_[index].clock) free.push_back(index);
  return free;
}

void EventStore::reset(std::span<const Pid> taken, std::span<const Pid> free) {
  for_each_live([this](Index index, Slot& slot) {
    end(index);
    give_back(index, slot);
  });
  slots_.clear();
  tags_.clear();
  first_free_ = 0;
  resize(static_cast<Index>(1 + taken.size() + free.size()));
  for (const std::span<const Pid> pids : {taken, free}) {
    for (const Pid pid : pids) tags_[index_of(pid)].stamp = generation_of(pid) << state_bits;
  }
  for (const Pid pid : std::views::reverse(free)) add_free(index_of(pid));
}

void EventStore::validate(std::size_t ended, support::Validation& check) const {
  std::size_t live_slots = 0;
  std::size_t retired = 0;
  std::size_t extras = 0;
  for (Index index = 1; index < size(); ++index) {
    live_slots += live(index) ? 1U : 0U;
    retired += stamp(index) == retired_generation << state_bits ? 1U : 0U;
    extras += live(index) && slots_[index].has_extra() ? 1U : 0U;
  }
  std::size_t free = 0;
  for (Index index = first_free_; index != 0 && free < size(); index = tags_[index].clock, ++free) {
    if (!check.require(!live(index), "a free slot has no live event")) return;
  }
  const std::size_t others = std::max<Index>(size(), 1) - 1 - live_slots - free;
  check.require(live_slots == live_count_, "the store knows how many events are live");
  check.require(others >= retired && others <= retired + ended,
                "each slot is live, ended, free or retired");
  check.require(extras_.in_use() >= extras && extras_.in_use() <= extras + ended,
                "each extra that is in use belongs to an event");
}

}  // namespace orrery::core
