#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace orrery::formats {

inline constexpr std::int64_t million = 1'000'000;

struct Decimal {
  /// Rounded to the nearest, and saturating.
  std::int64_t millionths = 0;

  [[nodiscard]] std::optional<std::int64_t> whole() const {
    return millionths % million == 0 ? std::optional(millionths / million) : std::nullopt;
  }
};

/// Reads "08", "-1", "+.5" or "2.5e-1", always in base ten and in any locale.
std::optional<Decimal> parse_decimal(std::string_view text);

/// Empty unless the number is finite.
std::optional<Decimal> to_decimal(double number);

}  // namespace orrery::formats
