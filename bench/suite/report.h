#pragma once

#include <benchmark/benchmark.h>

#include <array>
#include <cstdint>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// Gathers every repetition, shows progress, and answers with medians.
class Results : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;

  /// A counter, or by default the processor time of one operation in nanoseconds. NaN if the
  /// benchmark did not run.
  [[nodiscard]] double median(const std::string& name, const std::string& counter = "ns") const;

  /// Benchmarks that failed, and contenders that ran other events than Orrery did.
  [[nodiscard]] std::vector<std::string> faults() const;

 private:
  std::map<std::string, std::map<std::string, std::vector<double>>> values_;
  std::vector<std::string> errors_;
};

struct Row {
  std::string_view name;
  /// The least speed, as a multiple of the better heap's, at each of `sizes`.
  std::array<double, 3> targets;
};
inline constexpr std::array<std::int64_t, 3> sizes{100, 10'000, 1'000'000};
inline constexpr std::array<Row, 5> rows{{{"pulse", {1.5, 4, 10}},
                                          {"spread", {1.5, 2.5, 10}},
                                          {"churn", {2, 3, 6}},
                                          {"continuous", {1.5, 4, 10}},
                                          {"entities", {0.8, 1.2, 3}}}};

std::string cell_name(std::string_view workload, std::string_view contender, std::int64_t size);

/// Orrery's speed as a multiple of the better heap's.
double ratio(const Results& results, std::string_view workload, std::int64_t size);

/// In Markdown.
void print_tables(const Results& results, std::ostream& out);

/// The ratios beside their targets, in SVG.
void print_chart(const Results& results, std::ostream& out);

}  // namespace bench
