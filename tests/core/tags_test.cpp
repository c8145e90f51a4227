#include "orrery/observer.h"
#include "orrery/snapshot.h"
#include "support/noting_world.h"

namespace orrery::test {
namespace {

using Tags = NotingWorld;
using DelayedClock = NotingWorld;

TEST_F(Tags, AnEventIsFoundByEachOfItsTagsEarliestFirst) {
  const Clock boss = world.add_clock();
  const Pid breath = boss.after(9s, [] {}, {.tags = {"fire", "spell", "fire"}});
  const Pid bolt = boss.every(4s, [] {}, {.tags = {"spell"}});
  const Pid nova = boss.after(9s, [] {}, {.priority = Priority::high, .tags = {"spell"}});
  boss.after(1s, [] {}, {.name = "spell"});
  EXPECT_THAT(boss.tagged("spell"), ElementsAre(bolt, nova, breath));
  EXPECT_THAT(boss.tagged("fire"), ElementsAre(breath));
  EXPECT_THAT(boss.tagged("ice"), IsEmpty());
  EXPECT_THAT(boss.tagged(""), IsEmpty());
  EXPECT_THAT(world.info(breath).value().tags, ElementsAre("fire", "spell"));
  world.run_for(9s);
  EXPECT_THAT(boss.tagged("spell"), ElementsAre(bolt));
}

TEST_F(Tags, ASubtreeIsListedByTheTimeOfItsTopWithWhatIsPausedLast) {
  const Clock zone = world.add_clock();
  const Pid paused = zone.add_clock({.paused = true}).after(1s, [] {}, {.tags = {"t"}});
  const Pid own = zone.after(3s, [] {}, {.tags = {"t"}});
  const Pid fast = zone.add_clock().add_clock({.rate = 4}).after(8s, [] {}, {.tags = {"t"}});
  world.after(1s, [] {}, {.tags = {"t"}});
  EXPECT_THAT(zone.tagged("t"), ElementsAre(own));
  EXPECT_THAT(zone.tagged("t", Reach::subtree), ElementsAre(fast, own, paused));
}

TEST_F(Tags, CancellingEndsAllOfTheGroupBeforeAnyHookRuns) {
  const Clock zone = world.add_clock();
  const auto count = [&](const Ending&) { note(zone.tagged("t", Reach::subtree).size()); };
  zone.after(1s, noting("own"), {.on_end = count, .tags = {"t"}});
  const Clock spell = zone.add_clock({.end_when_drained = true});
  spell.every(1s, noting("beneath"), {.on_end = count, .tags = {"t"}});
  zone.after(2s, noting("other"), {.tags = {"u"}});
  EXPECT_EQ(zone.cancel_tagged("t", Reach::subtree), 2U);
  EXPECT_FALSE(spell.alive());
  EXPECT_EQ(zone.cancel_tagged("t", Reach::subtree), 0U);
  world.run();
  EXPECT_EQ(take_notes(), "0@0, 0@0, other@2");
}

TEST_F(Tags, ARunningEventIsInItsGroupOnlyIfItHasACallToCome) {
  const auto cancel = [&] { note(world.root().cancel_tagged("t")); };
  world.after(1s, cancel, {.tags = {"t"}});
  world.run();
  world.every(1s, cancel, {.tags = {"t"}});
  world.run();
  world.after(1s, cancel, {.self_armed = true, .tags = {"t"}});
  world.run();
  EXPECT_EQ(take_notes(), "0@1, 1@2, 1@3");
}

TEST_F(Tags, DelayingShiftsThePhaseAndKeepsTies) {
  world.every(2s, noting("a"), {.count = 2, .tags = {"t"}});
  world.after(2s, noting("b"), {.tags = {"t"}});
  world.after(3s, noting("other"));
  EXPECT_EQ(world.root().delay_tagged("t", 5s), 2U);
  world.run();
  EXPECT_EQ(take_notes(), "other@3, a@7, b@7, a@9");
}

TEST_F(Tags, ADelayIsInTheTimeOfTheClockThatIsAsked) {
  const Clock zone = world.add_clock();
  zone.add_clock({.rate = 2}).after(2s, noting("fast"), {.tags = {"t"}});
  zone.add_clock({.rate = {1, 3}}).after(1s, noting("slow"), {.tags = {"t"}});
  EXPECT_EQ(zone.delay_tagged("t", 6s), 0U);
  EXPECT_EQ(zone.delay_tagged("t", 6s, Reach::subtree), 2U);
  world.run();
  EXPECT_EQ(take_notes(), "fast@7, slow@9");
}

TEST_F(Tags, AContinuousEventThatDelaysItsGroupDelaysItself) {
  const auto cast = [&](Event& event) {
    note("cast ", event.call());
    event.clock().delay_tagged("t", 1s);
  };
  world.every(4s, cast, {.count = 3, .tags = {"t"}});
  world.run();
  EXPECT_EQ(take_notes(), "cast 1@4, cast 2@9, cast 3@14");
}

TEST_F(Tags, NoDelayStillCountsTheGroupAndAnEndlessOneParksIt) {
  const Pid pid = world.after(2s, [] {}, {.tags = {"t"}});
  EXPECT_EQ(world.root().delay_tagged("t", 0s), 1U);
  EXPECT_EQ(world.root().delay_tagged("t", -1s), 1U);
  EXPECT_EQ(world.remaining(pid), 2s);
  EXPECT_EQ(world.root().delay_tagged("t", never), 1U);
  EXPECT_EQ(world.remaining(pid), never);
}

TEST_F(Tags, TheySurviveALoadAndAnImport) {
  world.define_kind("job", [] {});
  const Clock boss = world.add_clock({.name = "boss"});
  const Pid pid = boss.add_clock().after(1s, Kind{"job"}, {.tags = {"a", "b"}});
  const std::string exported = export_clock(boss).value();
  const std::string saved = save(world).value();
  EXPECT_EQ(boss.cancel_tagged("a", Reach::subtree), 1U);
  ASSERT_TRUE(load(world, saved).ok());
  EXPECT_THAT(world.root().tagged("a", Reach::subtree), ElementsAre(pid));
  const Loaded copy = import_clock(world.root(), exported).value();
  EXPECT_THAT(world.root().tagged("b", Reach::subtree), ElementsAre(pid, copy.pids.at(pid)));
}

TEST_F(Tags, BadOnesAreRefusedByName) {
  std::vector<std::string> tags;
  while (tags.size() < max_tags) tags.push_back(support::cat(tags.size()));
  EXPECT_TRUE(world.after(1s, [] {}, {.tags = tags}));
  tags.emplace_back("one more");
  EXPECT_FALSE(world.after(1s, [] {}, {.name = "bomb", .tags = tags}));
  EXPECT_FALSE(world.every(1s, [] {}, {.tags = {""}}));
  EXPECT_FALSE(world.at(1s, [] {}, {.tags = {std::string(max_name_bytes + 1, 'x')}}));
  EXPECT_THAT(
      take_errors(),
      ElementsAre(::testing::AllOf(HasSubstr("bomb"), HasSubstr("65 tags, but the limit is 64")),
                  HasSubstr("a tag must have 1 to 1024"), HasSubstr("a tag must have")));
}

TEST_F(Tags, AnObserverMayListThemButNotChangeThem) {
  struct Meddler : Observer {
    using Observer::Observer;
    void on_change(const Change& /*change*/) override {
      counts = {clock.tagged("t").size(), clock.cancel_tagged("t"), clock.delay_tagged("t", 1s)};
    }
    Clock clock;
    std::vector<std::size_t> counts;
  } meddler(world);
  meddler.clock = world.root();
  const Pid pid = world.after(1s, [] {}, {.tags = {"t"}});
  EXPECT_THAT(meddler.counts, ElementsAre(1, 0, 0));
  EXPECT_EQ(world.remaining(pid), 1s);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("cancel_tagged"), HasSubstr("delay_tagged")));
}

