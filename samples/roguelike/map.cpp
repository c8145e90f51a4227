#include "map.h"

#include <algorithm>
#include <cstdlib>
#include <queue>

namespace rogue {
namespace {

int divide_to_nearest(int top, int bottom) {
  return (2 * top + (top < 0 ? -bottom : bottom)) / (2 * bottom);
}

bool clear_ray(const Map& map, Point from, Point to) {
  const int dx = to.x - from.x;
  const int dy = to.y - from.y;
  const int length = std::max(std::abs(dx), std::abs(dy));
  for (int step = 1; step < length; ++step) {
    const Point along{divide_to_nearest(dx * step, length), divide_to_nearest(dy * step, length)};
    if (is_solid(map[from + along])) return false;
  }
  return true;
}

}  // namespace

bool is_tile(char glyph) {
  switch (static_cast<Tile>(glyph)) {
    case Tile::floor:
    case Tile::wall:
    case Tile::torch:
    case Tile::water:
    case Tile::stairs_up:
    case Tile::stairs_down:
    case Tile::chest:
    case Tile::potion:
    case Tile::scroll:
    case Tile::bomb:
      return true;
  }
  return false;
}

bool on_map(Point at) { return at.x >= 0 && at.x < map_width && at.y >= 0 && at.y < map_height; }

bool inside_rim(Point at) {
  return at.x > 0 && at.x < map_width - 1 && at.y > 0 && at.y < map_height - 1;
}

const std::vector<Point>& all_points() {
  static const std::vector<Point> points = disc({}, map_width + map_height);
  return points;
}

int squared_distance(Point a, Point b) {
  const int dx = a.x - b.x;
  const int dy = a.y - b.y;
  return dx * dx + dy * dy;
}

bool within(Point a, Point b, int radius) {
  return squared_distance(a, b) <= radius * (radius + 1);
}

std::vector<Point> disc(Point centre, int radius) {
  std::vector<Point> points;
  for (int y = centre.y - radius; y <= centre.y + radius; ++y) {
    for (int x = centre.x - radius; x <= centre.x + radius; ++x) {
      if (on_map({x, y}) && within({x, y}, centre, radius)) points.push_back({x, y});
    }
  }
  return points;
}

std::vector<Point> find_tiles(const Map& map, Tile tile) {
  std::vector<Point> points = all_points();
  std::erase_if(points, [&](Point at) { return map[at] != tile; });
  return points;
}

bool clear_line(const Map& map, Point a, Point b) {
  return clear_ray(map, a, b) || clear_ray(map, b, a);
}

Grid<int> steps_to(const Map& map, Point goal, bool (*passable)(Tile)) {
  Grid<int> steps(unreachable);
  steps[goal] = 0;
  std::queue<Point> frontier;
  for (frontier.push(goal); !frontier.empty(); frontier.pop()) {
    const Point here = frontier.front();
    for (const Point direction : directions) {
      const Point next = here + direction;
      if (!on_map(next) || steps[next] != unreachable || !passable(map[next])) continue;
      steps[next] = steps[here] + 1;
      frontier.push(next);
    }
  }
  return steps;
}

}  // namespace rogue
