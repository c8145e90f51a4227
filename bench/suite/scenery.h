#pragma once

// What a game has around the events that are being timed: other kinds, zones and owners.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "orrery/scheduler.h"

namespace bench {

inline constexpr std::size_t zone_count = 100;
inline constexpr std::uint32_t events_per_owner = 4;

/// Defined and never scheduled, so that finding a kind by name is not a search among one.
inline constexpr std::array other_kinds{"bleed",   "poison",   "regenerate", "respawn",
                                        "decay",   "wander",   "haste_ends", "door_closes",
                                        "restock", "cooldown", "weather",    "hunger"};

inline void define_other_kinds(orrery::Scheduler& world) {
  for (const char* name : other_kinds) world.define_kind(name, [] {});
}

inline std::vector<orrery::Clock> add_zones(orrery::Scheduler& world) {
  std::vector<orrery::Clock> zones(zone_count);
  for (orrery::Clock& zone : zones) zone = world.add_clock();
  return zones;
}

/// Enough owners' clocks for that many events, dealt in turn to new zones.
inline std::vector<orrery::Clock> add_owners(orrery::Scheduler& world, std::uint64_t events) {
  const std::vector<orrery::Clock> zones = add_zones(world);
  std::vector<orrery::Clock> owners((events + events_per_owner - 1) / events_per_owner);
  for (std::size_t at = 0; at < owners.size(); ++at)
    owners[at] = zones[at % zone_count].add_clock();
  return owners;
}

/// An event's id as the two integers of a payload: whose timer it is, and which of them.
struct Timer {
  std::uint32_t owner = 0;
  std::uint32_t slot = 0;

  static Timer of(std::uint64_t id) {
    return {static_cast<std::uint32_t>(id / events_per_owner),
            static_cast<std::uint32_t>(id % events_per_owner)};
  }
  [[nodiscard]] std::uint64_t id() const { return std::uint64_t{owner} * events_per_owner + slot; }
};

}  // namespace bench
