#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/any_invocable.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/entry.h"
#include "core/table.h"
#include "orrery/event.h"
#include "orrery/kind.h"
#include "support/text.h"

namespace orrery::core {

struct KindRecord {
  std::string name;
  absl::AnyInvocable<void(Event&)> handler;
  KindOptions options;
  bool removed = false;
};

class KindTable {
 public:
  KindRecord& operator[](Index index) const { return records_[index]; }

  /// `no_index` if there is no such kind.
  [[nodiscard]] Index find(std::string_view name) const {
    const auto found = by_name_.find(support::view(name));
    return found == by_name_.end() ? no_index : found->second;
  }

  void add(KindRecord record) {
    const Index index = records_.take();
    by_name_.emplace(record.name, index);
    records_[index] = std::move(record);
  }

  /// Frees the name. The handler, which may be running, stays until `sweep`.
  void remove(Index index) {
    by_name_.erase(records_[index].name);
    records_[index].removed = true;
    removed_.push_back(index);
  }

  /// Destroys removed handlers. No callback may be running.
  void sweep() {
    while (!removed_.empty()) {
      const Index index = removed_.back();
      removed_.pop_back();
      const KindRecord old = std::exchange(records_[index], {});
      records_.give_back(index);
    }
  }

 private:
  Pool<KindRecord> records_;
  absl::flat_hash_map<std::string, Index> by_name_;
  std::vector<Index> removed_;
};

}  // namespace orrery::core
