#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace mud {

/// Saves hold these numbers, so add new rooms at the end.
enum class RoomId : std::uint8_t { square, bridge, mill, hilltop, orchard, tavern };
inline constexpr std::size_t room_count = 6;

struct Exit {
  std::string_view direction{};
  RoomId to{};
};

struct Room {
  std::string_view title{};
  /// To follow a name: "on the bridge".
  std::string_view where{};
  std::string_view description{};
  /// The thing here that can be set on fire.
  std::string_view tinder{};
  std::vector<Exit> exits{};
  bool indoors = false;
};

[[nodiscard]] const Room& room(RoomId id);

/// Empty if there is no exit that way.
[[nodiscard]] std::optional<RoomId> neighbour(RoomId from, std::string_view direction);

/// The fewest moves between two rooms, or `room_count` if there is no way.
[[nodiscard]] std::size_t moves_between(RoomId from, RoomId to);

}  // namespace mud
