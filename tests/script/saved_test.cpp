// Scripts that survive a save.

#include <absl/cleanup/cleanup.h>

#include <memory>
#include <string>
#include <vector>

#include "orrery/actors.h"
#include "orrery/checkpoint.h"
#include "orrery/game_clock.h"
#include "orrery/scripts.h"
#include "orrery/wait.h"
#include "script/saved.h"
#include "script_world.h"
#include "support/change_watcher.h"
#include "support/text.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

const ScriptKind<int(int)> tale("tale");
const ScriptKind<int(int)> errand("errand");

/// One run of a program, whose scripts a test defines.
struct Realm {
  explicit Realm(ScriptsOptions options = {}) : scripts(world, options) {
    world.set_error_handler(
        [this](const absl::Status& error) { errors.emplace_back(error.message()); });
    actors.define("dig", {.wind_up = 4s});
    scripts.add("horn", horn);
    scripts.add("dawn", dawn);
    scripts.add("anvil", anvil);
    scripts.add("cart", cart);
    scripts.add("mana", mana);
    scripts.define(errand, [](int seconds) -> Script<int> {
      co_await std::chrono::seconds(seconds);
      co_return 10 * seconds;
    });
  }

  template <class... Pieces>
  void say(const Pieces&... pieces) {
    once("say", [&] { said.push_back(support::cat(pieces..., "@", world.now() / 1s)); });
  }

  std::vector<std::string> said;
  std::vector<std::string> errors;
  Scheduler world;
  GameClock game{world.root(), {.rate = 3600}};
  Actors actors{world};
  Signal<int> horn;
  Latch<std::string> dawn;
  Resource anvil;
  Store<std::string> cart;
  Level mana{{.capacity = 10}};
  Scripts scripts;
};

using Code = std::function<Script<int>(Realm&, int)>;

std::unique_ptr<Realm> realm_with(const Code& code, ScriptKindOptions options = {}) {
  auto realm = std::make_unique<Realm>();
  realm->scripts.define(
      tale, [&own = *realm, code](int number) { return code(own, number); }, std::move(options));
  return realm;
}

/// The save of a world in which `tale(1)` has run for that long.
std::string saved_after(const Code& code, Time span) {
  const auto realm = realm_with(code);
  realm->scripts.start(realm->world, tale(1));
  realm->world.run_for(span);
  return save(realm->world).value();
}

Script<int> every_wait(Realm& realm, int number) {
  const Actor dwarf = realm.actors.find(7);
  co_await 2s;
  const DatePattern five{.hour = 5, .minute = 0};
  const Date date = co_await until(realm.game, five);
  realm.say("hour ", date.hour);
  const Performed dug = co_await perform(dwarf, "dig");
  realm.say(dug ? "dug" : "failed");
  const ScriptHandle<int> helper = realm.scripts.start(dwarf, errand(3));
  const int pay = co_await helper;
  realm.say("paid ", pay);
  const auto first = co_await any(realm.horn, 2s);
  const auto both = co_await all(realm.scripts.start(dwarf, errand(1)), 2s);
  realm.say(first.index(), " and ", std::get<0>(both));
  co_return number + pay;
}

TEST(SavedScript, GoesOnUnderItsPidInAnotherProcessFromAnyWait) {
  for (Time cut = 0s; cut < 16s; cut += 500ms) {
    const auto before = realm_with(every_wait);
    const Pid pid = before->scripts.start(before->actors.add(7), tale(1)).pid();
    before->world.run_until(cut);
    const auto after = realm_with(every_wait);
    after->said = before->said;
    ASSERT_EQ(load(after->world, save(before->world).value()).status(), absl::OkStatus());
    const ScriptHandle<int> handle = after->scripts.find(tale, pid);
    after->world.run();
    EXPECT_THAT(after->said, ElementsAre("hour 5@5", "dug@9", "paid 30@12", "1 and 10@16"));
    ASSERT_TRUE(handle.result());
    EXPECT_EQ(*handle.result(), 31);
    EXPECT_THAT(after->errors, IsEmpty());
  }
}

TEST(SavedScript, GoesWithItsActorFromAnyWait) {
  for (Time cut = 0s; cut < 16s; cut += 500ms) {
    const auto home = realm_with(every_wait);
    const Actor dwarf = home->actors.add(7);
    const Pid pid = home->scripts.start(dwarf, tale(1)).pid();
    home->world.run_until(cut);
    const std::string bytes = export_clock(dwarf.timers()).value();
    const auto abroad = realm_with(every_wait);
    abroad->said = home->said;
    for (int others = 0; others < 9; ++others) abroad->world.after(1h, [] {});
    abroad->world.run_until(cut);
    const Loaded loaded = import_clock(abroad->world.root(), bytes).value();
    const ScriptHandle<int> handle = abroad->scripts.find(tale, loaded.pids.at(pid));
    abroad->world.run();
    EXPECT_THAT(abroad->said, ElementsAre("hour 5@5", "dug@9", "paid 30@12", "1 and 10@16"))
        << cut.count();
    EXPECT_EQ(handle.outcome(), Outcome::succeeded);
    EXPECT_THAT(abroad->errors, IsEmpty());
  }
}

