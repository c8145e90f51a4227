#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "actor/record.h"
#include "support/builtins.h"

namespace orrery::actor {

/// Every actor's record, by id and by pid.
class Records {
 public:
  /// One step of an actor asks for it many times, so the last answer is kept.
  [[nodiscard]] Record* find(ActorId id) const {
    return last_ != nullptr && last_id_ == id ? last_ : search(id);
  }

  [[nodiscard]] std::optional<ActorId> id_of(Pid pid) const {
    const auto found = ids_by_pid_.find(pid);
    return found == ids_by_pid_.end() ? std::nullopt : std::optional(found->second);
  }

  /// In rising order.
  [[nodiscard]] std::vector<ActorId> ids() const {
    std::vector<ActorId> ids;
    ids.reserve(by_id_.size());
    for (const auto& [id, record] : by_id_) ids.push_back(id);
    std::ranges::sort(ids);
    return ids;
  }

  /// Replaces any record of that id, which is left while an actor that has ended awaits its hook.
  Record& add(std::unique_ptr<Record> record) {
    last_ = nullptr;
    std::unique_ptr<Record>& place = by_id_[record->id];
    if (place != nullptr) ids_by_pid_.erase(place->timers.pid());
    ids_by_pid_[record->timers.pid()] = record->id;
    place = std::move(record);
    return *place;
  }

  /// The id must be there.
  std::unique_ptr<Record> take(ActorId id) {
    last_ = nullptr;
    std::unique_ptr<Record> record = std::move(by_id_.extract(id).mapped());
    ids_by_pid_.erase(record->timers.pid());
    return record;
  }

  void clear() {
    last_ = nullptr;
    ids_by_pid_.clear();
    // The destructors of `on_done` functions may look for actors.
    std::exchange(by_id_, {}).clear();
  }

 private:
  ORRERY_NOINLINE Record* search(ActorId id) const {
    const auto found = by_id_.find(id);
    if (found == by_id_.end()) return nullptr;
    last_id_ = id;
    last_ = found->second.get();
    support::prefetch(last_, sizeof(Record));
    if (last_->queue.capacity() > 0) support::prefetch(last_->queue.data(), sizeof(Entry));
    return last_;
  }

  absl::flat_hash_map<ActorId, std::unique_ptr<Record>> by_id_;
  absl::flat_hash_map<Pid, ActorId> ids_by_pid_;
  mutable ActorId last_id_ = 0;
  mutable Record* last_ = nullptr;
};

}  // namespace orrery::actor
