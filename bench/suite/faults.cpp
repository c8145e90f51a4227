#include <absl/strings/str_cat.h>

#include <cmath>

#include "report.h"
#include "targets.h"

namespace bench {

std::vector<std::string> find_faults(const Results& results) {
  std::vector<std::string> faults = results.errors();
  const auto compare = [&](std::string_view workload, std::string_view one,
                           std::string_view other) {
    for (const std::int64_t size : sizes) {
      const std::string first = cell_name(workload, one, size);
      const std::string second = cell_name(workload, other, size);
      if (std::islessgreater(results.median(first, "checksum"),
                             results.median(second, "checksum"))) {
        faults.push_back(
            absl::StrCat(first, " ran other events, or in another order, than ", second));
      }
    }
  };
  for (const Route& route : routes) compare(route.workload, route.contender, "baseline");
  for (const Route& route : commands) compare(route.workload, route.contender, "baseline");
  for (const ChangeRow& row : change_rows) compare(row.workload, "owned", "plain");
  compare("tick", "effect", "kind");
  compare("command", "beside_effects", "orrery");
  for (const QueueRow& row : queue_rows) {
    for (const char* other : {"std", "boost", "ns3-Map", "ns3-Heap", "ns3-PriorityQueue"}) {
      compare(row.workload, other, "orrery");
    }
  }
  return faults;
}

}  // namespace bench
