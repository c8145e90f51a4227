#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "report.h"
#include "targets.h"

namespace bench {
namespace {

using absl::StreamFormat;

constexpr int top = 60;
constexpr int line = 16;
constexpr int route_height = line * static_cast<int>(sizes.size()) + 10;
constexpr double left = 360;

/// The scale is logarithmic, so that a multiple near 1 can be read beside one of 20.
double x_of(double multiple) {
  constexpr double least = 0.05;
  constexpr double most = 50;
  constexpr double width = 400;
  return left +
         width * std::log(std::clamp(multiple, least, most) / least) / std::log(most / least);
}

/// A bar that starts at the baseline, and its target if it has one.
void print_bar(double found, double target, int y, std::ostream& out) {
  out << StreamFormat("<rect x='%.1f' y='%d' width='%.1f' height='13' fill='%s'/>\n",
                      x_of(std::min(found, 1.0)), y, std::abs(x_of(found) - x_of(1)),
                      found < target ? "#dd8a2e" : "#2b6cb0");
  if (!std::isnan(target)) {
    out << StreamFormat("<rect x='%.1f' y='%d' width='2' height='15'/>\n", x_of(target) - 1, y - 1);
  }
  out << StreamFormat("<text x='%.1f' y='%d'>%.*f</text>\n",
                      x_of(std::fmax(std::max(found, 1.0), target)) + 6, y + 11, found < 1 ? 2 : 1,
                      found);
}

void print_route(const Results& results, const Route& route, int y, std::ostream& out) {
  out << StreamFormat("<text x='12' y='%d' font-weight='bold'>%s</text>\n", y + 11,
                      std::string(route.label));
  for (std::size_t at = 0; at < sizes.size(); ++at, y += line) {
    const double found = results.ns(route.workload, "baseline", sizes.at(at)) /
                         results.ns(route.workload, route.contender, sizes.at(at));
    if (std::isnan(found)) continue;
    out << StreamFormat("<text x='%.0f' y='%d' text-anchor='end'>%d</text>\n", left - 6, y + 11,
                        sizes.at(at));
    print_bar(found, route.targets.at(at), y, out);
  }
}

}  // namespace

void print_chart(const Results& results, std::ostream& out) {
  constexpr int height = top + route_height * static_cast<int>(routes.size() + commands.size());
  out << StreamFormat(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="810" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="white"/>
<text x="12" y="22" font-size="15" font-weight="bold">Orrery's speed as a multiple of a hand-written heap's</text>
<text x="12" y="41" fill="#555">By pending events or actors, on a logarithmic scale. A black mark is the target; the dashed line is the heap.</text>
)",
      height);
  int y = top;
  const auto print = [&](const Route& route) {
    print_route(results, route, y, out);
    y += route_height;
  };
  std::ranges::for_each(routes, print);
  std::ranges::for_each(commands, print);
  out << StreamFormat("<path d='M%.1f %dV%d' stroke='#333' stroke-dasharray='3'/>\n</svg>\n",
                      x_of(1), top - 6, height - 8);
}

}  // namespace bench
