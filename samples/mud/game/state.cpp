#include "game/state.h"

#include <absl/strings/str_format.h>
#include <orrery/bytes.h>

#include <cstddef>
#include <utility>

namespace mud {
namespace {

/// Raise the number whenever the saved fields change, and go on reading the older forms.
constexpr std::string_view state_format = "mud 2";
constexpr std::string_view first_format = "mud 1";

bool plausible(const Character& who) {
  return static_cast<std::size_t>(who.room) < room_count && who.skill >= novice_skill &&
         who.skill <= master_skill && who.mana >= 0 && who.mana <= full_mana && who.life >= 0 &&
         who.life <= full_life;
}

void read_version_1(orrery::ByteReader& reader, State& state) {
  for (std::size_t count = reader.read_count(); count > 0 && reader.ok(); --count) {
    auto fields = Character::version_1_fields(state.characters.emplace_back());
    reader.read(fields);
  }
  reader.read(state.weather);
}

}  // namespace

std::string encode(const State& state) { return orrery::pack(state_format, state); }

absl::StatusOr<Decoded> decode(std::string_view bytes) {
  orrery::ByteReader reader(bytes);
  std::string_view format;
  if (!reader.read(format) || (format != state_format && format != first_format)) {
    return absl::DataLossError("it was not saved by this version of the MUD");
  }
  State state;
  if (format == first_format) {
    read_version_1(reader, state);
  } else {
    reader.read(state);
  }
  if (absl::Status status = reader.finish(); !status.ok()) return status;
  if (state.weather > Weather::storm) return absl::DataLossError("its weather is out of range");
  for (std::size_t id = 0; id < state.characters.size(); ++id) {
    if (state.characters[id].id != id || !plausible(state.characters[id])) {
      return absl::DataLossError(absl::StrFormat("character %d has a value out of range", id));
    }
  }
  return Decoded{std::move(state), format == first_format ? Format::version_1 : Format::version_2};
}

}  // namespace mud
