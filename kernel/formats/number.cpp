#include "formats/number.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace orrery::formats {

std::optional<Decimal> parse_decimal(std::string_view text) {
  // Abseil would also take hexadecimal, "inf" and "nan".
  if (text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) return std::nullopt;
  double number = 0;
  return absl::SimpleAtod(support::view(text), &number) ? to_decimal(number) : std::nullopt;
}

// A double holds every millionth up to a few billion, and its arithmetic is the same everywhere.
std::optional<Decimal> to_decimal(double number) {
  constexpr double most = 1e12;
  if (!std::isfinite(number)) return std::nullopt;
  double whole = 0;
  const double fraction = std::modf(std::clamp(number, -most, most), &whole);
  return Decimal{static_cast<std::int64_t>(whole) * million + std::llround(fraction * 1e6)};
}

}  // namespace orrery::formats
