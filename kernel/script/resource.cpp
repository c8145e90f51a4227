#include "orrery/resource.h"

#include <algorithm>
#include <limits>

#include "support/text.h"

namespace orrery {

Lease& Lease::operator=(Lease&& other) noexcept {
  const Lease replaced(std::exchange(pool_, std::exchange(other.pool_, nullptr)));
  return *this;
}

void Lease::release() noexcept {
  if (pool_ != nullptr) std::exchange(pool_, nullptr)->add(1);
}

Lease detail::Acquire::take() {
  Claim::take();
  return Lease(pool());
}

// The pool holds the units that are not leased.
Resource::Resource(ResourceOptions options)
    : capacity_(std::max(options.capacity, 0)),
      pool_(
          std::make_shared<detail::Pool>("resource", std::numeric_limits<int>::max(), capacity_)) {
  if (options.capacity < 0) {
    pool_->close(support::cat("its capacity is ", options.capacity, ", but cannot be negative"));
  }
}

Resource::~Resource() { pool_->close("it was destroyed"); }

Lease Resource::try_acquire() {
  if (pool_->spare_amount() == 0) return {};
  Lease lease(pool_);
  pool_->add(-1);
  return lease;
}

bool Resource::set_capacity(int capacity) {
  if (capacity < 0 || !pool_->open()) return false;
  pool_->add(capacity - std::exchange(capacity_, capacity));
  return true;
}

int Resource::in_use() const {
  return static_cast<int>(capacity_ - pool_->amount() + pool_->promised());
}

}  // namespace orrery
