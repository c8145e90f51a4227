#include <gtest/gtest.h>

#include "support/naive_world.h"
#include "support/random_program.h"
#include "support/real_world.h"

namespace orrery::test {
namespace {

TEST(Model, AgreesWithTheKernelEventForEvent) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    RandomProgram<NaiveWorld> naive(seed);
    RandomProgram<RealWorld> real(seed);
    for (int round = 0; round < 40; ++round) {
      naive.round();
      real.round();
    }
    ASSERT_EQ(first_difference(real.observations(), naive.observations()), "") << "seed " << seed;
  }
}

}  // namespace
}  // namespace orrery::test
