#include "sync/routes.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "sync/arithmetic.h"

namespace orrery::sync {
namespace {

/// Fewer slow round trips than this in a row are not a route.
constexpr std::int64_t least_samples = 12;

/// The square of how many standard errors apart two routes' least round trips must be.
constexpr std::int64_t least_contrast = 25;

/// Added to the spread, so that on a link with no jitter rounding does not look like a change.
constexpr Time least_spread(50);

/// A summary of some round trips.
struct Delays {
  std::int64_t count = 0;
  Time sum{};
  Time least = never;

  void add(Time round_trip) {
    ++count;
    sum += round_trip;
    least = std::min(least, round_trip);
  }
  /// The mean wait in queues.
  [[nodiscard]] Time spread() const { return sum / count - least; }
};

/// How unlikely it is that the slower part only missed the quicker one's least round trip by
/// chance. The least of n round trips lies about spread / sqrt(n) above the true least.
Wide contrast(const Delays& a, const Delays& b) {
  const Delays& slower = a.least > b.least ? a : b;
  if (slower.count < least_samples) return 0;
  const Wide difference = (a.least - b.least).count();
  const Wide spread = (slower.spread() + least_spread).count();
  return difference * difference * slower.count / (spread * spread);
}

struct Change {
  /// Of the first sample after it.
  std::size_t index = 0;
  bool to_slower = false;
};

std::optional<Change> clearest_change(std::span<const Sample> samples) {
  std::vector<Delays> from(samples.size() + 1);
  for (std::size_t index = samples.size(); index-- > 0;) {
    from[index] = from[index + 1];
    from[index].add(samples[index].round_trip());
  }
  std::optional<Change> change;
  Wide best = least_contrast;
  Delays before;
  for (std::size_t index = 1; index < samples.size(); ++index) {
    before.add(samples[index - 1].round_trip());
    if (const Wide found = contrast(before, from[index]); found > best) {
      best = found;
      change = {index, from[index].least > before.least};
    }
  }
  return change;
}

/// How many of the slower route's samples to leave out beside the cut. One from the quicker route
/// that queued in one direction looks like them, but would be far below them in the other.
std::size_t doubtful(std::span<const Sample> slower) {
  return std::min<std::size_t>(slower.size() / 4, 8);
}

}  // namespace

std::vector<std::span<const Sample>> split_into_routes(std::span<const Sample> samples) {
  const std::optional<Change> change = clearest_change(samples);
  if (!change) return {samples};
  std::span<const Sample> before = samples.first(change->index);
  std::span<const Sample> after = samples.subspan(change->index);
  if (change->to_slower) {
    after = after.subspan(doubtful(after));
  } else {
    before = before.first(before.size() - doubtful(before));
  }
  std::vector<std::span<const Sample>> routes = split_into_routes(before);
  for (const auto route : split_into_routes(after)) routes.push_back(route);
  return routes;
}

}  // namespace orrery::sync
