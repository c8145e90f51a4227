#include <optional>
#include <string>
#include <vector>

#include "orrery/bytes.h"
#include "orrery/game_clock.h"
#include "orrery/section.h"
#include "orrery/snapshot.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

using ::testing::SizeIs;

/// A program with a game clock on a level, and a kind that logs its payload and the date.
struct Program {
  explicit Program(const GameClockOptions& options = {}) : game(level, options) {
    world.set_error_handler([this](const absl::Status& error) { errors.push_back(error); });
    world.define_kind("chime", [this](Event& event) {
      log.push_back(std::string(event.payload()) +
                    *game.calendar().format(game.date(), " {day} {hour}:{minute}"));
    });
  }

  Scheduler world;
  Clock level = world.add_clock({.name = "level"});
  GameClock game;
  std::vector<std::string> log;
  std::vector<absl::Status> errors;
};

Calendar with_sunrise(int hour) {
  CalendarSpec spec = Calendar().spec();
  spec.seasons = {{"All", 1, 1, hour * 3600}};
  return Calendar::create(spec).value();
}

TEST(SavedGameClock, AnHourlyChimeSavedAtHalfPastRingsOnceAtEleven) {
  Program before({.start = {1, 1, 1, 9, 15}});
  const Pid pid = before.game.on(Every::hour, Kind{"chime", "ding"});
  before.game.run_until({1, 1, 1, 10, 30});

  Program after;
  after.game.on(Every::minute, Kind{"chime", "replaced"});
  ASSERT_TRUE(load(after.world, *save(before.world)).ok());
  EXPECT_EQ(after.game.date(), (Date{1, 1, 1, 10, 30}));
  after.game.run_until({1, 1, 1, 11, 59});
  EXPECT_THAT(after.log, ElementsAre("ding 1 11:00"));
  EXPECT_TRUE(after.world.cancel(pid));
  EXPECT_EQ(after.world.pending(), 0);
}

TEST(SavedGameClock, EverySortOfScheduleCarriesOnAsWithoutTheSave) {
  Program before;
  int number = 0;
  for (const When& when :
       {When(Every::dusk), When(Every::full_moon), When(Every::season), When(Every::month),
        When(DatePattern{.weekday = "Monday", .hour = 0}), When(DatePattern{2, 14, "", 0, 45}),
        When(MoonPattern{"Moon", "New Moon"}), When(Date{-3, 4, 5, 6, 7, 8})}) {
    before.game.on(when, Kind{"chime", std::to_string(++number)});
  }
  ASSERT_TRUE(before.game.set_date({-3, 1, 20, 5}).ok());
  before.game.clock().set_rate({1000, 7});
  before.world.run_for(1234567us);
  before.log.clear();

  Program after;
  ASSERT_TRUE(load(after.world, *save(before.world)).ok());
  before.game.run_until({-2});
  after.game.run_until({-2});
  EXPECT_GT(after.log.size(), 400);
  EXPECT_EQ(after.log, before.log);
  EXPECT_EQ(*save(after.world), *save(before.world));
}

TEST(SavedGameClock, ASaveFromAHookKeepsItsNextCall) {
  Program before;
  std::string bytes;
  const auto define = [&](Scheduler& world) {
    world.define_kind("save", [&] { bytes = save(world).value(); });
  };
  define(before.world);
  const Pid hourly = before.game.on(Every::hour, Kind{"save"});
  before.game.on(Date{1, 1, 1, 1}, Kind{"save"});
  before.game.run_until({1, 1, 1, 1});

  Program after;
  define(after.world);
  ASSERT_TRUE(load(after.world, bytes).ok());
  EXPECT_EQ(after.world.pending(), 1);
  EXPECT_EQ(after.world.remaining(hourly), 1h);
}

TEST(SavedGameClock, AClosureFailsTheSaveByNameUnlessItIsTransient) {
  Program program;
  program.game.on(Every::day, [] {}, {.transient = true});
  program.game.on(Every::day, Kind{"chime"}, {.transient = true});
  Program after;
  ASSERT_TRUE(load(after.world, *save(program.world)).ok());
  EXPECT_EQ(after.world.pending(), 0);
  program.game.on(Every::day, [] {}, {.name = "rooster"});
  EXPECT_THAT(save(program.world), FailsWith("rooster"));
}

TEST(SavedGameClock, AnUndefinedKindFailsTheLoadOrIsDropped) {
  Program before({.start = {9}});
  before.world.define_kind("gong", [] {});
  before.game.on(Every::hour, Kind{"gong"});
  before.game.on(Every::day, Kind{"chime"});
  Program after;
  EXPECT_THAT(load(after.world, *save(before.world)), FailsWith("kind 'gong'"));
  EXPECT_EQ(after.game.date(), Date());
  EXPECT_THAT(load(after.world, *save(before.world), {.if_unknown = IfUnknown::drop})->dropped,
              SizeIs(1));
  after.game.run_until({9, 1, 2});
  EXPECT_THAT(after.log, SizeIs(1));
  EXPECT_THAT(after.errors, IsEmpty());
}

