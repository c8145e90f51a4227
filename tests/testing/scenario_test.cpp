// Sweeps of scenarios, and the shrinker on planted bugs.

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <vector>

#include "orrery/checkpoint.h"
#include "orrery/network.h"
#include "orrery/testing.h"
#include "support/pattern.h"

namespace orrery::testing {
namespace {

using namespace std::chrono_literals;
using test::HasPattern;
using ::testing::AllOf;
using ::testing::HasSubstr;

std::string failure_of(const Scenario& scenario, const SweepOptions& options = {}) {
  const ::testing::AssertionResult result = sweep(scenario, options);
  return result ? "it passed" : result.message();
}

TEST(Scenarios, EachSeedRunsOnceAndNoneIsAFailure) {
  std::vector<std::uint64_t> seen;
  EXPECT_TRUE(sweep([&](Trial& trial) { seen.push_back(trial.seed()); }, {.seeds = 3}));
  EXPECT_THAT(seen, ::testing::ElementsAre(1, 2, 3));
  EXPECT_THAT(failure_of([](Trial&) {}, {.seeds = 0}), HasSubstr("no seed to run"));
}

TEST(Scenarios, EveryWayOfFailingIsCaught) {
  EXPECT_THAT(failure_of([](Trial&) { ASSERT_EQ(1, 2); }), HasSubstr("scenario_test.cpp"));
  EXPECT_THAT(failure_of([](Trial&) { throw std::runtime_error("oops"); }),
              HasSubstr("threw: oops"));
  EXPECT_THAT(failure_of([](Trial& trial) { trial.world.every(0s, [] {}); }),
              HasSubstr("Unexpected scheduler error"));
  EXPECT_THAT(failure_of([](Trial& trial) { trial.expect_error("ghost"); }), HasSubstr("'ghost'"));
}

TEST(Scenarios, SkippingEverySeedIsAFailure) {
  EXPECT_THAT(failure_of([](Trial&) { GTEST_SKIP(); }), HasSubstr("was skipped"));
  EXPECT_FALSE(run_case([](Trial&) { GTEST_SKIP(); }, {}));
  EXPECT_TRUE(sweep([](Trial& trial) {
    if (trial.seed() != 7) GTEST_SKIP();
  }));
}

TEST(Scenarios, TheStoryIsToldOnceWhateverEventuallyGave) {
  for (const bool wanted : {false, true}) {
    const std::string report = failure_of([wanted](Trial& trial) {
      trial.world.after(1s, [] {});
      const ::testing::AssertionResult result = trial.eventually([] { return false; }, 2s);
      FAIL() << (wanted ? result.message() : "");
    });
    EXPECT_THAT(report, HasSubstr("the chain of causes"));
    EXPECT_EQ(report.find("the chain of causes"), report.rfind("the chain of causes"));
  }
}

TEST(Scenarios, RunningTwiceCatchesWhatDoesNotFollowFromTheSeed) {
  int runs = 0;
  const Scenario leaky = [&](Trial& trial) {
    trial.world.after(std::chrono::seconds(++runs), [] {}, {.name = "tick"});
    trial.world.run();
  };
  EXPECT_THAT(failure_of(leaky, {.twice = true}),
              HasPattern("first run had 'tick' .* at 1s, and its second 'tick' .* at 2s"));
  runs = 0;
  EXPECT_THAT(failure_of([&](Trial&) { EXPECT_NE(++runs, 3); }),
              HasSubstr("when it was run again"));
}

TEST(Scenarios, ConditionsMustBeReachedInSomeSeed) {
  const Scenario dice = [](Trial& trial) {
    sometimes("a six", trial.random["die"].between(1, 6) == 6);
  };
  EXPECT_TRUE(sweep(dice));
  EXPECT_THAT(failure_of(dice, {.must_reach = {"a seven"}}),
              HasSubstr("from 1 to 100 reached 'a seven'"));
  EXPECT_THAT(failure_of([](Trial&) { sometimes("never", false); }), HasSubstr("reached 'never'"));
  sometimes("outside a scenario");
  EXPECT_FALSE(rarely("outside a scenario", 1));
}

TEST(Scenarios, AnInvariantOrAPlanThatNeverCameIntoPlayIsAFailure) {
  const auto with_plan = [](Time within, Time run) {
    return failure_of([=](Trial& trial) {
      Network network(trial.world, trial.random);
      for (const char* name : {"a", "b"}) network.add_host(name, [](Host&) {});
      network.plan_faults({.within = within});
      trial.invariant("all is well", [] { return true; });
      if (run > 0s) trial.world.run_for(run);
    });
  };
  EXPECT_EQ(with_plan(1s, 1s), "it passed");
  EXPECT_THAT(with_plan(1s, 0s), HasSubstr("a check of the invariant: all is well"));
  EXPECT_THAT(with_plan(100'000h, 1s), HasSubstr("reached 'the start of a planned fault'"));
}

TEST(Scenarios, RunningTwiceComparesMessagesAndDisks) {
  int runs = 0;
  const auto twice = [](const std::function<void(Host&)>& boot) {
    const Scenario scenario = [&](Trial& trial) {
      Network network(trial.world, trial.random);
      network.add_host("a", boot);
      network.add_host("b", [](Host&) {});
      trial.world.run();
    };
    return failure_of(scenario, {.twice = true});
  };
  EXPECT_THAT(twice([&](Host& host) { host.send("b", std::to_string(++runs)); }),
              HasSubstr("first run had '1' in 'a -> b', and its second '2' in 'a -> b'"));
  EXPECT_THAT(twice([&](Host& host) { host.disk()["log"] = std::to_string(++runs); }),
              HasSubstr("first run had '3' in 'a/log'"));
}

TEST(Scenarios, ACaseWhoseStreamIsGoneIsAFailure) {
  const Scenario scenario = [](Trial& trial) { trial.random["die"].between(1, 6); };
  EXPECT_TRUE(run_case(scenario, {1, false, {{"die", 0, 3}}}));
  EXPECT_THAT(run_case(scenario, {1, false, {{"dice", 0, 3}}}).message(),
              HasSubstr("nothing draws from 'dice'"));
}

TEST(Scenarios, ACaseWhoseDrawIsOutOfRangeIsAFailure) {
  const Scenario scenario = [](Trial& trial) { trial.random["die"].between(1, 6); };
  EXPECT_TRUE(run_case(scenario, {1, false, {{"die", 0, 5}, {"die", 1, 99}}}));
  EXPECT_THAT(run_case(scenario, {1, false, {{"die", 0, 6}}}).message(),
              HasSubstr("draw 0 of 'die' is pinned at 6, but now goes only to 5"));
}

TEST(Shrinking, FindsTheLeastNumberThatFailsAndPinsIt) {
  const Scenario scenario = [](Trial& trial) {
    trial.random["noise"].normal(0.0, 1.0);
    EXPECT_LT(trial.random["n"].between(0, 900), 500);
  };
  EXPECT_THAT(failure_of(scenario), HasSubstr(R"(U, false, {{"n", 0, 500U}}}));)"));
  EXPECT_FALSE(run_case(scenario, {1, false, {{"n", 0, 500}}}));
  EXPECT_TRUE(run_case(scenario, {1, false, {{"n", 0, 499}}}));
}

TEST(Shrinking, SpendsNoMoreRunsThanItIsGiven) {
  const auto runs_with = [](std::size_t shrink_runs) {
    std::size_t runs = 0;
    const Scenario scenario = [&](Trial& trial) {
      ++runs;
      int sum = 0;
      for (int die = 0; die < 100; ++die) sum += trial.random["dice"].between(1, 6);
      EXPECT_LT(sum, 200);
    };
    EXPECT_FALSE(sweep(scenario, {.shrink_runs = shrink_runs}));
    return runs;
  };
  EXPECT_EQ(runs_with(12), runs_with(2) + 10);
}

TEST(Shrinking, CutsAListOfStepsDownToThoseThatMatter) {
  std::vector<int> last;
  const Scenario scenario = [&](Trial& trial) {
    Random own(trial.seed(), "steps");
    last.clear();
    for (int left = own.between(0, 80); left > 0; --left) last.push_back(own.between(0, 9));
    const auto opened = std::ranges::find(last, 7);
    EXPECT_EQ(std::find(opened, last.end(), 3), last.end());
  };
  EXPECT_FALSE(sweep(scenario));
  EXPECT_THAT(last, ::testing::ElementsAre(7, 3));
}

TEST(Shrinking, KeepsToTheSameFailureAndSurvivesDrawingUntilAnotherValueComes) {
  const Scenario scenario = [](Trial& trial) {
    Random& dice = trial.random["dice"];
    int number = 0;
    while (number == 0) number = dice.between(0, 900);
    ASSERT_GT(number, 9) << "a lesser bug";
    EXPECT_LT(number, 100) << "the bug";
  };
  EXPECT_THAT(failure_of(scenario),
              AllOf(HasSubstr("the bug"), HasSubstr(R"({{"dice", 0, 100U}})")));
}

TEST(Shrinking, LeavesTheTwoInjectedFaultsThatMustComeTogether) {
  const Scenario scenario = [](Trial& trial) {
    bool lost = false;
    trial.world.every(1s,
                      [&] {
                        const bool first = rarely("the disk fails", 8);
                        static_cast<void>(rarely("the log is slow", 2));
                        lost = rarely("the mirror fails", 8) && first;
                      },
                      {.name = "write", .count = 200});
    trial.invariant("nothing is lost", [&] { return !lost; });
    trial.world.run();
  };
  EXPECT_THAT(
      failure_of(scenario),
      HasPattern("faults to 2:\n  at [0-9ms]+, the disk fails\n  at [0-9ms]+, the mirror fails\n"));
}

TEST(Shrinking, SaysWhenOnlyTheOrderOfTiesMatters) {
  const Scenario scenario = [](Trial& trial) {
    bool ready = false;
    trial.world.after(1s, [&] { ready = true; }, {.name = "load"});
    trial.world.after(1s, [&] { EXPECT_TRUE(ready); }, {.name = "use"});
    trial.world.run();
  };
  EXPECT_THAT(failure_of(scenario),
              AllOf(HasSubstr("needs its order of ties"), HasSubstr("true, {}}")));
}

TEST(Shrinking, DrawsRepeatAfterARestoreAsTheyDoWithoutIt) {
  const Scenario scenario = [](Trial& trial) {
    const Checkpoint start = checkpoint(trial.world).value();
    const int first = trial.random["n"].between(0, 900);
    trial.world.report(restore(trial.world, start));
    ASSERT_EQ(trial.random["n"].between(0, 900), first);
    EXPECT_LT(first, 200);
  };
  EXPECT_THAT(failure_of(scenario), HasSubstr(R"({{"n", 0, 200U}})"));
}

/// Three hosts elect a leader for each term. The bug: a vote is not written to the disk.
class Voter {
 public:
  Voter(Host& host, Random& dice, std::map<int, std::set<std::string>>& leaders, bool careful)
      : host_(host),
        leaders_(leaders),
        careful_(careful),
        term_(static_cast<int>(host.disk()["term"].size())) {
    host.on_message([this](const Message& message) { receive(message); });
    host.clock().after(dice.between(50ms, 300ms),
                       [this, &dice](Event& event) {
                         vote_in(term_ + 1, /*written=*/true);
                         standing_in_ = term_;
                         for (const char* other : {"a", "b", "c"}) {
                           if (other != host_.name()) host_.send(other, pack(true, term_));
                         }
                         event.rearm(dice.between(300ms, 600ms));
                       },
                       {.name = "stand"});
  }

 private:
  void vote_in(int term, bool written) {
    term_ = term;
    if (written) host_.disk()["term"].assign(static_cast<std::size_t>(term), '|');
  }
  void receive(const Message& message) {
    const auto [asks, term] = unpack_as<bool, int>(message.bytes);
    if (!asks && term == standing_in_) leaders_[term].insert(host_.name());
    if (!asks || term <= term_) return;
    vote_in(term, careful_);
    host_.send(message.from, pack(false, term));
  }

  Host& host_;
  std::map<int, std::set<std::string>>& leaders_;
  bool careful_;
  int term_;
  int standing_in_ = 0;
};

Scenario election(bool careful) {
  return [careful](Trial& trial) {
    std::map<int, std::set<std::string>> leaders;
    Network network(trial.world, trial.random, {.link = {.delay = 5ms, .jitter = 20ms}});
    for (const char* name : {"a", "b", "c"}) {
      network.add_host(name, [&](Host& host) {
        return std::make_unique<Voter>(host, trial.random[host.name()], leaders, careful);
      });
    }
    network.plan_faults({.count = 50, .within = 10s, .longest = 500ms});
    trial.invariant("a term has one leader", [&] {
      return std::ranges::all_of(leaders, [](const auto& term) { return term.second.size() == 1; });
    });
    trial.world.run_for(10s);
  };
}

TEST(Shrinking, FindsTheCrashThatSplitsAnElection) {
  EXPECT_THAT(failure_of(election(false)),
              AllOf(HasPattern("faults to [1-3]:"), HasSubstr(" is down for ")));
  EXPECT_TRUE(sweep(election(true)));
}

TEST(Shrinking, FindsTheOneDuplicateThatIsCountedTwice) {
  const Scenario scenario = [](Trial& trial) {
    int paid = 0;
    int banked = 0;
    Network network(trial.world, trial.random,
                    {.link = {.jitter = 5ms, .loss = {1, 5}, .duplication = {1, 20}}});
    network.add_host("bank",
                     [&](Host& host) { host.on_message([&](const Message&) { ++banked; }); });
    network.add_host("shop", [&](Host& host) {
      host.clock().every(100ms, [&] { ++paid, host.send("bank", ""); });
    });
    trial.world.run_for(20s);
    sometimes("it ran");
    EXPECT_GE(paid, banked);
    EXPECT_GE(banked, paid - 1);
  };
  EXPECT_THAT(failure_of(scenario), HasPattern("from [0-9][0-9] faults to [12]:"));
}

}  // namespace
}  // namespace orrery::testing
