#include "orrery/bytes.h"

#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <unordered_set>
#include <variant>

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

/// The form of an integer, worked out one bit at a time.
std::string bit_by_bit(bool negative, std::uint64_t magnitude) {
  std::vector<bool> bits{negative};
  for (; magnitude != 0; magnitude /= 2) bits.push_back(magnitude % 2 != 0);
  std::string bytes((bits.size() + 6) / 7, '\x80');
  bytes.back() = '\0';
  for (std::size_t at = 0; at < bits.size(); ++at) {
    if (bits[at]) bytes[at / 7] = static_cast<char>(bytes[at / 7] | 1 << at % 7);
  }
  return bytes;
}

template <class Integer>
void expect_form(bool negative, std::uint64_t magnitude) {
  const std::string bytes = bit_by_bit(negative, magnitude);
  Integer read{};
  if (magnitude > static_cast<std::uint64_t>(std::numeric_limits<Integer>::max()) ||
      (negative && std::is_unsigned_v<Integer>)) {
    EXPECT_FALSE(unpack(bytes, read).ok()) << magnitude;
    return;
  }
  const auto value = static_cast<Integer>(negative ? ~magnitude : magnitude);
  EXPECT_EQ(pack(value, value, value), bytes + bytes + bytes);
  EXPECT_EQ(ByteWriter().write(value).bytes(), bytes);
  EXPECT_EQ(unpack_as<Integer>(bytes), value);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THAT(unpack(std::string_view(bytes).substr(0, size), read), FailsWith("end too soon"));
  }
}

template <class... Integers>
void expect_forms(std::uint64_t magnitude) {
  for (const bool negative : {false, true}) (expect_form<Integers>(negative, magnitude), ...);
}

TEST(Bytes, EveryIntegerTypeHasTheSameFormAroundEachPowerOfTwo) {
  for (unsigned bit = 0; bit < 64; ++bit) {
    const std::uint64_t power = std::uint64_t{1} << bit;
    for (const std::uint64_t magnitude : {power - 1, power, power + 1, power + (power - 1)}) {
      expect_forms<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                   std::uint32_t, std::int64_t, std::uint64_t>(magnitude);
    }
  }
}

TEST(Bytes, PackGrowsAtAnyLength) {
  for (std::size_t size = 0; size < 64; ++size) {
    const std::string text(size, 'x');
    EXPECT_EQ(pack(text, 300, 70'000, never),
              bit_by_bit(false, size) + text + "\xD8\x04\xE0\xC5\x08" + pack(never));
  }
  EXPECT_EQ(pack(), "");
}

TEST(Bytes, WhatConvertsToATimeOrTextIsPackedAsOne) {
  struct Name : std::string {};
  struct Goal : std::optional<int> {};
  const char* const pointer = "hi";
  EXPECT_EQ(pack("hi", pointer, std::string("hi"), Name{"hi"}), "\x04hi\x04hi\x04hi\x04hi");
  const Time time = 5us;
  const Pid pid(6);
  EXPECT_EQ(pack(2ms, 1min, std::cref(time), std::cref(pid)), pack(2000, 60'000'000, 5, 6));
  EXPECT_EQ(pack(Goal{7}, std::string_view()), pack(true, 7, 0));
  EXPECT_EQ(unpack_as<Name>(pack("hi")), "hi");
  EXPECT_EQ(unpack_as<Goal>(pack(true, 7)).value_or(0), 7);
}

TEST(Bytes, RoundFloatingPointNumbersAreShort) {
  EXPECT_EQ(pack(0.0), pack(0));
  EXPECT_EQ(pack(2.0), pack(0x40));
  EXPECT_EQ(pack(1.5), pack(0xF83F));
  EXPECT_EQ(pack(1.5F), pack(0xF83F));
  EXPECT_EQ(pack(0.1), pack(0x9A9999999999B93FU));
}

TEST(Bytes, ADoubleKeepsEveryBit) {
  using Limits = std::numeric_limits<double>;
  for (const double value :
       {-0.0, 0.1, Limits::lowest(), Limits::denorm_min(), -Limits::infinity()}) {
    EXPECT_EQ(std::bit_cast<std::uint64_t>(unpack_as<double>(pack(value))),
              std::bit_cast<std::uint64_t>(value));
  }
}

TEST(Bytes, EveryNanIsTheSame) {
  const std::string bytes = pack(0xF87F);
  EXPECT_EQ(pack(std::bit_cast<double>(0xFFF0000000000001U)), bytes);
  EXPECT_EQ(pack(-std::numeric_limits<float>::quiet_NaN()), bytes);
  EXPECT_TRUE(std::isnan(unpack_as<double>(bytes)));
  EXPECT_TRUE(std::isnan(unpack_as<float>(bytes)));
}

TEST(Bytes, AFloatTakesOnlyWhatItHoldsExactly) {
  using Limits = std::numeric_limits<float>;
  for (const float value : {0.1F, Limits::max(), Limits::denorm_min(), -Limits::infinity()}) {
    EXPECT_EQ(unpack_as<float>(pack(static_cast<double>(value))), value);
  }
  for (const double value : {0.1, 1e300, -1e300, 1e-300}) {
    float narrow = 1;
    EXPECT_THAT(unpack(pack(value), narrow), FailsWith("float cannot hold"));
    EXPECT_EQ(narrow, 0);
  }
}

TEST(Bytes, AVariantIsItsIndexAndThenItsValue) {
  using Target = std::variant<std::monostate, int, Spot, int>;
  const std::vector<Target> targets{{}, Spot{1, 2}, Target(std::in_place_index<3>, 9)};
  EXPECT_EQ(pack(targets), pack(3, 0, 0, 2, 1, 2, 3, 9));
  EXPECT_EQ(unpack_as<std::vector<Target>>(pack(targets)), targets);
  Target target = Spot{};
  EXPECT_THAT(unpack(pack(4, 0), target), FailsWith("variant's index"));
  EXPECT_EQ(target.index(), 0U);
  EXPECT_THAT(unpack(pack(0, 1), target), FailsWith("monostate"));
}

TEST(Bytes, AListOfMonostatesIsBoundedByItsBytes) {
  std::vector<std::monostate> nothings(1000);
  EXPECT_EQ(unpack_as<decltype(nothings)>(pack(nothings)).size(), 1000U);
  EXPECT_THAT(unpack(pack(1ULL << 40U), nothings), FailsWith("length is greater"));
}

struct Tree {
  std::variant<int, std::vector<Tree>> content;

  static auto fields(auto& self) { return std::tie(self.content); }
};

TEST(Bytes, ATypeMayContainItself) {
  const std::string bytes = pack(1, 2, 0, 5, 1, 0);
  EXPECT_EQ(pack(Tree{std::vector{Tree{5}, Tree{std::vector<Tree>()}}}), bytes);
  EXPECT_EQ(pack(unpack_as<Tree>(bytes)), bytes);
}

TEST(Bytes, CanBeEncodedIntoAnySink) {
  struct Counter {
    std::size_t total = 0;
    void push_back(char /*byte*/) { ++total; }
    void append(const char* /*bytes*/, std::size_t size) { total += size; }
  } counter;
  detail::encode(counter);
  detail::encode(counter, 300, "hi", Spot{1, 2});
  EXPECT_EQ(counter.total, 7U);
}

TEST(Bytes, UnpackingNoValuesTakesNoBytes) {
  EXPECT_NO_THROW(detail::unpack_or_throw({}));
  EXPECT_THAT(
      [] { detail::unpack_or_throw("ab"); },
      ::testing::ThrowsMessage<std::invalid_argument>("cannot unpack: 2 bytes are left over"));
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
