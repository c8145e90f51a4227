#pragma once

// Random programs that use only the API of the first release. Whatever changes inside the library,
// each must go on writing the same transcript.

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <map>
#include <string_view>

namespace orrery::released {

/// What a program is mostly about.
enum class Theme : std::uint8_t {
  core,    ///< Closures, kinds, clocks and runs.
  saves,   ///< Kinds, with saves, loads, exports and imports.
  actors,  ///< Commands and turns.
  layers,  ///< Date schedules, scripts, animations and frame clocks.
};

/// How many lines of a transcript have each topic, which is a line's first word.
using Tally = std::map<std::string_view, std::size_t>;

struct Summary {
  /// Of the transcript's text. It is the same with every compiler and build type.
  std::uint64_t hash = 0;
  Tally tally;
};

/// Runs the program that the seed picks, and writes its transcript to `lines` if that is not null.
Summary play(Theme theme, std::uint64_t seed, std::ostream* lines = nullptr);

}  // namespace orrery::released
