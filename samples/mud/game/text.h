#pragma once

#include <orrery/time.h>

#include <span>
#include <string>
#include <string_view>

namespace mud {

struct Words {
  std::string_view first{};
  std::string_view rest{};
};

/// Without spaces at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Neither part begins or ends with a space.
[[nodiscard]] Words split_first_word(std::string_view line);

/// These change ASCII letters only.
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string capitalised(std::string_view text);

/// Capitalised, and with a full stop unless it has an ending of its own.
[[nodiscard]] std::string sentence(std::string_view text);

/// As "2.5 s".
[[nodiscard]] std::string in_seconds(orrery::Time time);

/// As "Ann, Bob and Cy". A crowd is cut short, as in "Ann, Bob and 900 others".
[[nodiscard]] std::string listed(std::span<const std::string_view> items);

}  // namespace mud
