// Dawn, dusk and weather. They are on the game's clock, so their delays are in game time.

#include <absl/strings/str_format.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <functional>

#include "game/features.h"

namespace mud {
namespace {

using namespace std::chrono_literals;

struct Outlook {
  std::string_view looks;
  std::string_view worsens;
  std::string_view improves;
};

/// In the order of `Weather`.
constexpr std::array<Outlook, 4> outlooks{{
    {"the sky is clear", "Clouds roll in over the hill.", ""},
    {"the clouds hang low", "It starts to rain.", "The clouds break up and drift away."},
    {"it is raining", "The wind rises, and a thunderstorm breaks.", "The rain thins, and stops."},
    {"a thunderstorm is raging", "", "The storm grumbles off, leaving only rain."},
}};

/// In the order of `orrery::DayPhase`.
constexpr std::array<std::string_view, 4> day_phases{"dark", "dawn", "daylight", "dusk"};

const Outlook& outlook(const World& world) {
  return outlooks.at(static_cast<std::size_t>(world.state.weather));
}

void change_weather(World& world, orrery::Event& event) {
  orrery::Random& random = world.random["weather"];
  Weather& weather = world.state.weather;
  const bool worse =
      weather == Weather::clear || (weather != Weather::storm && random.chance(2, 5));
  world.tell_outdoors(worse ? outlook(world).worsens : outlook(world).improves);
  weather = static_cast<Weather>(static_cast<int>(weather) + (worse ? 1 : -1));

  if (weather == Weather::storm) {
    event.clock().after(5min, orrery::Kind{"thunder"});
  } else {
    event.clock().cancel("thunder");
  }
  event.rearm(random.between(1h, 3h));
}

void thunder(World& world, orrery::Event& event) {
  orrery::Random& random = world.random["weather"];
  world.tell_everyone("Lightning flickers, and thunder rattles every window in the village.");
  const auto place = static_cast<RoomId>(random.between<std::size_t>(0, room_count - 1));
  if (!room(place).indoors && random.chance(1, 3)) {
    world.tell_room(place, absl::StrFormat("A bolt strikes the %s!", room(place).tinder));
    ignite(world, place);
  }
  event.rearm(random.between(15min, 40min));
}

}  // namespace

void define_sky(World& world) {
  world.scheduler.define_kind("weather", std::bind_front(change_weather, std::ref(world)));
  world.scheduler.define_kind("thunder", std::bind_front(thunder, std::ref(world)));
  world.scheduler.define_kind(
      "dawn", [&world] { world.tell_everyone("Dawn breaks, and a cockerel takes the credit."); });
  world.scheduler.define_kind(
      "dusk", [&world] { world.tell_everyone("Dusk falls, and the lamps are lit one by one."); });
}

void start_sky(World& world) {
  world.time.clock().after(1h, orrery::Kind{"weather"});
  world.time.on(orrery::Every::dawn, orrery::Kind{"dawn"});
  world.time.on(orrery::Every::dusk, orrery::Kind{"dusk"});
}

std::string describe_sky(const World& world) {
  const orrery::DayPhase phase = world.time.calendar().daylight(world.time.date()).phase;
  return absl::StrFormat("It is %s, and %s.", day_phases.at(static_cast<std::size_t>(phase)),
                         outlook(world).looks);
}

}  // namespace mud
