// What effects cost: a tick beside a continuous kind on the same clock, and the commands of actors
// that have none beside those of a world without `Effects`.

#include "orrery/effects.h"

#include "commands.h"
#include "suite.h"
#include "targets.h"

namespace bench {
namespace {

constexpr orrery::Time tick_period = std::chrono::seconds(3);

/// Idle actors in zones, each of which is poisoned at a random point of the first period. An
/// operation is one tick.
template <bool AsEffect>
class Ticks : public Workload<orrery::Scheduler> {
 public:
  Ticks(std::uint64_t size, const Delays& unused) : Workload(unused) {
    orrery::Scheduler& world = scheduler();
    define_other_kinds(world);
    world.define_kind(venom_, [this](orrery::ActorId victim) { tick(victim); });
    effects_.define("venom", {.tick_every = tick_period,
                              .on_tick = [this](const orrery::ActiveEffect& venom,
                                                const orrery::Event&) { tick(venom.actor.id()); }});
    const std::vector<orrery::Clock> zones = add_zones(world);
    for (orrery::ActorId id = 0; id < size; ++id) {
      actors_.add(id, {.zone = zones[id % zone_count]});
      const auto start = static_cast<std::int64_t>(below(tick_period.count()));
      world.after(orrery::Time(start), [this, id] { poison(actors_.find(id)); });
    }
    world.run_for(tick_period - orrery::Time(1));
  }

  void run(std::int64_t ticks) {
    left_ = ticks;
    scheduler().run();
  }

 private:
  void poison(const orrery::Actor& victim) {
    if constexpr (AsEffect) {
      effects_.apply(victim, "venom").IgnoreError();
    } else {
      victim.timers().every(tick_period, venom_(victim.id()));
    }
  }
  void tick(orrery::ActorId victim) {
    note(victim);
    if (--left_ == 0) scheduler().stop();
  }

  orrery::TypedKind<orrery::ActorId> venom_{"venom"};
  orrery::Actors actors_{scheduler()};
  orrery::Effects effects_{actors_};
  std::int64_t left_ = 0;
};

class CommandsBesideEffects : public Commands {
 public:
  CommandsBesideEffects(std::uint64_t size, const Delays& unused) : Commands(size, unused) {
    effects_.define("silence", {.blocks = {"spell"}});
    effects_.apply(actors().add(size), "silence").IgnoreError();
  }

 private:
  orrery::Effects effects_{actors()};
};

}  // namespace

void add_effect_benchmarks(Effort effort) {
  for (const std::int64_t size : sizes) {
    add_workload<Ticks<false>>("tick/kind", size, pulse_delays(), effort);
    add_workload<Ticks<true>>("tick/effect", size, pulse_delays(), effort);
  }
  add_workload<CommandsBesideEffects>("command/beside_effects", 10'000, pulse_delays(), effort);
}

}  // namespace bench
