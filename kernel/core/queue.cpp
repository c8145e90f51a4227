#include "core/queue.h"

#include <utility>

namespace orrery::core {

void Queue::push_to_heap(Time time, Order order, Index target, std::uint32_t stamp,
                         QueueMemory& memory) {
  Entry entry{time, order, target, stamp};
  if (before(entry, first_)) std::swap(entry, first_);
  heap_.push(entry);
  if (++small_size_ < (memory.wheels < cheap_wheels ? wheel_from : costly_wheel_from)) return;
  wheel_ = std::make_unique<Wheel>(memory);
  while (small_size_ > 0) {
    wheel_->push(first_);
    if (--small_size_ > 0) pop_from_heap();
  }
  first_ = no_entry;
  heap_ = EntryHeap();
}

void Queue::pop_from_heap() {
  first_ = heap_.top();
  heap_.pop();
}

void Queue::clear() {
  wheel_.reset();
  small_size_ = 0;
  dead_ = 0;
  first_ = no_entry;
  heap_.clear();
}

}  // namespace orrery::core
