#pragma once

#include <absl/functional/any_invocable.h>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace orrery::core {

/// Work that waits for the gap between two events, first in, first out.
class Deferred {
 public:
  struct Work {
    absl::AnyInvocable<void()> call;
    /// Its family in the `ZeroDelayGuard`, or zero.
    std::uint64_t family;
  };

  [[nodiscard]] bool empty() const { return waiting_.empty(); }
  void push(Work work) { waiting_.push_back(std::move(work)); }

  Work pop() {
    Work work = std::move(waiting_[next_++]);
    if (next_ == waiting_.size()) {
      waiting_.clear();
      next_ = 0;
    }
    return work;
  }

 private:
  std::size_t next_ = 0;
  std::vector<Work> waiting_;
};

}  // namespace orrery::core
