// The rules that every call follows.

#include <array>
#include <cstddef>
#include <new>
#include <stdexcept>

#include "c/c_fixture.h"

namespace orrery::test {
namespace {

using CBoundary = CTest;
using ::testing::Each;

/// Makes each call that takes `data`, in a way that is accepted if the scheduler and clock are.
std::vector<OrreryStatus> hand_over(OrreryScheduler* world, OrreryPid clock, int* destroyed,
                                    const OrreryEventOptions* options = nullptr) {
  const OrreryWork counted = orrery_callback(idle, destroyed, count);
  return {orrery_after(world, clock, second, counted, options, nullptr),
          orrery_at(world, clock, second, counted, options, nullptr),
          orrery_every(world, clock, second, counted, options, nullptr),
          orrery_on_every(world, ORRERY_EVERY_DAY, counted, options, nullptr),
          orrery_on_pattern(world, {2, 14, 0, 0, nullptr}, counted, options, nullptr),
          orrery_on_date(world, {2, 1, 1, 0, 0, 0}, counted, options, nullptr),
          orrery_enable_actors(world, nullptr, destroyed, count),
          orrery_define_command(world, "rest", nullptr, destroyed, count),
          orrery_define_kind(world, "rest", idle, nullptr, destroyed, count)};
}

TEST_F(CBoundary, AcceptedDataLastsUntilTheSchedulerIsDestroyed) {
  int destroyed = 0;
  orrery_enable_game_clock(world, nullptr);
  EXPECT_THAT(hand_over(world, root, &destroyed), Each(ORRERY_OK));
  EXPECT_DONE(orrery_set_error_handler(world, nullptr, &destroyed, count));
  EXPECT_EQ(destroyed, 0);
  EXPECT_EQ(orrery_destroy(std::exchange(world, nullptr)), ORRERY_OK);
  EXPECT_EQ(destroyed, 10);
}

TEST_F(CBoundary, RefusedDataIsDestroyedAtOnceAndOnlyOnce) {
  int destroyed = 0;
  EXPECT_THAT(hand_over(nullptr, root, &destroyed), Each(ORRERY_INVALID_ARGUMENT));
  EXPECT_EQ(orrery_set_error_handler(nullptr, nullptr, &destroyed, count), ORRERY_INVALID_ARGUMENT);
  EXPECT_EQ(std::exchange(destroyed, 0), 10);

  int kept = 0;
  orrery_enable_game_clock(world, nullptr);
  hand_over(world, root, &kept);
  // The wrapper refuses the first options, and the kernel the second.
  const std::string long_name(2000, 'x');
  const OrreryEventOptions no_size{};
  const auto refusal = Each(::testing::Ne(ORRERY_OK));
  EXPECT_THAT(hand_over(world, root, &destroyed, &no_size), refusal);
  EXPECT_THAT(
      hand_over(world, root, &destroyed, WITH(OrreryEventOptions, .name = long_name.c_str())),
      refusal);
  EXPECT_EQ(destroyed, 18);
  EXPECT_EQ(std::exchange(reports, {}).size(), 18U);
  restart();
  EXPECT_EQ(destroyed, 18);
  EXPECT_EQ(kept, 9);
}

TEST_F(CBoundary, DataIsNotDestroyedWhileItsCallbackRuns) {
  int destroyed = 0;
  const auto suicide = [](OrreryScheduler* scheduler, const OrreryEvent* event, void* data) {
    EXPECT_EQ(orrery_cancel(scheduler, event->pid), ORRERY_OK);
    EXPECT_EQ(*static_cast<int*>(data), 0);
  };
  orrery_every(world, root, 1, orrery_callback(suicide, &destroyed, count), nullptr, nullptr);
  run_until(5);
  EXPECT_EQ(destroyed, 1);
}

TEST_F(CBoundary, ThePidIsWrittenBeforeUnwantedDataIsDestroyed) {
  orrery_enable_game_clock(world, nullptr);
  const OrreryEventOptions keep =
      ORRERY_OPTIONS(OrreryEventOptions, .name = "x", .if_exists = ORRERY_IF_EXISTS_KEEP);
  orrery_after(world, root, 1, say(""), &keep, nullptr);
  orrery_on_every(world, ORRERY_EVERY_DAY, say(""), &keep, nullptr);
  OrreryPid pid = 0;
  const OrreryWork wipe =
      orrery_callback(idle, &pid, [](void* data) { *static_cast<OrreryPid*>(data) = 0; });
  EXPECT_DONE(orrery_after(world, root, 1, wipe, &keep, &pid));
  EXPECT_EQ(pid, 0U);
  EXPECT_DONE(orrery_on_every(world, ORRERY_EVERY_DAY, wipe, &keep, &pid));
  EXPECT_EQ(pid, 0U);
}

TEST_F(CBoundary, ADestructorThatFailsACallDoesNotReplaceTheMessage) {
  const OrreryWork meddler = orrery_callback(
      idle, world, [](void* data) { orrery_cancel(static_cast<OrreryScheduler*>(data), 0); });
  refused(orrery_every(world, root, 0, meddler, nullptr, nullptr), ORRERY_INVALID_ARGUMENT,
          "the period is 0s");
}

TEST_F(CBoundary, ANullSchedulerIsAnError) {
  OrreryTime time = 7;
  const std::array statuses{orrery_destroy(nullptr),
                            orrery_now(nullptr, root, &time),
                            orrery_run_for(nullptr, 1, nullptr, nullptr),
                            orrery_pacer_timeout(nullptr, &time),
                            orrery_set_payload(nullptr, 1, "", 0),
                            orrery_action_repeat(nullptr),
                            orrery_actor_submit(nullptr, 1, "", "", nullptr),
                            orrery_weekday(nullptr, {}, nullptr),
                            orrery_save(nullptr, nullptr, nullptr)};
  EXPECT_THAT(statuses, Each(ORRERY_INVALID_ARGUMENT));
  EXPECT_STREQ(orrery_message(nullptr), "the scheduler is null");
  EXPECT_EQ(orrery_root(nullptr), 0U);
  EXPECT_EQ(time, 7);
  orrery_free_bytes(nullptr);
}

TEST_F(CBoundary, ADestroyedSchedulerIsAnErrorEvenAfterAnotherIsCreated) {
  OrreryScheduler* const stale = world;
  restart();
  int destroyed = 0;
  EXPECT_THAT(hand_over(stale, root, &destroyed), Each(ORRERY_FAILED_PRECONDITION));
  EXPECT_EQ(destroyed, 9);
  EXPECT_EQ(orrery_run_for(stale, 1, nullptr, nullptr), ORRERY_FAILED_PRECONDITION);
  EXPECT_EQ(orrery_destroy(stale), ORRERY_FAILED_PRECONDITION);
  EXPECT_STREQ(orrery_message(stale), "the scheduler has been destroyed");
  EXPECT_EQ(orrery_root(stale), 0U);
  size_t pending = 1;
  EXPECT_DONE(orrery_pending(world, &pending));
  EXPECT_EQ(pending, 0U);
}

TEST_F(CBoundary, AnEndedGameClockHasNoDate) {
  OrreryPid clock = 0;
  orrery_enable_game_clock(world, nullptr);
  orrery_game_clock(world, &clock);
  EXPECT_DONE(orrery_cancel(world, clock));
  failed(orrery_date(world, nullptr), ORRERY_NOT_FOUND, "the game clock has ended");
}

TEST_F(CBoundary, NullStaleAndMadeUpPidsAreErrors) {
  OrreryPid event = 0;
  const OrreryPid clock = add_clock();
  orrery_after(world, clock, 1, say(""), nullptr, &event);
  orrery_cancel(world, clock);
  for (const OrreryPid pid : {OrreryPid{0}, clock, event, UINT64_MAX}) {
    const std::string number = std::to_string(pid);
    OrreryPid untouched = 7;
    refused(orrery_after(world, pid, 1, say(""), nullptr, &untouched), ORRERY_NOT_FOUND,
            "orrery_after: there is no clock " + number);
    refused(orrery_add_clock(world, pid, nullptr, &untouched), ORRERY_NOT_FOUND, number);
    refused(orrery_set_rate(world, pid, {1, 2}), ORRERY_NOT_FOUND, number);
    failed(orrery_cancel(world, pid), ORRERY_NOT_FOUND, "nothing is pending under pid " + number);
    failed(orrery_reschedule(world, pid, 1), ORRERY_NOT_FOUND, number);
    failed(orrery_remaining(world, pid, nullptr), ORRERY_NOT_FOUND, number);
    failed(orrery_now(world, pid, nullptr), ORRERY_NOT_FOUND, number);
    EXPECT_EQ(untouched, 7U);
  }
}

TEST_F(CBoundary, BadArgumentsAreNamed) {
  const auto after = [&](OrreryWork what, const OrreryEventOptions* options = nullptr) {
    return orrery_after(world, root, 1, what, options, nullptr);
  };
  const OrreryStatus invalid = ORRERY_INVALID_ARGUMENT;
  refused(after(orrery_callback(nullptr, nullptr, nullptr)), invalid, "callback or kind is null");
  refused(after({idle, nullptr, nullptr, "note", nullptr, 0}), invalid, "no callback or data");
  refused(after(orrery_kind("note", nullptr, 4)), invalid, "4 bytes have a null pointer");
  refused(after(orrery_kind("nose", nullptr, 0)), ORRERY_NOT_FOUND, "'nose' is not defined");
  refused(after(say(""), WITH(OrreryEventOptions, .priority = 256)), invalid, "priority is 256");
  refused(after(say(""), WITH(OrreryEventOptions, .if_exists = -1)), invalid, "if_exists is -1");
  refused(after(say(""), WITH(OrreryEventOptions, .count = 2)), invalid, "orrery_every only");
  refused(orrery_set_rate(world, add_clock(), {1, 0}), invalid, "the rate is 1/0");
  refused(orrery_list_events(world, root, nullptr, nullptr), invalid, "visit is null");
  refused(orrery_define_kind(world, "x", nullptr, nullptr, nullptr, nullptr), invalid, "handler");
  refused(orrery_define_kind(world, nullptr, idle, nullptr, nullptr, nullptr), invalid, "a name");
  refused(orrery_read_file(world, nullptr, nullptr), invalid, "the path is null");
  refused(orrery_cancel(world, root), ORRERY_FAILED_PRECONDITION, "the root clock");
  refused(orrery_add_actor(world, 1, nullptr), ORRERY_FAILED_PRECONDITION, "orrery_enable_actors");
  refused(orrery_date(world, nullptr), ORRERY_FAILED_PRECONDITION, "orrery_enable_game_clock");
}

TEST_F(CBoundary, OptionsFromAnEarlierReleaseKeepTheDefaultsOfLaterFields) {
  const OrreryEventOptions old{
      .size = offsetof(OrreryEventOptions, priority), .name = "old", .priority = 99, .count = -1};
  EXPECT_DONE(orrery_after(world, root, 1, say(""), &old, nullptr));
  EXPECT_DONE(orrery_find_event(world, root, "old", nullptr));
}

TEST_F(CBoundary, OptionsFromALaterReleaseWorkUnlessTheySetANewField) {
  struct {
    OrreryClockOptions known;
    std::int64_t added;
  } later{{.size = sizeof later, .name = "new"}, 0};
  EXPECT_DONE(orrery_add_clock(world, root, &later.known, nullptr));
  EXPECT_DONE(orrery_find_clock(world, "new", nullptr));
  later.added = 1;
  refused(orrery_add_clock(world, root, &later.known, nullptr), ORRERY_UNIMPLEMENTED, "later");
}

TEST_F(CBoundary, OptionsWithoutASizeAreRefused) {
  const OrreryClockOptions garbage{.size = SIZE_MAX};
  refused(orrery_add_clock(world, root, &garbage, nullptr), ORRERY_INVALID_ARGUMENT,
          "make them with ORRERY_OPTIONS");
  const OrrerySchedulerOptions zeroed{};
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(orrery_create(&zeroed), nullptr);
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("size of the options is 0"));
}

TEST_F(CBoundary, ACallbackCanNeitherRunNorDestroyItsScheduler) {
  const OrreryWork reckless = work([&](const OrreryEvent&) {
    refused(orrery_destroy(world), ORRERY_FAILED_PRECONDITION, "a callback is running");
    refused(orrery_run_for(world, 1, nullptr, nullptr), ORRERY_FAILED_PRECONDITION, "inside");
  });
  orrery_after(world, root, second, reckless, nullptr, nullptr);
  orrery_after(world, root, 2 * second, say("alive"), nullptr, nullptr);
  run_until(2 * second);
  EXPECT_THAT(log, ElementsAre("alive@2"));
}

TEST_F(CBoundary, DestroyingCallsNoHookAndRefusesCallsFromDestructors) {
  const auto late = [](void* data) {
    auto* const scheduler = static_cast<OrreryScheduler*>(data);
    EXPECT_EQ(orrery_destroy(scheduler), ORRERY_FAILED_PRECONDITION);
    EXPECT_EQ(orrery_pending(scheduler, nullptr), ORRERY_FAILED_PRECONDITION);
    EXPECT_STREQ(orrery_message(scheduler), "the scheduler has been destroyed");
  };
  const OrreryEventOptions hooked = ORRERY_OPTIONS(
      OrreryEventOptions,
      .on_cancel = [](OrreryScheduler*, OrreryCancelReason, void*) { ADD_FAILURE(); });
  OrreryPid timers = 0;
  orrery_enable_game_clock(world, nullptr);
  orrery_enable_actors(world, nullptr, world, late);
  orrery_add_actor(world, 1, nullptr);
  orrery_actor_timers(world, 1, &timers);
  const OrreryWork meddler = orrery_callback(idle, world, late);
  EXPECT_DONE(orrery_after(world, timers, 1, meddler, &hooked, nullptr));
  EXPECT_DONE(orrery_on_every(world, ORRERY_EVERY_DAY, meddler, &hooked, nullptr));
  EXPECT_EQ(orrery_destroy(std::exchange(world, nullptr)), ORRERY_OK);
}

TEST_F(CBoundary, NoExceptionCrossesIt) {
  const OrreryWork thrower = work([](const OrreryEvent&) { throw std::runtime_error("boom"); });
  OrreryPid thrown = 0;
  orrery_after(world, root, 1, thrower, nullptr, &thrown);
  const auto rude = [](const OrreryEventInfo*, void*) { throw std::runtime_error("rude"); };
  failed(orrery_list_events(world, root, rude, nullptr), ORRERY_INTERNAL, "threw: rude");
  const auto greedy = [](const OrreryEventInfo*, void*) { throw std::bad_alloc(); };
  failed(orrery_list_events(world, root, greedy, nullptr), ORRERY_RESOURCE_EXHAUSTED, "memory");

  orrery_after(world, root, 2,
               orrery_callback(idle, nullptr, [](void*) { throw std::exception(); }), nullptr,
               nullptr);
  ::testing::internal::CaptureStderr();
  run_until(2);
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("a destroy function threw"));
  EXPECT_THAT(std::exchange(reports, {}), ElementsAre(HasSubstr("threw: boom")));
  refused(orrery_set_payload(world, thrown, "", 0), ORRERY_FAILED_PRECONDITION, "is not running");
}

TEST_F(CBoundary, MistakesGoToStandardErrorWithoutAHandler) {
  OrreryStatus seen = ORRERY_OK;
  const auto keep = [](OrreryScheduler*, OrreryStatus status, const char*, void* data) {
    *static_cast<OrreryStatus*>(data) = status;
  };
  orrery_set_error_handler(world, keep, &seen, nullptr);
  orrery_pause(world, 0);
  EXPECT_EQ(seen, ORRERY_NOT_FOUND);

  orrery_set_error_handler(world, nullptr, nullptr, nullptr);
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(orrery_pause(world, 0), ORRERY_NOT_FOUND);
  EXPECT_EQ(::testing::internal::GetCapturedStderr(),
            "orrery: orrery_pause: there is no clock 0\n");
}

}  // namespace
}  // namespace orrery::test
