#include "orrery/detail/anchor.h"

namespace orrery::detail {

Anchor::Anchor(void* target) : box_(new Box{target, 1}) {}

void Anchor::drop() noexcept {
  if (box_->shares.fetch_sub(1, std::memory_order_acq_rel) == 1) delete box_;
}

}  // namespace orrery::detail
