#include "save.h"

#include <orrery/bytes.h>
#include <orrery/snapshot.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "upgrade.h"

namespace rogue {
namespace {

/// Raise the number whenever the saved fields change, and go on reading the older forms.
constexpr std::string_view format = "roguelike 1";

// The library's checksum catches damage. This catches a state that would index out of bounds.
bool is_sound(const State& state) {
  const auto sound_level = [](const Level& level) {
    return std::ranges::all_of(all_points(), [&](Point at) {
      return is_tile(static_cast<char>(level.map[at])) &&
             (inside_rim(at) || is_solid(level.map[at]));
    });
  };
  const auto sound_creature = [&](const auto& entry) {
    const Creature& c = entry.second;
    return static_cast<std::size_t>(c.species) < bestiary.size() && c.level < state.levels.size() &&
           inside_rim(c.at) && c.health >= 0 && c.health <= traits(c.species).health;
  };
  return state.ending <= Ending::lost && state.creatures.contains(hero_id) &&
         std::ranges::all_of(state.levels, sound_level) &&
         std::ranges::all_of(state.creatures, sound_creature);
}

absl::Status decode(std::string_view bytes, State& state) {
  orrery::ByteReader in(bytes);
  std::string_view found;
  if (!in.read(found) || found != format) {
    return absl::InvalidArgumentError("it was saved by another game, or another version of this");
  }
  in.read(state);
  if (absl::Status status = in.finish(); !status.ok()) return status;
  return is_sound(state) ? absl::OkStatus() : absl::DataLossError("its dungeon is impossible");
}

}  // namespace

absl::Status save(const Game& game, const std::filesystem::path& file) {
  const absl::StatusOr<std::string> bytes =
      orrery::save(game.world, {.data = orrery::pack(format, game.state)});
  return bytes.ok() ? orrery::write_file(file, *bytes) : bytes.status();
}

absl::Status load(Game& game, const std::filesystem::path& file) {
  State state;
  const auto accept = [&state](std::string_view data) { return decode(data, state); };
  const auto loaded = orrery::load_file(game.world, file, {.accept_data = accept});
  if (!loaded.ok()) return loaded.status();
  if (!*loaded) return absl::NotFoundError(file.string() + ": No such file");

  game.state = std::move(state);
  upgrade(game);
  game.last_blast.reset();
  game.say("Welcome back.");
  return absl::OkStatus();
}

}  // namespace rogue
