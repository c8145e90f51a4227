#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "queue/bucket.h"
#include "queue/entry.h"

namespace orrery::queue {

/// The largest bucket that `sort_into` takes: it and its copy fit the second-level cache.
inline constexpr std::size_t most_sortable = 2048;

/// Empties a bucket into `sorted`, which has its size, in firing order. It takes linear time when
/// the times are spread out and ties arrived in order, as they mostly do.
void sort_into(Bucket& bucket, std::span<Entry> sorted, ChunkPool& pool);

/// Sorts a bucket of any size whose entries all have one time. If memory runs out, it is unchanged.
void sort_instant(Bucket& bucket, ChunkPool& pool, std::vector<Entry>& scratch);

}  // namespace orrery::queue
