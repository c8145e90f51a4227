#pragma once

// Each workload keeps a constant number of events pending, and folds the ids of those that run
// into a checksum, which shows that the contenders did the same work in the same order.

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "delays.h"

namespace bench {

template <class Scheduler>
class Workload {
 public:
  explicit Workload(const Delays& delays) : delays_(delays.data()) {}

  Scheduler& scheduler() { return scheduler_; }
  void run(std::int64_t operations) { scheduler_.run(operations); }
  /// Small enough to be exact in a counter.
  [[nodiscard]] double checksum() const { return static_cast<double>(checksum_ >> 16U); }

 protected:
  std::int64_t next_delay() { return delays_[drawn_++ % delay_count]; }
  void note(std::uint64_t id) { checksum_ = (checksum_ + id) * 0x9E3779B97F4A7C15U; }
  auto noting(std::uint64_t id) {
    return [this, id] { note(id); };
  }
  /// Evenly spread below `limit`, which is below 2^32.
  std::uint64_t below(std::uint64_t limit) {
    random_ = random_ * 6364136223846793005U + 1442695040888963407U;
    return (random_ >> 32U) * limit >> 32U;
  }

 private:
  Scheduler scheduler_;
  const std::uint32_t* delays_;
  std::size_t drawn_ = 0;
  std::uint64_t checksum_ = 0;
  std::uint64_t random_ = 1;
};

/// Each event schedules one successor.
template <class Scheduler>
class Hold : public Workload<Scheduler> {
 public:
  Hold(std::uint64_t size, const Delays& delays) : Workload<Scheduler>(delays) {
    for (std::uint64_t id = 0; id < size; ++id) schedule(id);
  }

 private:
  void schedule(std::uint64_t id) {
    this->scheduler().after(this->next_delay(), [this, id] {
      this->note(id);
      schedule(id);
    });
  }
};

/// An operation cancels a random pending event and schedules another.
template <class Scheduler>
class Churn : public Workload<Scheduler> {
 public:
  Churn(std::uint64_t size, const Delays& delays) : Workload<Scheduler>(delays) {
    for (std::uint64_t id = 0; id < size; ++id) handles_.push_back(schedule(id));
  }

  void run(std::int64_t operations) {
    for (; operations > 0; --operations) {
      // A game holds the handle in an entity that it is already working on. Drawing victims early
      // keeps this table's own cache misses out of every contender's time.
      const std::uint64_t later = this->below(handles_.size());
      __builtin_prefetch(&handles_[later]);
      const std::uint64_t id = std::exchange(victims_[turn_++ % victims_.size()], later);
      this->scheduler().cancel(handles_[id]);
      handles_[id] = schedule(id);
    }
  }

  /// Runs some of what is left, so it must come last.
  double checksum() {
    this->scheduler().run(100);
    return Workload<Scheduler>::checksum();
  }

 private:
  auto schedule(std::uint64_t id) {
    return this->scheduler().after(this->next_delay(), this->noting(id));
  }

  std::vector<typename Scheduler::Handle> handles_;
  std::array<std::uint64_t, 8> victims_{};
  std::size_t turn_ = 0;
};

/// Continuous events, each starting at a random point in its period.
template <class Scheduler>
class Continuous : public Workload<Scheduler> {
 public:
  Continuous(std::uint64_t size, const Delays& periods) : Workload<Scheduler>(periods) {
    for (std::uint64_t id = 0; id < size; ++id) {
      const std::int64_t period = this->next_delay();
      const auto first = static_cast<std::int64_t>(this->below(static_cast<std::uint64_t>(period)));
      this->scheduler().every(1 + first, period, this->noting(id));
    }
  }
};

/// Entities at speeds of 50 to 200 percent, each acting once a second of its own time.
template <class Scheduler>
class Entities : public Workload<Scheduler> {
 public:
  Entities(std::uint64_t size, const Delays& unused) : Workload<Scheduler>(unused) {
    for (std::uint64_t id = 0; id < size; ++id) {
      const auto first = static_cast<std::int64_t>(1 + this->below(1'000'000));
      this->scheduler().entity(first, 50 + static_cast<int>(this->below(151)), this->noting(id));
    }
  }

  /// The heaps round each period and Orrery does not, so their orders rightly drift apart.
  static double checksum() { return 0; }
};

}  // namespace bench
