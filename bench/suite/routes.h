#pragma once

// The routes by which a game's event can reach the queue, each on the hold workload: an event
// schedules one successor. All run the same events in the same order, so their checksums agree.
//
// A new route is a class here, a line in routes.cpp and a row in targets.h.

#include <cstdint>
#include <cstring>
#include <memory>
#include <thread>
#include <vector>

#include "orrery/bytes.h"
#include "orrery/c/clock.h"
#include "orrery/c/event.h"
#include "orrery/c/scheduler.h"
#include "orrery_contender.h"
#include "scenery.h"
#include "table_heap.h"
#include "workloads.h"

namespace bench {

class BaselineRoute : public Workload<TableHeap> {
 public:
  BaselineRoute(std::uint64_t size, const Delays& delays) : Workload(delays) {
    for ([[maybe_unused]] const char* name : other_kinds) {
      scheduler().define_kind([](const TableHeap::Arguments&) {});
    }
    burn_ = scheduler().define_kind([this](const TableHeap::Arguments& arguments) {
      const Timer timer{arguments.first, arguments.second};
      note(timer.id());
      schedule(timer);
    });
    for (std::uint64_t id = 0; id < size; ++id) schedule(Timer::of(id));
  }

 private:
  void schedule(Timer timer) { scheduler().after(next_delay(), burn_, {timer.owner, timer.slot}); }

  TableHeap::KindId burn_ = 0;
};

/// A scheduler with a game's other kinds defined.
class GameWorld : public Orrery {
 public:
  GameWorld() { define_other_kinds(world()); }
};

/// Checks the thread of every call, as it does under a `Runner`.
class ConfinedWorld : public GameWorld {
 public:
  ConfinedWorld() { world().confine_to(std::this_thread::get_id()); }
};

/// Schedules on one clock beneath the root.
class LevelWorld : public GameWorld {
 public:
  template <class F>
  Handle after(std::int64_t delay, F callback) {
    return level_.after(orrery::Time(delay), callback);
  }

 private:
  orrery::Clock level_ = world().add_clock();
};

/// Gives every event a name.
class NamingWorld : public GameWorld {
 public:
  template <class F>
  Handle after(std::int64_t delay, F callback) {
    return world().after(orrery::Time(delay), callback, {.name = "burn"});
  }
};

using ClosureRoute = Hold<GameWorld>;
using ConfinedRoute = Hold<ConfinedWorld>;
using ClockRoute = Hold<LevelWorld>;
using NamedRoute = Hold<NamingWorld>;

/// A kind that unpacks two integers, packs them and schedules its successor on its own clock. A
/// derived class places the first events.
class KindHold : public Workload<GameWorld> {
 protected:
  explicit KindHold(const Delays& delays) : Workload(delays) {
    world().define_kind("burn", [this](orrery::Event& event) {
      const auto [owner, slot] = orrery::unpack_as<std::uint32_t, std::uint32_t>(event.payload());
      const Timer timer{owner, slot};
      note(timer.id());
      schedule(event.clock(), timer);
    });
  }

  orrery::Scheduler& world() { return scheduler().world(); }
  void schedule(const orrery::Clock& clock, Timer timer) {
    clock.after(orrery::Time(next_delay()),
                orrery::Kind{"burn", orrery::pack(timer.owner, timer.slot)});
  }
};

class KindRoute : public KindHold {
 public:
  KindRoute(std::uint64_t size, const Delays& delays) : KindHold(delays) {
    for (std::uint64_t id = 0; id < size; ++id) schedule(world().root(), Timer::of(id));
  }
};

/// The same events, of a `TypedKind`.
class TypedRoute : public Workload<GameWorld> {
 public:
  TypedRoute(std::uint64_t size, const Delays& delays) : Workload(delays) {
    orrery::Scheduler& world = scheduler().world();
    world.define_kind(burn_, [this](orrery::Event& event, std::uint32_t owner, std::uint32_t slot) {
      const Timer timer{owner, slot};
      note(timer.id());
      schedule(event.clock(), timer);
    });
    for (std::uint64_t id = 0; id < size; ++id) schedule(world.root(), Timer::of(id));
  }

 private:
  void schedule(const orrery::Clock& clock, Timer timer) {
    clock.after(orrery::Time(next_delay()), burn_(timer.owner, timer.slot));
  }

  orrery::TypedKind<std::uint32_t, std::uint32_t> burn_{"burn"};
};

/// The ordinary event: a kind on its owner's clock, in a zone.
class OwnedRoute : public KindHold {
 public:
  OwnedRoute(std::uint64_t size, const Delays& delays) : KindHold(delays) {
    const std::vector<orrery::Clock> owners = add_owners(world(), size);
    for (std::uint64_t id = 0; id < size; ++id) {
      const Timer timer = Timer::of(id);
      schedule(owners[timer.owner], timer);
    }
  }
};

/// Kinds on clocks beneath the root that have `entries` each.
class EqualClocks : public KindHold {
 public:
  EqualClocks(std::uint64_t clocks, std::uint64_t entries, const Delays& delays)
      : KindHold(delays) {
    orrery::Clock clock;
    for (std::uint64_t id = 0; id < clocks * entries; ++id) {
      if (id % entries == 0) clock = world().add_clock();
      schedule(clock, Timer::of(id));
    }
  }
};

/// A scheduler of the C API, with a game's other kinds defined.
class CWorld {
 public:
  CWorld() {
    for (const char* name : other_kinds) {
      define_kind(name, [](OrreryScheduler*, const OrreryEvent*, void*) {}, nullptr);
    }
  }

  OrreryScheduler* world() { return world_.get(); }
  void define_kind(const char* name, OrreryCallback handler, void* data) {
    orrery_define_kind(world(), name, handler, nullptr, data, nullptr);
  }
  void run(std::int64_t events) {
    OrreryRunOptions options{};
    options.size = sizeof options;
    options.budget = static_cast<std::size_t>(events);
    orrery_run_until(world(), ORRERY_NEVER, &options, nullptr);
  }

 private:
  std::unique_ptr<OrreryScheduler, decltype(&orrery_destroy)> world_{orrery_create(nullptr),
                                                                     orrery_destroy};
};

/// A kind whose payload is an 8-byte struct, through the C API.
class CRoute : public Workload<CWorld> {
 public:
  CRoute(std::uint64_t size, const Delays& delays) : Workload(delays) {
    scheduler().define_kind("burn", burn, this);
    const OrreryPid root = orrery_root(scheduler().world());
    for (std::uint64_t id = 0; id < size; ++id) schedule(root, Timer::of(id));
  }

 private:
  static void burn(OrreryScheduler* /*world*/, const OrreryEvent* event, void* data) {
    Timer timer;
    if (event->payload_size != sizeof timer) return;
    std::memcpy(&timer, event->payload, sizeof timer);
    CRoute& self = *static_cast<CRoute*>(data);
    self.note(timer.id());
    self.schedule(event->clock, timer);
  }

  void schedule(OrreryPid clock, Timer timer) {
    orrery_after(scheduler().world(), clock, next_delay(),
                 orrery_kind("burn", &timer, sizeof timer), nullptr, nullptr);
  }
};

}  // namespace bench
