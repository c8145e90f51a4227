#include "report.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace bench {
namespace {

using absl::StreamFormat;

void print_queues(const Results& results, std::ostream& out) {
  out << "\n| Workload   |   Pending | Orrery ns | std ns | Boost ns | Ratio | Target |       |\n"
         "|------------|----------:|----------:|-------:|---------:|------:|-------:|-------|\n";
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < sizes.size(); ++at) {
      const auto ns = [&](std::string_view who) {
        return results.median(cell_name(row.name, who, sizes.at(at)));
      };
      const double found = ratio(results, row.name, sizes.at(at));
      if (std::isnan(found)) continue;
      out << StreamFormat("| %-10s | %9d | %9.1f | %6.1f | %8.1f | %5.2f | %6.1f | %-5s |\n",
                          std::string(row.name), sizes.at(at), ns("orrery"), ns("std"), ns("boost"),
                          found, row.targets.at(at), found >= row.targets.at(at) ? "met" : "short");
    }
  }
}

void print_ns3(const Results& results, std::ostream& out) {
  if (std::isnan(results.median("pulse/ns3-Map/100"))) return;
  out << "\n| Workload   |   Pending | ns-3 map ns | heap ns | priority queue ns | Ratio |\n"
         "|------------|----------:|------------:|--------:|------------------:|------:|\n";
  for (const char* workload : {"pulse", "spread"}) {
    for (const std::int64_t size : sizes) {
      const auto ns = [&](std::string_view who) {
        return results.median(cell_name(workload, who, size));
      };
      const double best = std::min({ns("ns3-Map"), ns("ns3-Heap"), ns("ns3-PriorityQueue")});
      out << StreamFormat("| %-10s | %9d | %11.1f | %7.1f | %17.1f | %5.2f |\n", workload, size,
                          ns("ns3-Map"), ns("ns3-Heap"), ns("ns3-PriorityQueue"),
                          best / ns("orrery"));
    }
  }
}

void print_others(const Results& results, std::ostream& out) {
  const auto of = [&](const std::string& name, const std::string& counter = "ns") {
    return results.median(name, counter);
  };
  const auto line = [&](const char* what, double value, const char* target = "") {
    if (!std::isnan(value)) out << StreamFormat("| %-58s | %9.2f | %-12s |\n", what, value, target);
  };
  const auto times = [&](const char* what, const std::string& ours, const std::string& theirs,
                         const char* target, const std::string& counter = "ns") {
    line(what, of(ours, counter) / of(theirs, counter), target);
  };
  out << StreamFormat("\n| %-58s | %9s | %-12s |\n|%s|----------:|--------------|\n", "Measure",
                      "Value", "Target", std::string(60, '-'));
  times("Pulse, cost at 10,000,000 pending over 1,000,000", "pulse/orrery/10000000",
        "pulse/orrery/1000000", "at most 2");
  times("Spread, the same", "spread/orrery/10000000", "spread/orrery/1000000", "at most 2");
  times("Rate change, cost with 1,000,000 events beneath over 10", "set_rate/orrery/1000000",
        "set_rate/orrery/10", "at most 3");
  times("Pause or resume, the same", "pause/orrery/1000000", "pause/orrery/10", "at most 3");
  line("next_due() and a run of one event, ns at 100 pending", of("next_due/orrery/100"));
  line("The same at 1,000,000", of("next_due/orrery/1000000"));
  line("Bytes for a pending one-shot event", of("memory/event/1000000", "bytes"), "at most 100");
  line("Bytes for an idle clock", of("memory/clock/1000000", "bytes"), "at most 256");
  line("Bytes for an idle actor", of("memory/actor/1000000", "bytes"), "at most 768");
  line("Bytes of growth over 10,000,000 cancels and schedules", of("memory/churn/100000", "bytes"),
       "0");
  line("Slowest pulse with 1,000,000 pending, ms", of("stall/orrery/1000000", "slowest_ms"),
       "at most 100");
  line("World of 100,000 actors, simulated seconds a second", of("world/orrery/100000", "speed"));
  line("Its events a simulated second", of("world/orrery/100000", "events"));
  line("Its slowest 100 ms tick, ms", of("world/orrery/100000", "slowest_ms"));
  line("Saving 1,000,000 events, s", of("save/orrery/1000000") / 1e9, "about 1");
  line("Loading them, s", of("load/orrery/1000000") / 1e9, "about 1");
  times("Cost after an observer is removed, over never having one", "observer/removed/10000",
        "observer/never/10000", "1");
  times("Cost with an empty observer, over none", "observer/attached/10000", "observer/never/10000",
        "");
  line("Runner, million posts a second", of("posts/orrery/1", "rate") / 1e6);
  times("That over asio::post", "posts/orrery/1", "posts/asio/1", "at least 1.5", "rate");
  line("Runner, median lateness, us", of("lateness/orrery/1", "median_us"));
  times("That over steady_timer's", "lateness/orrery/1", "lateness/asio/1", "at most 1.2",
        "median_us");
  line("Runner, 99th-percentile lateness, us", of("lateness/orrery/1", "p99_us"));
  times("That over steady_timer's", "lateness/orrery/1", "lateness/asio/1", "at most 1.2",
        "p99_us");
  line("Runner's processor time over 2 idle s and one call, us", of("idle/orrery/1", "cpu_us"));
}

}  // namespace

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
    if (values.empty()) std::cerr << StreamFormat("[%3d] %s\n", values_.size(), name);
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

std::vector<std::string> Results::faults() const {
  std::vector<std::string> faults = errors_;
  for (const Row& row : rows) {
    for (const std::int64_t size : sizes) {
      for (const char* other : {"std", "boost", "ns3-Map", "ns3-Heap", "ns3-PriorityQueue"}) {
        const std::string name = cell_name(row.name, other, size);
        if (std::islessgreater(median(name, "checksum"),
                               median(cell_name(row.name, "orrery", size), "checksum"))) {
          faults.push_back(name + " ran its events in another order than Orrery");
        }
      }
    }
  }
  return faults;
}

std::string cell_name(std::string_view workload, std::string_view contender, std::int64_t size) {
  return std::string(workload) + "/" + std::string(contender) + "/" + std::to_string(size);
}

double ratio(const Results& results, std::string_view workload, std::int64_t size) {
  const auto ns = [&](std::string_view who) {
    return results.median(cell_name(workload, who, size));
  };
  return std::min(ns("std"), ns("boost")) / ns("orrery");
}

void print_tables(const Results& results, std::ostream& out) {
  print_queues(results, out);
  print_ns3(results, out);
  print_others(results, out);
}

}  // namespace bench
