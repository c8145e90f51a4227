#include "core/clock_tree.h"

#include <algorithm>
#include <utility>

namespace orrery::core {
namespace {

ORRERY_INLINE Time offer_time(const ClockNode& clock, Time reached, Time already_run) {
  const Time time = std::max(reached, already_run);
  return clock.checked ? clock.checks.from(time) : time;
}

}  // namespace

ClockTree::ClockTree(const EventStore& events) : events_(&events) { reset(1); }

void ClockTree::reset(Index count) {
  scout_.forget();
  nodes_.clear();
  while (nodes_.size() < count) nodes_.grow();
  free_ = no_index;
  root_ = &nodes_[0];
  root_->self = 0;
  root_->reading = Time::zero();
}

Time ClockTree::exact(const ClockNode& clock) const {
  return clock.is_root() ? clock.reading : clock.timebase.local_at(exact(parent_of(clock)));
}

Time ClockTree::convert(const ClockNode& from, Time time, const ClockNode& to) const {
  if (time == never || &from == &to) return time;
  if (within(to, from)) {
    const Time above = convert(from, time, parent_of(to));
    return above == never ? never : to.timebase.project_local(above);
  }
  const ClockNode& parent = parent_of(from);
  if (from.timebase.frozen() && time <= exact(from)) return convert(parent, exact(parent), to);
  return convert(parent, from.timebase.project_parent(time), to);
}

Time ClockTree::due_on(const ClockNode& clock, Time time, const ClockNode& ancestor,
                       Holds holds) const {
  if (&clock == &ancestor) return std::max(time, now(clock));
  const ClockNode& parent = parent_of(clock);
  Timebase timebase = clock.timebase;
  if (holds == Holds::end_now && timebase.stopped && !clock.paused) {
    timebase.set_stopped(exact(parent), false);
  }
  const Time already_run = time < clock.head_time ? now(parent) : clock.already_run;
  return due_on(parent, offer_time(clock, timebase.reaches(time), already_run), ancestor, holds);
}

// Returns whether the parent's queue changed.
ORRERY_INLINE bool ClockTree::offer_once(ClockNode& clock, ClockNode& parent) {
  const Entry& head = top(clock);
  const Time old_head_time = std::exchange(clock.head_time, head.time);
  if (head.time == old_head_time && head.order == clock.offer_order) return false;
  if (head.time < old_head_time) clock.already_run = now(parent);
  const Time time = offer_time(clock, clock.timebase.reaches(head.time), clock.already_run);
  const Order order = time == never ? no_order : head.order;
  if (order == no_order && !clock.offered()) return false;

  clock.stamp += 4;
  if (std::exchange(clock.offer_order, order) != no_order) abandon(parent);
  if (order != no_order) push(parent, {time, order, clock.self | Entry::offer_flag, clock.stamp});
  return true;
}

void ClockTree::offer_upwards(ClockNode* clock) {
  do {
    ClockNode& parent = parent_of(*clock);
    if (!offer_once(*clock, parent)) return;
    clock = &parent;
  } while (offers_now(*clock));
}

void ClockTree::offer_restored(ClockNode& clock) {
  clock.head_time = Time::min();
  offer_once(clock, parent_of(clock));
}

// In a world of many zones no one queue is large enough to look ahead, but a zone's next event is
// known long before the other zones have had their turns.
void ClockTree::scout_zone() {
  const ClockNode& zone = *path_[0];
  if (nodes_.size() < Wheel::large || !zone.offered()) return;
  scout_.visit({&top(*path_[0]), 1});
}

void ClockTree::withdraw(ClockNode& clock) {
  clock.head_time = never;
  if (std::exchange(clock.offer_order, no_order) != no_order) abandon(parent_of(clock));
}

void ClockTree::list_events(const ClockNode& clock, std::vector<Entry>& entries) const {
  const auto first = static_cast<std::ptrdiff_t>(entries.size());
  clock.queue.for_each(liveness(), [&](const Entry& entry) {
    if (!entry.is_offer()) entries.push_back(entry);
  });
  std::sort(entries.begin() + first, entries.end(),
            [](const Entry& a, const Entry& b) { return before(a, b); });
}

int ClockTree::depth(const ClockNode& clock) const {
  return clock.is_root() ? 0 : 1 + depth(parent_of(clock));
}

bool ClockTree::within(const ClockNode& inner, const ClockNode& outer) const {
  return &inner == &outer || (!inner.is_root() && within(parent_of(inner), outer));
}

bool ClockTree::fits_under(ClockNode& clock, const ClockNode& parent) {
  // Heights only ever rise, which keeps a move cheap, so check a refusal against the true one.
  const int room = max_clock_depth - depth(parent) - 1;
  return clock.height <= room || measure(clock) <= room;
}

int ClockTree::measure(ClockNode& clock) {
  int height = 0;
  for_each_child(clock, [&](ClockNode& child) { height = std::max(height, 1 + measure(child)); });
  clock.height = static_cast<std::uint8_t>(height);
  return height;
}

ClockNode& ClockTree::add(ClockNode& parent) {
  if (free_ == no_index) return add_at(nodes_.grow(), parent);
  return add_at(std::exchange(free_, nodes_[free_].parent), parent);
}

ClockNode& ClockTree::add_at(Index index, ClockNode& parent) {
  ClockNode& clock = nodes_[index];
  clock.self = index;
  link(clock, parent);
  return clock;
}

void ClockTree::move(ClockNode& clock, ClockNode& parent) {
  settle();
  ClockNode& old_parent = parent_of(clock);
  clock.timebase.move(exact(old_parent), exact(parent));
  if (clock.checked) clock.checks.align(exact(parent), clock.checks.wait(exact(old_parent)));
  withdraw(clock);
  unlink(clock);
  link(clock, parent);
  offer(old_parent);
  offer(clock);
}

void ClockTree::remove(ClockNode& clock) {
  unlink(clock);
  clock.queue.clear();
  clock.timebase = {};
  clock.reading = ClockNode::not_running;
  clock.head_time = never;
  clock.offer_order = no_order;
  clock.extra = no_index;
  clock.holds = 0;
  clock.height = 0;
  clock.checks = {};
  clock.checked = clock.paused = clock.end_when_drained = clock.indexed = false;
  ++clock.generation;
  give_back(std::exchange(clock.self, no_index));
}

void ClockTree::give_back(Index index) {
  ClockNode& clock = nodes_[index];
  if (clock.generation != retired_generation) clock.parent = std::exchange(free_, index);
}

void ClockTree::link(ClockNode& clock, ClockNode& parent) {
  clock.parent = parent.self;
  clock.next_sibling = no_index;
  clock.previous_sibling = std::exchange(parent.last_child, clock.self);
  const bool only = clock.previous_sibling == no_index;
  (only ? parent.first_child : nodes_[clock.previous_sibling].next_sibling) = clock.self;

  int height = clock.height + 1;
  for (ClockNode* above = &parent; !above->is_root(); above = &parent_of(*above), ++height) {
    above->height =
        static_cast<std::uint8_t>(std::clamp<int>(height, above->height, max_clock_depth));
  }
}

void ClockTree::unlink(ClockNode& clock) {
  ClockNode& parent = parent_of(clock);
  const Index previous = clock.previous_sibling;
  const Index next = clock.next_sibling;
  (previous == no_index ? parent.first_child : nodes_[previous].next_sibling) = next;
  (next == no_index ? parent.last_child : nodes_[next].previous_sibling) = previous;
}

}  // namespace orrery::core