TEST(SavedScript, PidsInItsJournalFollowAnImport) {
  const Code code = [](Realm& realm, int) -> Script<int> {
    const Clock own = co_await this_script::clock;
    const Pid bomb = once("plant", [&] { return own.after(9s, Kind{"boom"}); });
    co_await 2s;
    realm.say(once("defuse", [&] { return realm.world.cancel(bomb); }) ? "defused" : "missed");
    co_return 0;
  };
  const auto realm = realm_with(code);
  realm->world.define_kind("boom", [] {});
  const Clock level = realm->world.add_clock();
  realm->scripts.start(level, tale(1));
  realm->world.run_for(1s);
  const std::string bytes = export_clock(level).value();
  realm->world.cancel(level.pid());
  ASSERT_EQ(import_clock(realm->world.root(), bytes).status(), absl::OkStatus());
  realm->world.run();
  EXPECT_THAT(realm->said, ElementsAre("defused@2"));
}

TEST(SavedScript, PidsThatItHasYetToReceiveFollowAnImport) {
  static const ScriptKind<Pid()> planter("planter");
  Signal<Pid> warning;
  Pid bomb;
  const auto realm = realm_with([&](Realm& own, int number) -> Script<int> {
    Pid told;
    if (number == 0) {
      told = co_await warning;
    } else {
      const ScriptHandle<Pid> helper = own.scripts.start(co_await this_script::clock, planter());
      co_await 2s;
      told = co_await helper;
    }
    own.say(once("check", [&] { return told == bomb; }) ? "same" : "stale");
    co_return 0;
  });
  realm->scripts.add("warning", warning);
  realm->scripts.define(planter, [&]() -> Script<Pid> { co_return bomb; });
  realm->world.define_kind("boom", [] {});
  const Clock level = realm->world.add_clock();
  bomb = level.after(9s, Kind{"boom"});
  for (const int number : {0, 1}) realm->scripts.start(level, tale(number));
  realm->world.run_for(1s);
  warning.emit(bomb);
  const std::string bytes = export_clock(level).value();
  realm->world.cancel(level.pid());
  bomb = import_clock(realm->world.root(), bytes).value().pids.at(bomb);
  realm->world.run();
  EXPECT_THAT(realm->said, ElementsAre("same@1", "same@2"));
}

TEST(SavedScript, ThePidOfWhoeverPreemptedItFollowsAnImport) {
  for (const bool has_heard : {false, true}) {
    Pid rival;
    const auto realm = realm_with([&](Realm& own, int number) -> Script<int> {
      const Lease turn = co_await own.anvil.acquire({.priority = number, .preempt = true});
      Pid by;
      try {
        co_await 9s;
      } catch (const Preempted& loss) {
        by = loss.by();
      }
      co_await 1s;
      if (number == 0) own.say(once("check", [&] { return by == rival; }) ? "same" : "stale");
      co_return 0;
    });
    Clock level = realm->world.add_clock();
    realm->scripts.start(level, tale(0));
    rival = realm->scripts.start(level, tale(1)).pid();
    realm->world.run({.budget = has_heard ? 3U : 2U});
    for (int moves = 0; moves < 2; ++moves) {
      const std::string bytes = export_clock(level).value();
      realm->world.cancel(level.pid());
      const Loaded loaded = import_clock(realm->world.root(), bytes).value();
      level = loaded.clock;
      rival = loaded.pids.at(rival);
    }
    realm->world.run();
    EXPECT_THAT(realm->said, ElementsAre("same@1"));
  }
}

TEST(SavedScript, LinesLeasesAndContentsAreSaved) {
  const Code code = [](Realm& realm, int number) -> Script<int> {
    const Lease turn = co_await realm.anvil.acquire({.priority = number % 2});
    const std::string ore = co_await realm.cart.get();
    co_await realm.mana.get(3);
    const std::string sky = co_await realm.dawn;
    realm.say(number, ore, sky);
    co_await 1s;
    co_return 0;
  };
  const auto before = realm_with(code);
  for (const int number : {0, 2, 3}) before->scripts.start(before->world, tale(number));
  for (const char* ore : {"a", "b", "c"}) before->cart.try_put(ore);
  before->mana.top_up(2);
  before->dawn.succeed("!");
  before->world.run();

  const auto after = realm_with(code);
  ASSERT_EQ(load(after->world, save(before->world).value()).status(), absl::OkStatus());
  EXPECT_EQ(after->anvil.in_use(), 1);
  EXPECT_EQ(after->anvil.waiting(), 2U);
  EXPECT_EQ(after->cart.size(), 2U);
  after->mana.top_up(7);
  after->world.run();
  EXPECT_THAT(after->said, ElementsAre("0a!@0", "3b!@1", "2c!@2"));
  EXPECT_EQ(after->anvil.in_use(), 0);
}

