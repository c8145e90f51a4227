#pragma once

// The typed halves of `any` and `all`.

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "orrery/detail/wait.h"

namespace orrery::detail {

/// The wait's result, with `std::monostate` for none.
template <class W>
auto take_value(W& wait) {
  if constexpr (std::is_void_v<decltype(wait.take())>) {
    wait.take();
    return std::monostate();
  } else {
    return wait.take();
  }
}

template <class W>
using ValueOf = decltype(take_value(std::declval<W&>()));

template <Group::Needs Need, class... Waits>
class TupleGroup final : public Group {
 public:
  explicit TupleGroup(Waits... waits) : Group(Need), waits_(std::move(waits)...) {}

  auto take() {
    if constexpr (Need == Needs::any) {
      return take_winner<0>();
    } else {
      // Braces take them from left to right.
      return std::apply(
          [](Waits&... waits) { return std::tuple<ValueOf<Waits>...>{take_value(waits)...}; },
          waits_);
    }
  }

 private:
  using Winner = std::variant<ValueOf<Waits>...>;

  template <std::size_t Position>
  Winner take_winner() {
    if constexpr (Position + 1 < sizeof...(Waits)) {
      if (winner() != Position) return take_winner<Position + 1>();
    }
    return Winner(std::in_place_index<Position>, take_value(std::get<Position>(waits_)));
  }

  [[nodiscard]] std::size_t size() const override { return sizeof...(Waits); }
  Wait& operand(std::size_t position) override {
    const auto list = [](Waits&... waits) {
      return std::array<Wait*, sizeof...(Waits)>{&waits...};
    };
    return *std::apply(list, waits_)[position];
  }

  std::tuple<Waits...> waits_;
};

template <Group::Needs Need, class W>
class VectorGroup final : public Group {
 public:
  template <class A>
  explicit VectorGroup(std::vector<A>&& awaitables) : Group(Need) {
    waits_.reserve(awaitables.size());
    for (A& awaitable : awaitables) waits_.push_back(as_wait(std::move(awaitable)));
  }

  auto take() {
    if constexpr (Need == Needs::any) {
      return std::pair<std::size_t, ValueOf<W>>(winner(), take_value(waits_[winner()]));
    } else {
      std::vector<ValueOf<W>> values;
      values.reserve(waits_.size());
      for (W& wait : waits_) values.push_back(take_value(wait));
      return values;
    }
  }

 private:
  [[nodiscard]] std::size_t size() const override { return waits_.size(); }
  Wait& operand(std::size_t position) override { return waits_[position]; }

  std::vector<W> waits_;
};

}  // namespace orrery::detail
