#include "report.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <span>

#include "targets.h"

namespace bench {
namespace {

using absl::StreamFormat;

/// Prints a table that has rows. A run with a filter leaves some with none.
void print_table(std::string_view heading, const std::string& rows, std::ostream& out) {
  if (!rows.empty()) out << '\n' << heading << rows;
}

std::string figure(double value) { return std::isnan(value) ? "" : absl::StrFormat("%.1f", value); }

const char* verdict(double target, bool met) {
  if (std::isnan(target)) return "";
  return met ? "met" : "short";
}

std::string route_lines(const Results& results, std::span<const Route> table) {
  std::string lines;
  for (const Route& route : table) {
    for (std::size_t at = 0; at < sizes.size(); ++at) {
      const double ours = results.ns(route.workload, route.contender, sizes.at(at));
      const double heap = results.ns(route.workload, "baseline", sizes.at(at));
      if (std::isnan(heap / ours)) continue;
      const double target = route.targets.at(at);
      absl::StrAppendFormat(&lines, "| %-35s | %7d | %9.1f | %7.1f | %5.2f | %6s | %-5s |\n",
                            std::string(route.label), sizes.at(at), ours, heap, heap / ours,
                            figure(target), verdict(target, heap / ours >= target));
    }
  }
  return lines;
}

void print_routes(const Results& results, std::ostream& out) {
  print_table(
      "| Route                               | Pending | Orrery ns | Heap ns | Ratio | Target |"
      "       |\n"
      "|-------------------------------------|--------:|----------:|--------:|------:|-------:|"
      "-------|\n",
      route_lines(results, routes), out);
  print_table(
      "| Operation                           |  Actors | Orrery ns | Heap ns | Ratio | Target |"
      "       |\n"
      "|-------------------------------------|--------:|----------:|--------:|------:|-------:|"
      "-------|\n",
      route_lines(results, commands), out);
}

void print_changes(const Results& results, std::ostream& out) {
  std::string lines;
  for (const ChangeRow& row : change_rows) {
    for (const std::int64_t size : sizes) {
      const double owned = results.ns(row.workload, "owned", size);
      const double plain = results.ns(row.workload, "plain", size);
      if (std::isnan(owned / plain)) continue;
      absl::StrAppendFormat(&lines, "| %-19s | %7d | %13.1f | %8.1f | %5.2f | %7.1f | %-5s |\n",
                            std::string(row.label), size, owned, plain, owned / plain,
                            change_target, verdict(change_target, owned / plain <= change_target));
    }
  }
  print_table(
      "| Change              | Pending | Owned kind ns | Plain ns | Ratio | At most |       |\n"
      "|---------------------|--------:|--------------:|---------:|------:|--------:|-------|\n",
      lines, out);
}

void print_queues(const Results& results, std::ostream& out) {
  std::string lines;
  for (const QueueRow& row : queue_rows) {
    for (std::size_t at = 0; at < sizes.size(); ++at) {
      const auto ns = [&](std::string_view who) {
        return results.ns(row.workload, who, sizes.at(at));
      };
      const double found = std::min(ns("std"), ns("boost")) / ns("orrery");
      if (std::isnan(found)) continue;
      const double target = row.targets.at(at);
      absl::StrAppendFormat(&lines,
                            "| %-10s | %9d | %9.1f | %6.1f | %8.1f | %5.2f | %6s | %-5s |\n",
                            std::string(row.workload), sizes.at(at), ns("orrery"), ns("std"),
                            ns("boost"), found, figure(target), verdict(target, found >= target));
    }
  }
  print_table(
      "| Workload   |   Pending | Orrery ns | std ns | Boost ns | Ratio | Target |       |\n"
      "|------------|----------:|----------:|-------:|---------:|------:|-------:|-------|\n",
      lines, out);
}

void print_ns3(const Results& results, std::ostream& out) {
  if (std::isnan(results.median("pulse/ns3-Map/100"))) return;
  out << "\n| Workload   |   Pending | ns-3 map ns | heap ns | priority queue ns | Ratio |\n"
         "|------------|----------:|------------:|--------:|------------------:|------:|\n";
  for (const char* workload : {"pulse", "spread"}) {
    for (const std::int64_t size : sizes) {
      const auto ns = [&](std::string_view who) { return results.ns(workload, who, size); };
      const double best = std::min({ns("ns3-Map"), ns("ns3-Heap"), ns("ns3-PriorityQueue")});
      out << StreamFormat("| %-10s | %9d | %11.1f | %7.1f | %17.1f | %5.2f |\n", workload, size,
                          ns("ns3-Map"), ns("ns3-Heap"), ns("ns3-PriorityQueue"),
                          best / ns("orrery"));
    }
  }
}

void print_sweep(const Results& results, std::ostream& out) {
  std::string lines;
  for (const std::int64_t entries : sweep_sizes) {
    const std::string name = cell_name("sweep", "orrery", entries);
    if (std::isnan(results.median(name))) continue;
    absl::StrAppendFormat(&lines, "| %15d | %11.1f | %14.1f |\n", entries, results.median(name),
                          results.median(name, "bytes"));
  }
  print_table(
      "| Entries a clock | ns an event | Bytes an event |\n"
      "|----------------:|------------:|---------------:|\n",
      lines, out);
}

}  // namespace

void print_tables(const Results& results, std::ostream& out) {
  print_routes(results, out);
  print_changes(results, out);
  print_queues(results, out);
  print_ns3(results, out);
  print_sweep(results, out);
}

}  // namespace bench
