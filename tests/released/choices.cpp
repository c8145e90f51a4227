// The random arguments of operations.

#include <algorithm>

#include "released/operations.h"

namespace orrery::released {
namespace {

/// One of the items, mostly a recent one. Those that have ended are dropped as they turn up, unless
/// `keep_stale` says to return one.
template <class Item, class Alive, class KeepStale>
Item pick_living(Dice& dice, std::vector<Item>& items, const Alive& alive,
                 const KeepStale& keep_stale) {
  while (!items.empty()) {
    const std::size_t reach =
        dice.one_in(3) ? std::min<std::size_t>(items.size(), 4) : items.size();
    Item& item = items[items.size() - 1 - dice.below(reach)];
    if (alive(item) || keep_stale()) return item;
    std::swap(item, items.back());
    items.pop_back();
  }
  return {};
}

Clock pick_clock_of(Program& p, const Actor& actor) {
  if (p.dice.one_in(3)) return actor.timers();
  const std::vector<Clock> children = actor.clock().children();
  return children.empty() || p.dice.one_in(2) ? actor.clock() : p.one_of(children);
}

}  // namespace

Time Program::span(int most) {
  const Time whole = setting.unit * (1 + dice.below(most));
  return dice.one_in(6) ? whole + Time(dice.below(setting.unit.count())) : whole;
}

Time Program::delay() {
  const int roll = dice.below(100);
  if (roll < 14) return Time::zero();
  if (roll < 16) return -setting.unit;
  if (roll < 19) return never;
  if (roll >= 23) return span(roll < 35 ? 60 : 8);
  const Time near = span(8);
  return near * (std::int64_t{1} << dice.below(24U));
}

Time Program::time_on(const Clock& clock) {
  return dice.one_in(8) ? clock.now() - span(4) : later(clock.now(), delay());
}

Rate Program::rate() {
  if (dice.one_in(80)) return dice.pick<Rate>({{Rate::max_term, 1}, {1, Rate::max_term}, {1000}});
  if (blunders()) return {-1, 2};
  return dice.pick<Rate>({1, 1, 2, 3, {1, 2}, {1, 3}, {3, 2}, {2, 3}, {7, 5}, {999, 1000}, 0});
}

Priority Program::priority() {
  return dice.one_in(2) ? Priority::normal : static_cast<Priority>(dice.below(7));
}

std::string Program::name() {
  if (setting.crowd > 0 && dice.one_in(2)) {
    return "n" + std::to_string(dice.below(setting.crowd / 8));
  }
  return dice.pick(
      {"ash", "birch", "ash", "hooked", "a name that is too long to be stored inline"});
}

std::string Program::payload() {
  const std::size_t size = dice.below(dice.pick<std::size_t>({1, 9, 34, 101}));
  const std::size_t first = dice.below(std::size_t{26});
  std::string bytes;
  for (std::size_t at = 0; at < size; ++at) bytes += static_cast<char>('a' + (first + at) % 26);
  if (size > 0 && dice.one_in(8)) bytes[size / 2] = dice.pick({'\0', '\xFF'});
  return bytes;
}

Clock Program::clock() {
  if (own_event != nullptr && dice.one_in(3) && own_event->clock().alive()) {
    // A frame clock's own parts are never among these: its callbacks are not given their event.
    return own_event->clock();
  }
  if (world->actors && dice.one_in(2)) {
    if (const Actor actor = pick_actor(*this); actor.alive()) return pick_clock_of(*this, actor);
  }
  if (dice.one_in(4)) return scheduler().root();
  const Clock found = pick_living(
      dice, world->clocks, [](const Clock& each) { return each.alive(); },
      [this] { return blunders(); });
  return found ? found : scheduler().root();
}

Clock Program::zone() {
  for (int tries = 0; tries < 4; ++tries) {
    Clock found = clock();
    const bool owned = world->actors && world->actors->owner(found.pid());
    if (!is_in_stages(found) && (!owned || dice.one_in(8))) return found;
  }
  return scheduler().root();
}

Pid Program::event() {
  if (running.pid && dice.one_in(6)) return running.pid;
  if (subject_command && dice.one_in(6)) return subject_command;
  if (setting.crowd == 0 && dice.one_in(2)) {
    if (const Pid listed = one_of(events_on(clock())).pid) return remember(listed);
  }
  return pick_living(
      dice, world->events,
      [this](Pid pid) { return pid == running.pid || scheduler().remaining(pid); },
      [this] { return dice.one_in(10); });
}

std::vector<EventInfo> Program::events_on(const Clock& clock) const {
  std::vector<EventInfo> events = clock.events();
  if (in_backing_event()) {
    std::erase_if(events, [this](const EventInfo& each) { return each.pid == running.pid; });
  }
  return events;
}

Pid Program::remember(Pid pid) const {
  if (pid) world->events.push_back(pid);
  return pid;
}

}  // namespace orrery::released
