#pragma once

#include <cstdint>

namespace orrery::detail {

/// What a handle keeps of the object that it leads to, such as a scheduler: a place in a table that
/// outlives every object, and which of that place's tenants is meant. Copying one costs nothing.
struct Anchor {
  constexpr Anchor() = default;
  constexpr Anchor(std::uint32_t at, std::uint32_t number) : place(at), tenant(number) {}
  constexpr Anchor(const Anchor&) = default;
  constexpr Anchor& operator=(const Anchor&) = default;
  // Not trivial on purpose. Whether a closure has a destructor can decide which pid is given out
  // next, and runs that are pinned have closures with handles in them.
  constexpr ~Anchor() {}  // NOLINT(*-use-equals-default)

  friend bool operator==(const Anchor&, const Anchor&) = default;

  std::uint32_t place = 0;
  /// Zero in a null handle.
  std::uint32_t tenant = 0;
};

}  // namespace orrery::detail
