#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "model/naive_calendar.h"
#include "model/naive_clocks.h"
#include "model/world.h"

namespace orrery::model {

/// The game clocks of docs/calendars.md on the naive clocks.
class NaiveGameClocks final : public CalendarLayer {
 public:
  NaiveGameClocks(NaiveClocks& clocks, Listener& listener) : clocks_(clocks), listener_(listener) {}

  void add(int id, int parent, const GameSpec& spec) override;
  bool on(int id, int schedule, const When& when, std::optional<Priority> priority) override;
  bool set_date(int id, const Date& date, const SetDateOptions& options) override;
  [[nodiscard]] Date date(int id) override;
  [[nodiscard]] int weekday(int id) override;

 private:
  struct Game {
    int clock = 0;
    NaiveCalendar calendar;
    /// A second of the calendar, and what the clock read when it began.
    std::int64_t known_second = 0;
    Micros known_time = 0;
    /// Oldest first, with those that have ended.
    std::map<int, When> schedules{};

    [[nodiscard]] std::int64_t second_at(Micros time) const;
    [[nodiscard]] Micros time_of(std::int64_t second) const;
  };

  [[nodiscard]] std::int64_t present(const Game& game) const;
  [[nodiscard]] Micros delay_to(const Game& game, std::int64_t second) const;
  std::int64_t awaited(Game& game, int schedule) const;
  std::optional<std::int64_t> awaited_after_setting(Game& game, int schedule, std::int64_t second,
                                                    const SetDateOptions& options) const;
  void fire(Game& game, int schedule);

  NaiveClocks& clocks_;
  Listener& listener_;
  std::map<int, Game> games_;
};

}  // namespace orrery::model
