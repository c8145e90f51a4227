#include "testing/seeds.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <cstdlib>
#include <numeric>

#include "orrery/testing.h"
#include "support/text.h"

namespace orrery::testing {
namespace {

constexpr std::uint64_t most_seeds = 1'000'000;

absl::StatusOr<std::vector<std::uint64_t>> parse(const std::string& text) {
  if (text.empty()) return std::vector<std::uint64_t>();
  const std::vector<std::string> bounds = absl::StrSplit(text, '-');
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  if (bounds.size() > 2 || !absl::SimpleAtoi(bounds.front(), &first) ||
      !absl::SimpleAtoi(bounds.back(), &last) || last < first || last - first >= most_seeds) {
    return absl::InvalidArgumentError(
        support::cat("ORRERY_SEEDS is ", support::quote(text), ", but must be a seed or a range, ",
                     "such as 17 or 1000-1999, of at most ", most_seeds, " seeds"));
  }
  std::vector<std::uint64_t> range(last - first + 1);
  std::iota(range.begin(), range.end(), first);
  return range;
}

}  // namespace

const absl::StatusOr<std::vector<std::uint64_t>>& seeds_from_environment() {
  static const absl::StatusOr<std::vector<std::uint64_t>> chosen = [] {
    const char* const text =
        std::getenv("ORRERY_SEEDS");  // NOLINT(concurrency-mt-unsafe): at start
    return parse(text == nullptr ? "" : text);
  }();
  return chosen;
}

std::vector<std::uint64_t> seeds(std::size_t count) {
  const absl::StatusOr<std::vector<std::uint64_t>>& chosen = seeds_from_environment();
  // One test is enough to report the mistake.
  if (!chosen.ok()) return {0};
  if (!chosen->empty()) return *chosen;
  std::vector<std::uint64_t> range(count);
  std::iota(range.begin(), range.end(), 1);
  return range;
}

}  // namespace orrery::testing
