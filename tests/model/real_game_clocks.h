#pragma once

#include <map>
#include <memory>
#include <optional>

#include "model/real_clocks.h"
#include "model/world.h"
#include "orrery/game_clock.h"

namespace orrery::model {

/// Some `GameClock`s as a `CalendarLayer`.
class RealGameClocks final : public CalendarLayer {
 public:
  RealGameClocks(RealClocks& clocks, Listener& listener) : clocks_(clocks), listener_(listener) {}

  /// Makes each game clock again in the clocks' fresh scheduler, ready for a load.
  void reboot();

  void add(int id, int parent, const GameSpec& spec) override;
  bool on(int id, int schedule, const When& when, std::optional<Priority> priority) override;
  bool set_date(int id, const Date& date, const SetDateOptions& options) override {
    return games_.at(id)->set_date(date, options).ok();
  }
  [[nodiscard]] Date date(int id) override { return games_.at(id)->date(); }
  [[nodiscard]] int weekday(int id) override {
    return games_.at(id)->calendar().weekday(date(id)).number;
  }

 private:
  RealClocks& clocks_;
  Listener& listener_;
  std::map<int, std::unique_ptr<GameClock>> games_;
};

}  // namespace orrery::model
