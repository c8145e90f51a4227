#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

std::string cell_name(std::string_view workload, std::string_view contender, std::int64_t size);

/// Gathers every repetition, shows progress, and answers with medians.
class Results : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;

  /// A counter, or by default the processor time of one operation in nanoseconds. NaN if the
  /// benchmark did not run.
  [[nodiscard]] double median(const std::string& name, const std::string& counter = "ns") const;
  [[nodiscard]] double ns(std::string_view workload, std::string_view contender,
                          std::int64_t size) const {
    return median(cell_name(workload, contender, size));
  }

  /// A message for each benchmark that failed its own check.
  [[nodiscard]] const std::vector<std::string>& errors() const { return errors_; }

 private:
  std::map<std::string, std::map<std::string, std::vector<double>>> values_;
  std::vector<std::string> errors_;
};

}  // namespace bench
