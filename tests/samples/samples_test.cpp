#include <unistd.h>

#include <filesystem>

#include "orrery/snapshot.h"
#include "support/pattern.h"
#include "support/shell.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

using ::testing::Not;

Finished sweep(const std::string& environment, const std::string& filter) {
  return shell(environment + " '" SEED_SWEEP "' --gtest_filter='" + filter + "'");
}

TEST(Tour, PrintsOneTimelineOnTheThreadAndInVirtualTime) {
  const Finished live = shell("'" TOUR "'");
  EXPECT_EQ(live.status, 0);
  EXPECT_EQ(live.output, shell("'" TOUR "' --virtual").output);
  // The fireball's effect is at 1.2 s, and its fourth stage 2 s / 1.5 later, at the fifth check.
  // Babs's sixth stride is at 0.3 + 6 * 0.4 / 0.9 s, before Bubba's at 3 s.
  for (const char* line :
       {"0.500 s  A barrel explodes", "1.700 s  The fire burns out", "2.700 s  Fireball, stage 4",
        "2.967 s  Babs (speed 9) overtakes", "3.400 s  The wizard types 'cancel dance'",
        "3.700 s  The charge fails", "4.000 s  It begins to snow", "5.000 s  Happy New Year!"}) {
    EXPECT_THAT(live.output, HasSubstr(line));
  }
  EXPECT_THAT(live.output, Not(HasSubstr("orrery:")));
}

TEST(SeedSweep, FindsThePlantedBugAndPrintsACommandThatRepeatsIt) {
  EXPECT_EQ(sweep("", "InOrder.*:*OnceFixed*").status, 0);
  const Finished found = sweep("ORRERY_SEEDS=", "*");
  EXPECT_EQ(found.status, 1);
  EXPECT_THAT(found.output, HasSubstr("was broken in event 'regenerate' (pid 2) at 3s with seed"));
  const std::size_t start = found.output.find("ORRERY_SEEDS=");
  ASSERT_NE(start, std::string::npos);
  const Finished again = shell(found.output.substr(start, found.output.find('\n', start) - start));
  EXPECT_THAT(again.output, HasSubstr(" 1 FAILED TEST"));
}

TEST(SeedSweep, TakesItsRangeFromTheEnvironmentAndShardsIt) {
  EXPECT_THAT(
      sweep("ORRERY_SEEDS=1000-1029 GTEST_TOTAL_SHARDS=3 GTEST_SHARD_INDEX=1", "*Fixed*").output,
      ::testing::AllOf(HasSubstr("PASSED  ] 10 tests"), HasSubstr("Fixed/1028")));
  const Finished malformed = sweep("ORRERY_SEEDS=9-1", "*Fixed*");
  EXPECT_EQ(malformed.status, 1);
  EXPECT_THAT(malformed.output, HasSubstr("ORRERY_SEEDS is '9-1', but must be"));
}

/// The text between two marks.
std::string excerpt(const std::string& text, const std::string& after, const std::string& before) {
  const std::size_t start = text.find(after) + after.size();
  return text.substr(start, text.find(before, start) - start);
}

TEST(SeedSweep, ItsCommandRepeatsAFailureInAShellThatIsSetUpForShards) {
  const std::string command =
      excerpt(sweep("ORRERY_SEEDS=", "*").output, "Repeat it with:\n", "\n");
  for (const char* shard : {"", " GTEST_SHARD_INDEX=3"}) {
    const Finished again = shell(
        std::string("cd /; export ORRERY_SEEDS=1-99 GTEST_TOTAL_SHARDS=8") + shard + ";" + command);
    EXPECT_THAT(again.output, HasSubstr(" 1 FAILED TEST"));
  }
}

TEST(SeedSweep, FailsIfItRunsNoSeed) {
  const Finished none = sweep("ORRERY_SEEDS=100-199", "Seeds/Shuffled.TheDeadStayDeadOnceFixed/3");
  EXPECT_EQ(none.status, 1);
  EXPECT_THAT(none.output, HasSubstr("No seed was run"));
  EXPECT_EQ(sweep("ORRERY_SEEDS=5 GTEST_TOTAL_SHARDS=3 GTEST_SHARD_INDEX=2", "*Fixed*").status, 0);
}

class Trade : public ::testing::Test {
 protected:
  Trade() {
    std::filesystem::create_directory(folder);
    std::filesystem::create_symlink(TRADE, folder / "game_test");
  }
  ~Trade() override { std::filesystem::remove_all(folder); }

  [[nodiscard]] Finished in_folder(const std::string& command) const {
    return shell("cd '" + folder.string() + "' && export ORRERY_TRACES=. && " + command);
  }
  /// A block of the manual, with ten seeds a shard where it has a thousand.
  static std::string recipe(const std::string& language) {
    std::string text = excerpt(read_file(MANUAL).value(), "```" + language + "\n", "\n```");
    text.replace(text.find("}000"), 4, "}0");
    return text.replace(text.find("}999"), 4, "}9");
  }

  std::filesystem::path folder =
      std::filesystem::path(::testing::TempDir()) / ("orrery-trade-" + std::to_string(getpid()));
};

TEST_F(Trade, ItsBugIsShrunkToAFewFaultsAndLeavesATrace) {
  const Finished found = in_folder("ORRERY_SEEDS= ./game_test --gtest_filter='*Sword'");
  EXPECT_EQ(found.status, 1);
  EXPECT_THAT(found.output, HasPattern("shrunk from [1-9][0-9] faults to [1-5]:"));
  EXPECT_THAT(read_file(folder / excerpt(found.output, "for Perfetto, is in ", "\n")).value(),
              HasSubstr("fault: "));
}

TEST_F(Trade, AShardWhoseFilterMatchesNothingFails) {
  const Finished none = in_folder("ORRERY_SEEDS=0-9 ./game_test --gtest_filter=");
  EXPECT_EQ(none.status, 1);
  EXPECT_THAT(none.output, HasSubstr("No seed was run"));
}

TEST_F(Trade, TheManualsRecipeForParallelFailsIfAnyShardDoes) {
  if (shell("parallel --version").status != 0) GTEST_SKIP() << "GNU parallel is not installed";
  EXPECT_EQ(in_folder("export FILTER='*Fixed'; " + recipe("sh")).status, 0);
  EXPECT_NE(in_folder("export FILTER='*Sword'; " + recipe("sh")).status, 0);
}

TEST_F(Trade, TheManualsRecipeForCTestFailsIfAnyShardDoes) {
  ASSERT_EQ(
      write_file(folder / "CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.20)\nproject(game NONE)\nenable_testing()\n"
                 "add_executable(game_test IMPORTED)\n"
                 "set_target_properties(game_test PROPERTIES IMPORTED_LOCATION " TRADE ")\n" +
                     recipe("cmake")),
      absl::OkStatus());
  const auto run = [&](const std::string& filter) {
    return in_folder("'" CMAKE "' -G Ninja -B . -DFILTER='" + filter +
                     "' && '" CTEST "' -j 2 --stop-on-failure");
  };
  EXPECT_THAT(run("*Fixed").output, HasSubstr("0 tests failed out of 8"));
  EXPECT_NE(run("*Sword").status, 0);
}

}  // namespace
}  // namespace orrery::test
