#pragma once

#include <malloc.h>

namespace bench {

/// What the allocator has handed out, used or not.
inline double heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

}  // namespace bench
