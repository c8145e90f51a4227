#pragma once

// An input is a byte of flags and then the body of a file, which gets its header and checksum here.

#include <cstdint>
#include <string>
#include <string_view>

#include "support/envelope.h"

namespace orrery::fuzz {

namespace flag {
// With neither of the first two, it is a saved world.
inline constexpr unsigned subtree = 1;
inline constexpr unsigned recording = 2;
/// The input has its own header and checksum.
inline constexpr unsigned raw = 4;
inline constexpr unsigned drop_unknown = 8;
inline constexpr unsigned downtime = 16;
inline constexpr unsigned meddle = 32;
inline constexpr unsigned trim = 64;
inline constexpr unsigned keep_transient = 128;
}  // namespace flag

struct SealedFile {
  explicit SealedFile(std::string_view input)
      : flags(static_cast<std::uint8_t>(input.front())),
        bytes(has(flag::raw) ? input.substr(1) : support::seal(contents(), input.substr(1))) {}

  [[nodiscard]] bool has(unsigned flag) const { return (flags & flag) != 0; }
  [[nodiscard]] support::Contents contents() const {
    if (has(flag::recording)) return support::Contents::recording;
    return has(flag::subtree) ? support::Contents::subtree : support::Contents::world;
  }
  /// The reverse of the constructor, for bytes that are well sealed.
  [[nodiscard]] std::string input() const {
    const std::string_view rest =
        has(flag::raw) ? bytes : support::unseal(contents(), bytes).value();
    return static_cast<char>(flags) + std::string(rest);
  }

  unsigned flags;
  std::string bytes;
};

}  // namespace orrery::fuzz
