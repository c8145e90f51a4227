// An input is what a client sends. In the game, a line that starts with "+" lets time pass instead,
// and one that starts with ">" goes over to the other of two connections.

#include "net/telnet.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <set>

#include "fuzz/target.h"
#include "game/game.h"
#include "orrery/random.h"
#include "orrery/snapshot.h"

namespace orrery::fuzz {
namespace {

using mud::ConnectionId;
using mud::TelnetParser;

/// A row of the Unicode standard's table of well-formed UTF-8, less the control characters.
struct Sequence {
  std::uint8_t first_lead;
  std::uint8_t last_lead;
  std::size_t length;
  std::uint8_t least_second = 0x80;
  std::uint8_t most_second = 0xBF;
};

constexpr std::array<Sequence, 10> printable_sequences{{{0x20, 0x7E, 1},
                                                        {0xC2, 0xC2, 2, 0xA0},
                                                        {0xC3, 0xDF, 2},
                                                        {0xE0, 0xE0, 3, 0xA0},
                                                        {0xE1, 0xEC, 3},
                                                        {0xED, 0xED, 3, 0x80, 0x9F},
                                                        {0xEE, 0xEF, 3},
                                                        {0xF0, 0xF0, 4, 0x90},
                                                        {0xF1, 0xF3, 4},
                                                        {0xF4, 0xF4, 4, 0x80, 0x8F}}};

bool is_printable(std::string_view text) {
  const auto within = [&](std::size_t at, std::uint8_t least, std::uint8_t most) {
    return at < text.size() && static_cast<std::uint8_t>(text[at]) >= least &&
           static_cast<std::uint8_t>(text[at]) <= most;
  };
  const auto matches = [&](const Sequence& row) {
    return within(0, row.first_lead, row.last_lead) &&
           (row.length < 2 || within(1, row.least_second, row.most_second)) &&
           (row.length < 3 || within(2, 0x80, 0xBF)) && (row.length < 4 || within(3, 0x80, 0xBF));
  };
  while (!text.empty()) {
    const auto* const row = std::ranges::find_if(printable_sequences, matches);
    if (row == printable_sequences.end()) return false;
    text.remove_prefix(row->length);
  }
  return true;
}

TelnetParser::Received in_pieces(std::string_view bytes, std::size_t longest) {
  Random random(0, bytes);
  TelnetParser parser;
  TelnetParser::Received all;
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, random.between<std::size_t>(1, longest));
    const TelnetParser::Received part = parser.feed(piece);
    all.lines.insert(all.lines.end(), part.lines.begin(), part.lines.end());
    all.replies.insert(all.replies.end(), part.replies.begin(), part.replies.end());
    bytes.remove_prefix(piece.size());
  }
  return all;
}

class Screens final : public mud::Output {
 public:
  void send(ConnectionId /*id*/, std::string_view text) override {
    std::string shown(text);
    std::ranges::replace(shown, '\n', ' ');
    if (!is_printable(shown)) fail("the game shows only printable text", text);
  }
  void close(ConnectionId id) override { open.erase(id); }

  std::set<ConnectionId> open;
};

SchedulerOptions without_errors() {
  return {
      .on_error = [](const absl::Status& error) { require_ok(error, "the game has no error"); }};
}

void play_lines(const std::vector<TelnetParser::Line>& lines) {
  using namespace std::chrono_literals;
  Scheduler world(without_errors());
  Screens screens;
  mud::Game game(world, screens);
  game.create();
  std::array<ConnectionId, 2> players{};
  std::uint64_t connections = 0;
  for (const TelnetParser::Line& line : lines) {
    if (!screens.open.contains(players[0])) {
      players[0] = ConnectionId{++connections};
      screens.open.insert(players[0]);
      game.connect(players[0]);
    }
    if (line.text.starts_with('>')) {
      std::swap(players[0], players[1]);
    } else if (line.text.starts_with('+')) {
      world.run_for(std::min<std::size_t>(line.text.size(), 20) * 700ms);
    } else if (!line.too_long) {
      game.receive(players[0], line.text);
    }
  }
  world.run_for(5s);

  const absl::StatusOr<std::string> bytes = save(world, {.data = game.data()});
  require_ok(bytes.status(), "the game can be saved");
  Scheduler next_world(without_errors());
  require_ok(mud::Game(next_world, screens).load(*bytes), "the saved game can be loaded");
}

bool read_telnet(std::string_view input) {
  const TelnetParser::Received whole = TelnetParser().feed(input);
  for (const std::size_t longest : {1U, 40U}) {
    const TelnetParser::Received split = in_pieces(input, longest);
    require(split.lines == whole.lines && split.replies == whole.replies,
            "splitting the bytes changes nothing");
  }
  for (const TelnetParser::Line& line : whole.lines) {
    require(is_printable(line.text), "a line is UTF-8 without control characters");
    require(line.text.size() <= (line.too_long ? 0 : TelnetParser::max_line_bytes),
            "a line keeps to its limit");
  }
  if (whole.lines.empty()) return false;
  play_lines(whole.lines);
  return true;
}

std::vector<std::string> telnet_seeds() {
  return {
      "\xFF\xFB\x1F\xFF\xFD\x01\xFF\xFA\x1F\x01P\xFF\xFF\xFF\xF0"
      "Ann\r\nsay caf\xC3\xA9\x1B[A \xF0\x9F\x8C\x99x\b\r\nwho\nhelp\ntime\nfinger bubba\n",
      "Ann\n>\nBob\nfireball ann\nslap ann\nqueue\n>\ncharge bob\n+++++\nhaste\nslow bob\n++++\n",
      "Ann\nn\ns\ne\nw\ncancel 2\n++\nquit\nAnn\nlook\ncancel east\nclear\n",
      "Ann\nsay " + std::string(TelnetParser::max_line_bytes, 'a') + "\n",
  };
}

}  // namespace

Target telnet_target() { return {"telnet", read_telnet, telnet_seeds}; }

}  // namespace orrery::fuzz
