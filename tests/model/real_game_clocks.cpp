#include "model/real_game_clocks.h"

#include <string>

#include "orrery/bytes.h"

namespace orrery::model {
namespace {

std::string game_name(int id) { return "game-" + std::to_string(id); }

}  // namespace

void RealGameClocks::reboot() {
  clocks_.scheduler().define_kind("date", [this](Event& event) {
    int id = 0;
    int schedule = 0;
    if (unpack(event.payload(), id, schedule).ok()) listener_.on_date(schedule, date(id));
  });
  // The date, the rate and the parent must all come from the save.
  for (auto& [id, game] : games_) {
    game = std::make_unique<GameClock>(
        clocks_.scheduler().root(),
        GameClockOptions{.name = game_name(id), .calendar = game->calendar()});
  }
}

void RealGameClocks::add(int id, int parent, const GameSpec& spec) {
  games_[id] = std::make_unique<GameClock>(
      clocks_.find(parent), GameClockOptions{.name = game_name(id),
                                             .calendar = Calendar::create(spec.calendar).value(),
                                             .start = spec.start,
                                             .rate = Rate(spec.rate.num, spec.rate.den)});
  clocks_.clock_pids.set(id, games_[id]->clock().pid());
}

bool RealGameClocks::on(int id, int schedule, const When& when, std::optional<Priority> priority) {
  GameClock& game = *games_.at(id);
  const ScheduleOptions options{.priority = priority};
  const auto closure = [this, schedule](const Date& due) { listener_.on_date(schedule, due); };
  return clocks_.event_pids.set(schedule,
                                clocks_.is_closure(schedule)
                                    ? game.on(when, closure, options)
                                    : game.on(when, Kind{"date", pack(id, schedule)}, options));
}

}  // namespace orrery::model
