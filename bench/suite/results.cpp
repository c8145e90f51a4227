#include "results.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace bench {

std::string cell_name(std::string_view workload, std::string_view contender, std::int64_t size) {
  return std::string(workload) + "/" + std::string(contender) + "/" + std::to_string(size);
}

bool Results::ReportContext(const Context& context) {
  PrintBasicContext(&std::cerr, context);
  return true;
}

void Results::ReportRuns(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    if (run.run_type != Run::RT_Iteration) continue;
    const std::string& name = run.run_name.function_name;
    if (const auto failed = run.counters.find("failed"); failed != run.counters.end()) {
      errors_.push_back(name + " failed its own check");
    }
    auto& values = values_[name];
    if (values.empty()) std::cerr << absl::StreamFormat("[%3d] %s\n", values_.size(), name);
    values["ns"].push_back(run.GetAdjustedCPUTime());
    for (const auto& [counter, value] : run.counters) values[counter].push_back(value);
  }
}

double Results::median(const std::string& name, const std::string& counter) const {
  const auto found = values_.find(name);
  if (found == values_.end() || !found->second.contains(counter)) return std::nan("");
  std::vector<double> values = found->second.at(counter);
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace bench
