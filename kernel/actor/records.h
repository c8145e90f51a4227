#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include "actor/id_index.h"
#include "actor/record.h"
#include "core/ids.h"
#include "support/builtins.h"
#include "support/short_text.h"
#include "support/table.h"

namespace orrery::actor {

/// Owns every actor's record and every command's entry, and finds actors by id and by clock.
///
/// The game's code can end any actor or command. So whoever calls it holds a `Pin` on what it will
/// look at afterwards, which keeps that from being used for another.
class Records {
 public:
  Records() = default;
  Records(const Records&) = delete;
  Records& operator=(const Records&) = delete;
  ~Records() = default;

  // These also find an actor that is ending, but none that is removed.

  [[nodiscard]] Record* find(ActorId id) const { return record_at(by_id_.find(records_, id)); }
  /// The actor that has this pid as either of its clocks.
  [[nodiscard]] ORRERY_INLINE Record* with_clock(Pid clock) const {
    const Index at = core::index_of(clock);
    Record* const record = at < by_clock_.size() ? record_at(by_clock_[at]) : nullptr;
    const bool found = record != nullptr && record->life != Record::Life::removed &&
                       (record->timers == clock || record->clock == clock);
    return found ? record : nullptr;
  }
  [[nodiscard]] bool empty() const { return records_.in_use() == 0; }
  /// In rising order: those of all actors, and of those that take turns.
  [[nodiscard]] std::vector<ActorId> ids() const;
  [[nodiscard]] const std::set<ActorId>& takers();
  /// In no particular order. The visitor may remove any.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (Index index = 0; index < records_.size(); ++index) {
      if (!is_over(records_[index])) visit(records_[index]);
    }
  }

  /// For a hint: whatever is at that place, or null.
  [[nodiscard]] ORRERY_INLINE Record* record_at(Index index) const {
    return index < records_.size() ? &records_[index] : nullptr;
  }
  [[nodiscard]] ORRERY_INLINE Entry* entry_at(Index index) const {
    return index < entries_.size() ? &entries_[index] : nullptr;
  }

  /// The id must be vacant.
  Record& add(ActorId id, Pid timers, Pid clock, Control control);
  void set_control(Record& record, Control control);
  /// Makes it `removed`. It and its entries go when its last pin does, so there must be one.
  void remove(Record& record);

  /// An entry that is `outside`. It goes with its last pin unless it has been queued by then.
  ORRERY_INLINE Entry& make_entry(const Definition& definition, std::string_view args) {
    const Index index = entries_.take();
    Entry& entry = entries_[index];
    entry.index = index;
    entry.definition = &definition;
    entry.facts = {};
    if (!args.empty()) set_args(entry, args);
    return entry;
  }

  /// Takes another's actors and commands in place of its own, none of which may be pinned or have
  /// an `on_done`. The copies have none either. `definition_of` is given the other's name ids, and
  /// `visit` each of the other's actors and then its copy.
  template <class DefinitionOf, class Visit>
  void copy_from(const Records& other, const DefinitionOf& definition_of, const Visit& visit) {
    const auto copy_record = [&](Record& record, const Record& original, Index index) {
      // The commands lie in another order.
      constexpr Index ahead = 8;
      if (const Record* const coming = other.record_at(index + ahead)) {
        support::prefetch(coming->main.first, sizeof(Entry));
      }
      copy_all_but_lanes(record, original);
      copy_lane(record.main, original.main, definition_of);
      if (record.extras != nullptr) {
        for (auto& [name, lane] : record.extras->side_lanes) copy_lane(lane, lane, definition_of);
      }
      if (!is_over(record)) visit(original, record);
    };
    try {
      copy_indices(other);
      records_.copy_from(other.records_, copy_record);
    } catch (...) {
      clear();
      throw;
    }
  }
  /// The copy of one of the other's.
  [[nodiscard]] Record* copy_of(const Record* original) const {
    return original == nullptr ? nullptr : &records_[original->index];
  }
  void trim();

 private:
  template <class Thing>
  friend class Pin;

  static bool is_over(const Record& record) { return record.life == Record::Life::removed; }
  static bool is_over(const Entry& entry) { return !entry.queued(); }
  void set_args(Entry& entry, std::string_view args);
  void copy_indices(const Records& other);
  static ORRERY_INLINE void copy_all_but_lanes(Record& record, const Record& original) {
    static_cast<Basics&>(record) = static_cast<const Basics&>(original);
    record.pins = 0;
    record.in_start = false;
    if (original.extras == nullptr) {
      record.extras = nullptr;
    } else {
      record.ensure_extras() = *original.extras;
    }
  }
  /// The lane may be its own original, if that has been copied as it lay.
  template <class DefinitionOf>
  ORRERY_INLINE void copy_lane(Lane& lane, const Lane& original,
                               const DefinitionOf& definition_of) {
    lane = original;
    if (lane.recovering_from != 0) {
      lane.recovering_from = definition_of(lane.recovering_from)->name_id;
    }
    for (Entry** link = &lane.first; *link != nullptr; link = &(*link)->next) {
      const Entry& theirs = **link;
      Entry& entry = entries_[theirs.index];
      entry.facts = theirs.facts;
      entry.definition = definition_of(theirs.definition->name_id);
      entry.lane = &lane;
      entry.next = theirs.next;
      entry.index = theirs.index;
      support::assign(entry.args, theirs.args);
      *link = &entry;
    }
  }
  void clear() noexcept;
  void give_back(Record& record) noexcept;
  void give_back(Entry& entry) noexcept;

  support::Pool<Record> records_;
  support::Pool<Entry> entries_;
  /// By the index in a clock's pid. A place may be stale.
  std::vector<Index> by_clock_;
  IdIndex by_id_;
  /// Kept from when they are first asked for.
  std::optional<std::set<ActorId>> takers_;
};

template <class Thing>
class Pin {
 public:
  ORRERY_INLINE Pin(Records& records, Thing& thing) : records_(records), thing_(thing) {
    ++thing.pins;
  }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ORRERY_INLINE ~Pin() {
    if (--thing_.pins == 0 && Records::is_over(thing_)) records_.give_back(thing_);
  }

 private:
  Records& records_;
  Thing& thing_;
};

}  // namespace orrery::actor
