#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string_view>
#include <utility>

#include "core/entry.h"
#include "core/event_store.h"
#include "support/hash.h"

namespace orrery::core {

/// Finds the events of a clock, or the clocks of a scheduler, by name.
///
/// It maps the hash of a scope and a name to a list that runs through the owners' extras, so it
/// copies no name. A list is in no meaningful order and can hold strangers: callers check each.
class NameIndex {
 public:
  /// `extra_of` gives the `Extra` of an owner's index.
  template <class ExtraOf>
  void add(Index scope, std::string_view name, Index owner, const ExtraOf& extra_of) {
    Extra::Facts& facts = extra_of(owner).facts;
    const auto [head, fresh] = heads_.try_emplace(key(scope, name), owner);
    facts.indexed = true;
    facts.previous_namesake = no_index;
    facts.next_namesake = fresh ? no_index : head->second;
    if (!fresh) extra_of(std::exchange(head->second, owner)).facts.previous_namesake = owner;
  }

  template <class ExtraOf>
  void remove(Index scope, std::string_view name, Index owner, const ExtraOf& extra_of) {
    Extra::Facts& facts = extra_of(owner).facts;
    const Index previous = facts.previous_namesake;
    const Index next = facts.next_namesake;
    facts.indexed = false;
    if (next != no_index) extra_of(next).facts.previous_namesake = previous;
    if (previous != no_index) {
      extra_of(previous).facts.next_namesake = next;
    } else if (next != no_index) {
      heads_[key(scope, name)] = next;
    } else {
      heads_.erase(key(scope, name));
    }
  }

  template <class ExtraOf, class Visit>
  void for_each(Index scope, std::string_view name, const ExtraOf& extra_of,
                const Visit& visit) const {
    const auto head = heads_.find(key(scope, name));
    if (head == heads_.end()) return;
    for (Index at = head->second; at != no_index; at = extra_of(at).facts.next_namesake) visit(at);
  }

 private:
  static std::uint64_t key(Index scope, std::string_view name) { return support::mix(scope, name); }

  absl::flat_hash_map<std::uint64_t, Index> heads_;
};

}  // namespace orrery::core
