#include "scenery.h"

#include <orrery/animation.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace rogue {
namespace {

using namespace std::chrono_literals;

/// Cells that show in turn, each for the same time.
class Flipbook {
 public:
  Flipbook(std::vector<Cell> cells, orrery::Time each, const orrery::AnimationOptions& options = {})
      : cells_(std::move(cells)), each_(each), animation_(make(cells_.size(), each, options)) {}

  /// `ahead` is in whole frames, so tiles that are out of phase still change together.
  [[nodiscard]] Cell at(orrery::Time time, int ahead = 0) const {
    return cells_.at(static_cast<std::size_t>(animation_.frame_at(time + ahead * each_)));
  }
  [[nodiscard]] const orrery::Animation& animation() const { return animation_; }

 private:
  static orrery::Animation make(std::size_t count, orrery::Time each,
                                const orrery::AnimationOptions& options) {
    std::vector<orrery::AnimationFrame> frames;
    for (std::int64_t id = 0; std::cmp_less(id, count); ++id) frames.push_back({id, each});
    return orrery::Animation::create(frames, options).value();
  }

  std::vector<Cell> cells_;
  orrery::Time each_;
  orrery::Animation animation_;
};

constexpr Style bold(Colour colour) { return {colour, Weight::bold}; }

const Flipbook& ripples() {
  static const Flipbook book({{'~', {Colour::blue}},
                              {'~', bold(Colour::blue)},
                              {'~', {Colour::cyan}},
                              {'-', bold(Colour::cyan)}},
                             300ms, {.direction = orrery::AnimationDirection::ping_pong});
  return book;
}

const Flipbook& flicker() {
  static const Flipbook book({{'*', bold(Colour::yellow)},
                              {'*', bold(Colour::red)},
                              {'^', bold(Colour::yellow)},
                              {'*', {Colour::yellow}},
                              {'^', bold(Colour::red)}},
                             150ms);
  return book;
}

const Flipbook& flames() {
  static const Flipbook book(
      {{'%', {Colour::yellow, Weight::reverse}}, {'%', bold(Colour::red)}, {':', {Colour::red}}},
      120ms, {.passes = 1});
  return book;
}

}  // namespace

Cell tile_cell(Tile tile, Point at, Light light, orrery::Time now) {
  const auto glyph = static_cast<char>(tile);
  const bool in_view = light != Light::none;
  const Cell remembered{glyph, {Colour::plain, Weight::dim}};
  switch (tile) {
    case Tile::water:
      return in_view ? ripples().at(now, at.x + 2 * at.y) : remembered;
    case Tile::torch:
      return in_view ? flicker().at(now, at.x + at.y) : remembered;
    case Tile::floor:
    case Tile::wall:
      if (!in_view) return remembered;
      if (light == Light::lantern) return {glyph, bold(Colour::plain)};
      if (light == Light::torch) return {glyph, {Colour::yellow}};
      return {glyph, {tile == Tile::floor ? Colour::green : Colour::plain}};
    case Tile::potion:
    case Tile::scroll:
    case Tile::bomb:
      return {glyph, bold(Colour::magenta)};
    case Tile::chest:
    case Tile::stairs_up:
    case Tile::stairs_down:
      break;
  }
  return {glyph, bold(Colour::yellow)};
}

Cell creature_cell(Species species) {
  const Style style =
      species == Species::hero ? Style{Colour::plain, Weight::reverse} : bold(Colour::red);
  return {traits(species).glyph, style};
}

std::optional<Cell> blast_cell(const Blast& blast, orrery::Time now) {
  if (now - blast.start >= flames().animation().length()) return std::nullopt;
  return flames().at(now - blast.start);
}

orrery::Time until_next_frame(const Game& game) {
  const orrery::Time now = game.world.now();
  orrery::Time wait =
      std::min(ripples().animation().next_change(now), flicker().animation().next_change(now)) -
      now;
  if (game.last_blast && blast_cell(*game.last_blast, now)) {
    const orrery::Animation& fire = flames().animation();
    const orrery::Time age = now - game.last_blast->start;
    wait = std::min(wait, std::min(fire.next_change(age), fire.length()) - age);
  }
  return wait;
}

}  // namespace rogue
