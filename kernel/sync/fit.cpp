#include "sync/fit.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "sync/arithmetic.h"
#include "sync/routes.h"

namespace orrery::sync {
namespace {

/// A new route alone decides the offset once it has this many samples. Until then it may be only
/// congestion, and the routes before it count too.
constexpr std::size_t settled_samples = 48;

/// The unit of a log-likelihood, which keeps weights whole.
constexpr std::int64_t likelihood_unit = std::int64_t{1} << 32U;

/// Skews whose log-likelihood is within this of the best are all plausible.
constexpr std::int64_t plausible_loss = 2;

/// The lower convex hull of points: the only ones that a line beneath them all can touch.
class Envelope {
 public:
  /// `x` must not decrease.
  void add(Time x, Time y) {
    const Point next{x.count(), y.count()};
    while (hull_.size() > 1 && !bends_up(hull_[hull_.size() - 2], hull_.back(), next)) {
      hull_.pop_back();
    }
    hull_.push_back(next);
  }

  /// Where the highest such line of that slope is at x = 0, in billionths of a microsecond.
  [[nodiscard]] Wide floor(std::int64_t slope_ppb) const {
    Wide lowest = absl::Int128Max();
    for (const Point& point : hull_) {
      lowest = std::min(lowest, Wide(point.y) * billion - Wide(point.x) * slope_ppb);
    }
    return lowest;
  }

 private:
  struct Point {
    std::int64_t x;
    std::int64_t y;
  };

  static bool bends_up(Point a, Point b, Point c) {
    return Wide(b.y - a.y) * (c.x - a.x) < Wide(c.y - a.y) * (b.x - a.x) || b.x == a.x;
  }

  std::vector<Point> hull_;
};

/// The queueing in one direction. It goes by the median, which a few very slow packets do not move.
Time typical_wait(std::span<const Sample> samples) {
  std::vector<Time> trips;
  trips.reserve(samples.size());
  for (const Sample& sample : samples) trips.push_back(sample.round_trip());
  const auto median = trips.begin() + std::ssize(trips) / 2;
  std::ranges::nth_element(trips, median);
  return (*median - std::ranges::min(trips)) / 2;
}

/// Samples that share their least delays. Routes differ in those, but have the skew in common.
struct Route {
  Envelope out;
  Envelope back;
  std::size_t count = 0;
  /// With exponential queueing, the log-likelihood of a skew is the distance between the two lines
  /// times the number of samples, over the wait.
  std::int64_t weight = 0;

  Route(std::span<const Sample> samples, const Sample& zero) : count(samples.size()) {
    for (const Sample& sample : samples) {
      out.add(sample.middle() - zero.middle(), sample.above() - zero.above());
      back.add(sample.middle() - zero.middle(), zero.above() - sample.below());
    }
    weight = std::ssize(samples) * likelihood_unit / (typical_wait(samples).count() + 1);
  }
};

/// The first value from `low` for which `holds`, which never turns false again, is true; or `high`.
template <class Predicate>
std::int64_t first_where(std::int64_t low, std::int64_t high, const Predicate& holds) {
  while (low < high) {
    const std::int64_t middle = low + (high - low) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// The middle of the plausible skews. The likeliest alone would swing from limit to limit while the
/// samples span too little time to tell.
std::int64_t fit_skew(std::span<const Route> routes, std::int64_t limit) {
  const auto likelihood = [&](std::int64_t skew) {
    Wide sum = 0;
    for (const Route& route : routes) {
      sum += (route.out.floor(skew) + route.back.floor(-skew)) * route.weight;
    }
    return sum;
  };
  // A sum of minima of linear functions is concave, so each search can bisect.
  const std::int64_t best = first_where(
      -limit, limit, [&](std::int64_t skew) { return likelihood(skew + 1) <= likelihood(skew); });
  const Wide enough = likelihood(best) - Wide(plausible_loss) * likelihood_unit * billion;
  const std::int64_t lowest =
      first_where(-limit, best, [&](std::int64_t skew) { return likelihood(skew) >= enough; });
  const std::int64_t highest =
      first_where(best, limit, [&](std::int64_t skew) { return likelihood(skew + 1) < enough; });
  return (lowest + highest) / 2;
}

}  // namespace

Time Line::at(Time when) const { return offset + scale(when - timestamp, skew_ppb, billion); }

Line fit(std::span<const Sample> samples, std::int64_t max_skew_ppb) {
  const Sample& zero = samples.back();
  std::vector<Route> routes;
  for (const auto part : split_into_routes(samples)) routes.emplace_back(part, zero);
  const std::int64_t skew = fit_skew(routes, max_skew_ppb);

  Wide out = absl::Int128Max();
  Wide back = absl::Int128Max();
  std::size_t count = 0;
  for (auto route = routes.rbegin(); route != routes.rend() && count < settled_samples; ++route) {
    out = std::min(out, route->out.floor(skew));
    back = std::min(back, route->back.floor(-skew));
    count += route->count;
  }
  return {zero.middle(), zero.above() + saturate((out - back) / (2 * billion)), skew};
}

}  // namespace orrery::sync