TEST_F(DelayedClock, StandsStillForItsParentsTimeAndDelaysAddUp) {
  for (const Rate rate : {Rate(1), Rate(2), Rate(1, 2)}) {
    const Clock boss = world.add_clock({.rate = rate});
    const Time start = world.now();
    boss.add_clock().after(4s * rate.numerator() / rate.denominator(), stamp());
    world.run_for(2s);
    const Time reading = boss.now();
    EXPECT_TRUE(boss.delay(3s));
    world.run_for(1s);
    EXPECT_TRUE(boss.delay(2s));
    world.run_for(4s);
    EXPECT_EQ(boss.now(), reading);
    world.run();
    EXPECT_THAT(std::exchange(times, {}), ElementsAre(start + 9s));
  }
}

TEST_F(DelayedClock, PutsOffWhatIsDueInTheSameInstant) {
  const Clock boss = world.add_clock();
  boss.after(1s, [&] { boss.delay(5s); });
  boss.after(1s, noting("tie"));
  world.run();
  EXPECT_EQ(take_notes(), "tie@6");
}

TEST_F(DelayedClock, KeepsWhatIsLeftThroughARateChangeAMoveALoadAndAnImport) {
  world.define_kind("job", noting("job"));
  const Clock boss = world.add_clock({.name = "boss"});
  boss.after(4s, Kind{"job"});
  boss.delay(10s);
  world.run_for(3s);
  boss.set_rate(2);
  boss.move_to(world.add_clock({.start = 1h}));
  const std::string exported = export_clock(boss).value();
  ASSERT_TRUE(load(world, save(world).value()).ok());
  world.run();
  ASSERT_TRUE(import_clock(world.root(), exported).ok());
  world.run();
  EXPECT_EQ(take_notes(), "job@12, job@21");
}

TEST_F(DelayedClock, TheRootRefuses) {
  EXPECT_FALSE(world.root().delay(1s));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("delay: the root clock cannot be changed")));
}

}  // namespace
}  // namespace orrery::test
