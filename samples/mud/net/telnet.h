#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mud {

/// Turns the bytes from a telnet client (RFC 854) into lines that are safe to show to anyone. It
/// takes any bytes, gives the same result however they are split, and keeps at most one line.
class TelnetParser {
 public:
  static constexpr std::size_t max_line_bytes = 512;
  /// A subnegotiation that has not ended by then is given up, and what follows is text again.
  static constexpr std::size_t max_subnegotiation_bytes = 256;

  struct Line {
    /// Valid UTF-8 without control characters, of at most `max_line_bytes`. Each byte that was not
    /// valid has become a question mark.
    std::string text{};
    /// Its text is empty then: half a command is worse than none.
    bool too_long = false;

    friend bool operator==(const Line&, const Line&) = default;
  };

  struct Received {
    std::vector<Line> lines{};
    /// To be sent to the client as they are, one for each option that it offered or asked for.
    std::vector<std::string> replies{};
  };

  [[nodiscard]] Received feed(std::string_view bytes);

 private:
  enum class State : std::uint8_t { text, command, option, subnegotiation, subnegotiation_command };

  void on_text(char byte, Received& received);
  void on_command(char byte, Received& received);
  void on_option(char option, Received& received);
  void on_subnegotiation(char byte, Received& received);
  void erase_character();

  State state_ = State::text;
  char verb_ = 0;
  std::size_t subnegotiation_bytes_ = 0;
  std::string line_;
  bool too_long_ = false;
  bool after_return_ = false;
};

/// Text as telnet carries it: each newline is CR LF, and each 0xFF is doubled.
[[nodiscard]] std::string to_telnet(std::string_view text);

}  // namespace mud
