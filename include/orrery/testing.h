#pragma once

// GoogleTest helpers. Link orrery::testing.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "orrery/detail/export.h"
#include "orrery/random.h"
#include "orrery/scheduler.h"
#include "orrery/trace.h"

namespace orrery::testing {

/// A fixture with a world in virtual time. Any scheduler error that the test did not expect fails
/// it, naming the event, the time and the seed.
class ORRERY_API WorldTest : public ::testing::Test {
 protected:
  /// Ties run in the order of scheduling, and the seed is 0.
  WorldTest();
  ~WorldTest() override;

  /// Runs until `condition` holds, for at most `limit`. A failure prints the timeline.
  [[nodiscard]] ::testing::AssertionResult eventually(const std::function<bool()>& condition,
                                                      Duration limit);

  /// Checks `holds` after every event. The first time it does not, the test fails and the run
  /// stops.
  void invariant(std::string_view name, std::function<bool()> holds);

  /// Expects one error whose message contains `text`, and fails the test if it never comes.
  void expect_error(std::string_view text);

  [[nodiscard]] std::uint64_t seed() const { return random.seed(); }

  Scheduler world;
  RandomStreams random;
  Trace timeline;

 private:
  friend class SweepTest;
  class Watch;
  explicit WorldTest(std::uint64_t sweep_seed);

  std::unique_ptr<Watch> watch_;
};

/// A `WorldTest` that runs once for each seed, which feeds `random` and shuffles ties. Write its
/// tests with `TEST_P` and add `ORRERY_SWEEP`. A failure prints the command that repeats it.
class ORRERY_API SweepTest : public WorldTest, public ::testing::WithParamInterface<std::uint64_t> {
 protected:
  SweepTest();
  ~SweepTest() override;
};

/// The seeds in the environment's ORRERY_SEEDS, such as "17" or "1000-1999", or else 1 to `count`.
/// If that variable is malformed, each sweep fails and says why.
[[nodiscard]] ORRERY_API std::vector<std::uint64_t> seeds(std::size_t count);

/// Matches a timeline on which an event of this name ran.
[[nodiscard]] ORRERY_API ::testing::Matcher<const Trace&> ran(std::string_view name);

/// Matches one on which such events ran at exactly these root times.
[[nodiscard]] ORRERY_API ::testing::Matcher<const Trace&> ran_at(
    std::string_view name, const std::vector<Duration>& times);

/// Matches one on which events of these names ran in this order, with any others between.
[[nodiscard]] ORRERY_API ::testing::Matcher<const Trace&> ran_in_order(
    std::vector<std::string> names);

}  // namespace orrery::testing

/// Runs each `TEST_P` of a `SweepTest` fixture for `seeds(count)`, as one GoogleTest test a seed.
#define ORRERY_SWEEP(fixture, count)                                                             \
  INSTANTIATE_TEST_SUITE_P(Seeds, fixture, ::testing::ValuesIn(::orrery::testing::seeds(count)), \
                           ::testing::PrintToStringParamName())
