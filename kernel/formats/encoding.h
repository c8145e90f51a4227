#pragma once

// Text files as editors save them.

#include <absl/status/statusor.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace orrery::formats {

struct Encoding {
  /// The bytes of a code unit: 1 for UTF-8 or a code page, 2 for UTF-16, 4 for UTF-32.
  std::size_t unit = 1;
  bool big_endian = false;
  bool byte_order_mark = false;
};

struct Text {
  /// UTF-8 with no mark, or the file's own bytes if it has a code page.
  std::string content{};
  Encoding encoding{};
};

/// Refuses more than `max_bytes`, and whatever is not text.
absl::StatusOr<Text> decode(std::string_view bytes, std::size_t max_bytes);

/// The inverse of `decode`.
std::string encode(const Text& text);

/// Takes what is not UTF-8 to be Windows-1252, which is Notepad's "ANSI" in western countries.
std::string to_utf8(std::string content);

/// Also trims the no-break spaces of text pasted from a web page.
std::string_view trim(std::string_view text);

/// Compares without regard to ASCII case.
bool same_name(std::string_view a, std::string_view b);

}  // namespace orrery::formats