TEST(SavedGameClock, AnotherShapeOfCalendarIsRefused) {
  const Program before({.calendar = Calendar::diku()});
  Program after;
  EXPECT_THAT(load(after.world, *save(before.world)), FailsWith("under the calendar 'Diku'"));
}

TEST(SavedGameClock, SchedulesFollowAnEditedSky) {
  Program before({.calendar = with_sunrise(5)});
  before.game.on(Every::dawn, Kind{"chime", "dawn"});
  Program after({.calendar = with_sunrise(7)});
  ASSERT_TRUE(load(after.world, *save(before.world)).ok());
  after.game.run_until({1, 1, 2});
  EXPECT_THAT(after.log, ElementsAre("dawn 1 7:00"));

  CalendarSpec moonless = Calendar().spec();
  moonless.moons.clear();
  before.game.on(Every::full_moon, Kind{"chime"});
  Program dark({.calendar = *Calendar::create(moonless)});
  EXPECT_THAT(load(dark.world, *save(before.world)), FailsWith("no moon that turns full"));
}

TEST(SavedGameClock, ASaveWithoutItStartsItAfreshOnItsLevel) {
  Scheduler older;
  static_cast<void>(older.add_clock());
  const Pid level = older.add_clock({.name = "level"}).pid();
  older.run_for(1h);
  Program after({.start = {7}});
  after.game.on(Every::day, Kind{"chime"});
  after.world.run_for(10min);
  ASSERT_TRUE(load(after.world, *save(older)).ok());
  EXPECT_EQ(after.game.clock().parent().pid(), level);
  after.world.run_for(60s);
  EXPECT_EQ(after.game.date(), (Date{7, 1, 1, 1}));
  EXPECT_EQ(after.world.pending(), 0);
}

TEST(SavedGameClock, OneThatStartsAfreshFindsItsParentThatDoesSoToo) {
  Scheduler world;
  const GameClock outer(world.root(), {.name = "surface"});
  const GameClock inner(outer.clock(), {.name = "dream"});
  ASSERT_TRUE(load(world, *save(Scheduler())).ok());
  EXPECT_EQ(inner.clock().parent(), outer.clock());
}

TEST(SavedGameClock, AnEditedSkyLeavesOtherSchedulesWhereTheyWereMoved) {
  Program before({.calendar = with_sunrise(5)});
  const Pid hourly = before.game.on(Every::hour, Kind{"chime"});
  before.world.reschedule(hourly, 10min);
  Program after({.calendar = with_sunrise(7)});
  ASSERT_TRUE(load(after.world, *save(before.world)).ok());
  EXPECT_EQ(after.world.remaining(hourly), 10min);
}

TEST(SavedGameClock, RemovingAKindEndsItsSchedulesSoThatTheSaveLoads) {
  Program before;
  before.world.define_kind("gong", [] {});
  const Pid gong = before.game.on(Every::hour, Kind{"gong"});
  const Pid chime = before.game.on(Every::hour, Kind{"chime"});
  before.world.remove_kind("gong");
  EXPECT_FALSE(before.world.remaining(gong));
  Program after;
  ASSERT_EQ(load(after.world, *save(before.world)).status(), absl::OkStatus());
  EXPECT_TRUE(after.world.remaining(chime));
}

TEST(SavedGameClock, TwoCalendarsKeepTheirOwnDates) {
  const GameClockOptions options{.name = "mud", .calendar = Calendar::diku()};
  Program before;
  const GameClock mud(before.world.root(), options);
  before.world.run_for(150s);
  Program after;
  const GameClock other(after.world.root(), options);
  ASSERT_TRUE(load(after.world, *save(before.world)).ok());
  EXPECT_EQ(after.game.date(), (Date{1, 1, 1, 2, 30}));
  EXPECT_EQ(other.date(), (Date{1, 1, 1, 2}));
}

TEST(SavedGameClock, ItLeavesAndReturnsWithItsLevel) {
  Program program;
  const Pid pid = program.game.on(Every::hour, Kind{"chime", "ding"});
  program.world.run_for(30s);
  const std::string bytes = *export_clock(program.level);
  EXPECT_THAT(import_clock(program.world.root(), bytes), FailsWith("'game' is in use"));

  program.world.cancel(program.level.pid());
  program.world.run_for(1h);
  const absl::StatusOr<Loaded> loaded = import_clock(program.world.root(), bytes);
  ASSERT_TRUE(loaded.ok());
  program.world.run_for(30s);
  EXPECT_THAT(program.log, ElementsAre("ding 1 1:00"));
  EXPECT_TRUE(program.world.cancel(loaded->pids.at(pid)));
}

TEST(SavedGameClock, ItsOwnScheduleCanPutItsLevelBack) {
  Program program;
  program.game.on(Every::hour, Kind{"chime", "ding"});
  const std::string bytes = *export_clock(program.level);
  const std::string payload(100, 'p');
  program.world.define_kind("reset", [&](Event& event) {
    program.world.cancel(program.level.pid());
    ASSERT_EQ(import_clock(program.world.root(), bytes).status(), absl::OkStatus());
    EXPECT_EQ(event.payload(), payload);
  });
  program.game.on(Date{.minute = 30}, Kind{"reset", payload});
  program.world.run_for(90s);
  EXPECT_THAT(program.log, ElementsAre("ding 1 1:00"));
  EXPECT_THAT(program.errors, IsEmpty());
}

