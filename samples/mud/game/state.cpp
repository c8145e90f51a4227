#include "game/state.h"

#include <absl/strings/str_format.h>
#include <orrery/bytes.h>

#include <cstddef>
#include <tuple>

namespace mud {
namespace {

/// Raise the number whenever the saved fields change.
constexpr std::string_view state_format = "mud 1";

/// One list for writing and reading, so that the two cannot disagree.
auto saved_fields(auto& who) {
  return std::tie(who.name, who.player, who.room, who.natural_speed, who.mana, who.skill, who.roses,
                  who.year_of_last_rose);
}

bool plausible(const Character& who) {
  return static_cast<std::size_t>(who.room) < room_count && who.skill >= novice_skill &&
         who.skill <= master_skill && who.mana >= 0 && who.mana <= full_mana;
}

}  // namespace

std::string encode(const State& state) {
  orrery::ByteWriter writer;
  writer.write(state_format, state.weather, state.characters.size());
  for (const Character& who : state.characters) {
    std::apply([&](const auto&... fields) { writer.write(fields...); }, saved_fields(who));
  }
  return writer.take();
}

absl::StatusOr<State> decode(std::string_view bytes) {
  orrery::ByteReader reader(bytes);
  std::string_view format;
  State state;
  if (!reader.read(format, state.weather) || format != state_format) {
    return absl::DataLossError("it was not saved by this version of the MUD");
  }
  if (state.weather > Weather::storm) return absl::DataLossError("its weather is out of range");
  const std::size_t count = reader.read_count();
  for (orrery::ActorId id = 0; id < count && reader.ok(); ++id) {
    Character& who = state.characters.emplace_back(Character{.id = id});
    std::apply([&](auto&... fields) { reader.read(fields...); }, saved_fields(who));
    if (reader.ok() && !plausible(who)) {
      return absl::DataLossError(absl::StrFormat("character %d has a value out of range", id));
    }
  }
  if (absl::Status status = reader.finish(); !status.ok()) return status;
  return state;
}

}  // namespace mud
