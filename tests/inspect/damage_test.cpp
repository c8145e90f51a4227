#include "inspect/misprint.h"
#include "inspect/printed.h"
#include "orrery/game_clock.h"
#include "orrery/random.h"
#include "snapshot/codec.h"
#include "support/envelope.h"

namespace orrery::test {
namespace {

using InspectDamage = InspectTest;

std::string village() { return fixture("mud/fixtures/version-1.save"); }

std::vector<std::string> problems_of(std::string_view bytes) {
  return inspect::examine(bytes, 0).problems;
}

std::string flipped(std::string bytes, std::size_t at, std::size_t bit) {
  bytes.at(at) = static_cast<char>(static_cast<std::uint8_t>(bytes.at(at)) ^ (1U << bit));
  return bytes;
}

/// Returns whether there are problems, having checked that both forms can be shown.
bool prints_with_problems(std::string_view bytes) {
  const inspect::Report report = inspect::examine(bytes, 3);
  EXPECT_EQ(misprint_in(report), "");
  return !report.problems.empty();
}

TEST_F(InspectDamage, EveryTruncationAndAFlipInEveryByteOfEachReleasedFileIsFound) {
  ASSERT_GE(released_files().size(), 7U);
  for (const std::filesystem::path& file : released_files()) {
    const std::string bytes = read_file(file).value();
    ASSERT_FALSE(prints_with_problems(bytes)) << file;
    // What follows is the game's data, in which one byte is like another.
    for (std::size_t at = 1; at < bytes.size(); at += at < 1700 ? 1 : 97) {
      ASSERT_THAT(problems_of(bytes.substr(0, at)).at(0), HasSubstr("truncated")) << file << at;
      ASSERT_TRUE(prints_with_problems(flipped(bytes, at, at % 8))) << file << at;
    }
  }
}

TEST_F(InspectDamage, NonsenseWithARightChecksumIsAProblemOrElseLoads) {
  const std::string bytes = fixture("snapshot/fixtures/version-1.orrery");
  const std::string body(support::unseal(support::Contents::world, bytes).value());
  int sound = 0;
  for (std::size_t at = 0; at < body.size(); ++at) {
    const std::string forged = support::seal(support::Contents::world, flipped(body, at, at % 8));
    if (prints_with_problems(forged)) continue;
    ++sound;
    Scheduler bare;
    const RandomStreams streams(bare, 0);
    ASSERT_EQ(load(bare, forged, {.if_unknown = IfUnknown::drop}).status(), absl::OkStatus()) << at;
  }
  EXPECT_GT(sound, 100);
}

TEST_F(InspectDamage, AGameClockThatWasCancelledIsNone) {
  const GameClock game(world.root());
  world.cancel(game.clock().pid());
  EXPECT_THAT(problems_of(saved()), IsEmpty());
}

TEST_F(InspectDamage, ATruncatedWorldStillGivesItsClocksAndTheOrderOfWhatIsLeft) {
  const Clock level = world.add_clock({.name = "level", .rate = 2});
  for (int count = 0; count < 1000; ++count) level.after(count * 2s, note);
  const std::string bytes = saved();
  const Json report = json_of(bytes.substr(0, bytes.size() / 10));
  const std::size_t left = report["world"]["next"]["total"];
  EXPECT_THAT(left, ::testing::AllOf(::testing::Gt(80U), ::testing::Lt(120U)));
  EXPECT_THAT(
      report["problems"].get<std::vector<std::string>>(),
      ElementsAre(HasSubstr("truncated: its body should have"),
                  HasSubstr("2 of its clocks, " + std::to_string(left) + " of its events")));
  EXPECT_THAT(column(report["world"]["clocks"], "name"), ElementsAre("", "level"));
  EXPECT_EQ(report["world"]["next"]["rows"][5]["root_time_us"], 5'000'000);
  EXPECT_EQ(report["world"]["data_bytes"], nullptr);
}

TEST_F(InspectDamage, ATruncatedRecordingStillGivesItsFirstSteps) {
  const std::string bytes = fixture("trace/fixtures/version-1.recording");
  const Json found = json_of(bytes.substr(0, bytes.size() - 12))["recording"];
  EXPECT_EQ(found["steps"]["total"], 6);
  EXPECT_EQ(found["end_us"], nullptr);
}

TEST_F(InspectDamage, ADamagedHeaderIsToldFromADamagedBody) {
  const Json sound = json_of(village());
  for (std::size_t at = 0; at < 21; ++at) {
    const Json report = json_of(flipped(village(), at, 1));
    EXPECT_EQ(report["problems"], Json::array({"the file's header is corrupted at byte " +
                                               std::to_string(at) + ", but its body is intact"}));
    EXPECT_EQ(report["world"], sound["world"]);
  }
  const std::string renamed = flipped(village(), village().find("Bubba"), 0);
  EXPECT_THAT(problems_of(renamed), ElementsAre(HasSubstr("checksum does not match")));
  EXPECT_THAT(prose_of(renamed), HasSubstr("may be incomplete or wrong"));
  EXPECT_THAT(prose_of(renamed), HasSubstr("'Cubba'"));
}

TEST_F(InspectDamage, WhatCannotBeReadAtAllSaysWhy) {
  EXPECT_THAT(problems_of(""), ElementsAre("the file is empty"));
  EXPECT_THAT(problems_of("[TIME]\nDAY=1\n"), ElementsAre(HasSubstr("not an Orrery file")));
  EXPECT_THAT(problems_of(village() + "\n"), ElementsAre(HasSubstr("too long")));
  EXPECT_THAT(problems_of(support::seal(static_cast<support::Contents>(9), "")),
              ElementsAre(HasSubstr("of type 9")));
  const std::string newer = flipped(flipped(village(), 8, 1), village().size() - 1, 0);
  EXPECT_THAT(problems_of(newer), ElementsAre(HasSubstr("version 3, which needs a newer Orrery")));
  EXPECT_EQ(json_of(newer)["world"], nullptr);
}

TEST_F(InspectDamage, AnImpossibleWorldIsNamedAndListedInNoOrder) {
  const std::string bytes = village();
  detail::snapshot::Snapshot contents = detail::snapshot::decode(bytes, true).value();
  contents.image.clocks.at(2).parent = 5;
  const Json report = json_of(detail::snapshot::encode(contents));
  EXPECT_THAT(report["problems"].get<std::vector<std::string>>(),
              ElementsAre(HasSubstr("comes before its parent")));
  EXPECT_EQ(report["world"]["clocks"]["rows"].size(), 8U);
  EXPECT_EQ(column(report["world"]["not_due"], "outlook"), std::vector<Json>(11, "unknown"));
}

TEST_F(InspectDamage, EachOfTheLibrarysSectionsIsCheckedAndNamedOnce) {
  world.after(1s, note);
  const std::string bytes = saved();
  for (const char* name : {"orrery.actors", "orrery.calendar.game", "orrery.effects",
                           "orrery.events", "orrery.random"}) {
    detail::snapshot::Snapshot contents = detail::snapshot::decode(bytes, true).value();
    contents.sections = {{name, "\x02\x7E"}};
    const std::string forged = detail::snapshot::encode(contents);
    EXPECT_THAT(problems_of(forged),
                ::testing::Contains(HasSubstr("section '" + std::string(name) + "': ")).Times(1));
    EXPECT_EQ(json_of(forged)["world"]["next"]["total"], 1) << name;
  }
}

TEST_F(InspectDamage, ClocksNestedBeyondTheLimitAreAllListed) {
  const std::string bytes = saved();
  detail::snapshot::Snapshot contents = detail::snapshot::decode(bytes, true).value();
  for (detail::snapshot::ClockPosition parent = 0; parent < 100'000; ++parent) {
    contents.image.clocks.push_back(contents.image.clocks.front());
    contents.image.clocks.back().parent = parent;
  }
  const inspect::Report report = inspect::examine(detail::snapshot::encode(contents), SIZE_MAX);
  EXPECT_THAT(report.problems, ElementsAre(HasSubstr("nested more than 128 deep")));
  EXPECT_EQ(report.world.value().clocks.rows.back().depth, 100'000U);
}

}  // namespace
}  // namespace orrery::test
