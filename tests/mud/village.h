#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <orrery/scheduler.h>
#include <orrery/snapshot.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "game/game.h"

namespace mud {

/// The game in virtual time, with a screen for each connection in place of the network. Any
/// scheduler error fails the test.
class Village : private Output {
 public:
  explicit Village(const GameOptions& options = {}) : game_(scheduler_, *this, options) {
    game_.create();
  }
  explicit Village(std::string_view snapshot) : game_(scheduler_, *this) {
    load_status_ = game_.load(snapshot);
  }

  [[nodiscard]] const absl::Status& load_status() const { return load_status_; }
  [[nodiscard]] std::string save() const { return save_with(game_.data()); }
  [[nodiscard]] std::string save_with(std::string_view data) const {
    return orrery::save(scheduler_, {.data = data}).value();
  }

  ConnectionId connect() {
    const ConnectionId id{++connections_};
    game_.connect(id);
    return id;
  }
  /// Logs in, and clears the screen.
  ConnectionId join(std::string_view name) {
    const ConnectionId id = connect();
    EXPECT_THAT(type(id, name), testing::HasSubstr("Exits:"));
    return id;
  }
  void hang_up(ConnectionId id) { game_.disconnect(id); }
  [[nodiscard]] bool closed(ConnectionId id) const { return closed_.contains(id); }

  /// Each of these returns what is on the screen, and clears it.
  std::string read(ConnectionId id) { return std::exchange(screens_[id], {}); }
  std::string type(ConnectionId id, std::string_view line) {
    game_.receive(id, line);
    return read(id);
  }
  std::string watch(ConnectionId id, orrery::Deadline duration) {
    wait(duration);
    return read(id);
  }

  /// Prompts are kept off the screen. This returns those that have come, and forgets them.
  std::string prompts(ConnectionId id) { return std::exchange(prompts_[id], {}); }
  /// The one that an empty line brings.
  std::string prompt(ConnectionId id) {
    prompts(id);
    game_.receive(id, "");
    return prompts(id);
  }

  void wait(orrery::Deadline duration) { scheduler_.run_for(duration); }

  /// The milliseconds until `text` shows, or -1 if it does not in an hour. Clears the screen.
  std::int64_t ms_until(ConnectionId id, std::string_view text) {
    const orrery::Time start = scheduler_.now();
    const auto shown = [&] { return read(id).find(text) != std::string::npos; };
    const orrery::RunResult result = scheduler_.run_for(std::chrono::hours(1), {.until = shown});
    if (result.reason != orrery::StopReason::condition) return -1;
    return (scheduler_.now() - start) / std::chrono::milliseconds(1);
  }

 private:
  void send(ConnectionId id, std::string_view text) override {
    EXPECT_FALSE(closed(id)) << text;
    if (text.starts_with("<life ")) {
      prompts_[id].append(text);
    } else {
      screens_[id].append(text).push_back('\n');
    }
  }
  void close(ConnectionId id) override { closed_.insert(id); }

  std::map<ConnectionId, std::string> screens_;
  std::map<ConnectionId, std::string> prompts_;
  std::set<ConnectionId> closed_;
  std::uint64_t connections_ = 0;
  absl::Status load_status_;
  orrery::Scheduler scheduler_{{.on_error = [](const absl::Status& why) { ADD_FAILURE() << why; }}};
  Game game_;
};

}  // namespace mud
