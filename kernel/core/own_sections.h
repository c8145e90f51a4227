#pragma once

#include <array>
#include <string_view>

/// The names of the sections in which a save keeps the scheduler's own state.
namespace orrery::core::own_section {

inline constexpr std::string_view events = "orrery.events";
inline constexpr std::string_view kinds = "orrery.kinds";
inline constexpr std::string_view places = "orrery.places";
inline constexpr std::string_view ties = "orrery.ties";
inline constexpr std::array all{events, kinds, places, ties};

}  // namespace orrery::core::own_section
