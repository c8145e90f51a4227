#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include <cstddef>
#include <type_traits>
#include <vector>

#include "actor/record.h"
#include "core/ids.h"
#include "support/builtins.h"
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

  [[nodiscard]] Record* find(ActorId id) const {
    const auto found = by_id_.find(Id{id});
    return found == by_id_.end() ? nullptr : &records_[*found];
  }
  /// The actor that has this pid as either of its clocks.
  [[nodiscard]] ORRERY_INLINE Record* with_clock(Pid clock) const {
    const Index at = core::index_of(clock);
    Record* const record = at < by_clock_.size() ? record_at(by_clock_[at]) : nullptr;
    const bool found = record != nullptr && record->life != Record::Life::removed &&
                       (record->timers == clock || record->clock == clock);
    return found ? record : nullptr;
  }
  /// In rising order: those of all actors, and of those that take turns.
  [[nodiscard]] std::vector<ActorId> ids() const;
  [[nodiscard]] const absl::btree_set<ActorId>& takers() const { return takers_; }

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

  template <class Thing>
  class Pin {
   public:
    ORRERY_INLINE Pin(Records& records, Thing& thing) : records_(records), thing_(thing) {
      ++thing.pins;
    }
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;
    ORRERY_INLINE ~Pin() {
      if (--thing_.pins == 0 && is_over(thing_)) records_.give_back(thing_);
    }

   private:
    Records& records_;
    Thing& thing_;
  };

 private:
  // The set holds only indices, which is a third of the memory of a map.
  struct Id {
    ActorId value;
  };
  struct ById {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
    const Records* records;

    [[nodiscard]] ActorId id(Index index) const { return records->records_[index].id; }
    [[nodiscard]] static ActorId id(Id key) { return key.value; }
    std::size_t operator()(auto key) const { return absl::Hash<ActorId>()(id(key)); }
    bool operator()(auto first, auto second) const { return id(first) == id(second); }
  };

  static bool is_over(const Record& record) { return record.life == Record::Life::removed; }
  static bool is_over(const Entry& entry) { return !entry.queued(); }
  void set_args(Entry& entry, std::string_view args);
  void give_back(Record& record) noexcept;
  void give_back(Entry& entry) noexcept;

  support::Pool<Record> records_;
  support::Pool<Entry> entries_;
  /// By the index in a clock's pid. A place may be stale.
  std::vector<Index> by_clock_;
  absl::flat_hash_set<Index, ById, ById> by_id_{0, ById{this}, ById{this}};
  absl::btree_set<ActorId> takers_;
};

template <class Thing>
using Pin = Records::Pin<Thing>;

}  // namespace orrery::actor
