#include "actor/records.h"

#include <algorithm>
#include <utility>

#include "support/short_text.h"

namespace orrery::actor {

std::vector<ActorId> Records::ids() const {
  std::vector<ActorId> ids;
  ids.reserve(by_id_.size());
  for (const Index index : by_id_) ids.push_back(records_[index].id);
  std::ranges::sort(ids);
  return ids;
}

Record& Records::add(ActorId id, Pid timers, Pid clock, Control control) {
  ORRERY_ASSERT(find(id) == nullptr, "an actor that is added has a vacant id");
  const std::size_t places =
      std::max(core::index_of(timers), core::index_of(clock)) + std::size_t{1};
  support::make_room(by_clock_, places);
  by_clock_.resize(std::max(by_clock_.size(), places), support::no_index);
  const Index index = records_.take();
  Record& record = records_[index];
  record.id = id;
  record.timers = timers;
  record.clock = clock;
  record.index = index;
  by_id_.insert(index);
  record.life = Record::Life::alive;
  by_clock_[core::index_of(timers)] = by_clock_[core::index_of(clock)] = index;
  set_control(record, control);
  return record;
}

void Records::set_control(Record& record, Control control) {
  if (control != Control::queued) {
    takers_.insert(record.id);
  } else if (record.control != Control::queued) {
    takers_.erase(record.id);
  }
  record.control = control;
}

void Records::remove(Record& record) {
  ORRERY_ASSERT(record.pins > 0 && !is_over(record), "an actor is removed once, under a pin");
  by_id_.erase(record.index);
  if (record.control != Control::queued) takers_.erase(record.id);
  record.life = Record::Life::removed;
}

void Records::set_args(Entry& entry, std::string_view args) {
  try {
    entry.args.assign(args);
  } catch (...) {
    give_back(entry);
    throw;
  }
}

// The destructors of `on_done` functions are the game's code, so each entry leaves its lane first.
void Records::give_back(Record& record) noexcept {
  while (Entry* const entry = record.find_entry([](const Entry& /*any*/) { return true; })) {
    const Pin pin(*this, *entry);
    entry->lane->erase(*entry);
    entry->become(Progress::outside);
  }
  const Index index = record.index;
  record = {};
  records_.give_back(index);
}

void Records::give_back(Entry& entry) noexcept {
  entry.drop_on_done();
  if (!entry.args.empty()) support::recycle(entry.args);
  entries_.give_back(entry.index);
}

}  // namespace orrery::actor
