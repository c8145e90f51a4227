#pragma once

#include <boost/heap/priority_queue.hpp>
#include <vector>

#include "core/entry.h"

namespace orrery::core {

struct RunsLater {
  bool operator()(const Entry& left, const Entry& right) const { return before(right, left); }
};

using EntryHeap = boost::heap::priority_queue<Entry, boost::heap::compare<RunsLater>>;

/// Keeps the entries that are `live`. Boost's heap cannot erase in place.
template <class Live>
void filter(EntryHeap& heap, std::vector<Entry>& scratch, const Live& live) {
  scratch.assign(heap.begin(), heap.end());
  heap.clear();
  for (const Entry& entry : scratch) {
    if (live(entry)) heap.push(entry);
  }
}

}  // namespace orrery::core
