#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/text.h"
#include "support/world_test.h"

namespace orrery::test {

inline const char* reason_text(std::optional<CancelReason> reason) {
  constexpr std::array texts{"cancelled", "replaced", "clock_ended", "threw",
                             "drained",   "skipped",  "discarded"};
  return reason ? texts.at(static_cast<std::size_t>(*reason)) : "ran";
}

/// A world whose callbacks and hooks write a timeline.
class NotingWorld : public WorldTest {
 protected:
  using WorldTest::WorldTest;

  /// Adds the pieces to the timeline, as "text@3" with the root's time in whole seconds.
  template <class... Pieces>
  void note(const Pieces&... pieces) {
    notes_ += support::cat(notes_.empty() ? "" : ", ", pieces..., "@", world.now() / 1s);
  }
  /// Joined with commas.
  std::string take_notes() { return std::exchange(notes_, {}); }

  auto noting(const char* text) {
    return [this, text] { note(text); };
  }
  /// Notes "name reason".
  EndHook noting_end(const char* name) {
    return [this, name](const Ending& ending) { note(name, " ", reason_text(ending.reason)); };
  }

 private:
  std::string notes_;
};

}  // namespace orrery::test
