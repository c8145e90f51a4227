// A screenful of cells: what the view makes and the terminal shows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "map.h"

namespace rogue {

inline constexpr int screen_width = 80;
inline constexpr int screen_height = 24;

enum class Colour : std::uint8_t { plain, red, green, yellow, blue, magenta, cyan };
enum class Weight : std::uint8_t { normal, dim, bold, reverse };

struct Style {
  Colour colour = Colour::plain;
  Weight weight = Weight::normal;

  friend bool operator==(Style, Style) = default;
};

struct Cell {
  char glyph = ' ';
  Style style{};

  friend bool operator==(Cell, Cell) = default;
};

struct Screen {
  /// What falls off the screen is dropped.
  void put(Point at, Cell cell) {
    if (at.x < 0 || at.x >= screen_width || at.y < 0 || at.y >= screen_height) return;
    rows.at(static_cast<std::size_t>(at.y)).at(static_cast<std::size_t>(at.x)) = cell;
  }

  /// Returns the point after the text. Anything but printable ASCII becomes '?'.
  Point write(Point at, std::string_view text, Style style = {}) {
    for (const char glyph : text) {
      put(at, {glyph >= ' ' && glyph <= '~' ? glyph : '?', style});
      ++at.x;
    }
    return at;
  }

  std::array<std::array<Cell, screen_width>, screen_height> rows{};

  friend bool operator==(const Screen&, const Screen&) = default;
};

}  // namespace rogue
