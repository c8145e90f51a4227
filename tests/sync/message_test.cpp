// The wire format as docs/sync.md gives it, and what bad messages do.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "orrery/sync.h"
#include "sync/sync_fixture.h"

namespace orrery::test {
namespace {

using namespace std::string_view_literals;

std::uint32_t crc32(std::string_view bytes) {
  std::uint32_t crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<std::uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) != 0 ? 0xEDB88320U : 0);
  }
  return ~crc;
}

std::string big_endian(std::int64_t value, std::size_t size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
  return bytes;
}

/// The message with one field changed, and a checksum to match.
std::string with(std::string message, std::size_t at, std::size_t size, std::int64_t value) {
  message.replace(at, size, big_endian(value, size));
  return message.replace(60, 4, big_endian(crc32(message.substr(0, 60)), 4));
}

using SyncMessageTest = SyncTest;

TEST_F(SyncMessageTest, TheLayoutIsAsDocumented) {
  ASSERT_EQ(crc32("123456789"), 0xCBF43926);
  join();
  const std::string request = client->request(-2us);
  const std::string common = request.substr(8, 8) + big_endian(-2, 8);
  const std::string padded = std::string("ORSY\0\1\0\1"sv) + common + std::string(36, '\0');
  EXPECT_EQ(request, padded + big_endian(crc32(padded), 4));

  match().set_rate({3, 2});
  const std::string filled = std::string("ORSY\0\1\0\2"sv) + common + big_endian(5'000'001, 8) +
                             big_endian(5'000'002, 8) + big_endian(3'600'000'003, 8) +
                             big_endian(3, 4) + big_endian(2, 4) + big_endian(1, 4);
  const std::string reply = server->answer(request, 5s + 1us, 5s + 2us).value();
  EXPECT_EQ(reply, filled + big_endian(crc32(filled), 4));
  EXPECT_EQ(reply.size(), sync_message_bytes);
}

TEST_F(SyncMessageTest, TheRateCountsEveryClockAboveAndAHold) {
  join();
  const Clock zone = world.add_clock({.rate = {3, 2}});
  const SyncServer nested(zone.add_clock({.rate = 4}), 0s, 1);
  const auto rate = [&] { return nested.answer(client->request(0s), 0s, 0s)->substr(48, 4); };
  EXPECT_EQ(rate(), big_endian(6, 4));
  zone.pause();
  EXPECT_EQ(rate(), big_endian(0, 4));
  zone.resume();
  zone.after(0s, [&](Event& event) { event.hold(zone); });
  world.run_for(0s);
  EXPECT_EQ(rate(), big_endian(0, 4));
}

TEST_F(SyncMessageTest, TheServerAnswersOnlyWholeRequests) {
  join();
  const std::string request = client->request(0s);
  const auto ask = [&](const std::string& bytes) { return server->answer(bytes, 0s, 0s); };
  EXPECT_THAT(ask(request.substr(1)), FailsWith("63 bytes"));
  EXPECT_THAT(ask(request + "x"), FailsWith("65 bytes"));
  EXPECT_THAT(ask(std::string(64, 'x')), FailsWith("not a sync message"));
  EXPECT_THAT(ask(with(request, 4, 2, 2)), FailsWith("version 2"));
  EXPECT_THAT(ask(with(request, 59, 1, 1)), FailsWith("padding"));
  EXPECT_THAT(ask(ask(request).value()), FailsWith("not a request"));
  EXPECT_THAT(server->answer(request, 1s, 0s), FailsWith("before its request"));
  EXPECT_THAT(server->answer(request, 0s, never), FailsWith("beyond"));
}

TEST_F(SyncMessageTest, ABadReplyIsRefusedAndTheRealOneStillCounts) {
  join_and_settle();
  const std::string reply = fresh_reply();
  const auto take = [&](const std::string& bytes) { return client->receive(bytes, world.now()); };
  for (std::size_t bit = 0; bit < 8 * reply.size(); ++bit) {
    std::string damaged = reply;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << (bit % 8)));
    ASSERT_FALSE(take(damaged).ok()) << bit;
  }
  EXPECT_THAT(take(client->request(world.now())), FailsWith("not a reply"));
  EXPECT_THAT(take(with(reply, 8, 8, 1)), FailsWith("no open request"));
  EXPECT_THAT(take(with(reply, 16, 8, 1)), FailsWith("no open request"));
  EXPECT_THAT(take(with(reply, 24, 8, 0)), FailsWith("longer than it was away"));
  EXPECT_THAT(take(with(reply, 32, 8, 0)), FailsWith("left before"));
  EXPECT_THAT(take(with(reply, 32, 8, never.count())), FailsWith("beyond"));
  EXPECT_THAT(take(with(reply, 40, 8, -1)), FailsWith("time is out of range"));
  EXPECT_THAT(take(with(reply, 48, 4, -1)), FailsWith("rate is out of range"));
  EXPECT_THAT(take(with(reply, 52, 4, 0)), FailsWith("rate is out of range"));
  EXPECT_THAT(client->receive(reply, 0s), FailsWith("arrived before"));
  EXPECT_THAT(client->receive(reply, world.now() + 11s), FailsWith("longer than 10s"));
  EXPECT_EQ(client->estimate().round_trip, 40ms);
  EXPECT_TRUE(take(reply).ok());
  EXPECT_THAT(take(reply), FailsWith("a copy"));
  EXPECT_EQ(error(), 0s);
}

