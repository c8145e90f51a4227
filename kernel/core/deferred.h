#pragma once

#include <absl/functional/any_invocable.h>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace orrery::core {

/// Work that waits for the gap between two events: the urgent first, and otherwise first in, first
/// out. Urgent work finishes something that has begun, so the world cannot be saved before it.
class Deferred {
 public:
  struct Work {
    absl::AnyInvocable<void()> call;
    /// Its family in the `ZeroDelayGuard`, or zero.
    std::uint64_t family;
  };

  [[nodiscard]] bool empty() const { return usual_.empty() && urgent_.empty(); }
  /// Whether urgent work waits, or is what `pop` gave last and is not `done`.
  [[nodiscard]] bool has_urgent() const { return in_urgent_ || !urgent_.empty(); }

  void push(Work work) { usual_.waiting.push_back(std::move(work)); }
  void push_urgent(absl::AnyInvocable<void()> call) {
    urgent_.waiting.push_back({std::move(call), 0});
  }

  Work pop() {
    in_urgent_ = !urgent_.empty();
    return in_urgent_ ? urgent_.pop() : usual_.pop();
  }
  void done() { in_urgent_ = false; }

 private:
  struct Line {
    std::size_t next = 0;
    std::vector<Work> waiting;

    [[nodiscard]] bool empty() const { return waiting.empty(); }
    Work pop() {
      Work work = std::move(waiting[next++]);
      if (next == waiting.size()) {
        waiting.clear();
        next = 0;
      }
      return work;
    }
  };

  Line usual_;
  Line urgent_;
  bool in_urgent_ = false;
};

}  // namespace orrery::core
