#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "results.h"

namespace bench {

/// Orrery beside its baselines and rivals, and the sweep of clock sizes, in Markdown.
void print_tables(const Results& results, std::ostream& out);

/// The figures that stand alone, such as memory, in Markdown.
void print_measures(const Results& results, std::ostream& out);

/// The routes and the commands beside their targets, in SVG.
void print_chart(const Results& results, std::ostream& out);

/// Benchmarks that failed, and contenders whose checksums show that they did different work.
std::vector<std::string> find_faults(const Results& results);

}  // namespace bench
