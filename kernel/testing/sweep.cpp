// `sweep` and `run_case`.

#include <absl/strings/escaping.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "support/text.h"
#include "testing/run.h"
#include "testing/seeds.h"
#include "testing/shrink.h"

namespace orrery::testing {
namespace {

using support::cat;

std::string list_faults(const std::vector<std::string>& faults) {
  constexpr std::size_t most_listed = 20;
  std::string text;
  for (std::size_t at = 0; at < std::min(faults.size(), most_listed); ++at)
    text += cat("  ", faults[at], "\n");
  return faults.size() > most_listed ? cat(text, "  and ", faults.size() - most_listed, " more\n")
                                     : text;
}

std::string how_to_pin(std::uint64_t seed, bool shuffle_ties, const Tape& tape) {
  std::string draws;
  for (const auto& [name, stream] : tape) {
    for (std::size_t at = 0; at < stream.size(); ++at) {
      if (stream[at].value == 0) continue;
      draws += cat(draws.empty() ? "" : ", ", "{\"", absl::CEscape(name), "\", ", at, ", ",
                   stream[at].value, "U}");
    }
  }
  return cat("Pin it with:\n  EXPECT_TRUE(orrery::testing::run_case(scenario, {", seed, "U, ",
             shuffle_ties ? "true" : "false", ", {", draws, "}}));\n");
}

/// What there is to say of a seed that has failed.
std::string investigate(const Scenario& scenario, std::uint64_t seed, const Verdict& original,
                        std::size_t most_runs) {
  TapeDeck recorder(nullptr, std::numeric_limits<std::size_t>::max());
  const bool repeats = run(scenario, {.seed = seed, .deck = &recorder}).sort == original.sort;
  const std::size_t most_draws = 10 * recorder.draws() + 1000;
  Tape tape = std::move(recorder).recorded();
  bool shuffle_ties = true;
  const auto attempt = [&](const Tape& candidate) -> std::optional<Tape> {
    TapeDeck deck(&candidate, most_draws);
    const Verdict verdict =
        run(scenario, {.seed = seed, .shuffle_ties = shuffle_ties, .deck = &deck});
    if (verdict.sort != original.sort || deck.overran()) return std::nullopt;
    return std::move(deck).recorded();
  };
  if (!repeats || !attempt(tape)) {
    return cat(original.message,
               "It did not fail so when it was run again: the scenario is not deterministic. To "
               "see where, give sweep {.twice = true}.\n");
  }
  shuffle_ties = false;
  shuffle_ties = !attempt(tape);
  std::size_t runs_left = most_runs;
  tape = shrink(std::move(tape), attempt, runs_left);

  TapeDeck deck(&tape, most_draws);
  const Verdict shrunk =
      run(scenario, {.seed = seed, .shuffle_ties = shuffle_ties, .deck = &deck, .explains = true});
  const std::string fewer = original.faults.empty() ? ""
                                                    : cat(" from ", original.faults.size(),
                                                          " faults to ", shrunk.faults.size());
  return cat(shrunk.failed() ? shrunk.message : original.message, "In ", most_runs - runs_left,
             " runs it was shrunk", fewer, shuffle_ties ? ", and it needs its order of ties" : "",
             shrunk.faults.empty() ? ".\n" : ":\n", list_faults(shrunk.faults),
             how_to_pin(seed, shuffle_ties, tape));
}

/// Empty if there is none.
std::string first_difference(const std::vector<std::string>& first,
                             const std::vector<std::string>& second) {
  const auto [one, other] = std::ranges::mismatch(first, second);
  if (one == first.end() && other == second.end()) return {};
  return cat("The scenario is not deterministic. After ", one - first.begin(),
             " events and notes, its first run had ",
             one == first.end() ? "nothing" : support::printable(*one), ", and its second ",
             other == second.end() ? "nothing" : support::printable(*other), ".\n");
}

/// Empty if the seed passes.
std::string try_seed(const Scenario& scenario, std::uint64_t seed, const SweepOptions& options,
                     Conditions& conditions, bool& all_skipped) {
  std::vector<std::string> first;
  Verdict verdict = run(
      scenario,
      {.seed = seed, .conditions = &conditions, .transcript = options.twice ? &first : nullptr});
  all_skipped = all_skipped && verdict.skipped;
  if (options.twice) {
    std::vector<std::string> second;
    Verdict again = run(scenario, {.seed = seed, .transcript = &second});
    if (const std::string difference = first_difference(first, second); !difference.empty())
      return verdict.message + difference;
    if (!verdict.failed()) verdict = std::move(again);
  }
  return verdict.failed() ? investigate(scenario, seed, verdict, options.shrink_runs)
                          : std::string();
}

/// Empty if the run could take the draw as it was pinned, or ended before it.
std::string why_stale(const Case::Draw& pinned, std::span<const Drawn> stream) {
  const std::string name = support::quote(pinned.stream);
  if (stream.empty()) return "nothing draws from " + name;
  if (pinned.position >= stream.size() || stream[pinned.position].value >= pinned.value) return {};
  return cat("draw ", pinned.position, " of ", name, " is pinned at ", pinned.value,
             ", but now goes only to ", stream[pinned.position].value);
}

}  // namespace

::testing::AssertionResult sweep(const Scenario& scenario, const SweepOptions& options) {
  const auto chosen = seeds_from_environment();
  if (!chosen.ok()) return ::testing::AssertionFailure() << chosen.status().message();
  const SeedRange range = chosen->value_or(SeedRange{1, options.seeds});
  if (range.last < range.first)
    return ::testing::AssertionFailure() << "the sweep has no seed to run";

  Conditions conditions;
  bool all_skipped = true;
  for (const std::string& name : options.must_reach) conditions[name] = false;
  for (std::uint64_t seed = range.first;; ++seed) {
    if (const std::string failure = try_seed(scenario, seed, options, conditions, all_skipped);
        !failure.empty()) {
      return ::testing::AssertionFailure() << "\nSeed " << seed << " failed.\n"
                                           << failure << how_to_repeat(seed);
    }
    if (seed == range.last) break;
  }
  if (all_skipped) return ::testing::AssertionFailure() << "every seed was skipped";
  std::string missed;
  for (const auto& [name, reached] : conditions) {
    if (!reached) missed += cat(missed.empty() ? "" : ", ", support::quote(name));
  }
  if (missed.empty() || range.last - range.first + 1 < options.seeds)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << "no seed from " << range.first << " to " << range.last << " reached " << missed;
}

::testing::AssertionResult run_case(const Scenario& scenario, const Case& pinned) {
  constexpr std::size_t most_draws = 10'000'000;
  Tape tape;
  for (const Case::Draw& draw : pinned.draws) {
    if (draw.position >= most_draws)
      return ::testing::AssertionFailure() << "a draw's position must be below " << most_draws;
    std::vector<Drawn>& stream = tape[draw.stream];
    if (stream.size() <= draw.position) stream.resize(draw.position + 1);
    stream[draw.position].value = draw.value;
  }
  TapeDeck deck(&tape, most_draws);
  const Verdict verdict = run(
      scenario,
      {.seed = pinned.seed, .shuffle_ties = pinned.shuffle_ties, .deck = &deck, .explains = true});
  if (verdict.failed())
    return ::testing::AssertionFailure()
           << '\n'
           << verdict.message << (verdict.faults.empty() ? "" : "Its faults were:\n")
           << list_faults(verdict.faults);
  if (verdict.skipped) return ::testing::AssertionFailure() << "the case was skipped";
  for (const Case::Draw& draw : pinned.draws) {
    if (const std::string why = why_stale(draw, deck.drawn_from(draw.stream)); !why.empty())
      return ::testing::AssertionFailure() << "the case is out of date: " << why;
  }
  return ::testing::AssertionSuccess();
}

}  // namespace orrery::testing
