#include "game/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <chrono>

namespace mud {

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

Words split_first_word(std::string_view line) {
  line = trimmed(line);
  const std::size_t end = std::min(line.find(' '), line.size());
  return {line.substr(0, end), trimmed(line.substr(end))};
}

std::string lower_case(std::string_view text) { return absl::AsciiStrToLower(std::string(text)); }

std::string capitalised(std::string_view text) {
  std::string result(text);
  if (!result.empty()) result[0] = absl::ascii_toupper(static_cast<unsigned char>(result[0]));
  return result;
}

std::string sentence(std::string_view text) {
  const bool ended = text.ends_with('.') || text.ends_with('?') || text.ends_with('!');
  return capitalised(text) + (ended ? "" : ".");
}

std::string in_seconds(orrery::Time time) {
  return absl::StrFormat("%.1f s", std::chrono::duration<double>(time).count());
}

std::string listed(std::span<const std::string_view> items) {
  constexpr std::size_t most = 100;
  const std::size_t shown = items.size() <= most ? items.size() : most - 1;
  std::string result;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) result += i + 1 == items.size() ? " and " : ", ";
    result += items[i];
  }
  if (shown < items.size()) absl::StrAppendFormat(&result, " and %d others", items.size() - shown);
  return result;
}

}  // namespace mud
