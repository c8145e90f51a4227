#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>

namespace mud {

/// A token bucket: it allows `burst` at once, and earns back `per_second`.
class Allowance {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  Allowance(std::int64_t burst, std::int64_t per_second)
      : cost_(std::chrono::nanoseconds(std::chrono::seconds(1)) / per_second),
        credit_(burst * cost_) {}

  /// False if that was more than is left.
  [[nodiscard]] bool spend(std::size_t amount, Instant now) {
    repaid_at_ = std::max(repaid_at_, now) + static_cast<std::int64_t>(amount) * cost_;
    return repaid_at_ - now <= credit_;
  }

 private:
  std::chrono::nanoseconds cost_;
  std::chrono::nanoseconds credit_;
  Instant repaid_at_ = Instant::min();
};

}  // namespace mud
