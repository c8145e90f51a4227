// Many events or clocks at once, since a queue changes its form as it grows.

#include "released/operations.h"

namespace orrery::released {
namespace {

constexpr int largest_small_crowd = 300;

/// What the members of one crowd have in common.
struct Crowd {
  enum class Work : std::uint8_t { bare, named, mixed };

  Work work = Work::bare;
  /// Delays are multiples of `grain`, fewer than `spread`.
  Time grain{};
  int spread = 0;
};

Crowd pick_crowd(Program& p) {
  return {.work = static_cast<Crowd::Work>(p.dice.below(3)),
          .grain = p.dice.pick({Time(1), p.setting.unit, p.setting.unit}),
          .spread = p.dice.pick({2, 40, 300, 5000, 1'000'000})};
}

void add_member(Program& p, const Crowd& crowd, const Clock& clock) {
  if (crowd.work == Crowd::Work::mixed) {
    schedule_on(p, clock);
    return;
  }
  const Time delay = crowd.grain * p.dice.below(crowd.spread);
  const std::string name = crowd.work == Crowd::Work::named ? p.name() : "";
  const auto closure = [&p, id = ++p.last_id](Event& event) { on_event(p, event, id); };
  Pid pid;
  if (p.setting.closures != Closures::any) {
    pid = clock.after(delay, Kind{pick_kind(p)}, {.name = name});
  } else if (name.empty()) {
    pid = clock.after(delay, closure);
  } else {
    pid = clock.after(delay, closure, {.name = name});
  }
  p.note("member", p.remember(pid));
}

void add_events(Program& p, const Clock& clock, int count) {
  const Crowd crowd = pick_crowd(p);
  for (; count > 0 && clock.alive(); --count) add_member(p, crowd, clock);
}

void add_clocks(Program& p, const Clock& parent, int count) {
  const Crowd crowd = pick_crowd(p);
  for (; count > 0 && parent.alive(); --count) {
    if (const Clock child = add_clock_to(p, parent)) add_member(p, crowd, child);
  }
}

/// Nests clocks so deeply that some additions, moves and imports reach the limit.
void add_tower(Program& p) {
  if (!p.dice.one_in(4)) return;
  Clock clock = p.zone();
  for (int floors = max_clock_depth / 2 + p.dice.below(70); floors > 0 && clock.alive(); --floors) {
    clock = clock.add_clock({.end_when_drained = p.dice.one_in(2)});
    if (clock && floors % 20 == 1) p.world->clocks.push_back(clock);
  }
  p.note("tower", clock);
  if (clock) schedule_on(p, clock);
}

void thin_crowd(Program& p) {
  const Clock clock = p.clock();
  const int count = p.dice.below(p.setting.crowd / 2);
  p.note("thin_crowd", count);
  for (int each = 0; each < count; ++each) {
    const int roll = p.dice.below(100);
    if (roll < 70) {
      cancel_event(p, p.event());
    } else if (roll < 90) {
      reschedule_event(p, p.event());
    } else if (p.dice.below(p.setting.crowd) < largest_small_crowd) {
      const std::string name = p.name();
      roll < 98 ? p.note("find", clock, name, clock.find(name)) : cancel_named(p, clock, name);
    }
  }
}

}  // namespace

void add_crowd(Program& p, bool of_clocks) {
  const int most = p.setting.crowd;
  const bool huge = most > largest_small_crowd;
  const int least = huge ? most * 9 / 20 : most / 6;
  const int count = least + p.dice.below(most - least + 1);
  const Clock clock = p.dice.one_in(3) ? p.scheduler().root() : p.zone();
  if (of_clocks) {
    p.note(huge ? "huge_crowd_of_clocks" : "crowd_of_clocks", clock, count);
    add_clocks(p, clock, count);
  } else if (!huge && p.dice.one_in(6)) {
    p.note("crowded_clocks", clock);
    for (int clocks = 0; clocks < 20 && clock.alive(); ++clocks) {
      add_events(p, add_clock_to(p, clock), 40);
    }
  } else {
    p.note(huge ? "huge_crowd" : "crowd", clock, count);
    add_events(p, clock, count);
  }
}

Menu crowd_operations() {
  const auto add_small_crowd = [](Program& p) {
    if (p.setting.crowd <= largest_small_crowd) add_crowd(p, p.dice.one_in(6));
  };
  return {{2, add_small_crowd, From::outside},
          {1, add_tower, From::outside},
          {3, thin_crowd, From::outside}};
}

}  // namespace orrery::released