TEST(SavedScript, AnExceptionOnItsWayIsReportedIfThoseWhoAwaitItAreCancelledAfterALoad) {
  const Code code = [](Realm& realm, int number) -> Script<int> {
    if (number == 0) throw std::runtime_error("a slip");
    co_return co_await realm.scripts.start(realm.world, tale(0));
  };
  const auto before = realm_with(code);
  const Pid pid = before->scripts.start(before->world, tale(1)).pid();
  before->world.run({.budget = 2});
  const auto after = realm_with(code);
  ASSERT_EQ(load(after->world, save(before->world).value()).status(), absl::OkStatus());
  after->world.cancel(pid);
  EXPECT_THAT(after->errors, ElementsAre(HasSubstr("threw: a slip")));
}

TEST(SavedScript, RemembersThatItFoundItsLeaseTaken) {
  const Code code = [](Realm& realm, int number) -> Script<int> {
    const Lease turn = co_await realm.anvil.acquire({.priority = number, .preempt = true});
    try {
      co_await 5s;
    } catch (const Preempted&) {
      realm.say("ousted");
    }
    if (!turn) co_await realm.horn;
    co_return 0;
  };
  const auto realm = realm_with(code);
  for (const int number : {0, 1}) realm->scripts.start(realm->world, tale(number));
  realm->world.run_for(1s);
  EXPECT_THAT(realm->said, ElementsAre("ousted@0"));
  EXPECT_EQ(load(realm->world, save(realm->world).value()).status(), absl::OkStatus());
  EXPECT_EQ(realm->horn.emit(0), 1U);
}

TEST(SavedScript, AnImportLeavesAStalePidStaleAndBreaksAnAnyWhoseWinnerStayedBehind) {
  const Code code = [](Realm& realm, int) -> Script<int> {
    const Pid over = once("plant", [&] { return realm.world.after(1h, Kind{"boom"}); });
    if (!over) co_return 0;
    co_await any(realm.cart.get(), 5s);
    co_return 1;
  };
  const auto home = realm_with(code);
  home->world.define_kind("boom", [] {});
  const Clock level = home->world.add_clock();
  home->scripts.start(level, tale(1));
  home->world.run_for(1s);
  home->cart.try_put("ore");
  const auto abroad = realm_with(code);
  ASSERT_EQ(import_clock(abroad->world.root(), export_clock(level).value()).status(),
            absl::OkStatus());
  abroad->world.run();
  EXPECT_THAT(abroad->errors, ElementsAre(HasSubstr("has been taken back by an import")));
}

Script<> hold_the_door(int& holders) {
  ++holders;
  const absl::Cleanup let_go = [&holders] { --holders; };
  co_await 1h;
}

TEST(SavedScript, InALoadTooALosingOperandEndsBeforeTheScriptGoesOn) {
  const Code code = [](Realm& realm, int /*number*/) -> Script<int> {
    int holders = 0;
    // It looks within the expression, while the wait is still there.
    const auto count_after = [&holders](const auto& /*winner*/) { return holders; };
    const int left = count_after(co_await any(hold_the_door(holders), 1s));
    co_await 2s;
    realm.say(left, " left");
    co_return 0;
  };
  for (const Time cut : {0s, 2s}) {
    const auto after = realm_with(code);
    ASSERT_EQ(load(after->world, saved_after(code, cut)).status(), absl::OkStatus());
    after->world.run();
    EXPECT_THAT(after->said, ElementsAre("0 left@3"));
  }
}

TEST(SavedScript, CannotWaitForWhatASaveWouldLose) {
  Signal<> nameless;
  const auto realm = realm_with([&](Realm& own, int number) -> Script<int> {
    if (number == 0) co_await nameless;
    co_await start(own.world, []() -> Script<> { co_return; });
    co_return 0;
  });
  for (const int number : {0, 1}) realm->scripts.start(realm->world, tale(number));
  realm->world.run();
  EXPECT_THAT(realm->errors, ElementsAre(HasSubstr("that Scripts::add has given a name"),
                                         HasSubstr("started or found through Scripts")));
}

