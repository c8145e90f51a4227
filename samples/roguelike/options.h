// The command line.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

namespace rogue {

inline constexpr std::string_view usage = R"(usage: roguelike [--seed N | --load] [--save FILE]

  --seed N     play this dungeon; by default, a random one
  --load       carry on from the save
  --save FILE  where S saves and --load looks; by default, roguelike.save
)";

struct Options {
  std::optional<std::uint64_t> seed{};
  std::filesystem::path save_file = "roguelike.save";
  bool load = false;
  bool help = false;
};

/// Takes `argv` without the program's name. A value follows its flag, or an equals sign.
[[nodiscard]] absl::StatusOr<Options> parse_options(std::span<char* const> arguments);

}  // namespace rogue
