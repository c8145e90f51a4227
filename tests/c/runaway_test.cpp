#include <map>

#include "c/c_fixture.h"

namespace orrery::test {
namespace {

using CRunaway = CTest;

TEST_F(CRunaway, IsReportedOnceAndEachRefusedCallHasItsStatus) {
  restart(WITH(OrrerySchedulerOptions, .zero_delay_limit = 100));
  using Tally = std::map<OrreryStatus, int>;
  Tally tally;
  const auto hydra = [](OrreryScheduler* scheduler, const OrreryEvent* event, void* data) {
    for (int head = 0; head < 2; ++head) {
      // Another failure comes between, whose status and message must not linger.
      EXPECT_EQ(orrery_cancel(scheduler, event->pid), ORRERY_NOT_FOUND);
      const OrreryStatus status = orrery_after(scheduler, event->clock, 0,
                                               orrery_kind("hydra", nullptr, 0), nullptr, nullptr);
      ++(*static_cast<Tally*>(data))[status];
      if (status == ORRERY_OK) continue;
      EXPECT_THAT(orrery_message(scheduler), HasSubstr("limit of 100"));
    }
  };
  EXPECT_DONE(orrery_define_kind(world, "hydra", hydra, nullptr, &tally, nullptr));
  EXPECT_DONE(
      orrery_after(world, root, second, orrery_kind("hydra", nullptr, 0), nullptr, nullptr));
  run_until(2 * second);
  EXPECT_EQ(tally, (Tally{{ORRERY_OK, 101}, {ORRERY_RESOURCE_EXHAUSTED, 103}}));
  EXPECT_THAT(std::exchange(reports, {}), ElementsAre(HasSubstr("'hydra'")));
}

}  // namespace
}  // namespace orrery::test
