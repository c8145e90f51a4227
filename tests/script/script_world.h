#pragma once

#include <exception>
#include <string>
#include <utility>
#include <vector>

#include "orrery/script.h"
#include "support/text.h"
#include "support/world_test.h"

namespace orrery::test {

/// A world whose scripts write a timeline.
class ScriptWorld : public WorldTest {
 protected:
  using WorldTest::WorldTest;

  // A script that is still suspended may write notes as it unwinds.
  void TearDown() override {
    for (const Clock& clock : world.root().children()) world.cancel(clock.pid());
    for (const EventInfo& event : world.root().events()) world.cancel(event.pid);
    WorldTest::TearDown();
  }

  /// Adds the pieces to `notes`, as "text@30ms".
  template <class... Pieces>
  void note(const Pieces&... pieces) {
    notes.push_back(support::cat(pieces..., "@", world.now() / 1ms, "ms"));
  }

  template <class Function>
  auto launch(Function function, const ScriptOptions& options = {}) {
    return start(world, std::move(function), options);
  }

  /// Runs a subroutine and notes the message of what it throws.
  Script<> noting_errors(Script<> script) {
    try {
      co_await std::move(script);
    } catch (const std::exception& error) {
      note(error.what());
    }
  }

  template <class Awaitable>
  static Script<> just(Awaitable awaitable) {
    co_await std::move(awaitable);
  }

  std::vector<std::string> notes;
};

/// Calls a function when it is destroyed.
template <class Function>
class OnExit {
 public:
  explicit OnExit(Function function) : function_(std::move(function)) {}
  OnExit(const OnExit&) = delete;
  OnExit& operator=(const OnExit&) = delete;
  ~OnExit() { function_(); }

 private:
  Function function_;
};

}  // namespace orrery::test
