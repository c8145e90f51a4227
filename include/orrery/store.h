#pragma once

#include <absl/base/attributes.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "orrery/detail/shelf.h"
#include "orrery/script.h"

namespace orrery {

struct StoreOptions {
  /// The most items that it holds. Unless it is positive, every wait throws `BrokenWait`.
  std::int64_t capacity = std::numeric_limits<std::int64_t>::max();
};

/// Items that scripts hand to each other, first in, first out. They may be move-only.
///
/// It belongs to the thread of its scripts' scheduler: beside a running `Runner`, `try_` calls are
/// refused, and any other change that would wake a script ends the program with a message. Either
/// may be destroyed first. Destroying it makes the waits in its lines, and every unfinished put,
/// throw `BrokenWait`.
template <class T>
class Store {
 public:
  explicit Store(StoreOptions options = {})
      : shelf_(std::make_shared<detail::Shelf<T>>(options.capacity)) {}
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store() { shelf_->close("it was destroyed"); }

  /// Await it for the oldest item.
  [[nodiscard]] detail::GetItem<T> get() { return detail::GetItem<T>(shelf_); }

  /// Await it to add a copy of the item when there is room.
  [[nodiscard]] detail::PutItem<T> put(const T& item) { return {shelf_, std::in_place, item}; }
  /// Moves from the item only as it goes in, so a withdrawn wait leaves it with the caller. The
  /// item must therefore last until the wait ends, as a temporary in the `co_await` expression
  /// does.
  [[nodiscard]] detail::PutItem<T> put(T&& item ABSL_ATTRIBUTE_LIFETIME_BOUND)
    requires(!std::is_trivially_copy_constructible_v<T>)
  {
    return {shelf_, std::addressof(item)};
  }

  /// Empty where a script would wait.
  [[nodiscard]] std::optional<T> try_get() {
    if (shelf_->spare_amount() == 0) return std::nullopt;
    std::optional<T> item(shelf_->remove(static_cast<std::size_t>(shelf_->promised())));
    shelf_->add(-1);
    return item;
  }

  /// False where a script would wait, and the item is then not moved from.
  template <class Item = T>
    requires std::is_convertible_v<Item, T>
  bool try_put(Item&& item) {
    if (shelf_->spare_room() == 0) return false;
    shelf_->items.emplace_back(std::forward<Item>(item));
    shelf_->add(1);
    return true;
  }

  /// With the items set aside for scripts that have yet to resume.
  [[nodiscard]] std::size_t size() const { return shelf_->items.size(); }
  [[nodiscard]] std::int64_t capacity() const { return shelf_->capacity(); }
  [[nodiscard]] std::size_t waiting_to_get() const { return shelf_->waiting_to_get(); }
  [[nodiscard]] std::size_t waiting_to_put() const { return shelf_->waiting_to_put(); }

 private:
  std::shared_ptr<detail::Shelf<T>> shelf_;
};

}  // namespace orrery
