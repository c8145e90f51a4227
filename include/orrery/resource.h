#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "orrery/detail/export.h"
#include "orrery/detail/pool.h"
#include "orrery/script.h"

namespace orrery {

namespace detail {
class Acquire;
}

/// One unit of a `Resource`, held until this is released or destroyed. It may outlive the resource.
class ORRERY_API Lease {
 public:
  Lease() = default;
  Lease(Lease&& other) noexcept = default;
  Lease& operator=(Lease&& other) noexcept;
  ~Lease() { release(); }

  /// Passes the unit to the next in line. Harmless if it holds none.
  void release() noexcept;

  /// Whether it holds a unit.
  explicit operator bool() const { return pool_ != nullptr; }

 private:
  friend class Resource;
  friend class detail::Acquire;
  explicit Lease(std::shared_ptr<detail::Pool> pool) : pool_(std::move(pool)) {}

  std::shared_ptr<detail::Pool> pool_;
};

namespace detail {

class ORRERY_API Acquire final : public Claim {
 public:
  Acquire(std::shared_ptr<Pool> pool, int priority)
      : Claim(std::move(pool), Direction::get, 1, priority) {}

  [[nodiscard]] Lease take();
};

}  // namespace detail

struct ResourceOptions {
  /// How many leases there can be at once. If it is negative, every wait throws `BrokenWait`.
  int capacity = 1;
};

struct AcquireOptions {
  /// A higher one is served first, and equals as they came.
  int priority = 0;
};

/// A number of like units that scripts take turns with, such as the anvils of a forge.
///
/// It belongs to the thread of its scripts' scheduler: beside a running `Runner`, `try_` calls are
/// refused, and any other change that would wake a script ends the program with a message. Either
/// may be destroyed first. Destroying it makes the waits in its line throw `BrokenWait`.
class ORRERY_API Resource {
 public:
  explicit Resource(ResourceOptions options = {});
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  ~Resource();

  /// Await it for a `Lease`. Nobody is turned out for a newcomer.
  [[nodiscard]] detail::Acquire acquire(AcquireOptions options = {}) {
    return {pool_, options.priority};
  }
  /// An empty lease if no unit is free.
  [[nodiscard]] Lease try_acquire();

  [[nodiscard]] int capacity() const { return capacity_; }
  /// Leases beyond a smaller capacity run their course. False if it is negative.
  bool set_capacity(int capacity);

  /// With the units set aside for scripts that have yet to resume.
  [[nodiscard]] int in_use() const;
  [[nodiscard]] std::size_t waiting() const { return pool_->waiting_to_get(); }

 private:
  int capacity_;
  std::shared_ptr<detail::Pool> pool_;
};

}  // namespace orrery
