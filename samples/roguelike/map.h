// The ground of a level, and its geometry.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

namespace rogue {

inline constexpr int map_width = 57;
inline constexpr int map_height = 17;

struct Point {
  int x = 0;
  int y = 0;

  static auto fields(auto& self) { return std::tie(self.x, self.y); }
  friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr bool operator==(Point, Point) = default;
};

inline constexpr Point west{-1, 0};
inline constexpr Point south{0, 1};
inline constexpr Point north{0, -1};
inline constexpr Point east{1, 0};
inline constexpr std::array directions{west, south, north, east};

/// Each value is the tile's glyph, on the screen and in a plan.
enum class Tile : std::uint8_t {
  floor = '.',
  wall = '#',
  torch = '*',
  water = '~',
  stairs_up = '<',
  stairs_down = '>',
  chest = '=',
  potion = '!',
  scroll = '?',
  bomb = '(',
};

[[nodiscard]] bool is_tile(char glyph);
[[nodiscard]] constexpr bool is_solid(Tile tile) {
  return tile == Tile::wall || tile == Tile::torch;
}

/// One value for each point of a map. Index it only with points that are `on_map`.
template <class Value>
class Grid {
 public:
  explicit Grid(Value fill = {}) { values_.fill(fill); }

  Value& operator[](Point at) { return values_.at(index(at)); }
  const Value& operator[](Point at) const { return values_.at(index(at)); }

  static auto fields(auto& self) { return std::tie(self.values_); }
  friend bool operator==(const Grid&, const Grid&) = default;

 private:
  static std::size_t index(Point at) {
    return static_cast<std::size_t>(at.y) * map_width + static_cast<std::size_t>(at.x);
  }

  std::array<Value, std::size_t{map_width} * map_height> values_;
};

using Map = Grid<Tile>;

[[nodiscard]] bool on_map(Point at);
/// On the map and not on its rim, which is always solid. So all its neighbours are on the map.
[[nodiscard]] bool inside_rim(Point at);

/// Every point of a map, row by row.
[[nodiscard]] const std::vector<Point>& all_points();
[[nodiscard]] int squared_distance(Point a, Point b);
/// Whether two points are at most `radius` apart, rounded to the nearest tile.
[[nodiscard]] bool within(Point a, Point b, int radius);
/// The points of the map that are `within` a radius. A radius of 1 gives a square of nine.
[[nodiscard]] std::vector<Point> disc(Point centre, int radius);
[[nodiscard]] std::vector<Point> find_tiles(const Map& map, Tile tile);

/// Whether nothing solid lies between two points. It is the same from either end.
[[nodiscard]] bool clear_line(const Map& map, Point a, Point b);

inline constexpr int unreachable = map_width * map_height;

/// The number of steps from each point to `goal`, over the tiles that `passable` accepts.
[[nodiscard]] Grid<int> steps_to(const Map& map, Point goal, bool (*passable)(Tile));

}  // namespace rogue
