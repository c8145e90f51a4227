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

}  // namespace
}  // namespace orrery::test
