#include "net/telnet.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <orrery/random.h>

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "net/allowance.h"

namespace mud {
namespace {

using namespace std::literals;
using testing::ElementsAre;
using testing::IsEmpty;
using Line = TelnetParser::Line;

/// Also checks that feeding a byte at a time makes no difference.
TelnetParser::Received parse(std::string_view bytes) {
  TelnetParser parser;
  TelnetParser::Received pieces;
  for (const char& byte : bytes) {
    const TelnetParser::Received piece = parser.feed({&byte, 1});
    pieces.lines.insert(pieces.lines.end(), piece.lines.begin(), piece.lines.end());
    pieces.replies.insert(pieces.replies.end(), piece.replies.begin(), piece.replies.end());
  }
  TelnetParser::Received whole = TelnetParser().feed(bytes);
  EXPECT_EQ(pieces.lines, whole.lines);
  EXPECT_EQ(pieces.replies, whole.replies);
  return whole;
}

std::vector<std::string> texts(std::string_view bytes) {
  std::vector<std::string> result;
  for (const Line& line : parse(bytes).lines) result.push_back(line.too_long ? "LONG" : line.text);
  return result;
}

TEST(Telnet, LinesEndWithCrLfOrCrNulOrEitherAlone) {
  EXPECT_THAT(texts("a\r\nb\r\0c\nd\re\r\n\r\n\nunfinished"sv),
              ElementsAre("a", "b", "c", "d", "e", "", ""));
}

TEST(Telnet, OffersAndRequestsAreRefused) {
  const TelnetParser::Received received = parse("lo\xFF\xFB\x1Fo\xFF\xFD\x01k\n");
  EXPECT_THAT(received.replies, ElementsAre("\xFF\xFE\x1F", "\xFF\xFC\x01"));
  EXPECT_THAT(received.lines, ElementsAre(Line{"look"}));
}

TEST(Telnet, RefusalsAreNotAnswered) {
  EXPECT_THAT(parse("\xFF\xFC\x01\xFF\xFE\x01").replies, IsEmpty());
}

TEST(Telnet, AnOptionsNumberIsNeverTakenForText) {
  EXPECT_THAT(texts("x\xFF\xFD\ny\xFF\xFB\xFFz\n"), ElementsAre("xyz"));
}

TEST(Telnet, OtherCommandsAreSkipped) {
  EXPECT_THAT(texts("w\xFF\xF1h\xFF\xF4o\r\xFF\xF1\n"), ElementsAre("who"));
}

TEST(Telnet, ASubnegotiationIsSkippedWhateverItHolds) {
  EXPECT_THAT(texts("w\xFF\xFA\x1F\0\n\xFF\xFF\xF0\r\xFF\xF0ho\n"sv), ElementsAre("who"));
}

TEST(Telnet, ASubnegotiationWithoutEndIsGivenUp) {
  EXPECT_THAT(texts("\xFF\xFA" + std::string(256, 'x') + "who\n"), ElementsAre("who"));
  EXPECT_THAT(parse("\xFF\xFAxx\xFF\xFD\x03").replies, ElementsAre("\xFF\xFC\x03"));
}

TEST(Telnet, ErasingTakesAWholeCharacter) {
  EXPECT_THAT(texts("\b\x7Fwx\bh世\x7Foé\xFF\xF7\n"), ElementsAre("who"));
  EXPECT_THAT(texts("look\xFF\xF8who\n"), ElementsAre("who"));
}

TEST(Telnet, ALineOverTheLimitIsDroppedWhole) {
  const std::string longest(512, 'x');
  EXPECT_THAT(texts(longest + "\r\n" + longest + "x\r\nwho\r\n"),
              ElementsAre(longest, "LONG", "who"));
}

TEST(Telnet, ValidUtf8Passes) {
  EXPECT_THAT(texts("é 世界 🙂 \u00A0\U0010FFFF\n"), ElementsAre("é 世界 🙂 \u00A0\U0010FFFF"));
}

TEST(Telnet, EachInvalidByteBecomesAQuestionMark) {
  EXPECT_THAT(texts("\xFF\xFF\n"), ElementsAre("?"));
  EXPECT_THAT(texts("\x9Bm\n"), ElementsAre("?m")) << "a bare C1 control";
  EXPECT_THAT(texts("\xC0\x9B\n"), ElementsAre("??")) << "an overlong escape";
  EXPECT_THAT(texts("\xED\xA0\x80\n"), ElementsAre("???")) << "a surrogate";
  EXPECT_THAT(texts("\xF4\x90\x80\x80\n"), ElementsAre("????")) << "beyond Unicode";
  EXPECT_THAT(texts("\xE4\xB8x\xE4\n"), ElementsAre("??x?")) << "cut short";
}

TEST(Telnet, ControlsAreRemoved) {
  EXPECT_THAT(texts("\x1B[1;31mred\x1B[A\x1B[\n"), ElementsAre("red"));
  EXPECT_THAT(texts("\x1B]0;title\a\n"), ElementsAre("]0;title"));
  EXPECT_THAT(texts("x\xC2\x9By\xC2\x85z\tw\xE2\x80\xA8\n"), ElementsAre("xyz w"));
  EXPECT_THAT(texts(std::string{'x', '\xE2', '\x80', '\xAE', '\n'}), ElementsAre("x"));
}

TEST(Telnet, RemovingAControlCannotJoinTwoHalvesOfAnother) {
  EXPECT_THAT(texts("\xC2\x01\x9B\n"), ElementsAre("??"));
}

TEST(Telnet, NoBytesAtAllGiveAControl) {
  constexpr std::string_view awkward =
      "\xFF\xFF\xFA\xF0\xFD\xF7\xC2\x9B\xE2\x80\x1B[\r\n\0\b\x7Fx"sv;
  orrery::Random random(1);
  std::string bytes(20'000, ' ');
  for (char& byte : bytes) byte = awkward[random.between<std::size_t>(0, awkward.size() - 1)];
  const std::vector<std::string> lines = texts(bytes);
  ASSERT_GT(lines.size(), 500U);
  for (const std::string& line : lines) {
    EXPECT_EQ(line.find_first_of("\xFF\xC2\x1B\r\n\0\b\x7F"sv), std::string::npos) << line;
  }
}

TEST(Telnet, OutputHasCrLfAndNoBareCommandByte) {
  EXPECT_EQ(to_telnet("x\n\xFFy\n"), "x\r\n\xFF\xFFy\r\n");
}

TEST(Allowance, AllowsABurstAndThenItsRate) {
  const Allowance::Instant start;
  Allowance allowance(100, 20);
  EXPECT_TRUE(allowance.spend(100, start));
  EXPECT_TRUE(allowance.spend(20, start + 1s));
  EXPECT_FALSE(allowance.spend(1, start + 1s));
}

TEST(Allowance, SavesUpNoMoreThanABurst) {
  const Allowance::Instant start;
  Allowance allowance(100, 20);
  EXPECT_TRUE(allowance.spend(1, start));
  EXPECT_FALSE(allowance.spend(101, start + 1h));
}

}  // namespace
}  // namespace mud
