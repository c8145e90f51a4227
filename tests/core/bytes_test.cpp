#include "orrery/bytes.h"

#include <array>
#include <limits>
#include <map>
#include <set>
#include <unordered_set>

#include "support/world_test.h"

namespace orrery::test {
namespace {

struct Spot {
  int x = 0;
  int y = 0;

  static auto fields(auto& self) { return std::tie(self.x, self.y); }
  friend bool operator==(const Spot&, const Spot&) = default;
};

struct Chart {
  std::map<std::string, std::vector<Spot>> routes;
  std::optional<Spot> goal;
  std::optional<Time> deadline;
  std::array<bool, 2> flags{};
  std::set<Pid> pids;

  static auto fields(auto& self) {
    return std::tie(self.routes, self.goal, self.deadline, self.flags, self.pids);
  }
  friend bool operator==(const Chart&, const Chart&) = default;
};

static_assert(!detail::OrderedContainer<std::unordered_set<int>>);

TEST(Bytes, HaveOneFixedFormAndSurviveTheExtremes) {
  EXPECT_EQ(pack(300U, -3, "hi", true), "\xD8\x04\x05\x04hi\x02");
  using Wide = std::numeric_limits<std::int64_t>;
  std::int64_t least = 0;
  Time most{};
  Pid pid;
  ASSERT_TRUE(unpack(pack(Wide::min(), never, Pid(~0ULL)), least, most, pid).ok());
  EXPECT_EQ(least, Wide::min());
  EXPECT_EQ(most, never);
  EXPECT_EQ(pid, Pid(~0ULL));
}

TEST(Bytes, AnIntegerKeepsItsValueInAnyTypeThatHoldsIt) {
  EXPECT_EQ(unpack_as<std::uint64_t>(pack(7)), 7U);
  EXPECT_EQ(unpack_as<int>(pack(7U)), 7);
  EXPECT_EQ(unpack_as<std::int8_t>(pack(-128)), -128);
  std::uint64_t id = 0;
  std::int64_t wide = 0;
  std::int8_t narrow = 0;
  EXPECT_THAT(unpack(pack(-1), id), FailsWith("negative"));
  EXPECT_THAT(unpack(pack(1ULL << 63U), wide), FailsWith("too large"));
  EXPECT_THAT(unpack(pack(128), narrow), FailsWith("too large"));
  EXPECT_THAT(unpack(pack(-129), narrow), FailsWith("too large"));
}

TEST(Bytes, BadOnesAreRefused) {
  std::uint8_t small = 0;
  std::uint64_t large = 0;
  std::string text;
  EXPECT_THAT(unpack(pack(256U), small), FailsWith("too large"));
  EXPECT_THAT(unpack(std::string(10, '\xFF'), large), FailsWith("too large"));
  EXPECT_THAT(unpack("\x80", large), FailsWith("end too soon"));
  EXPECT_THAT(unpack(pack(1ULL << 40U), text), FailsWith("length is greater"));
  EXPECT_THAT(unpack(pack(1U, 2U), small), FailsWith("1 bytes are left"));
}

TEST(Bytes, CompoundValuesAreTheirPartsInOrder) {
  const Chart chart{.routes = {{"a", {{1, 2}, {3, 4}}}, {"b", {}}},
                    .goal = Spot{5, 6},
                    .deadline = std::nullopt,
                    .flags = {true, false},
                    .pids = {Pid(9)}};
  const std::string bytes =
      pack(2U, "a", 2U, 1, 2, 3, 4, "b", 0U, true, 5, 6, false, true, false, 1U, 9U);
  EXPECT_EQ(pack(chart), bytes);
  Chart stale{.routes = {{"c", {}}}, .goal = {}, .deadline = 1s, .flags = {}, .pids = {}};
  ASSERT_TRUE(unpack(bytes, stale).ok());
  EXPECT_EQ(stale, chart);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FALSE(unpack(bytes.substr(0, size), stale).ok()) << size;
  }
  EXPECT_THAT(unpack(pack(1ULL << 40U), stale), FailsWith("length is greater"));
}

TEST(Bytes, ALargeArrayIsOneByteAnItemWithNoCount) {
  std::array<bool, 5000> seen{};
  seen[4321] = true;
  EXPECT_EQ(pack(seen).size(), seen.size());
  EXPECT_EQ(unpack_as<decltype(seen)>(pack(seen)), seen);
}

class Payloads : public WorldTest {};

TEST_F(Payloads, OneOfTheWrongShapeIsReportedAndEndsItsEvent) {
  world.define_kind("hit", [&](Event& event) {
    const auto [spot, damage] = unpack_as<Spot, int>(event.payload());
    log += std::to_string(spot.y) + std::to_string(damage);
  });
  world.after(1s, Kind{"hit", pack(Spot{1, 2}, 3)});
  world.every(1s, Kind{"hit", pack(4)});
  world.run();
  EXPECT_EQ(log, "23");
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("cannot unpack: the bytes end too soon")));
  EXPECT_EQ(unpack_as<int>(pack(-7)), -7);
}

}  // namespace
}  // namespace orrery::test
