#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::fuzz {

/// A parser, and what must hold whatever it is given.
struct Target {
  std::string_view name{};
  /// Returns whether the parser took the input. A broken property ends the program with a message.
  bool (*run)(std::string_view input) = nullptr;
  /// Inputs that it takes, for the fuzzer to start from.
  std::vector<std::string> (*seeds)() = nullptr;
  /// If set, makes a change that a fuzzer of bytes is unlikely to find.
  std::string (*mutate)(std::string_view input, std::uint64_t seed) = nullptr;
};

Target snapshot_target();
Target sync_target();
Target calendar_target();
Target time_ini_target();
Target clock_ini_target();
Target inspect_target();
Target telnet_target();
Target lua_payload_target();

/// Those whose code is in this build.
std::span<const Target> targets();

/// These abort, since a scheduler would catch an exception from one of its callbacks.
[[noreturn]] void fail(std::string_view property, std::string_view detail = {});
void require(bool holds, std::string_view property);
void require_ok(const absl::Status& status, std::string_view property);
/// Returns whether the status is OK, and requires that an error gives its cause.
bool accepted(const absl::Status& status);

}  // namespace orrery::fuzz
