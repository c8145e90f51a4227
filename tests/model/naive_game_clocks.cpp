#include "model/naive_game_clocks.h"

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <variant>
#include <vector>

namespace orrery::model {
namespace {

bool recurs(const When& when) { return !std::holds_alternative<Date>(when); }

Priority priority_of(const When& when) {
  static const std::map<Every, Priority> rollovers{{Every::minute, Priority::highest},
                                                   {Every::hour, Priority::higher},
                                                   {Every::day, Priority::high},
                                                   {Every::month, Priority::normal},
                                                   {Every::year, Priority::low}};
  const Every* const every = std::get_if<Every>(&when);
  return every == nullptr ? Priority::lower : rollovers.at(*every);
}

std::int64_t certain(std::optional<std::int64_t> second) {
  if (!second) throw std::logic_error("the naive calendar has lost a date that it had");
  return *second;
}

}  // namespace

std::int64_t NaiveGameClocks::Game::second_at(Micros time) const {
  return known_second + divide_down(time - known_time, one_second);
}

Micros NaiveGameClocks::Game::time_of(std::int64_t second) const {
  return known_time + (second - known_second) * one_second;
}

void NaiveGameClocks::add(int id, int parent, const GameSpec& spec) {
  clocks_.add_clock(id, parent, {.rate = spec.rate});
  NaiveCalendar calendar(spec.calendar);
  const std::int64_t start = certain(calendar.second_of(spec.start));
  games_.emplace(id, Game{id, std::move(calendar), start});
}

std::int64_t NaiveGameClocks::present(const Game& game) const {
  return game.second_at(clocks_.now(game.clock));
}

Micros NaiveGameClocks::delay_to(const Game& game, std::int64_t second) const {
  return game.time_of(second) - clocks_.now(game.clock);
}

Date NaiveGameClocks::date(int id) {
  return games_.at(id).calendar.date_at(present(games_.at(id)));
}

int NaiveGameClocks::weekday(int id) {
  return games_.at(id).calendar.weekday_at(present(games_.at(id)));
}

bool NaiveGameClocks::on(int id, int schedule, const When& when, std::optional<Priority> priority) {
  Game& game = games_.at(id);
  const std::optional<std::int64_t> first = recurs(when)
                                                ? game.calendar.next(when, present(game))
                                                : game.calendar.second_of(std::get<Date>(when));
  if (!first) return false;
  game.schedules[schedule] = when;
  return clocks_.schedule(schedule, id,
                          {delay_to(game, *first), priority.value_or(priority_of(when))},
                          [this, &game, schedule] { fire(game, schedule); });
}

void NaiveGameClocks::fire(Game& game, int schedule) {
  const When& when = game.schedules.at(schedule);
  if (recurs(when)) {
    const std::int64_t next = certain(game.calendar.next(when, present(game)));
    clocks_.reschedule(schedule, delay_to(game, next), {});
  }
  listener_.on_date(schedule, date(game.clock));
}

std::int64_t NaiveGameClocks::awaited(Game& game, int schedule) const {
  const When& when = game.schedules.at(schedule);
  if (!recurs(when)) return certain(game.calendar.second_of(std::get<Date>(when)));
  const Micros due = clocks_.due(schedule);
  return due == forever ? certain(game.calendar.next(when, present(game))) : game.second_at(due);
}

// Empty if the schedule is to be cancelled.
std::optional<std::int64_t> NaiveGameClocks::awaited_after_setting(
    Game& game, int schedule, std::int64_t second, const SetDateOptions& options) const {
  const When& when = game.schedules.at(schedule);
  const std::int64_t before = awaited(game, schedule);
  if (second < present(game)) {
    return options.repeat && recurs(when) ? game.calendar.next(when, second) : before;
  }
  if (before >= second) return before;
  if (options.if_skipped == IfSkipped::run_once) {
    return recurs(when) ? std::max(before, game.calendar.last(when, second).value_or(before))
                        : before;
  }
  return recurs(when) ? game.calendar.next(when, second - 1) : std::nullopt;
}

bool NaiveGameClocks::set_date(int id, const Date& date, const SetDateOptions& options) {
  Game& game = games_.at(id);
  const std::optional<std::int64_t> second = game.calendar.second_of(date);
  if (!second) return false;
  if (*second == present(game)) return true;
  if (*second > present(game) && options.if_skipped == IfSkipped::run_each) {
    return clocks_.jump(id, std::max<Micros>(game.time_of(*second) - clocks_.exact(id), 0));
  }

  std::vector<std::pair<std::int64_t, int>> kept;
  std::vector<int> dropped;
  for (const auto& [schedule, when] : game.schedules) {
    if (!clocks_.remaining(schedule)) continue;
    if (const auto next = awaited_after_setting(game, schedule, *second, options)) {
      kept.emplace_back(*next, schedule);
    } else {
      dropped.push_back(schedule);
    }
  }
  game.known_second = *second;
  game.known_time = clocks_.now(id);
  std::ranges::sort(kept);
  for (const auto& [next, schedule] : kept) clocks_.reschedule(schedule, delay_to(game, next), {});
  for (const int schedule : dropped) clocks_.cancel(schedule);
  return true;
}

}  // namespace orrery::model