TEST(SavedScript, ALoadNamesAThingOrScriptThatTheProgramLacks) {
  const std::string bytes =
      saved_after([](Realm& realm, int) -> Script<int> { co_return co_await realm.horn; }, 1s);
  Realm lacks_the_script;
  EXPECT_THAT(load(lacks_the_script.world, bytes), FailsWith("the script 'tale'"));
  const Loaded loaded =
      load(lacks_the_script.world, bytes, {.if_unknown = IfUnknown::drop}).value();
  EXPECT_THAT(loaded.dropped, ElementsAre(HasSubstr("'tale'")));
  EXPECT_EQ(lacks_the_script.world.pending(), 0U);

  Scheduler bare;
  const GameClock game(bare.root(), {.rate = 3600});
  const Scripts scripts(bare);
  EXPECT_THAT(load(bare, bytes), FailsWith("the resource 'anvil' has not been added"));
}

TEST(SavedScript, MistakesInDefiningAndStartingAreReported) {
  Realm realm;
  Signal<> other;
  Scheduler elsewhere;
  EXPECT_FALSE(realm.scripts.define(errand, [](int) -> Script<int> { co_return 0; }));
  EXPECT_FALSE(realm.scripts.start(realm.world, tale(1)));
  EXPECT_FALSE(realm.scripts.start(realm.world, ScriptKind<void(int)>("errand")(1)));
  EXPECT_FALSE(realm.scripts.start(elsewhere, errand(1)));
  EXPECT_FALSE(realm.scripts.add("horn", other));
  EXPECT_FALSE(realm.scripts.add("bugle", realm.horn));
  EXPECT_THAT(realm.errors, ElementsAre(HasSubstr("already defined"), HasSubstr("not defined"),
                                        HasSubstr("other types"), HasSubstr("another scheduler"),
                                        HasSubstr("name is taken"), HasSubstr("'horn' already")));
}

TEST(SavedScript, ASaveInItsOwnStepSaysToDefer) {
  const auto realm = realm_with([](Realm& own, int) -> Script<int> {
    own.say(once("save", [&] { return std::string(save(own.world).status().message()); }));
    co_return 0;
  });
  realm->scripts.start(realm->world, tale(1));
  realm->world.run();
  EXPECT_THAT(realm->said, ElementsAre(HasSubstr("in the middle of a step: use defer")));
}

TEST(SavedScript, DestroyingItsScriptsFromItsOwnStepEndsIt) {
  Scheduler world;
  auto scripts = std::make_unique<Scripts>(world);
  scripts->define(tale, [&](int) -> Script<int> {
    once("quit", [&] { scripts.reset(); });
    co_await 1s;
    co_return 0;
  });
  const ScriptHandle<int> one = scripts->start(world, tale(1));
  const ScriptHandle<int> two = scripts->start(world, tale(2));
  world.run();
  EXPECT_EQ(one.outcome(), Outcome::cancelled);
  EXPECT_EQ(two.outcome(), Outcome::cancelled);
  EXPECT_EQ(world.pending(), 0U);
}

TEST(SavedScript, WhatAnObserverAsksAsItWakesAnotherIsNoStepOfIts) {
  const auto realm = realm_with([](Realm& own, int) -> Script<int> {
    Lease turn = co_await own.anvil.acquire();
    co_await 1s;
    turn.release();
    co_return co_await own.horn;
  });
  for (const int number : {0, 1}) realm->scripts.start(realm->world, tale(number));
  {
    const ChangeWatcher watcher(realm->world, [&](const Change& change) {
      static_cast<void>(realm->scripts.find(tale, change.pid));
    });
    realm->world.run();
  }
  EXPECT_EQ(load(realm->world, save(realm->world).value()).status(), absl::OkStatus());
}

TEST(SavedScript, FrozenDowntimePutsOffEachDelayOfAGroupAsInAnyScript) {
  const Code code = [](Realm& realm, int) -> Script<int> {
    co_await all(10s, 20s, realm.horn);
    realm.say("done");
    co_return 0;
  };
  const auto realm = realm_with(code);
  realm->scripts.start(realm->world, tale(1));
  start(realm->world, code(*realm, 1));
  realm->world.run_for(2s);
  ASSERT_EQ(elapse(realm->world.root(), 100s, IfMissed::freeze).status(), absl::OkStatus());
  realm->horn.emit(0);
  realm->world.run();
  EXPECT_THAT(realm->said, ElementsAre("done@120", "done@120"));
}

TEST(SavedScript, AwaitsAndLoadsAGreatManyOthersInLinearTime) {
  constexpr int many = 20'000;
  const auto realm = realm_with([](Realm& own, int) -> Script<int> {
    const auto nap = []() -> Script<> { co_await 2s; };
    std::vector<ScriptHandle<int>> helpers;
    std::vector<Script<>> operands;
    for (int each = 0; each < many; ++each) {
      helpers.push_back(own.scripts.start(own.world, errand(2)));
      operands.push_back(nap());
    }
    auto both = all(all(std::move(helpers)), all(std::move(operands)));
    own.say(std::get<0>(co_await std::move(both)).size());
    co_return 0;
  });
  realm->scripts.start(realm->world, tale(1));
  realm->world.run_for(1s);
  ASSERT_EQ(load(realm->world, save(realm->world).value()).status(), absl::OkStatus());
  realm->world.run();
  EXPECT_THAT(realm->said, ElementsAre("20000@2"));
}

