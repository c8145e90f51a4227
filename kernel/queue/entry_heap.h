#pragma once

#include <bit>
#include <boost/heap/priority_queue.hpp>
#include <cstddef>
#include <iterator>
#include <vector>

#include "queue/entry.h"

namespace orrery::queue {

struct RunsLater {
  bool operator()(const Entry& left, const Entry& right) const { return before(right, left); }
};

using EntryHeap = boost::heap::priority_queue<Entry, boost::heap::compare<RunsLater>>;

/// As `assign`, but growing by doubling, so that a slowly rising size does not keep allocating.
template <class Iterator>
void copy_to(std::vector<Entry>& scratch, Iterator first, Iterator last) {
  scratch.clear();
  scratch.reserve(std::bit_ceil(static_cast<std::size_t>(std::distance(first, last)) | 255U));
  scratch.insert(scratch.end(), first, last);
}

/// Keeps the entries that are `live`. Boost's heap cannot erase in place.
template <class Live>
void filter(EntryHeap& heap, std::vector<Entry>& scratch, const Live& live) {
  copy_to(scratch, heap.begin(), heap.end());
  heap.clear();
  for (const Entry& entry : scratch) {
    if (live(entry)) heap.push(entry);
  }
}

}  // namespace orrery::queue