TEST(SavedGameClock, AfterALoadDestroyingItCallsNoHook) {
  Scheduler world;
  int hooks = 0;
  world.define_kind("fuse", [] {},
                    {.on_cancel = [&](Pid, std::string_view, CancelReason) { ++hooks; }});
  {
    const GameClock game(world.root());
    game.clock().after(1h, Kind{"fuse"});
    ASSERT_TRUE(load(world, *save(world)).ok());
  }
  EXPECT_EQ(hooks, 0);
  EXPECT_THAT(world.root().children(), IsEmpty());
}

TEST(SavedGameClock, AnImportTakesThePlaceOfAnUnusedClockAndOfNoOther) {
  Program before({.start = {5}});
  Program after;
  ASSERT_TRUE(import_clock(after.world.root(), *export_clock(before.world.add_clock())).ok());
  EXPECT_EQ(after.game.date(), Date{1});
  ASSERT_TRUE(import_clock(after.world.root(), *export_clock(before.level)).ok());
  EXPECT_EQ(after.game.date(), Date{5});
  EXPECT_THAT(after.level.children(), IsEmpty());
}

TEST(SavedGameClock, SkippedDowntimeMovesSchedulesToTheirNextDate) {
  Program program;
  program.game.on(DatePattern{.hour = 6}, Kind{"chime", "bread"});
  const Pid once = program.game.on(Date{1, 1, 2}, Kind{"chime", "fair"});
  const auto cancelled = elapse(program.world.root(), 60min, IfMissed::skip);
  ASSERT_THAT(*cancelled, SizeIs(1));
  EXPECT_EQ(cancelled->front().pid, once);
  program.game.run_until({1, 1, 5});
  EXPECT_THAT(program.log, ElementsAre("bread 4 6:00"));
}

/// Saves given bytes under the game clock's name, beside a clock that could be its own.
class Forger : public Section {
 public:
  Forger() { world_.add_section("orrery.calendar.game", *this); }

  std::string forge(std::string bytes) {
    bytes_ = std::move(bytes);
    return orrery::save(world_).value();
  }

  [[nodiscard]] absl::StatusOr<std::string> save(const SaveScope& /*scope*/) const override {
    return bytes_;
  }
  absl::StatusOr<Commit> prepare(std::string_view /*bytes*/, const LoadScope& /*scope*/) override {
    return absl::UnimplementedError("it only saves");
  }

  /// A section for this world, written from the manual's table; by default a right one.
  std::string section(std::string_view clock_name = "game",
                      std::string_view kind = "orrery.calendar.game") {
    world_.define_kind(kind, [] {});
    const Clock clock = world_.add_clock({.name = clock_name, .rate = 60});
    const Pid event = clock.after(45min, Kind{kind});
    return pack(1U, default_shape, 0U, "Default", clock.pid(), 86'400, 0us, 1U, event, "chime",
                "ding", 1U, -1, -1, "", -1, 45);
  }

 private:
  // Pinned, since a change would make every existing save unreadable.
  static constexpr std::uint64_t default_shape = 8'209'167'825'689'997'735U;

  Scheduler world_;
  std::string bytes_;
};

TEST(SavedGameClock, TheSectionHasItsDocumentedLayout) {
  Forger forger;
  Program program;
  ASSERT_EQ(load(program.world, forger.forge(forger.section())).status(), absl::OkStatus());
  program.world.run_for(120s);
  EXPECT_THAT(program.log, ElementsAre("ding 2 0:45", "ding 2 1:45"));
}

TEST(SavedGameClock, ASectionThatNamesAnotherClockOrEventIsRefusedAndTheDateStays) {
  Program program({.start = {7, 3, 9}});
  Forger clock;
  EXPECT_THAT(load(program.world, clock.forge(clock.section("level"))).status(),
              FailsWith("its clock is missing or is not its own"));
  Forger event;
  EXPECT_THAT(load(program.world, event.forge(event.section("game", "chime"))).status(),
              FailsWith("is not one of its schedules"));
  EXPECT_EQ(program.game.date(), (Date{7, 3, 9}));
}

TEST(SavedGameClock, ADamagedSectionIsRefusedOrLeavesAWorkingClock) {
  Forger forger;
  const std::string good = forger.section();
  for (std::size_t at = 0; at < good.size(); ++at) {
    Program program;
    // No bytes at all mean that the section is absent.
    EXPECT_EQ(load(program.world, forger.forge(good.substr(0, at))).ok(), at == 0);
    for (const int byte : {0, 1, 2, 3, 0x7F, 0x80, 0xFF}) {
      std::string bad = good;
      bad[at] = static_cast<char>(byte);
      load(program.world, forger.forge(bad)).IgnoreError();
      program.world.run_for(1h);
      ASSERT_TRUE(program.game.set_date({3}).ok()) << at;
    }
  }
}

}  // namespace
}  // namespace orrery::test