TEST(SavedScript, EndsWithItsSchedulerThoughItsScriptsLiveOn) {
  auto world = std::make_unique<Scheduler>();
  Resource anvil;
  Scripts scripts(*world);
  scripts.add("anvil", anvil);
  scripts.define(tale, [&](int) -> Script<int> {
    const Lease turn = co_await anvil.acquire();
    co_await 2s;
    co_return 0;
  });
  const ScriptHandle<int> handle = scripts.start(*world, tale(1));
  scripts.start(*world, tale(2));
  world->run_for(1s);
  world.reset();
  EXPECT_EQ(handle.outcome(), Outcome::cancelled);
  EXPECT_EQ(anvil.in_use(), 0);
}

// Journals.

Script<int> days(Realm& realm, int day) {
  co_await 1s;
  if (day % 1000 == 0) realm.say("day ", day);
  co_await restart(tale(day + 1));
  co_return 0;
}

TEST(Journal, StaysShortForAScriptThatRestarts) {
  EXPECT_LE(saved_after(days, 10'000s).size(), saved_after(days, 1s).size() + 20);
  const auto realm = realm_with(days);
  ASSERT_EQ(load(realm->world, saved_after(days, 1500s)).status(), absl::OkStatus());
  realm->world.run_until(2500s);
  EXPECT_THAT(realm->said, ElementsAre("day 2000@2000"));
}

TEST(Restart, WithNoWaitBetweenMeetsTheZeroDelayLimit) {
  const auto realm = realm_with([](Realm&, int) -> Script<int> {
    co_await restart(tale(0));
    co_return 0;
  });
  const ScriptHandle<int> handle = realm->scripts.start(realm->world, tale(1));
  realm->world.run();
  EXPECT_EQ(handle.outcome(), Outcome::cancelled);
  EXPECT_THAT(realm->errors, ElementsAre(HasSubstr("'tale'")));
}

TEST(Restart, CanBeSavedBeforeItsFirstStep) {
  const auto before = realm_with(days);
  before->scripts.start(before->world, tale(999));
  before->world.run({.budget = 2});
  const auto after = realm_with(days);
  ASSERT_EQ(load(after->world, save(before->world).value()).status(), absl::OkStatus());
  after->world.run_until(2s);
  EXPECT_THAT(after->said, ElementsAre("day 1000@2"));
}

TEST(Restart, MigratesTheArgumentsThatOlderCodeGives) {
  const auto realm = realm_with(days);
  realm->scripts.start(realm->world, tale(1));
  realm->world.run_for(500ms);
  const auto in_hours = [](std::uint32_t, std::string_view old) {
    return pack(24 * unpack_as<int>(old));
  };
  const auto code = [&](int hours) -> Script<int> {
    realm->say("hour ", hours);
    co_return 0;
  };
  realm->scripts.define(tale, code,
                        {.schema = {.version = 2, .migrate = in_hours}, .redefine = true});
  realm->world.run();
  EXPECT_THAT(realm->said, ElementsAre("hour 48@1"));
}

TEST(Journal, ThatOutgrowsItsLimitEndsItsScriptAndSaysWhatToDo) {
  Realm realm({.max_journal_bytes = 100});
  realm.scripts.define(tale, [](int) -> Script<int> {
    while (true) co_await 1s;
  });
  const ScriptHandle<int> handle = realm.scripts.start(realm.world, tale(1));
  realm.world.run_for(1h);
  EXPECT_EQ(handle.outcome(), Outcome::cancelled);
  EXPECT_THAT(realm.errors, ElementsAre(AllOf(HasSubstr("'tale'"), HasSubstr("100 bytes"),
                                              HasSubstr("restart"))));
}

/// The save with its scripts' section as `edit` leaves it.
std::string tampered(const std::string& bytes, absl::FunctionRef<void(std::string&)> edit) {
  struct Tamperer : Section {
    absl::StatusOr<std::string> save(const SaveScope& /*scope*/) const override { return kept; }
    absl::StatusOr<Commit> prepare(std::string_view saved, const LoadScope& /*scope*/) override {
      kept = saved;
      return Commit();
    }
    std::string kept;
  } section;
  Scheduler editor;
  const GameClock game(editor.root(), {.rate = 3600});
  editor.define_kind("orrery.script", [] {});
  editor.add_section("orrery.scripts", section);
  EXPECT_EQ(load(editor, bytes).status(), absl::OkStatus());
  edit(section.kept);
  return save(editor).value();
}

TEST(Journal, ThatIsDamagedIsRefused) {
  const Code code = [](Realm&, int) -> Script<int> {
    once("mark", [] { return std::string("marker"); });
    co_await 5s;
    co_return 0;
  };
  // The length of the value.
  const auto damage = [](std::string& section) { section[section.find("marker") - 2] = 100; };
  EXPECT_THAT(load(realm_with(code)->world, tampered(saved_after(code, 1s), damage)),
              FailsWith("'tale' has a damaged journal"));
}

/// The save of `tale(1)` after a second, with an item in the cart, as `edit` leaves it.
std::string forged(const Code& code, absl::FunctionRef<void(detail::script::SavedScript&)> edit) {
  const auto realm = realm_with(code);
  realm->cart.try_put("ore");
  realm->scripts.start(realm->world, tale(1));
  realm->world.run_for(1s);
  return tampered(save(realm->world).value(), [&](std::string& section) {
    auto [version, saved] = unpack_as<std::uint32_t, detail::script::SavedScripts>(section);
    edit(saved.scripts.front());
    section = pack(version, saved);
  });
}

TEST(Forgery, OfAScriptThatHasHaltedIsRefused) {
  const Code code = [](Realm&, int) -> Script<int> {
    co_await []() -> Script<> { co_return; }();
    co_await 5s;
    co_return 0;
  };
  const std::string bytes = forged(code, [](detail::script::SavedScript& saved) {
    saved.journal = pack(detail::script::Step::start, detail::script::Step::halt);
    saved.strands.front().doing = {detail::script::Step::halt};
  });
  EXPECT_THAT(load(realm_with(code)->world, bytes), FailsWith("'tale' is inconsistent"));
}

TEST(Forgery, OfAnAllThatIsDecidedTakesNothingFromItsOperands) {
  const Code code = [](Realm& realm, int) -> Script<int> {
    realm.say(std::get<0>(co_await all(realm.cart.get(), 5s)));
    co_return 0;
  };
  const std::string bytes = forged(code, [](detail::script::SavedScript& saved) {
    saved.strands.front().waits.front().ticket = 9;
  });
  const auto realm = realm_with(code);
  ASSERT_EQ(load(realm->world, bytes).status(), absl::OkStatus());
  realm->world.run();
  EXPECT_THAT(realm->said, ElementsAre("ore@5"));
}

TEST(Forgery, OfAResultForAWaitThatWasMovedFromIsRefused) {
  const Code code = [](Realm& realm, int) -> Script<int> {
    auto get = realm.cart.get();
    const auto thief = get.release();
    try {
      realm.say(co_await std::move(get));
    } catch (const BrokenWait&) {
      realm.say("spent");
    }
    co_return co_await realm.horn;
  };
  const std::string taken = forged(code, [](detail::script::SavedScript& saved) {
    saved.journal = pack(detail::script::Step::start, detail::script::Step::spent, 0U);
  });
  EXPECT_THAT(load(realm_with(code)->world, taken), FailsWith("moved from"));
  const std::string ready = forged(code, [](detail::script::SavedScript& saved) {
    saved.journal = pack(detail::script::Step::start);
    saved.strands.front().doing = {detail::script::Step::spent};
    saved.strands.front().waits = {{detail::script::Step::spent, detail::script::Stage::ready}};
  });
  EXPECT_THAT(load(realm_with(code)->world, ready), FailsWith("moved from"));
}

// Code that has changed.

Script<int> first_draft(Realm& realm, int /*number*/) {
  co_await 1s;
  realm.say("one");
  co_await realm.horn;
  realm.say("two");
  co_return 0;
}

Script<int> second_draft(Realm& realm, int /*number*/) {
  co_await 1s;
  co_await realm.mana.put(1);
  realm.say("anew");
  co_return 0;
}

TEST(ChangedScript, FailsTheLoadNamingTheStep) {
  const auto realm = realm_with(second_draft);
  realm->world.run_for(9s);
  EXPECT_THAT(load(realm->world, saved_after(first_draft, 2s)),
              FailsWith("script 'tale' (pid 2): its journal no longer fits its code: at step 2, it "
                        "had a once where it now has room for 1 in the level 'mana'"));
  EXPECT_EQ(realm->world.now(), 9s);
  EXPECT_EQ(realm->mana.amount(), 0);
}

TEST(ChangedScript, StartsOverOrIsDroppedByChoice) {
  for (const IfChanged choice : {IfChanged::restart, IfChanged::drop}) {
    const auto realm = realm_with(second_draft, {.if_changed = choice});
    const Loaded loaded = load(realm->world, saved_after(first_draft, 2s)).value();
    const bool restarts = choice == IfChanged::restart;
    EXPECT_THAT(loaded.dropped,
                ElementsAre(HasSubstr(restarts ? "it starts over" : "it is dropped")));
    EXPECT_EQ(static_cast<bool>(realm->scripts.find(tale, Pid(2))), restarts);
    realm->world.run();
    EXPECT_EQ(realm->said,
              restarts ? std::vector<std::string>{"anew@3"} : std::vector<std::string>());
    EXPECT_EQ(realm->world.pending(), 0U);
  }
}

TEST(ChangedScript, EachSortOfMisfitIsNoticed) {
  const Code original = [](Realm& realm, int) -> Script<int> {
    once("roll", [] { return std::string("six"); });
    co_await any(1s, realm.horn);
    co_await realm.horn;
    co_return 0;
  };
  const auto why = [bytes = saved_after(original, 2s)](const Code& changed) {
    return load(realm_with(changed)->world, bytes).status();
  };
  EXPECT_EQ(why(original), absl::OkStatus());
  EXPECT_THAT(why([](Realm&, int) -> Script<int> { co_return 0; }), FailsWith("now has its end"));
  EXPECT_THAT(why([](Realm&, int) -> Script<int> { co_return once("toss", [] { return 1; }); }),
              FailsWith("now has the once 'toss'"));
  EXPECT_THAT(why([](Realm&, int) -> Script<int> { co_return once("roll", [] { return 1; }); }),
              FailsWith("of another type"));
  EXPECT_THAT(why([](Realm& realm, int) -> Script<int> {
                once("roll", [] { return std::string(); });
                co_await any(realm.horn, 1s);
                co_return 0;
              }),
              FailsWith("at step 2, it had an any of another name or shape"));
  EXPECT_THAT(why([](Realm&, int) -> Script<int> {
                throw std::runtime_error("no such room");
                co_return 0;
              }),
              FailsWith("an exception that ends it: no such room"));
  EXPECT_THAT(why([](Realm& realm, int) -> Script<int> {
                once("roll", [] { return std::string(); });
                co_await any(1s, realm.horn);
                co_await realm.dawn;
                co_return 0;
              }),
              FailsWith("was waiting for a signal where it now has the latch 'dawn'"));
}

TEST(ChangedScript, APatchIsTakenOnlyByThoseThatHaveYetToPassIt) {
  const Code patched_draft = [](Realm& realm, int) -> Script<int> {
    co_await 1s;
    if (patched("greeting")) realm.say("hello");
    realm.say("one");
    co_await realm.horn;
    co_return 0;
  };
  for (const Time age : {500ms, 2000ms}) {
    const auto realm = realm_with(patched_draft);
    ASSERT_EQ(load(realm->world, saved_after(first_draft, age)).status(), absl::OkStatus());
    realm->world.run_until(3s);
    EXPECT_EQ(realm->said.size(), age < 1s ? 2U : 0U);
    EXPECT_EQ(load(realm->world, save(realm->world).value()).status(), absl::OkStatus());
  }
}

TEST(ChangedScript, CanBeRenamedAndHaveItsArgumentsMigrated) {
  const ScriptKind<int(int, std::string)> saga("saga");
  const auto add_title = [](std::uint32_t, std::string_view old) {
    return pack(unpack_as<int>(old), std::string("untitled"));
  };
  Realm realm;
  realm.scripts.define(saga,
                       [&](int number, std::string title) -> Script<int> {
                         co_await first_draft(realm, number);
                         realm.say(title);
                         co_return 0;
                       },
                       {.schema = {.version = 2, .migrate = add_title, .former_names = {"tale"}}});
  ASSERT_EQ(load(realm.world, saved_after(first_draft, 2s)).status(), absl::OkStatus());
  realm.horn.emit(0);
  realm.world.run();
  EXPECT_THAT(realm.said, ElementsAre("two@2", "untitled@2"));
}

TEST(ChangedScript, ARedefinitionReachesThoseThatRunWhenTheyRestart) {
  const auto realm = realm_with(days);
  realm->scripts.start(realm->world, tale(1));
  realm->world.run_for(1500ms);
  realm->scripts.define(tale, [&](int day) { return second_draft(*realm, day); },
                        {.redefine = true});
  realm->world.run();
  EXPECT_THAT(realm->said, ElementsAre("anew@3"));
}

TEST(ChangedScript, AMisfitUnwindsThroughADestructorWhoseOnceGivesAValue) {
  const auto rolling = [](std::string_view label) -> Code {
    return [label](Realm&, int) -> Script<int> {
      const OnExit tidy([] { once("tidy", [] { return true; }); });
      const int roll = once(label, [] { return 6; });
      co_await 5s;
      co_return roll;
    };
  };
  EXPECT_THAT(load(realm_with(rolling("toss"))->world, saved_after(rolling("roll"), 1s)),
              FailsWith("now has the once 'toss'"));
}

TEST(ChangedScript, ThoseThatStartedOrSoughtItStillFitWhenItIsRenamed) {
  const std::string bytes = saved_after(
      [](Realm& realm, int) -> Script<int> {
        static_cast<void>(realm.scripts.find(errand, Pid()));
        co_return co_await realm.scripts.start(realm.world, errand(3));
      },
      1s);
  static const ScriptKind<int(int)> chore("chore");
  const auto realm = realm_with([](Realm& own, int) -> Script<int> {
    static_cast<void>(own.scripts.find(chore, Pid()));
    own.say("paid ", co_await own.scripts.start(own.world, chore(3)));
    co_return 0;
  });
  realm->scripts.define(chore, [](int) -> Script<int> { co_return 0; },
                        {.schema = {.former_names = {"errand"}}});
  ASSERT_EQ(load(realm->world, bytes).status(), absl::OkStatus());
  realm->world.run();
  EXPECT_THAT(realm->said, ElementsAre("paid 30@3"));
}

TEST(ChangedScript, ARestoreAfterARedefinitionDoesAsALoadWould) {
  for (const IfChanged choice : {IfChanged::fail, IfChanged::restart, IfChanged::drop}) {
    const auto realm = realm_with(first_draft);
    realm->scripts.start(realm->world, tale(1));
    realm->world.run_for(2s);
    const Checkpoint then = checkpoint(realm->world).value();
    realm->scripts.define(tale, [&](int number) { return second_draft(*realm, number); },
                          {.if_changed = choice, .redefine = true});
    EXPECT_EQ(restore(realm->world, then).ok(), choice != IfChanged::fail);
    EXPECT_EQ(realm->errors.size(), choice == IfChanged::fail ? 0U : 1U);
    realm->horn.emit(0);
    realm->world.run();
    const char* const unless_failed = choice == IfChanged::restart ? "anew@3" : "one@1";
    EXPECT_EQ(realm->said.back(), choice == IfChanged::fail ? "two@2" : unless_failed);
  }
}

TEST(ChangedScript, ARestoreRefusesOrMigratesArgumentsOfOtherTypes) {
  const auto realm = realm_with(first_draft);
  realm->scripts.start(realm->world, tale(1));
  realm->world.run_for(2s);
  const Checkpoint then = checkpoint(realm->world).value();
  const ScriptKind<int(int, int)> longer("tale");
  const auto code = [&](int number, int) { return first_draft(*realm, number); };

  Realm other;
  other.scripts.define(longer, code);
  EXPECT_THAT(restore(other.world, then), FailsWith("if its types have changed"));
  realm->scripts.define(longer, code, {.redefine = true});
  EXPECT_THAT(restore(realm->world, then), FailsWith("if its types have changed"));

  const auto add_one = [](std::uint32_t, std::string_view old) {
    return pack(unpack_as<int>(old), 0);
  };
  realm->scripts.define(longer, code,
                        {.schema = {.version = 2, .migrate = add_one}, .redefine = true});
  ASSERT_EQ(restore(realm->world, then), absl::OkStatus());
  EXPECT_EQ(realm->horn.emit(0), 1U);
}

// The test helper.

absl::Status verified(const Code& code) {
  const auto realm = realm_with(code);
  realm->scripts.start(realm->actors.add(7), tale(1));
  return realm->scripts.verify(
      1min, {.data = [&] { return pack(realm->said); },
             .restore_data =
                 [&](std::string_view data) { realm->world.report(unpack(data, realm->said)); }});
}

TEST(Verify, PassesASoundScript) { EXPECT_EQ(verified(every_wait), absl::OkStatus()); }

TEST(Verify, FailsIfItCouldNotCheckTheWholeSpan) {
  const auto realm = realm_with(days);
  EXPECT_THAT(realm->scripts.verify(1min), FailsWith("nothing was verified"));
  realm->scripts.start(realm->world, tale(1));
  realm->actors.add(7, {.control = Control::turn_based});
  EXPECT_THAT(realm->scripts.verify(1min), FailsWith("stopped for input at 1m"));
}

TEST(Verify, CatchesASideEffectOutsideOnce) {
  EXPECT_THAT(verified([](Realm& realm, int) -> Script<int> {
                realm.said.emplace_back("gold");
                co_await 1s;
                co_return 0;
              }),
              FailsWith("'tale' (pid 2) has a side effect outside once"));
  EXPECT_THAT(verified([](Realm& realm, int) -> Script<int> {
                realm.mana.top_up(1);
                co_await 1s;
                co_return 0;
              }),
              FailsWith("side effect outside once"));
}

TEST(Verify, CatchesAScriptThatIsNotDeterministic) {
  int calls = 0;
  EXPECT_THAT(verified([&](Realm&, int) -> Script<int> {
                co_await std::chrono::seconds(++calls);
                co_return 0;
              }),
              FailsWith("'tale' (pid 2) is not deterministic"));
  EXPECT_THAT(verified([](Realm& realm, int) -> Script<int> {
                while (realm.world.now() < 3s) co_await 1s;
                co_await realm.horn;
                co_return 0;
              }),
              FailsWith("no longer fits its code"));
}

}  // namespace
}  // namespace orrery::test
