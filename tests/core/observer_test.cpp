#include <stdexcept>

#include "orrery/snapshot.h"
#include "orrery/trace.h"
#include "support/change_watcher.h"
#include "support/noting_world.h"

namespace orrery::test {
namespace {

class Changes : public NotingWorld {
 protected:
  Changes() {
    world.define_kind("kind", [] {});
  }

  std::vector<Change> changes;
  ChangeWatcher watcher{
      world, [this](const Change& change) {
        constexpr std::array texts{"scheduled", "rescheduled", "",         "held",
                                   "released",  "added",       "rate_set", "paused",
                                   "resumed",   "moved",       "jumped"};
        EXPECT_EQ(change.reason.has_value(), change.what == Change::What::cancelled);
        note(change.name, " ", texts.at(static_cast<std::size_t>(change.what)),
             change.reason ? reason_text(change.reason) : "");
        changes.emplace_back(change).name = {};
      }};
};

TEST_F(Changes, OfAnEventAreToldButNotItsRepeatsOrItsNaturalEnd) {
  const Clock zone = world.add_clock();
  take_notes();
  changes.clear();
  const Pid pid = zone.every(1s,
                             [&, calls = 0](Event& event) mutable {
                               if (++calls == 1) event.hold(zone);
                               if (calls == 2) event.rearm(2s);
                             },
                             {.name = "a", .count = 3});
  world.reschedule(pid, 2s);
  world.run();
  world.release(pid);
  world.run();
  EXPECT_EQ(take_notes(),
            "a scheduled@0, a rescheduled@0, a held@2, a released@2, a rescheduled@2");
  for (const Change& change : changes) {
    EXPECT_EQ(change.pid, pid);
    EXPECT_EQ(change.clock, zone.pid());
  }
}

TEST_F(Changes, ByNameAreToldAsWhatTheyDid) {
  for (const IfExists choice : {IfExists::add, IfExists::keep, IfExists::extend, IfExists::replace})
    world.after(1s, Kind{"kind"}, {.if_exists = choice});
  world.root().cancel("kind");
  world.cancel(world.after(1s, [] {}));
  EXPECT_EQ(take_notes(),
            "kind scheduled@0, kind rescheduled@0, kind scheduled@0, kind replaced@0, "
            "kind cancelled@0,  scheduled@0,  cancelled@0");
}

TEST_F(Changes, OfAClockAreToldWithItsParentUnlessNothingChanged) {
  const Clock home = world.add_clock({.name = "home"});
  const Clock clock = world.add_clock({.name = "c"});
  const auto twice = [](const auto& change) { EXPECT_TRUE(change() && change()); };
  twice([&] { return clock.set_rate(2); });
  twice([&] { return clock.pause(); });
  twice([&] { return clock.resume(); });
  EXPECT_EQ(changes.back().clock, world.root().pid());
  twice([&] { return clock.move_to(home); });
  EXPECT_EQ(changes.back().clock, home.pid());
  clock.jump(1s);
  clock.jump(0s);
  clock.after(1s, Kind{"kind"});
  world.cancel(home.pid());
  EXPECT_EQ(take_notes(),
            "home added@0, c added@0, c rate_set@0, c paused@0, c resumed@0, c moved@0, "
            "c jumped@0, kind scheduled@0, kind clock_ended@0, c clock_ended@0, home cancelled@0");
}

TEST_F(Changes, AreCausedByTheEventWhoseCallbackOrHookMadeThem) {
  const auto change = [&] { world.add_clock(); };
  const Pid victim = world.after(9s, [] {}, {.on_end = [&](const Ending&) { change(); }});
  const Pid culprit = world.after(1s,
                                  [&] {
                                    world.cancel(victim);
                                    world.defer(change);
                                  },
                                  {.on_end = [&](const Ending&) { change(); }});
  changes.clear();
  world.run();
  change();
  std::vector<Pid> causes;
  causes.reserve(changes.size());
  for (const Change& each : changes) causes.push_back(each.cause);
  EXPECT_THAT(causes, ElementsAre(culprit, culprit, culprit, Pid(), Pid()));
}

TEST_F(Changes, ACancelIsToldBeforeItsHookAndALoadOrImportNotAtAll) {
  const Clock zone = world.add_clock({.name = "zone"});
  zone.after(1s, Kind{"kind"});
  const Pid pid = world.after(1s, [] {}, {.name = "a", .on_end = noting_end("hook")});
  take_notes();
  world.cancel(pid);
  EXPECT_TRUE(import_clock(world.root(), export_clock(zone).value()).ok());
  EXPECT_TRUE(load(world, save(world).value()).ok());
  EXPECT_EQ(take_notes(), "a cancelled@0, hook cancelled@0");
}

TEST_F(Changes, AnObserverSeesThemMadeAndCanDeferItsOwn) {
  const ChangeWatcher censor(world, [&](const Change& change) {
    if (change.what != Change::What::scheduled) return;
    EXPECT_EQ(world.payload(change.pid), "rude");
    EXPECT_EQ(world.root().find("kind"), change.pid);
    EXPECT_EQ(world.next_due(), 1s);
    world.defer([&, pid = change.pid] { world.cancel(pid); });
    throw std::runtime_error("shocked");
  });
  EXPECT_TRUE(world.after(1s, Kind{"kind", "rude"}));
  EXPECT_EQ(world.run().events, 0U);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("shocked")));
}

