#include "formats/ini_lines.h"

#include <ini.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>

#include "formats/encoding.h"

// Given a whole file, inih joins an indented key to the one above, splits a long line into two,
// cuts a section's name at 49 bytes, passes over a section with no keys, and says nothing of where
// a value lies. Its settings are fixed when it is built or, on Debian, global to the process. So it
// is given the start of one line at a time, and decides whether that has a key.

namespace orrery::formats {
namespace {

std::optional<std::size_t> key_length(std::string_view line) {
  constexpr std::size_t longest = INI_MAX_LINE - 3;
  std::optional<std::size_t> length;
  const ini_handler keep = [](void* user, const char* /*section*/, const char* name,
                              const char* value) {
    if (name != nullptr && value != nullptr) {
      *static_cast<std::optional<std::size_t>*>(user) = std::strlen(name);
    }
    return 1;
  };
  ini_parse_string(std::string(line.substr(0, longest)).c_str(), keep, &length);
  return length;
}

IniLine classify(std::string_view text, std::size_t number) {
  IniLine line{.number = number, .text = text};
  const std::string_view body = trim(text.substr(0, text.find(';')));
  if (body.empty() || body.front() == '#' || body.starts_with("//")) return line;
  if (body.front() == '[') {
    line.sort = IniLine::Sort::section;
    line.name = trim(body.substr(0, body.find(']')).substr(1));
  } else if (const std::optional<std::size_t> length = key_length(body)) {
    line.sort = IniLine::Sort::pair;
    line.name = trim(body.substr(0, *length));
    line.value = trim(body.substr(body.find_first_of("=:", *length) + 1));
  } else {
    line.sort = IniLine::Sort::other;
  }
  return line;
}

}  // namespace

std::vector<IniLine> split_ini(std::string_view content) {
  std::vector<IniLine> lines;
  while (!content.empty()) {
    const std::size_t end = std::min(content.find_first_of("\r\n"), content.size());
    lines.push_back(classify(content.substr(0, end), lines.size() + 1));
    content.remove_prefix(end);
    content.remove_prefix(content.starts_with("\r\n") ? 2
                                                      : std::min<std::size_t>(content.size(), 1));
  }
  return lines;
}

}  // namespace orrery::formats
