#pragma once

#include "model/naive_actors.h"
#include "model/naive_clocks.h"
#include "model/naive_game_clocks.h"
#include "model/world.h"

namespace orrery::model {

/// The model. It shares no code with the kernel, and is never saved.
class NaiveWorld final : public World {
 public:
  NaiveWorld(Listener& listener, const ActorRules& rules)
      : clocks_(listener), actors_(clocks_, listener, rules), games_(clocks_, listener) {}

  ClockLayer& clocks() override { return clocks_; }
  ActorLayer& actors() override { return actors_; }
  CalendarLayer& calendars() override { return games_; }

  std::size_t run_until(Micros end, std::size_t budget) override {
    return clocks_.run_until(end, budget);
  }
  void rest() override {}
  [[nodiscard]] Micros next_due() const override { return clocks_.next_due(); }
  [[nodiscard]] std::size_t pending() const override {
    return clocks_.pending() + actors_.parked();
  }

 private:
  NaiveClocks clocks_;
  NaiveActors actors_;
  NaiveGameClocks games_;
};

}  // namespace orrery::model
