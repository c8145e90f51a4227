#pragma once

// Changing a random pending event, in the plain case and for a kind on its owner's clock. The two
// end with the same events in the same order, so their checksums agree.

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "orrery/bytes.h"
#include "orrery_contender.h"
#include "scenery.h"
#include "workloads.h"

namespace bench {

/// Unnamed closures on the root.
class PlainTimers : public Workload<Orrery> {
 protected:
  PlainTimers(std::uint64_t /*size*/, const Delays& delays) : Workload(delays) {}

  orrery::Pid schedule(std::uint64_t id) { return scheduler().after(next_delay(), noting(id)); }
  static void prefetch_owner(std::uint64_t /*id*/) {}
};

/// Kinds on their owners' clocks, in zones.
class OwnedTimers : public Workload<Orrery> {
 protected:
  OwnedTimers(std::uint64_t size, const Delays& delays)
      : Workload(delays), owners_(add_owners(scheduler().world(), size)) {
    define_other_kinds(scheduler().world());
    scheduler().world().define_kind("burn", [this](orrery::Event& event) {
      const auto [owner, slot] = orrery::unpack_as<std::uint32_t, std::uint32_t>(event.payload());
      note(Timer{owner, slot}.id());
    });
  }

  orrery::Pid schedule(std::uint64_t id) {
    const Timer timer = Timer::of(id);
    return owners_[timer.owner].after(orrery::Time(next_delay()),
                                      orrery::Kind{"burn", orrery::pack(timer.owner, timer.slot)});
  }
  void prefetch_owner(std::uint64_t id) const { __builtin_prefetch(&owners_[Timer::of(id).owner]); }

 private:
  std::vector<orrery::Clock> owners_;
};

enum class Change : std::uint8_t { cancel_and_schedule, reschedule };

template <class Timers, Change Operation>
class Changes : public Timers {
 public:
  Changes(std::uint64_t size, const Delays& delays) : Timers(size, delays) {
    for (std::uint64_t id = 0; id < size; ++id) pids_.push_back(this->schedule(id));
  }

  void run(std::int64_t operations) {
    orrery::Scheduler& world = this->scheduler().world();
    for (; operations > 0; --operations) {
      const std::uint64_t id = next_victim();
      if constexpr (Operation == Change::reschedule) {
        world.reschedule(pids_[id], orrery::Time(this->next_delay()));
      } else {
        world.cancel(pids_[id]);
        pids_[id] = this->schedule(id);
      }
    }
  }

  /// Runs some of what is left, so it must come last.
  double checksum() {
    this->scheduler().run(100);
    return Timers::checksum();
  }

 private:
  /// Draws victims early, as `Churn` does, so that the benchmark's own tables are in the cache.
  std::uint64_t next_victim() {
    const std::uint64_t later = this->below(pids_.size());
    __builtin_prefetch(&pids_[later]);
    if constexpr (Operation == Change::cancel_and_schedule) this->prefetch_owner(later);
    return std::exchange(victims_[turn_++ % victims_.size()], later);
  }

  std::vector<orrery::Pid> pids_;
  std::array<std::uint64_t, 8> victims_{};
  std::size_t turn_ = 0;
};

}  // namespace bench