TEST_F(SyncMessageTest, AReplyThatIsOvertakenDoesNotUndoAPause) {
  join_and_settle();
  const std::string running = fresh_reply();
  world.run_for(1ms);
  match().pause();
  ASSERT_TRUE(client->receive(fresh_reply(), world.now()).ok());
  ASSERT_TRUE(client->receive(running, world.now()).ok());
  world.run_for(1s);
  EXPECT_EQ(client->estimate().rate, 0);
  EXPECT_LT(std::chrono::abs(error()), 10us);
}

TEST_F(SyncMessageTest, AReplyFromBeforeARestartIsStale) {
  join_and_settle();
  const std::string old = fresh_reply();
  world.run_for(1ms);
  start_server(2h);
  ASSERT_TRUE(client->receive(fresh_reply(), world.now()).ok());
  EXPECT_THAT(client->receive(old, world.now()), FailsWith("stale"));
}

TEST_F(SyncMessageTest, OneReplyThatContradictsTheRestDoesNotMoveTheClock) {
  join_and_settle();
  offset += 1h;
  const std::string wild =
      server->answer(client->request(9s), server_timestamp(), server_timestamp()).value();
  offset -= 1h;
  ASSERT_TRUE(client->receive(wild, 9s).ok());
  world.run_for(200ms);
  EXPECT_TRUE(client->estimate().synchronised);
  EXPECT_EQ(error(), 0s);
  EXPECT_THAT(steps, IsEmpty());
}

TEST_F(SyncMessageTest, OnlyTheLatestRequestsAreRemembered) {
  join();
  const std::string first = fresh_reply();
  const std::string second = fresh_reply();
  for (int request = 0; request < 127; ++request) ASSERT_FALSE(client->request(0s).empty());
  EXPECT_THAT(client->receive(first, 0s), FailsWith("no open request"));
  EXPECT_TRUE(client->receive(second, 0s).ok());
  EXPECT_THAT(client->request(never), IsEmpty());
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("beyond")));
}

// Under the sanitizers this also looks for overflow.
TEST_F(SyncMessageTest, ExtremeFieldsNeverSetAClockBack) {
  constexpr std::int64_t edge = std::int64_t{1} << 59U;
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  constexpr std::array<std::int64_t, 9> values{0,    1,     1000,     Rate::max_term, -1,
                                               edge, -edge, most - 1, -most - 1};
  std::mt19937 random(1);
  const auto any = [&] { return values.at(random() % values.size()); };
  start_client({.burst = 1, .max_skew_ppm = 10'000});
  int accepted = 0;
  for (int round = 0; round < 4000; ++round) {
    const Time sent(random() % 8 == 0 ? edge - 1 : world.now().count());
    std::string reply = answer(client->request(sent), server_timestamp());
    if (const std::int64_t stamp = any(); random() % 4 == 0) {
      reply = with(with(reply, 24, 8, stamp), 32, 8, stamp);
    }
    if (random() % 2 == 0) reply = with(reply, 40, 8, any());
    if (random() % 2 == 0) reply = with(reply, 48, 4, any());
    if (random() % 2 == 0) reply = with(reply, 52, 4, any());
    const Clock clock = client->clock();
    const Time before = clock.now();
    accepted += client->receive(reply, sent + Time(random() % 2)).ok() ? 1 : 0;
    world.run_for(Time(random() % 1'000'000));
    ASSERT_TRUE(!clock.alive() || clock.now() >= before) << round;
    ASSERT_GE(client->estimate().error_bound, 0s) << round;
  }
  EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace orrery::test
