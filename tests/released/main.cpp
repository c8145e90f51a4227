// Prints a hash for each seed, or whole transcripts, so that two builds can be compared with diff.

#include <charconv>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <optional>
#include <string_view>
#include <vector>

#include "released/play.h"

namespace {

using orrery::released::Theme;

std::optional<Theme> parse_theme(std::string_view text) {
  if (text == "core") return Theme::core;
  if (text == "saves") return Theme::saves;
  if (text == "actors") return Theme::actors;
  if (text == "layers") return Theme::layers;
  return std::nullopt;
}

std::optional<std::uint64_t> parse_number(std::string_view text) {
  std::uint64_t number = 0;
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string_view> arguments(argv, argv + argc);
  const bool lines = std::erase(arguments, "--lines") > 0;
  const bool complete = arguments.size() == 4;
  arguments.resize(4);
  const std::optional<Theme> theme = parse_theme(arguments[1]);
  const std::optional<std::uint64_t> first = parse_number(arguments[2]);
  const std::optional<std::uint64_t> count = parse_number(arguments[3]);
  if (!complete || !theme || !first || !count) {
    std::cerr << "usage: released_transcript core|saves|actors|layers FIRST_SEED COUNT [--lines]\n";
    return 2;
  }
  for (std::uint64_t seed = *first; seed - *first < *count; ++seed) {
    const std::uint64_t hash = play(*theme, seed, lines ? &std::cout : nullptr).hash;
    // Flushed, so that the seed of a crash is the one after the last line.
    std::cout << seed << ' ' << std::hex << std::setfill('0') << std::setw(16) << hash << std::dec
              << '\n'
              << std::flush;
  }
}
