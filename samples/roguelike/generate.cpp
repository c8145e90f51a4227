#include "generate.h"

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace rogue {
namespace {

// A level is two rows of four plots, with a room in each.
constexpr int plot_columns = 4;
constexpr int plot_width = (map_width - 1) / plot_columns;
constexpr int plot_height = (map_height - 1) / 2;

/// What goes in the room where the hero arrives, in one at the far end, and in all the others.
struct Contents {
  std::string_view first;
  std::string_view last;
  std::string_view scattered;
};

/// The corners of a room's floor.
struct Room {
  Point low;
  Point high;
};

char& glyph_at(Plan& plan, Point at) {
  return plan.at(static_cast<std::size_t>(at.y)).at(static_cast<std::size_t>(at.x));
}

void fill(Plan& plan, Point a, Point b, char glyph) {
  for (int y = std::min(a.y, b.y); y <= std::max(a.y, b.y); ++y) {
    for (int x = std::min(a.x, b.x); x <= std::max(a.x, b.x); ++x) glyph_at(plan, {x, y}) = glyph;
  }
}

Point point_in(const Room& room, orrery::Random& random) {
  return {random.between(room.low.x, room.high.x), random.between(room.low.y, room.high.y)};
}

Room dig_room(Plan& plan, Point plot, orrery::Random& random) {
  const Point size{random.between(8, plot_width - 3), random.between(4, plot_height - 2)};
  const Point low{plot.x * plot_width + random.between(1, plot_width - size.x - 1),
                  plot.y * plot_height + random.between(1, plot_height - size.y)};
  const Room room{low, low + size + Point{-1, -1}};
  fill(plan, room.low, room.high, '.');
  return room;
}

void dig_passage(Plan& plan, const Room& from, const Room& to, orrery::Random& random) {
  const Point start = point_in(from, random);
  const Point end = point_in(to, random);
  fill(plan, start, {end.x, start.y}, '.');
  fill(plan, {end.x, start.y}, end, '.');
}

// A pool keeps clear of the walls, so there is always a way round it.
void flood(Plan& plan, const Room& room, orrery::Random& random) {
  for (int y = room.low.y + 1; y < room.high.y; ++y) {
    const Point left{room.low.x + random.between(1, 2), y};
    const Point right{room.high.x - random.between(1, 2), y};
    fill(plan, left, right, '~');
  }
}

void hang_torch(Plan& plan, const Room& room, orrery::Random& random) {
  char& wall = glyph_at(plan, {point_in(room, random).x, room.low.y - 1});
  if (wall == '#') wall = '*';
}

// A room has at least twenty dry tiles, which is more than a level has contents.
void place(Plan& plan, const Room& room, char glyph, orrery::Random& random) {
  Point at = point_in(room, random);
  while (glyph_at(plan, at) != '.') at = point_in(room, random);
  glyph_at(plan, at) = glyph;
}

Plan generate_level(const Contents& contents, bool from_the_east, orrery::Random& random) {
  Plan plan(map_height, std::string(map_width, '#'));
  // Column by column, so that the rooms at 2n and 2n + 1 lie one above the other.
  std::vector<Room> rooms;
  for (int column = 0; column < plot_columns; ++column) {
    for (const int row : {0, 1}) rooms.push_back(dig_room(plan, {column, row}, random));
  }
  for (std::size_t top = 0; top < rooms.size(); top += 2) {
    dig_passage(plan, rooms[top], rooms[top + 1], random);
    if (top == 0) continue;
    const std::size_t row = random.between(0U, 1U);
    dig_passage(plan, rooms[top - 2 + row], rooms[top + row], random);
    if (random.chance(1, 2)) dig_passage(plan, rooms[top - 1 - row], rooms[top + 1 - row], random);
  }
  if (from_the_east) std::ranges::reverse(rooms);

  for (const Room& room : rooms) {
    if (&room == &rooms.front() || random.chance(1, 3)) flood(plan, room, random);
    hang_torch(plan, room, random);
  }
  for (const char glyph : contents.first) place(plan, rooms.front(), glyph, random);
  for (const char glyph : contents.last) place(plan, rooms.back(), glyph, random);
  for (const char glyph : contents.scattered) {
    place(plan, rooms[random.between<std::size_t>(1, rooms.size() - 1)], glyph, random);
  }
  return plan;
}

}  // namespace

Plans generate(orrery::Random& random) {
  return {generate_level({.first = "<@", .last = ">Z", .scattered = "rrrbbh!?("}, false, random),
          generate_level({.first = "<", .last = "=Z", .scattered = "ZZsshhb!!?(("}, true, random)};
}

}  // namespace rogue
