#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace orrery::formats {

/// One line of an INI file. Its views point into the file's text, so that it can be edited in
/// place.
struct IniLine {
  enum class Sort : std::uint8_t { blank, section, pair, other };

  Sort sort = Sort::blank;
  /// From 1.
  std::size_t number = 0;
  /// All of it, without its ending.
  std::string_view text{};
  /// That of a section or a key.
  std::string_view name{};
  /// Trimmed, up to any `;`. What else starts a comment depends on the dialect.
  std::string_view value{};
};

/// Lines end with LF, CRLF or CR. Indentation means nothing.
std::vector<IniLine> split_ini(std::string_view content);

}  // namespace orrery::formats
