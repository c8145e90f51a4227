#pragma once

// Every compiler built-in and attribute that the kernel uses. None changes a result.

#include <cstddef>

#if defined(__GNUC__)
#define ORRERY_INLINE __attribute__((always_inline)) inline
#define ORRERY_NOINLINE __attribute__((noinline))
#else
#define ORRERY_INLINE inline
#define ORRERY_NOINLINE
#endif

namespace orrery::support {

ORRERY_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
  // Without this, GCC finds that a function which only prefetches has no effect, and drops its
  // calls.
  __asm__ volatile("");
#endif
}

ORRERY_INLINE void prefetch(const void* address, std::size_t bytes) {
  for (std::size_t offset = 0; offset < bytes; offset += 64) {
    prefetch(static_cast<const std::byte*>(address) + offset);
  }
}

}  // namespace orrery::support
