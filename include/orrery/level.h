#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>

#include "orrery/detail/export.h"
#include "orrery/detail/pool.h"
#include "orrery/script.h"

namespace orrery {

/// Unless `0 <= amount <= capacity`, the level is empty, has no room, and every wait for it throws
/// `BrokenWait`.
struct LevelOptions {
  std::int64_t capacity = std::numeric_limits<std::int64_t>::max();
  /// What it holds at first.
  std::int64_t amount = 0;
};

/// An amount between zero and a capacity, such as a mana pool. Each of its two lines is served
/// strictly in order, so a small request never starves a large one.
///
/// It belongs to the thread of its scripts' scheduler: beside a running `Runner`, `try_` calls are
/// refused, and any other change that would wake a script ends the program with a message. Either
/// may be destroyed first. Destroying it makes the waits in its lines, and every unfinished put,
/// throw `BrokenWait`.
class ORRERY_API Level {
 public:
  explicit Level(LevelOptions options = {});
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level();

  /// Await these to take or add the whole amount. One that is negative or above the capacity throws
  /// `BrokenWait`.
  [[nodiscard]] detail::Claim get(std::int64_t amount);
  [[nodiscard]] detail::Claim put(std::int64_t amount);

  /// These change nothing, and return false, where a script would wait or throw.
  bool try_get(std::int64_t amount);
  bool try_put(std::int64_t amount);
  /// Adds as much of `amount` as `try_put` would accept, and returns how much that was.
  std::int64_t top_up(std::int64_t amount);

  /// With what is set aside for scripts that have yet to resume.
  [[nodiscard]] std::int64_t amount() const { return pool_->amount(); }
  [[nodiscard]] std::int64_t capacity() const { return pool_->capacity(); }
  [[nodiscard]] std::size_t waiting_to_get() const { return pool_->waiting_to_get(); }
  [[nodiscard]] std::size_t waiting_to_put() const { return pool_->waiting_to_put(); }

 private:
  std::shared_ptr<detail::Pool> pool_;
};

}  // namespace orrery
