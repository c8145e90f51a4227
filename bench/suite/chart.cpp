#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "report.h"

namespace bench {

void print_chart(const Results& results, std::ostream& out) {
  using absl::StreamFormat;
  constexpr double left = 170;
  constexpr double width = 500;
  constexpr int line = 20;
  double most = 10;
  for (const Row& row : rows) {
    for (const std::int64_t size : sizes) most = std::fmax(most, ratio(results, row.name, size));
  }
  const auto x = [&](double value) { return left + width * value / most; };

  out << R"(<svg xmlns="http://www.w3.org/2000/svg" width="730" height="430" font-family="sans-serif" font-size="13">
<rect width="730" height="430" fill="white"/>
<text x="12" y="22" font-size="15" font-weight="bold">Orrery's speed as a multiple of the better heap's</text>
<text x="12" y="41" fill="#555">By workload and pending events. A black mark is the target; the dashed line is the heap.</text>
)";
  int y = 60;
  for (const Row& row : rows) {
    out << StreamFormat("<text x='12' y='%d' font-weight='bold'>%s</text>\n", y + 13,
                        std::string(row.name));
    for (std::size_t at = 0; at < sizes.size(); ++at, y += line) {
      const double found = ratio(results, row.name, sizes.at(at));
      const double target = row.targets.at(at);
      if (std::isnan(found)) continue;
      out << StreamFormat("<text x='%.0f' y='%d' text-anchor='end'>%d</text>\n", left - 6, y + 13,
                          sizes.at(at))
          << StreamFormat("<rect x='%.0f' y='%d' width='%.1f' height='16' fill='%s'/>\n", left, y,
                          x(found) - left, found >= target ? "#2b6cb0" : "#dd8a2e")
          << StreamFormat("<rect x='%.1f' y='%d' width='2' height='18'/>\n", x(target) - 1, y - 1)
          << StreamFormat("<text x='%.1f' y='%d'>%.1f</text>\n", x(std::max(found, target)) + 6,
                          y + 13, found);
    }
    y += 12;
  }
  out << StreamFormat("<path d='M%.1f 54V%d' stroke='#333' stroke-dasharray='3'/>\n</svg>\n", x(1),
                      y - 8);
}

}  // namespace bench
