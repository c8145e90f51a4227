#pragma once

// Look-ups whose cost should not grow with the number of things that share the name. Each `once`
// does one operation and says whether it found anything.

#include <cstdint>

#include "delays.h"
#include "orrery/scheduler.h"

namespace bench {

/// `size` events of one kind, and so of one name, on one clock.
class Namesakes {
 protected:
  explicit Namesakes(std::uint64_t size) {
    world_.define_kind("burn", [] {});
    for (std::uint64_t count = 0; count < size; ++count) schedule(orrery::IfExists::add);
  }

  [[nodiscard]] orrery::Pid find() const { return level_.find("burn"); }
  orrery::Pid schedule(orrery::IfExists if_exists) {
    return level_.after(orrery::Time(delays_[drawn_++ % delay_count]), orrery::Kind{"burn"},
                        {.if_exists = if_exists});
  }

 private:
  orrery::Scheduler world_;
  orrery::Clock level_ = world_.add_clock();
  const std::uint32_t* delays_ = pulse_delays().data();
  std::size_t drawn_ = 0;
};

class FindEvent : Namesakes {
 public:
  explicit FindEvent(std::uint64_t size) : Namesakes(size) {}
  bool once() { return static_cast<bool>(find()); }
};

class KeepEvent : Namesakes {
 public:
  explicit KeepEvent(std::uint64_t size) : Namesakes(size) {}
  bool once() { return static_cast<bool>(schedule(orrery::IfExists::keep)); }
};

/// Each operation moves the earliest event back, so the next has another to find.
class ExtendEvent : Namesakes {
 public:
  explicit ExtendEvent(std::uint64_t size) : Namesakes(size) {}
  bool once() { return static_cast<bool>(schedule(orrery::IfExists::extend)); }
};

class FindClock {
 public:
  explicit FindClock(std::uint64_t size) {
    for (std::uint64_t count = 0; count < size; ++count) world_.add_clock({.name = "goblin"});
  }
  bool once() { return static_cast<bool>(world_.find_clock("goblin")); }

 private:
  orrery::Scheduler world_;
};

}  // namespace bench
