#pragma once

// The typed half of a `Store`.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <utility>

#include "orrery/detail/pool.h"

namespace orrery::detail {

/// A pool whose amount is a count of items. Those set aside are the oldest, in the order of their
/// grants.
template <class T>
struct Shelf : Pool {
  explicit Shelf(std::int64_t limit) : Pool("store", limit, 0) {}

  T remove(std::size_t position) {
    const auto place = items.begin() + static_cast<std::ptrdiff_t>(position);
    T item = std::move(*place);
    items.erase(place);
    return item;
  }

  std::deque<T> items;
};

template <class T>
class GetItem final : public Claim {
 public:
  explicit GetItem(std::shared_ptr<Shelf<T>> shelf) : Claim(std::move(shelf), Direction::get, 1) {}

  T take() {
    T item = static_cast<Shelf<T>&>(*pool()).remove(position());
    Claim::take();
    return item;
  }
};

template <class T>
class PutItem final : public Claim {
 public:
  /// Leaves the item where it is until `take`.
  PutItem(std::shared_ptr<Shelf<T>> shelf, T* borrowed)
      : Claim(std::move(shelf), Direction::put, 1), borrowed_(borrowed) {}
  PutItem(std::shared_ptr<Shelf<T>> shelf, std::in_place_t tag, const T& copied)
      : Claim(std::move(shelf), Direction::put, 1), copy_(tag, copied) {}

  void take() {
    static_cast<Shelf<T>&>(*pool()).items.push_back(std::move(copy_ ? *copy_ : *borrowed_));
    Claim::take();
  }

 private:
  T* borrowed_ = nullptr;
  std::optional<T> copy_;
};

}  // namespace orrery::detail
