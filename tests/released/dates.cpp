// Schedules on a game clock, and changes of its date.

#include <algorithm>

#include "released/operations.h"

namespace orrery::released {
namespace {

constexpr std::int64_t seconds_in_minute = 60;

/// Mostly a few minutes ahead.
Date pick_date(Program& p) {
  const GameClock& game = *p.world->game;
  const std::int64_t reach = seconds_in_minute * p.dice.pick({8, 8, 8, 200, 5000});
  const std::int64_t seconds = p.dice.below(reach) - reach / 4;
  Date date = game.calendar().to_date(game.calendar().to_seconds(game.date()) + seconds);
  if (p.dice.one_in(2)) date.second = 0;
  return date;
}

template <class W>
Pid schedule_by_date(Program& p, W&& work, std::string_view kind = {}) {
  const When when = pick_when(p);
  const std::string name = p.dice.one_in(2) ? p.name() : "";
  ScheduleOptions options{.name = name,
                          .if_exists = pick_if_exists(p, name.empty() ? kind : name),
                          .transient = pick_transient(p, kind.empty())};
  if (options.if_exists == IfExists::extend && !p.blunders()) options.if_exists = IfExists::add;
  if (p.dice.one_in(4)) options.priority = p.priority();
  options.on_cancel = pick_hook(p, options.transient);
  return p.world->game->on(when, std::forward<W>(work), options);
}

void add_schedule(Program& p) {
  const Clock clock = p.world->game->clock();
  if (!clock || (!clock.alive() && !p.blunders())) return;
  const int id = ++p.last_id;
  Pid pid;
  if (p.setting.closures == Closures::none || p.dice.one_in(2)) {
    const std::string_view kind = pick_kind(p);
    const std::string payload = p.payload();
    pid = schedule_by_date(p, Kind{kind, payload}, kind);
  } else if (p.dice.one_in(3)) {
    pid = schedule_by_date(p, Keepsake(p, id));
  } else {
    pid = schedule_by_date(p, [&p, id](const Date& date) {
      p.called("on_date", id, date, p.world->game->date());
      p.maybe_throw();
    });
  }
  p.note("schedule_by_date", id, p.remember(pid));
}

void change_date(Program& p) {
  const Date date = pick_date(p);
  const SetDateOptions options{.if_skipped = static_cast<IfSkipped>(p.dice.below(3)),
                               .repeat = p.dice.one_in(2)};
  p.note("set_date", date, options.if_skipped, options.repeat,
         p.world->game->set_date(date, options));
}

void ask_date(Program& p) {
  const GameClock& game = *p.world->game;
  const Date date = pick_date(p);
  p.note("date", game.date(), game.clock(), date, game.time_of(date));
}

void run_until_date(Program& p) {
  const Date date = pick_date(p);
  const RunResult result = p.world->game->run_until(date, pick_run_options(p));
  p.note("run_until_date", date, result, p.scheduler().now());
}

void renew_game_clock(Program& p) {
  if (p.world->game->clock().alive() && !p.dice.one_in(10)) return;
  // The hooks and destructors that this causes would find no game clock to use.
  p.fuel = 0;
  p.note("renew_game_clock");
  p.world->game = nullptr;
  open_game_clock(p);
}

}  // namespace

void open_game_clock(Program& p) {
  // A game minute lasts two units, and a new year is near.
  const Rate rate(seconds_in_minute * 500'000, p.setting.unit.count());
  p.world->game = std::make_unique<GameClock>(
      p.zone(), GameClockOptions{.start = {1, 12, 31, 23, 40}, .rate = rate});
  if (const Clock clock = p.world->game->clock()) p.world->clocks.push_back(clock);
}

When pick_when(Program& p) {
  switch (p.dice.below(6)) {
    case 0:
    case 1:
      return pick_date(p);
    case 2:
      return DatePattern{.minute = p.dice.below(60)};
    case 3:
      return static_cast<Every>(p.dice.below(9));
    default:
      return Every::minute;
  }
}

Menu date_operations() {
  return {{14, add_schedule},
          {5, change_date},
          {3, ask_date},
          {2, run_until_date, From::outside},
          {4, renew_game_clock, From::outside}};
}

}  // namespace orrery::released
