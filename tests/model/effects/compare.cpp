#include "model/effects/compare.h"

#include <algorithm>
#include <iterator>

#include "model/effects/naive.h"
#include "model/effects/real.h"
#include "model/effects/script.h"

namespace orrery::model::effects {
namespace {

/// Both are sorted.
std::string only_in(const char* name, const Lines& these, const Lines& others) {
  Lines extra;
  std::ranges::set_difference(these, others, std::back_inserter(extra));
  std::string text;
  for (const std::string& each : extra) text += support::cat("\n  only ", name, ": ", each);
  return text;
}

}  // namespace

Trial compare(std::uint64_t seed) {
  Dice dice(seed);
  const Rules rules = roll_rules(dice);
  Real real(rules);
  std::vector<NaiveTarget> targets;
  targets.reserve(target_count);
  for (std::size_t id = 0; id < target_count; ++id) targets.emplace_back(rules, id);

  Trial trial;
  while (trial.operations < operations_per_seed && trial.difference.empty()) {
    const Operation operation = roll_operation(dice, rules);
    Lines expected;
    for (NaiveTarget& target : targets) target.play(operation, expected);
    if (!std::ranges::all_of(targets, &NaiveTarget::certain)) break;
    Lines found = real.play(operation);
    ++trial.operations;
    if (operation.verb == Operation::Verb::reload) ++trial.saves;
    std::ranges::sort(expected);
    std::ranges::sort(found);
    if (found == expected) continue;
    trial.difference = support::cat("effects, seed ", seed, ", operation ", trial.operations,
                                    " (verb ", static_cast<int>(operation.verb), ", target ",
                                    operation.target, "):", only_in("the kernel", found, expected),
                                    only_in("the model", expected, found));
  }
  return trial;
}

}  // namespace orrery::model::effects
