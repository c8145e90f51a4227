#include <gtest/gtest.h>

#include "fuzz/target.h"

namespace orrery::fuzz {
namespace {

TEST(FuzzTargets, TakeTheirSeedsAndSurviveDamagedOnes) {
  for (const Target& target : targets()) {
    const std::vector<std::string> seeds = target.seeds();
    EXPECT_FALSE(seeds.empty()) << target.name;
    EXPECT_FALSE(target.run("")) << target.name;
    for (std::size_t at = 0; at < seeds.size(); ++at) {
      const std::string& seed = seeds[at];
      EXPECT_TRUE(target.run(seed)) << target.name << ", seed " << at + 1;
      target.run(seed.substr(0, seed.size() / 2));
      if (target.mutate != nullptr) target.run(target.mutate(seed, at));
    }
  }
}

}  // namespace
}  // namespace orrery::fuzz
