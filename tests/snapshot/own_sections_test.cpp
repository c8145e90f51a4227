// The sections in which a save keeps the scheduler's own state.

#include "orrery/section.h"
#include "orrery/snapshot.h"
#include "snapshot/codec.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

using OwnSections = WorldTest;

TEST_F(OwnSections, TheirNamesAreTaken) {
  struct Impostor : Section {
    [[nodiscard]] absl::StatusOr<std::string> save(const SaveScope& /*scope*/) const override {
      return "nonsense";
    }
    absl::StatusOr<Commit> prepare(std::string_view /*bytes*/,
                                   const LoadScope& /*scope*/) override {
      return absl::UnimplementedError("it only writes");
    }
  } impostor;
  for (const char* name : {"orrery.events", "orrery.kinds", "orrery.places", "orrery.ties"}) {
    EXPECT_FALSE(world.add_section(name, impostor));
    EXPECT_THAT(take_errors(), ElementsAre(HasSubstr(name)));
  }
  EXPECT_EQ(load(world, save(world).value()).status(), absl::OkStatus());
}

/// Writes the section of the events' choices, in a world that makes none itself.
class ForgedChoices : public WorldTest {
 protected:
  ForgedChoices() {
    world.define_kind("job", [this](Event& event) { log += std::to_string(event.missed()); });
    world.every(1s, Kind{"job"});
  }

  absl::Status load_with(std::string_view section) {
    const std::string bytes = save(world).value();
    detail::snapshot::Snapshot forged = detail::snapshot::decode(bytes, true).value();
    forged.sections.emplace_back("orrery.events", section);
    return load(world, detail::snapshot::encode(forged)).status();
  }

  static std::string one_event(int position, int self_armed, int if_throws, int if_missed,
                               std::int64_t missed) {
    return pack(1, 1, position, self_armed, if_throws, std::optional(if_missed), missed,
                std::optional<Time>(), std::vector<std::string>(), "", Time(), Time());
  }
};

TEST_F(ForgedChoices, OnesInTheStatedFormatAreTaken) {
  ASSERT_EQ(load_with(one_event(0, 0, 1, 2, 5)), absl::OkStatus());
  ASSERT_TRUE(elapse(world.root(), 3s, IfMissed::skip).ok());
  EXPECT_EQ(log, "7");
}

TEST_F(ForgedChoices, TheCallsLeftOutCannotOverflow) {
  ASSERT_EQ(load_with(one_event(0, 0, 0, 2, INT64_MAX)), absl::OkStatus());
  ASSERT_TRUE(elapse(world.root(), 3s, IfMissed::skip).ok());
  EXPECT_EQ(log, std::to_string(INT64_MAX));
}

TEST_F(ForgedChoices, ImpossibleOnesFailTheLoadAndChangeNothing) {
  const std::string before = save(world).value();
  const std::string sound = one_event(0, 0, 0, 0, 0);
  EXPECT_THAT(load_with(one_event(1, 0, 0, 0, 0)), FailsWith("not there"));
  EXPECT_THAT(load_with(one_event(0, 1, 0, 0, 0)), FailsWith("impossible option"));
  EXPECT_THAT(load_with(one_event(0, 0, 2, 0, 0)), FailsWith("impossible option"));
  EXPECT_THAT(load_with(one_event(0, 0, 0, 4, 0)), FailsWith("impossible option"));
  EXPECT_THAT(load_with(one_event(0, 0, 0, 0, -1)), FailsWith("negative"));
  EXPECT_THAT(load_with(pack(2, 0)), FailsWith("newer"));
  for (const std::string& malformed : {one_event(0, 2, 0, 0, 0), sound + "x",
                                       sound.substr(0, sound.size() - 1), pack(1, INT64_MAX)}) {
    EXPECT_THAT(load_with(malformed), FailsWith("orrery.events"));
  }
  EXPECT_EQ(save(world).value(), before);
}

}  // namespace
}  // namespace orrery::test
