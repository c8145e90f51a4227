#pragma once

// Hashes whose values are part of Orrery's behaviour, so they are the same everywhere and for good.

#include <cstdint>
#include <string_view>

namespace orrery::support {

/// SplitMix64's output function: a bijection in which every input bit affects every output bit.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  return scramble((hash ^ value) + 0x9E3779B97F4A7C15U);
}

constexpr std::uint64_t mix(std::uint64_t hash, std::string_view bytes) {
  hash = mix(hash, bytes.size());
  for (std::size_t start = 0; start < bytes.size(); start += 8) {
    std::uint64_t word = 0;
    for (const char byte : bytes.substr(start, 8)) {
      word = word << 8U | static_cast<std::uint8_t>(byte);
    }
    hash = mix(hash, word);
  }
  return hash;
}

}  // namespace orrery::support
