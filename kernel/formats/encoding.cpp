#include "formats/encoding.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "support/text.h"

namespace orrery::formats {
namespace {

using namespace std::string_view_literals;
using support::cat;

constexpr std::uint32_t mark = 0xFEFF;

bool is_surrogate(std::uint32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

void append_utf8(std::string& out, std::uint32_t code) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  unsigned more = 1U + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
  out += static_cast<char>((0xFF80U >> more) | (code >> (6 * more)));
  while (more-- > 0) out += static_cast<char>(0x80U | ((code >> (6 * more)) & 0x3FU));
}

/// Removes one character from valid UTF-8.
std::uint32_t take_utf8(std::string_view& text) {
  const std::size_t length = std::max<std::size_t>(support::utf8_length(text), 1);
  std::uint32_t code = static_cast<std::uint8_t>(text.front());
  if (length > 1) code &= 0x7FU >> length;
  for (const char next : text.substr(1, length - 1)) {
    code = code << 6U | (static_cast<std::uint8_t>(next) & 0x3FU);
  }
  text.remove_prefix(length);
  return code;
}

void append_unit(std::string& out, std::uint32_t unit, const Encoding& encoding) {
  for (std::size_t index = 0; index < encoding.unit; ++index) {
    out +=
        static_cast<char>(unit >> (8 * (encoding.big_endian ? encoding.unit - 1 - index : index)));
  }
}

std::optional<std::uint32_t> take_unit(std::string_view& bytes, const Encoding& encoding) {
  if (bytes.size() < encoding.unit) return std::nullopt;
  std::uint32_t unit = 0;
  for (std::size_t index = 0; index < encoding.unit; ++index) {
    const char byte = bytes[encoding.big_endian ? index : encoding.unit - 1 - index];
    unit = unit << 8U | static_cast<std::uint8_t>(byte);
  }
  bytes.remove_prefix(encoding.unit);
  return unit;
}

std::optional<std::uint32_t> take_wide(std::string_view& bytes, const Encoding& encoding) {
  const std::optional<std::uint32_t> first = take_unit(bytes, encoding);
  if (!first || *first > 0x10FFFF) return std::nullopt;
  if (!is_surrogate(*first)) return first;
  const std::uint32_t second = take_unit(bytes, encoding).value_or(0);
  if (encoding.unit != 2 || *first >= 0xDC00 || second < 0xDC00 || second > 0xDFFF) {
    return std::nullopt;
  }
  return 0x10000 + ((*first - 0xD800) << 10U) + (second - 0xDC00);
}

Encoding detect(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, false, true};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, true, true};
  if (bytes.starts_with("\xFF\xFE")) return {2, false, true};
  if (bytes.starts_with("\xFE\xFF")) return {2, true, true};
  if (bytes.starts_with("\xEF\xBB\xBF")) return {1, false, true};
  // These formats all start with an ASCII character, whose other half in UTF-16 is zero.
  if (bytes.size() >= 2 && (bytes[0] == '\0') != (bytes[1] == '\0')) return {2, bytes[0] == '\0'};
  return {};
}

bool is_utf8(std::string_view text) {
  while (const std::size_t length = support::utf8_length(text)) text.remove_prefix(length);
  return text.empty();
}

}  // namespace

absl::StatusOr<Text> decode(std::string_view bytes, std::size_t max_bytes) {
  if (bytes.size() > max_bytes) {
    return absl::ResourceExhaustedError(
        cat("has ", bytes.size(), " bytes, but the limit is ", max_bytes));
  }
  Text text{.encoding = detect(bytes)};
  const Encoding& encoding = text.encoding;
  std::string_view rest = bytes;
  if (encoding.byte_order_mark) rest.remove_prefix(encoding.unit == 1 ? 3 : encoding.unit);
  if (encoding.unit == 1) text.content = rest;
  while (encoding.unit > 1 && !rest.empty()) {
    const std::size_t offset = bytes.size() - rest.size();
    const std::optional<std::uint32_t> code = take_wide(rest, encoding);
    if (!code) {
      return absl::InvalidArgumentError(
          cat("starts as UTF-", 8 * encoding.unit, ", but is damaged at byte ", offset));
    }
    append_utf8(text.content, *code);
  }
  if (text.content.find('\0') != std::string::npos) {
    return absl::InvalidArgumentError("is not a text file: it has a zero byte");
  }
  return text;
}

std::string encode(const Text& text) {
  const Encoding& encoding = text.encoding;
  std::string bytes;
  if (encoding.unit == 1) {
    if (encoding.byte_order_mark) append_utf8(bytes, mark);
    return bytes + text.content;
  }
  if (encoding.byte_order_mark) append_unit(bytes, mark, encoding);
  for (std::string_view rest = text.content; !rest.empty();) {
    const std::uint32_t code = take_utf8(rest);
    if (encoding.unit == 2 && code >= 0x10000) {
      append_unit(bytes, 0xD800 + ((code - 0x10000) >> 10U), encoding);
      append_unit(bytes, 0xDC00 + (code & 0x3FFU), encoding);
    } else {
      append_unit(bytes, code, encoding);
    }
  }
  return bytes;
}

std::string to_utf8(std::string content) {
  if (is_utf8(content)) return content;
  // Windows-1252 is the first 256 code points of Unicode, but for these from 0x80.
  constexpr std::array<std::uint32_t, 32> extras{
      0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
      0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
      0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
  std::string out;
  for (const char each : content) {
    const std::uint32_t byte = static_cast<std::uint8_t>(each);
    append_utf8(out, byte >= 0x80 && byte < 0xA0 ? extras.at(byte - 0x80) : byte);
  }
  return out;
}

std::string_view trim(std::string_view text) {
  // Joining two files leaves a byte-order mark inside, and DOS ended a file with Ctrl-Z.
  constexpr std::array blanks{" "sv,  "\t"sv,   "\r"sv,       "\n"sv,          "\f"sv,
                              "\v"sv, "\x1A"sv, "\xC2\xA0"sv, "\xEF\xBB\xBF"sv};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : blanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

bool same_name(std::string_view a, std::string_view b) {
  return absl::EqualsIgnoreCase(support::view(a), support::view(b));
}

}  // namespace orrery::formats
