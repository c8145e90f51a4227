#pragma once

// This program replaces operator new, to count allocations and to make them fail.

#include <cstddef>
#include <cstdint>

namespace orrery::test {

struct Heap {
  /// These count the calls that fail too.
  std::size_t allocations = 0;
  std::size_t bytes = 0;
  /// The allocations with these numbers, from 0 and both included, throw `std::bad_alloc`.
  std::size_t first_to_fail = SIZE_MAX;
  std::size_t last_to_fail = SIZE_MAX;
};

Heap& heap();

}  // namespace orrery::test