TEST_F(Changes, AnObserverCanMakeNone) {
  const Clock zone = world.add_clock({.name = "zone"});
  const Clock other = world.add_clock();
  const Pid pid = zone.every(5s, Kind{"kind"});
  const std::string bytes = save(world).value();
  const std::string subtree = export_clock(zone).value();
  const auto try_all = [&] {
    const std::string before = dump(world.root());
    const std::array refused{!zone.after(1s, [] {}),
                             !zone.after(1s, Kind{"kind"}),
                             !zone.at(9s, TypedKind<>("kind")()),
                             !zone.after(1s, [] {}, {.name = "kind"}),
                             !zone.every(1s, [] {}),
                             !zone.add_clock(),
                             !zone.set_rate(2),
                             !zone.pause(),
                             !zone.resume(),
                             !zone.jump(1s),
                             !zone.move_to(other),
                             zone.cancel("kind") == 0,
                             !world.cancel(pid),
                             !world.cancel(zone.pid(), CancelReason::discarded),
                             !world.reschedule(pid, 1s),
                             !world.reschedule_at(pid, 1s),
                             !world.set_period(pid, 1s),
                             !world.set_calls_left(pid, 1),
                             !world.set_payload(pid, "x"),
                             !world.release(pid),
                             !world.define_kind("new", [] {}),
                             !world.remove_kind("kind"),
                             !world.run()};
    EXPECT_THAT(refused, ::testing::Each(true));
    EXPECT_EQ(take_errors().size(), refused.size());
    EXPECT_FALSE(world.input({"kind"}).ok());
    EXPECT_FALSE(load(world, bytes).ok());
    EXPECT_FALSE(import_clock(zone, subtree).ok());
    EXPECT_FALSE(elapse(zone, 9s, IfMissed::skip).ok());
    EXPECT_EQ(dump(world.root()), before);
    log += "t";
  };
  while_observing(world, try_all);
  zone.after(1s, [&](Event& event) {
    while_observing(world, try_all);
    while_observing(world, [&] {
      EXPECT_FALSE(event.rearm(1s) || event.hold(zone) || event.set_payload("x"));
      EXPECT_THAT(take_errors(), ::testing::Each(HasSubstr("use defer")));
    });
  });
  EXPECT_EQ(world.run_for(4s).events, 1U);
  EXPECT_EQ(log, "tt");
}

TEST(Watching, ChangesNoPidAndNoOrder) {
  const auto play = [](bool watched) {
    Scheduler world;
    std::optional<ChangeWatcher> watcher;
    if (watched)
      watcher.emplace(world, [&](const Change& change) {
        static_cast<void>(world.root().find(change.name));
        static_cast<void>(world.next_due());
      });
    std::vector<Pid> pids;
    world.define_kind("round", [&](Event& event) {
      const Pid bare = world.after(1s, [] {});
      const Pid named = world.after(1s, [] {}, {.name = "named"});
      const Clock spell = event.clock().add_clock({.rate = 2, .end_when_drained = true});
      const Pid hooked = spell.after(1s, [] {}, {.on_cancel = [&, bare, named](CancelReason) {
                                       world.cancel(named);
                                       world.cancel(bare);
                                       pids.push_back(world.after(1s, [] {}));
                                     }});
      world.cancel(event.now() % 2s == 0s ? hooked : bare);
      pids.insert(pids.end(), {event.pid(), bare, named, spell.pid(), hooked});
      event.clock().after(1s, Kind{"round"});
    });
    for (int count = 0; count < 8; ++count) world.add_clock().after(1s, Kind{"round"});
    world.run_for(6s);
    return pids;
  };
  EXPECT_EQ(play(true), play(false));
}

}  // namespace
}  // namespace orrery::test
