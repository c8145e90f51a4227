// Prints the accuracy table of docs/sync.md. The simulation is deterministic, so the figures are
// the same on every machine.

#include <charconv>
#include <chrono>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <string_view>

#include "simulation.h"

namespace {

using orrery::simulation::Errors;
using orrery::simulation::percentile;

constexpr std::uint64_t max_seeds = 5000;

bool parse(std::string_view text, std::uint64_t& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

void print_row(std::string_view name, const Errors& errors) {
  std::cout << "| " << name << std::fixed << std::setprecision(3);
  for (const orrery::Time time :
       {percentile(errors.orrery, 50), percentile(errors.orrery, 95),
        percentile(errors.orrery, 100), percentile(errors.half_round_trip, 95),
        percentile(errors.lowest_of_eight, 95), percentile(errors.bounds, 50)}) {
    std::cout << " | " << std::chrono::duration<double, std::milli>(time).count();
  }
  std::cout << " | " << errors.bound_violations << " of " << errors.bound_checks << " | "
            << errors.steps << " |\n";
}

}  // namespace

int main(int argc, char** argv) {
  std::uint64_t first = 100'001;
  std::uint64_t count = 200;
  if (argc != 1 && (argc != 3 || !parse(argv[1], first) || !parse(argv[2], count) || count == 0 ||
                    count > max_seeds)) {
    std::cerr << "usage: sync_accuracy [FIRST_SEED COUNT], with a count from 1 to " << max_seeds
              << '\n';
    return 2;
  }
  std::cout << "Errors in milliseconds, over " << count << " seeds from " << first << "\n\n"
            << "| Link | Median | 95% | Worst | Half round trip, 95% | Lowest of eight, 95% "
               "| Median bound | Bound broken | Steps |\n"
            << "|---|--:|--:|--:|--:|--:|--:|--:|--:|\n";
  bool sound = true;
  for (const orrery::simulation::Link& link : orrery::simulation::links()) {
    const Errors errors = simulate(link, first, count);
    print_row(link.name, errors);
    sound = sound && errors.bound_violations == 0 && errors.backward_readings == 0;
  }
  if (!sound) std::cerr << "The error bound was broken, or the clock ran backwards.\n";
  return sound ? 0 : 1;
}
