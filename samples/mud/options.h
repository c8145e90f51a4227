#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "game/game_options.h"

namespace mud {

inline constexpr std::string_view usage = R"(usage: mud [--port N] [--bind ADDRESS] [--save FILE]

  --port N        the TCP port, 4000 by default; 0 picks a free one
  --bind ADDRESS  the IP address to listen on, 127.0.0.1 by default
  --save FILE     where the world is kept; without it, nothing is saved
)";

struct Options {
  std::string address = "127.0.0.1";
  std::uint16_t port = 4000;
  /// If empty, nothing is saved.
  std::filesystem::path save{};
  std::chrono::milliseconds autosave_every = std::chrono::seconds(2);
  GameOptions game{};
};

/// Takes the flags in `usage`, each as "--port 0" or "--port=0".
[[nodiscard]] absl::StatusOr<Options> parse_flags(std::span<const std::string_view> arguments);

}  // namespace mud
