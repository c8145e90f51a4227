#include <tuple>

#include "orrery/snapshot.h"
#include "support/noting_world.h"

namespace orrery::test {
namespace {

enum class Chooser : std::uint8_t { call, kind, event };
enum class Route : std::uint8_t { root, child, saved_root, exported_child };

/// Runs from 0 to 3 s, is down until 10 s, and runs on to 13 s. It notes the times of its clock.
class Missing : public WorldTest {
 protected:
  struct Outcome {
    std::string calls;
    std::size_t cancelled = 0;
  };

  /// Whoever else could choose, with a lower rank, chooses otherwise.
  static Outcome play(const char* sort, IfMissed choice, Chooser chooser, Route route) {
    const IfMissed other = choice == IfMissed::run ? IfMissed::skip : IfMissed::run;
    const auto choice_of = [&](Chooser who) {
      return who > chooser ? std::nullopt : std::optional(who == chooser ? choice : other);
    };
    Outcome outcome;
    Scheduler each({.on_error = [](const absl::Status& error) { ADD_FAILURE() << error; }});
    define(each, choice_of(Chooser::kind), outcome.calls);
    const bool on_root = route == Route::root || route == Route::saved_root;
    Clock clock = on_root ? each.root() : each.add_clock();
    schedule(clock, sort, choice_of(Chooser::event));
    each.run_for(3s);
    outcome.calls.clear();
    const auto travel = [&] {
      if (route == Route::saved_root) clock = load(each, save(each).value()).value().clock;
      if (route != Route::exported_child) return;
      const std::string bytes = export_clock(clock).value();
      each.cancel(clock.pid());
      clock = import_clock(each.root(), bytes).value().clock;
    };
    travel();
    outcome.cancelled = elapse(clock, 7s, choice_of(Chooser::call).value_or(other)).value().size();
    EXPECT_EQ(clock.now(), 10s);
    travel();
    each.run_for(3s);
    return outcome;
  }

  /// `expected` is for run, skip, once and freeze.
  static void expect(const char* sort, const std::array<const char*, 4>& expected) {
    for (std::size_t at = 0; at < expected.size(); ++at) {
      for (const Chooser chooser : {Chooser::call, Chooser::kind, Chooser::event}) {
        for (const Route route :
             {Route::root, Route::child, Route::saved_root, Route::exported_child}) {
          SCOPED_TRACE(support::cat("choice ", at, ", chooser ", static_cast<int>(chooser),
                                    ", route ", static_cast<int>(route)));
          const Outcome outcome = play(sort, static_cast<IfMissed>(at), chooser, route);
          EXPECT_EQ(outcome.calls, expected.at(at));
          EXPECT_EQ(outcome.cancelled, outcome.calls == "skipped " ? 1U : 0U);
        }
      }
    }
  }

 private:
  /// A call is "time ", or if time has elapsed for it "time#call+missed/elapsed ".
  static void define(Scheduler& each, std::optional<IfMissed> if_missed, std::string& calls) {
    const auto call = [&calls](Event& event) {
      calls += support::cat(event.now() / 1s, event.now() % 1s == 1us ? "+" : "");
      if (event.elapsed() > 0s) {
        calls += support::cat("#", event.call(), "+", event.missed(), "/", event.elapsed() / 1s);
      }
      calls += " ";
      if (event.payload() == "self-armed") event.rearm(2s);
    };
    const auto end = [&calls](const Ending& ending) {
      if (ending.reason == CancelReason::skipped) calls += "skipped ";
    };
    each.define_kind("job", call, {.on_end = end, .if_missed = if_missed});
  }

  static void schedule(const Clock& clock, std::string_view sort, std::optional<IfMissed> choice) {
    const Kind work{"job", sort};
    if (sort == "endless") clock.every(2s, work, {.if_missed = choice});
    if (sort == "counted") clock.every(2s, work, {.count = 3, .if_missed = choice});
    if (sort == "self-armed") clock.after(2s, work, {.self_armed = true, .if_missed = choice});
    if (sort == "one-shot") clock.after(4s, work, {.if_missed = choice});
    if (sort == "later") clock.after(12s, work, {.if_missed = choice});
  }
};

TEST_F(Missing, AnEndlessEvent) {
  expect("endless", {"4#2+0/2 6#3+0/2 8#4+0/2 10#5+0/2 12#6+0/2 ", "12#6+0/10 ",
                     "10#5+3/8 12#6+0/2 ", "11#2+0/2 13#3+0/2 "});
}

TEST_F(Missing, CallsThatAreLeftOutUseUpACount) {
  expect("counted", {"4#2+0/2 6#3+0/2 ", "skipped ", "6#3+1/4 ", "11#2+0/2 13#3+0/2 "});
}

TEST_F(Missing, ASelfArmedEvent) {
  expect("self-armed", {"4 6 8 10 12 ", "10+ 12+ ", "10#1+0/6 12 ", "11 13 "});
}

TEST_F(Missing, AOneShotEvent) { expect("one-shot", {"4 ", "skipped ", "4 ", "11 "}); }

TEST_F(Missing, OnlyFreezingMovesAnEventThatIsDueAfterwards) {
  expect("later", {"12 ", "12 ", "12 ", ""});
}

TEST_F(Missing, EachEventBeneathTheClockHasItsOwnWayInItsOwnTime) {
  const Clock fast = world.add_clock({.rate = 2});
  const Pid frozen = fast.after(30s, say("f"), {.if_missed = IfMissed::freeze});
  const Pid parked = fast.after(never, say("p"), {.if_missed = IfMissed::freeze});
  const Pid lost = fast.after(1s, say("s"));
  fast.every(4s, stamp(), {.if_missed = IfMissed::once});
  world.every(4s, say("r"), {.if_missed = IfMissed::run});
  const std::vector<EventInfo> cancelled = elapse(world.root(), 9s, IfMissed::skip).value();
  ASSERT_EQ(cancelled.size(), 1U);
  EXPECT_EQ(cancelled[0].pid, lost);
  EXPECT_EQ(cancelled[0].due, 1s);
  EXPECT_EQ(log, "rr");
  EXPECT_THAT(times, ElementsAre(8s));
  EXPECT_EQ(world.remaining(frozen), 30s);
  EXPECT_EQ(world.remaining(parked), never);
}

TEST_F(Missing, AChoiceThatDoesNotExistIsRefused) {
  const auto fifth = static_cast<IfMissed>(4);
  EXPECT_FALSE(world.after(1s, [] {}, {.if_missed = fifth}));
  EXPECT_FALSE(world.every(1s, [] {}, {.if_missed = fifth}));
  EXPECT_FALSE(world.define_kind("job", [] {}, {.if_missed = fifth}));
  EXPECT_EQ(take_errors().size(), 3U);
  EXPECT_THAT(elapse(world.root(), 1s, fifth), FailsWith("four choices"));
}

TEST_F(Missing, OnACrowdedClockAnEventThatIsFrozenAgainRunsOnceAtItsLastTime) {
  for (int each = 0; each < 20'000; ++each) world.after(100h, [] {});
  world.after(1s, stamp(), {.if_missed = IfMissed::freeze});
  for (int again = 0; again < 3; ++again) ASSERT_TRUE(elapse(world.root(), 1h, IfMissed::run).ok());
  world.run_for(1h);
  EXPECT_THAT(times, ElementsAre(3h + 1s));
}

}  // namespace
}  // namespace orrery::test
