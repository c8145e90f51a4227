#include "net/telnet.h"

#include <array>
#include <bit>
#include <optional>
#include <utility>

namespace mud {
namespace {

namespace code {
constexpr char end_subnegotiation = '\xF0';
constexpr char erase_character = '\xF7';
constexpr char erase_line = '\xF8';
constexpr char subnegotiation = '\xFA';
constexpr char will = '\xFB';
constexpr char wont = '\xFC';
constexpr char please_do = '\xFD';
constexpr char dont = '\xFE';
constexpr char command = '\xFF';
}  // namespace code

struct CodePoint {
  char32_t value = 0;
  std::size_t bytes = 0;
};

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// Empty unless `text` starts with valid UTF-8. An overlong form could smuggle in an escape.
std::optional<CodePoint> first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) return CodePoint{lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return std::nullopt;

  char32_t value = lead & (0x7FU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if (!is_continuation(byte)) return std::nullopt;
    value = (value << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = value >= 0xD800 && value <= 0xDFFF;
  if (value < least.at(bytes) || value > 0x10FFFF || surrogate) return std::nullopt;
  return CodePoint{value, bytes};
}

/// C0, delete and C1, and Unicode's own ways to break a line or to reverse it.
bool is_control(char32_t value) {
  return value < 0x20 || (value >= 0x7F && value <= 0x9F) || (value >= 0x2028 && value <= 0x202E) ||
         (value >= 0x2066 && value <= 0x2069);
}

/// Dropping the escape alone would be safe, but an arrow key would then leave "[A" in the line.
std::string_view without_escape_sequence(std::string_view text) {
  text.remove_prefix(2);
  while (!text.empty() && text.front() >= ' ' && text.front() < '@') text.remove_prefix(1);
  if (!text.empty() && text.front() >= '@' && text.front() <= '~') text.remove_prefix(1);
  return text;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    if (text.starts_with("\x1B[")) {
      text = without_escape_sequence(text);
    } else if (const std::optional<CodePoint> next = first_code_point(text)) {
      if (next->value == '\t') result += ' ';
      if (!is_control(next->value)) result += text.substr(0, next->bytes);
      text.remove_prefix(next->bytes);
    } else {
      result += '?';
      text.remove_prefix(1);
    }
  }
  return result;
}

}  // namespace

TelnetParser::Received TelnetParser::feed(std::string_view bytes) {
  Received received;
  for (const char byte : bytes) {
    switch (state_) {
      case State::text:
        if (byte == code::command) {
          state_ = State::command;
        } else {
          on_text(byte, received);
        }
        break;
      case State::command:
        on_command(byte, received);
        break;
      case State::option:
        on_option(byte, received);
        break;
      case State::subnegotiation:
      case State::subnegotiation_command:
        on_subnegotiation(byte, received);
        break;
    }
  }
  return received;
}

// A line ends at its CR, so that nothing waits to see whether LF or NUL follows.
void TelnetParser::on_text(char byte, Received& received) {
  const bool after_return = std::exchange(after_return_, byte == '\r');
  if (byte == '\0' || (byte == '\n' && after_return)) return;

  if (byte == '\r' || byte == '\n') {
    received.lines.push_back(too_long_ ? Line{.too_long = true} : Line{.text = printable(line_)});
    line_.clear();
    too_long_ = false;
  } else if (byte == '\b' || byte == '\x7F') {
    erase_character();
  } else if (line_.size() < max_line_bytes) {
    line_ += byte;
  } else {
    too_long_ = true;
  }
}

void TelnetParser::on_command(char byte, Received& received) {
  state_ = State::text;
  switch (byte) {
    case code::command:
      on_text(byte, received);
      break;
    case code::will:
    case code::wont:
    case code::please_do:
    case code::dont:
      verb_ = byte;
      state_ = State::option;
      break;
    case code::subnegotiation:
      subnegotiation_bytes_ = 0;
      state_ = State::subnegotiation;
      break;
    case code::erase_character:
      erase_character();
      break;
    case code::erase_line:
      line_.clear();
      too_long_ = false;
      break;
    default:
      break;
  }
}

// Every option is refused, which leaves the client to echo and edit its own lines. A refusal gets
// no answer, or two parties could refuse each other for ever (RFC 1143).
void TelnetParser::on_option(char option, Received& received) {
  state_ = State::text;
  if (verb_ == code::will) received.replies.push_back({code::command, code::dont, option});
  if (verb_ == code::please_do) received.replies.push_back({code::command, code::wont, option});
}

void TelnetParser::on_subnegotiation(char byte, Received& received) {
  ++subnegotiation_bytes_;
  const bool escaped = state_ == State::subnegotiation_command;
  if (escaped && byte == code::end_subnegotiation) {
    state_ = State::text;
  } else if (escaped && byte != code::command) {
    on_command(byte, received);
  } else if (!escaped && byte == code::command) {
    state_ = State::subnegotiation_command;
  } else {
    state_ = subnegotiation_bytes_ < max_subnegotiation_bytes ? State::subnegotiation : State::text;
  }
}

void TelnetParser::erase_character() {
  while (line_.size() > 1 && is_continuation(line_.back())) line_.pop_back();
  if (!line_.empty()) line_.pop_back();
}

std::string to_telnet(std::string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (const char byte : text) {
    if (byte == '\n') bytes += '\r';
    if (byte == code::command) bytes += code::command;
    bytes += byte;
  }
  return bytes;
}

}  // namespace mud
