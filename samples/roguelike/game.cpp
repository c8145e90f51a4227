#include "game.h"

#include <utility>
#include <vector>

#include "commands.h"
#include "monsters.h"
#include "rules.h"
#include "sight.h"
#include "spells.h"
#include "upgrade.h"

namespace rogue {
namespace {

constexpr std::size_t messages_kept = 50;
constexpr orrery::Time sky_time_a_turn = std::chrono::minutes(3);

// With no seasons, the sun rises at 06:00 and sets at 18:00 every day.
orrery::Calendar calendar() {
  return orrery::Calendar::create({.months = {{"Quest", 1000}}}).value();
}

char plan_glyph(const Plan& plan, Point at) {
  const auto x = static_cast<std::size_t>(at.x);
  const auto y = static_cast<std::size_t>(at.y);
  return y < plan.size() && x < plan[y].size() ? plan[y][x] : '#';
}

}  // namespace

Game::Game(std::uint64_t seed)
    // Standard error, the default, would scribble on the screen.
    : world({.on_error = [this](const absl::Status& error) { say(error.ToString()); }}),
      actors(world, {.normal_speed = normal_speed,
                     .on_turn = [this](const orrery::Actor& monster) { think(*this, monster); },
                     .on_wait = [this](const orrery::Actor&) { remember_view(*this); },
                     .idle_for = turn}),
      effects(actors),
      sky(world.add_clock({.name = "dungeon"}),
          {.name = "sky",
           .calendar = calendar(),
           .start = {.hour = 15},
           .rate = orrery::Rate(sky_time_a_turn.count(), turn.count())}),
      random(world, seed) {
  define_commands(*this);
  define_timers(*this);
  define_effects(*this);
  define_old_kinds(*this);
}

void Game::start() { start(generate(random["levels"])); }

void Game::start(const Plans& plans) {
  std::vector<Creature> creatures;
  for (std::size_t level = 0; level < plans.size(); ++level) {
    dungeon().add_clock({.name = level_names.at(level), .paused = level != ruins});
    for (const Point at : all_points()) {
      const char glyph = plan_glyph(plans.at(level), at);
      state.levels.at(level).map[at] = is_tile(glyph) ? static_cast<Tile>(glyph) : Tile::floor;
      if (const std::optional<Species> species = species_of(glyph)) {
        // The hero goes first, to get `hero_id` and to win the first tie.
        creatures.insert(species == Species::hero ? creatures.begin() : creatures.end(),
                         {.species = *species, .level = level, .at = at});
      }
    }
  }
  for (const Creature& creature : creatures) spawn(creature.species, creature.level, creature.at);

  schedule_day_and_night(*this);
  say("An orrery lies in a chest (=) in the crypt below (>). Bring it out (<).");
  actors.next();
}

void Game::spawn(Species species, std::size_t level, Point at) {
  const orrery::ActorId id = state.next_id++;
  state.creatures[id] = {
      .species = species, .level = level, .at = at, .health = traits(species).health};
  actors.add(id,
             {.speed = traits(species).speed,
              .control = id == hero_id ? orrery::Control::turn_based : orrery::Control::automatic,
              .zone = level_clock(level),
              .holds = dungeon(),
              .name = traits(species).name});
}

void Game::say(std::string text) {
  log.push_back({std::move(text)});
  if (log.size() > messages_kept) log.pop_front();
}

}  // namespace rogue
