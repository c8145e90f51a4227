// The naive tree of clocks: their times and their offers.

#include "model/naive_clocks.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace orrery::model {
namespace {

Micros saturate(absl::int128 time) { return time >= forever ? forever : static_cast<Micros>(time); }

absl::int128 divide_up(absl::int128 dividend, absl::int128 divisor) {
  // Division rounds towards zero, which is up for a negative quotient.
  return dividend > 0 ? (dividend + divisor - 1) / divisor : dividend / divisor;
}

Ratio lowest_terms(Ratio rate) {
  const int common = std::gcd(rate.num, rate.den);
  return {rate.num / common, rate.den / common};
}

}  // namespace

Micros after(Micros time, Micros delay) {
  return saturate(absl::int128(time) + std::max<Micros>(delay, 0));
}

NaiveClocks::NaiveClocks(Listener& listener) : listener_(listener), root_(clocks_[root_id]) {}

bool NaiveClocks::add_clock(int id, int parent, const ClockSpec& spec) {
  if (!has_clock(parent)) return false;
  Clock& clock = clocks_[id];
  clock.id = id;
  clock.parent = &clocks_.at(parent);
  clock.parent->children.push_back(&clock);
  clock.rate = lowest_terms(spec.rate);
  clock.exact = spec.start;
  clock.fractions = absl::int128(spec.start) * clock.rate.den;
  clock.check_every = spec.check_every;
  clock.check_zero = clock.last_change = clock.parent_seen = clock.parent->exact;
  clock.end_when_drained = spec.end_when_drained;
  return true;
}

NaiveClocks::Clock* NaiveClocks::changeable(int id) {
  return id != root_id && has_clock(id) ? &clocks_.at(id) : nullptr;
}

bool NaiveClocks::set_rate(int id, Ratio rate) {
  Clock* const clock = changeable(id);
  if (clock == nullptr) return false;
  const auto [num, den] = lowest_terms(rate);
  if (num == clock->rate.num && (num == 0 || den == clock->rate.den)) return true;
  clock->rate.num = num;
  if (num != 0) {
    clock->fractions = clock->fractions * den / clock->rate.den;
    clock->rate.den = den;
  }
  clock->last_change = clock->parent->exact;
  return rescan();
}

bool NaiveClocks::set_paused(int id, bool paused) {
  Clock* const clock = changeable(id);
  if (clock == nullptr) return false;
  const bool was_paused = std::exchange(clock->paused, paused);
  rescan();
  if (paused && !was_paused && clock->on_pause) clock->on_pause();
  return true;
}

bool NaiveClocks::jump(int id, Micros distance) {
  Clock* const clock = changeable(id);
  if (clock == nullptr) return false;
  if (distance == 0) return true;
  clock->fractions += absl::int128(distance) * clock->rate.den;
  clock->last_change = clock->parent->exact;
  pass_time_down(root_);
  return rescan();
}

bool NaiveClocks::move(int id, int parent) {
  Clock* const clock = changeable(id);
  if (clock == nullptr || !has_clock(parent) || within(parent, id)) return false;
  Clock& from = *clock->parent;
  Clock& to = clocks_.at(parent);
  if (&from == &to) return true;
  // It leaves and then arrives, so a clock above both places can have nothing due in between.
  std::erase(from.children, clock);
  rescan();
  to.children.push_back(clock);
  clock->parent = &to;
  clock->check_zero += absl::int128(to.exact) - from.exact;
  clock->already_run = clock->last_change = clock->parent_seen = to.exact;
  rescan();
  end_if_drained(from.id);
  return true;
}

Micros NaiveClocks::now(int id) const { return has_clock(id) ? clocks_.at(id).now() : 0; }

bool NaiveClocks::is_empty(int id) const {
  return clocks_.at(id).events.empty() && clocks_.at(id).children.empty();
}

bool NaiveClocks::within(int id, int ancestor) const {
  return id == ancestor || (id != root_id && within(parent_of(id), ancestor));
}

bool NaiveClocks::is_held(int id) const {
  return std::ranges::any_of(holds_, [&](const auto& hold) { return hold.second == id; });
}

void NaiveClocks::pass_time_down(Clock& clock) {
  for (Clock* const child : clock.children) {
    const Micros passed = clock.exact - std::exchange(child->parent_seen, clock.exact);
    if (!child->stopped) child->fractions += absl::int128(passed) * child->rate.num;
    child->exact = saturate(child->fractions / child->rate.den);
    pass_time_down(*child);
  }
}

NaiveClocks::Place NaiveClocks::offer(const Clock& clock) {
  Place place = clock.first;
  if (place.time == forever || clock.stopped || clock.rate.num == 0) return {};
  const absl::int128 missing = absl::int128(place.time) * clock.rate.den - clock.fractions;
  absl::int128 time = std::max<absl::int128>(clock.parent_seen + divide_up(missing, clock.rate.num),
                                             std::max(clock.last_change, clock.already_run));
  if (clock.check_every > 0) {
    time = clock.check_zero +
           divide_up(time - clock.check_zero, clock.check_every) * clock.check_every;
  }
  place.time = saturate(time);
  return place;
}

void NaiveClocks::scan(Clock& clock) {
  Place first;
  for (const Event* const event : clock.events) {
    if (!event->queued || event->due > first.time) continue;
    first = std::min(first,
                     {event->due, -static_cast<int>(event->priority), event->sequence, event->id});
  }
  for (Clock* const child : clock.children) {
    scan(*child);
    first = std::min(first, offer(*child));
  }
  const Place before = std::exchange(clock.first, first);
  if (&clock == &root_) return;

  // What jumps the queue cannot be offered in the parent's past.
  if (first.time < before.time) clock.already_run = clock.parent->now();
  const bool stopped = clock.paused || is_held(clock.id);
  if (std::exchange(clock.stopped, stopped) != stopped) clock.last_change = clock.parent->exact;
}

bool NaiveClocks::rescan() {
  scan(root_);
  return true;
}

bool NaiveClocks::cancel_clock(int id) {
  Clock* const clock = changeable(id);
  if (clock != nullptr) end_clock(*clock, false);
  return clock != nullptr;
}

void NaiveClocks::when_ended(int id, std::function<void(bool)> hook) {
  clocks_.at(id).on_end = std::move(hook);
}

void NaiveClocks::erase_clock(Clock& clock) {
  while (!clock.children.empty()) erase_clock(*clock.children.back());
  while (!clock.events.empty()) erase_event(clock.events.back()->id);
  std::erase_if(holds_, [&](const auto& hold) { return hold.second == clock.id; });
  std::erase(clock.parent->children, &clock);
  clocks_.erase(clocks_.find(clock.id));
}

void NaiveClocks::end_clock(Clock& clock, bool drained) {
  const int parent = clock.parent->id;
  const std::function<void(bool)> hook = clock.on_end;
  erase_clock(clock);
  rescan();
  end_if_drained(parent);
  if (hook) hook(drained);
}

void NaiveClocks::end_if_drained(int id) {
  Clock* const clock = changeable(id);
  const bool in_use = running_ && running_->clock == id;
  if (clock != nullptr && clock->end_when_drained && !in_use && is_empty(id)) {
    end_clock(*clock, true);
  }
}

}  // namespace orrery::model
