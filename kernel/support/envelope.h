#pragma once

// What every file that Orrery writes is wrapped in. docs/snapshot-format.md has the layout.

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace orrery::support {

enum class Contents : std::uint8_t { world = 1, subtree = 2, recording = 3 };

inline constexpr std::uint32_t format_version = 1;

std::string seal(Contents contents, std::string_view body);

/// The body, once the length, checksum, version and contents are found right.
absl::StatusOr<std::string_view> unseal(Contents contents, std::string_view bytes);

}  // namespace orrery::support
