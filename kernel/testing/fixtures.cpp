#include <iostream>
#include <utility>

#include "orrery/testing.h"
#include "support/text.h"
#include "testing/seeds.h"
#include "testing/watch.h"

namespace orrery::testing {

Trial::Trial(std::uint64_t seed, SchedulerOptions options)
    : own_world_(std::make_unique<Scheduler>(std::move(options))),
      world(*own_world_),
      random(world, seed),
      timeline(world),
      watch_(std::make_unique<Watch>(*this)) {}

Trial::~Trial() {
  watch_.reset();
  own_world_.reset();
}

::testing::AssertionResult Trial::eventually(const std::function<bool()>& condition,
                                             Duration limit) {
  bool held = false;
  const RunResult result =
      world.run_for(limit.time(), {.until = [&] { return held = condition(); }});
  // It may depend on the time, which moves once more at the end of the run.
  if (held || condition()) return ::testing::AssertionSuccess();
  const bool early = result.reason != StopReason::reached && result.reason != StopReason::drained;
  const std::string story = watch_->offer_story();
  return ::testing::AssertionFailure()
         << "it did not hold when " << (early ? "the run stopped early" : "time ran out") << " at "
         << support::format_time(world.now()) << " with seed " << seed()
         << (story.empty() ? "" : ", after ") << story;
}

void Trial::invariant(std::string_view name, std::function<bool()> holds) {
  watch_->add_invariant(name, std::move(holds));
}

void Trial::expect_error(std::string_view text) { watch_->expect(text); }

WorldTest::WorldTest() : trial_(0, {}) {}

WorldTest::WorldTest(std::uint64_t sweep_seed)
    : trial_(sweep_seed, {.shuffle_ties = sweep_seed, .keep_seeds = true}) {}

WorldTest::~WorldTest() {
  trial_.watch_->check_expected();
  // It is no failure, since tests that the first release passed must still pass.
  if (!IsSkipped()) std::cout << trial_.watch_->list_unchecked();
  if (!HasFailure()) return;
  const std::string story = trial_.watch_->story();
  std::cout << (story.empty() ? "" : "The test ended on ") << story << trial_.watch_->leave_trace();
}

SweepTest::SweepTest() : WorldTest(GetParam()) {
  if (const std::string why = why_no_seeds(GetParam()); !why.empty()) ADD_FAILURE() << why;
}

SweepTest::~SweepTest() {
  // Missing errors must count as failures before the question below is asked.
  trial_.watch_->check_expected();
  if (HasFailure() && why_no_seeds(GetParam()).empty()) {
    std::cout << "Seed " << GetParam() << " failed. " << how_to_repeat(GetParam());
  }
}

}  // namespace orrery::testing
