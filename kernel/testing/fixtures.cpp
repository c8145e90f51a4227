#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "orrery/testing.h"
#include "support/text.h"
#include "testing/seeds.h"

namespace orrery::testing {
namespace {

using support::cat;

std::string shell_word(const std::string& word) {
  return "'" + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + "'";
}

}  // namespace

class WorldTest::Watch : private Observer {
 public:
  explicit Watch(WorldTest& test) : Observer(test.world), test_(test) {
    test.world.set_error_handler([](const absl::Status& /*seen by on_error*/) {});
  }

  void add_invariant(std::string_view name, std::function<bool()> holds) {
    invariants_.emplace_back(name, std::move(holds));
  }
  void expect(std::string_view text) { expected_.emplace_back(text); }

  void check_expected() {
    for (const std::string& text : std::exchange(expected_, {})) {
      ADD_FAILURE() << "No scheduler error contained " << support::quote(text) << where();
    }
  }

 private:
  [[nodiscard]] std::string where() const {
    return cat(running_, " at ", support::format_time(test_.world.now()), " with seed ",
               test_.seed());
  }

  void before_event(const Event& event) override {
    running_ = cat(" in event ", event.name().empty() ? "" : support::quote(event.name()) + " ",
                   "(pid ", event.pid().value(), ")");
  }

  void after_event(const Event& /*event*/) override {
    std::erase_if(invariants_, [this](const auto& invariant) {
      if (invariant.second()) return false;
      ADD_FAILURE() << "The invariant " << support::quote(invariant.first) << " was broken"
                    << where() << ", on " << test_.timeline;
      test_.world.stop();
      return true;
    });
    running_.clear();
  }

  void on_error(const absl::Status& error) override {
    const auto match = std::ranges::find_if(expected_, [&](const std::string& text) {
      return absl::StrContains(error.message(), text);
    });
    if (match != expected_.end()) {
      expected_.erase(match);
    } else {
      ADD_FAILURE() << "Unexpected scheduler error" << where() << ": " << error.message();
    }
  }

  WorldTest& test_;
  std::string running_;
  std::vector<std::pair<std::string, std::function<bool()>>> invariants_;
  std::vector<std::string> expected_;
};

WorldTest::WorldTest()
    : random(world, 0), timeline(world), watch_(std::make_unique<Watch>(*this)) {}

WorldTest::WorldTest(std::uint64_t sweep_seed)
    : world({.shuffle_ties = sweep_seed}),
      random(world, sweep_seed),
      timeline(world),
      watch_(std::make_unique<Watch>(*this)) {}

WorldTest::~WorldTest() { watch_->check_expected(); }

::testing::AssertionResult WorldTest::eventually(const std::function<bool()>& condition,
                                                 Duration limit) {
  const RunResult result = world.run_for(limit.time(), {.until = condition});
  // It may depend on the time, which moves once more at the end of the run.
  if (condition()) return ::testing::AssertionSuccess();
  const bool early = result.reason != StopReason::reached && result.reason != StopReason::drained;
  return ::testing::AssertionFailure()
         << "it did not hold when " << (early ? "the run stopped early" : "time ran out") << " at "
         << support::format_time(world.now()) << " with seed " << seed() << ", after " << timeline;
}

void WorldTest::invariant(std::string_view name, std::function<bool()> holds) {
  watch_->add_invariant(name, std::move(holds));
}

void WorldTest::expect_error(std::string_view text) { watch_->expect(text); }

SweepTest::SweepTest() : WorldTest(GetParam()) {
  if (const auto& chosen = seeds_from_environment(); !chosen.ok()) {
    ADD_FAILURE() << chosen.status().message();
  }
}

SweepTest::~SweepTest() {
  // Missing errors must count as failures before the question below is asked.
  watch_->check_expected();
  if (!HasFailure() || !seeds_from_environment().ok()) return;
  const ::testing::TestInfo& test = *::testing::UnitTest::GetInstance()->current_test_info();
  std::cout << "Seed " << GetParam() << " failed. Repeat it with:\n  ORRERY_SEEDS=" << GetParam()
            << ' ' << shell_word(::testing::internal::GetArgvs().at(0))
            << " --gtest_filter=" << test.test_suite_name() << '.' << test.name() << '\n';
}

}  // namespace orrery::testing
