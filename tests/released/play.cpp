#include "released/play.h"

#include <utility>

#include "released/operations.h"

namespace orrery::released {
namespace {

constexpr int small_crowd = 300;
constexpr int huge_crowd = 20'000;
/// Two seeds in this many have a huge crowd: one of events, and the next of clocks.
constexpr std::uint64_t huge_period = 200;
constexpr std::uint64_t first_huge_seed = 98;

Closures pick_closures(Theme theme, Dice& dice) {
  switch (theme) {
    case Theme::core:
      return Closures::any;
    case Theme::saves:
      return dice.pick({Closures::none, Closures::none, Closures::transient});
    case Theme::actors:
      return dice.pick({Closures::none, Closures::transient, Closures::any});
    case Theme::layers:
      break;
  }
  return dice.pick({Closures::none, Closures::transient, Closures::transient, Closures::any,
                    Closures::any, Closures::any});
}

Setting pick_setting(Theme theme, std::uint64_t seed, Dice& dice) {
  Setting setting{.theme = theme,
                  .seed = dice.below(~std::uint64_t{0}),
                  .unit = Time(dice.pick({1, 10, 1000, 1'000'000})),
                  .eagerness = dice.pick({10, 30, 45, 60}),
                  .closures = pick_closures(theme, dice),
                  .observed = dice.one_in(2),
                  .runaway = dice.one_in(16),
                  .queue_cap = dice.pick<std::size_t>({1, 3, 5, 32}),
                  .sleepers = dice.one_in(4)};
  if (setting.has_layers()) {
    setting.unit = Time(dice.pick({1000, 10'000}));
    setting.observed = true;
  } else if (dice.one_in(5)) {
    setting.shuffle_ties = seed;
  }
  if (!setting.has_actors() && dice.one_in(6)) setting.crowd = small_crowd;
  if (!setting.has_actors() && seed % huge_period / 2 == first_huge_seed / 2) {
    setting.crowd = huge_crowd;
  }
  return setting;
}

/// Each seed favours some operations, so that it reaches states which an even mix would not.
Menu pick_menu(const Setting& setting, Dice& dice) {
  Menu menu;
  const auto add = [&](int share, const Menu& operations) {
    for (Operation operation : operations) {
      operation.weight *= share * dice.pick({1, 3, 3, 3, 8});
      menu.push_back(operation);
    }
  };
  const int core_share = setting.has_actors() ? 1 : 4;
  add(core_share, event_operations());
  add(core_share, clock_operations());
  add(core_share, query_operations());
  add(setting.has_actors() ? 8 : 5, run_operations());
  add(setting.closures == Closures::any ? 1 : 4, save_operations());
  if (setting.crowd > 0) add(4, crowd_operations());
  if (setting.has_actors()) add(setting.has_layers() ? 1 : 4, actor_operations());
  if (setting.has_layers()) {
    add(3, date_operations());
    add(3, script_operations());
    add(3, frame_operations());
  }
  return menu;
}

void note_tree(Program& p, const Clock& clock) {
  p.note("left", clock, clock.now(), clock.events());
  for (const Clock& child : clock.children()) note_tree(p, child);
}

/// Notes all that is left, since a difference may not have had time to show.
void finish(Program& p) {
  p.fuel = 0;
  note_tree(p, p.scheduler().root());
  if (!p.world->actors) return;
  const std::vector<Actor> actors = p.world->actors->all();
  for (const Actor& actor : actors) p.note("left_queue", actor, queue_of(p, actor));
  // Scripts that await commands would be woken in an order that is not promised.
  if (p.setting.has_layers()) return;
  p.world->actors = nullptr;
  p.note("without_actors", p.scheduler().pending(), p.scheduler().root().children());
  for (const Actor& actor : actors) p.note("gone", actor.alive(), actor.queue(), actor.submit(""));
}

}  // namespace

Summary play(Theme theme, std::uint64_t seed, std::ostream* lines) {
  Dice dice(seed * 4 + static_cast<std::uint64_t>(theme));
  const Setting setting = pick_setting(theme, seed, dice);
  Program p(setting, pick_menu(setting, dice), lines);
  p.note("seed", seed, setting.unit, setting.closures, setting.crowd, setting.shuffle_ties);
  p.replace_world();
  if (setting.runaway) run_away(p);
  for (int clocks = dice.below(4); clocks > 0; --clocks) add_clock_to(p, p.zone());
  for (int actors = setting.has_actors() ? 3 : 0; actors > 0; --actors) add_actor(p);
  if (setting.crowd > 0) add_crowd(p, seed % 2 == 1);
  for (int steps = setting.crowd == huge_crowd ? 120 : 200; steps > 0; --steps) p.step();
  finish(p);
  return p.transcript.summary();
}

}  // namespace orrery::released
