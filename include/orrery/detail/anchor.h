#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

#include "orrery/detail/export.h"

namespace orrery::detail {

/// A shared pointer to an object that it does not keep alive: the object's owner cuts it, and
/// every handle then finds null. It is half the size of `std::weak_ptr` and needs no lock to use.
class ORRERY_API Anchor {
 public:
  constexpr Anchor() = default;
  explicit Anchor(void* target);
  Anchor(const Anchor& other) noexcept : box_(other.box_) {
    if (box_ != nullptr) box_->shares.fetch_add(1, std::memory_order_relaxed);
  }
  Anchor(Anchor&& other) noexcept : box_(std::exchange(other.box_, nullptr)) {}
  Anchor& operator=(Anchor other) noexcept {
    std::swap(box_, other.box_);
    return *this;
  }
  ~Anchor() {
    if (box_ != nullptr) drop();
  }

  template <class Target>
  [[nodiscard]] Target* get() const {
    return box_ == nullptr ? nullptr : static_cast<Target*>(box_->target);
  }

  void cut() const { box_->target = nullptr; }

  explicit operator bool() const { return box_ != nullptr; }
  friend bool operator==(const Anchor&, const Anchor&) = default;

 private:
  struct Box {
    void* target;
    std::atomic<std::size_t> shares;
  };

  void drop() noexcept;

  Box* box_ = nullptr;
};

}  // namespace orrery::detail
