// Runs the models that simpy_twins.py also has, and prints for each run its name, the numbers that
// it drew in advance, and its timeline.

#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string_view>
#include <utility>
#include <vector>

#include "orrery/level.h"
#include "orrery/random.h"
#include "orrery/resource.h"
#include "orrery/scheduler.h"
#include "orrery/script.h"
#include "orrery/signal.h"
#include "orrery/store.h"
#include "orrery/wait.h"

namespace {

using orrery::Script;
using orrery::Time;

constexpr int rows = 40;
constexpr int columns = 12;

class Run {
 public:
  Run(std::string_view model, std::uint64_t seed) {
    orrery::Random random(seed, model);
    std::cout << "run " << model << ' ' << seed << "\ndraws";
    for (int& number : draws_) std::cout << ' ' << (number = random.between(0, 999));
    std::cout << '\n';
  }

  /// A number from 0 to `most` that depends on nothing but its place in the table.
  [[nodiscard]] int draw(int row, int column, int most) const {
    const int place = row * columns + column;
    return draws_.at(static_cast<std::size_t>(place)) % (most + 1);
  }

  void note(std::string_view what, std::int64_t number) const {
    std::cout << world.now().count() << ' ' << what << ' ' << number << '\n';
  }

  template <class T>
  orrery::ScriptHandle<T> start(Script<T> script) {
    return orrery::start(world.root(), std::move(script));
  }

  orrery::Scheduler world;

 private:
  std::array<int, std::size_t{rows} * columns> draws_{};
};

Script<> sleeper(Run& run, int id) {
  for (int round = 0; round < columns; ++round) {
    co_await Time(run.draw(id, round, 3));
    run.note("wakes", id);
  }
}

Script<> sleepers(Run& run) {
  for (int id = 0; id < rows; ++id) run.start(sleeper(run, id));
  co_return;
}

// Patience runs out at odd times and all else happens at even ones.
Script<> customer(Run& run, orrery::Resource& tellers, int id) {
  const auto turn = co_await orrery::any(tellers.acquire(), Time(2 * run.draw(id, 1, 6) + 1));
  run.note(turn.index() == 0 ? "served" : "gives-up", id);
  if (turn.index() == 0) co_await Time(2 * run.draw(id, 2, 9) + 2);
}

Script<> bank(Run& run) {
  orrery::Resource tellers({.capacity = 2});
  std::vector<orrery::ScriptHandle<>> customers;
  for (int id = 0; id < rows; ++id) {
    co_await Time(2 * run.draw(id, 0, 3));
    customers.push_back(run.start(customer(run, tellers, id)));
  }
  co_await orrery::all(std::move(customers));
  run.note("closes", 0);
}

// Patients arrive at odd times and the healer finishes at even ones.
Script<> patient(Run& run, orrery::Resource& healer, int id) {
  co_await Time(2 * run.draw(id, 0, 60) + 1);
  const orrery::Lease lease = co_await healer.acquire({.priority = run.draw(id, 1, 2)});
  run.note("healed", id);
  co_await Time(2 * run.draw(id, 2, 4) + 2 - run.world.now().count() % 2);
}

Script<> temple(Run& run) {
  orrery::Resource healer;
  std::vector<Script<>> patients;
  patients.reserve(rows);
  for (int id = 0; id < rows; ++id) patients.push_back(patient(run, healer, id));
  co_await orrery::all(std::move(patients));
}

Script<> miner(Run& run, orrery::Store<int>& cart) {
  for (int ore = 0; ore < rows; ++ore) {
    co_await Time(run.draw(ore, 0, 4));
    co_await cart.put(ore);
    run.note("mined", ore);
  }
}

Script<> stoker(Run& run, orrery::Level& coal) {
  for (int load = 0; load < rows; ++load) {
    co_await Time(run.draw(load, 1, 5));
    co_await coal.put(3);
    run.note("stoked", load);
  }
}

Script<> smith(Run& run, orrery::Store<int>& cart, orrery::Level& coal) {
  for (int job = 0; job < rows / 2; ++job) {
    const int ore = co_await cart.get();
    co_await coal.get(ore % 2 == 0 ? 1 : 5);
    run.note("forges", ore);
    co_await Time(run.draw(ore, 2, 9));
  }
}

Script<> forge(Run& run) {
  orrery::Store<int> cart({.capacity = 2});
  orrery::Level coal({.capacity = 9, .amount = 4});
  co_await orrery::all(miner(run, cart), stoker(run, coal), smith(run, cart, coal),
                       smith(run, cart, coal));
  run.note("coal-left", coal.amount());
}

Script<int> scribe(Run& run, int id) {
  int disturbed = 0;
  for (Time left(20 + run.draw(id, 0, 20)); left > Time::zero();) {
    const Time began = run.world.now();
    try {
      co_await left;
    } catch (const orrery::Interrupted& interrupt) {
      run.note(interrupt.reason(), id);
      disturbed += 1;
    }
    left -= run.world.now() - began;
  }
  co_return disturbed;
}

Script<> library(Run& run) {
  for (int id = 0; id < rows; ++id) {
    const orrery::ScriptHandle<int> worker = run.start(scribe(run, id));
    for (int visit = 1; visit < 4; ++visit) {
      co_await Time(1 + run.draw(id, visit, 5));
      worker.interrupt(run.draw(id, visit + 4, 1) == 0 ? "cough" : "question");
    }
    const int disturbed = co_await worker;
    run.note("copied", disturbed);
  }
}

// The horn sounds at odd times, and naps end at even ones.
Script<> guard(Run& run, const orrery::Signal<int>& horn, int id) {
  for (int round = 0; round < columns; ++round) {
    const auto woken = co_await orrery::any(horn, Time(2 * run.draw(id, round, 5) + 2));
    if (woken.index() == 1) continue;
    run.note("hears", 100 * id + std::get<0>(woken));
    co_await Time(1);
  }
  run.note("relieved", id);
}

Script<> watch(Run& run) {
  orrery::Signal<int> horn;
  std::vector<orrery::ScriptHandle<>> guards;
  for (int id = 1; id < 9; ++id) guards.push_back(run.start(guard(run, horn, id)));
  co_await Time(1);
  for (int blast = 0; blast < columns; ++blast) {
    co_await Time(2 * run.draw(0, blast, 5) + 2);
    horn.emit(blast);
  }
  co_await orrery::all(std::move(guards));
}

}  // namespace

int main() {
  using Model = std::pair<std::string_view, Script<> (*)(Run&)>;
  const std::array<Model, 6> models{Model{"sleepers", sleepers}, Model{"bank", bank},
                                    Model{"temple", temple},     Model{"forge", forge},
                                    Model{"library", library},   Model{"watch", watch}};
  std::size_t errors = 0;
  for (const auto& [name, model] : models) {
    for (std::uint64_t seed = 0; seed < 25; ++seed) {
      Run run(name, seed);
      run.start(model(run));
      errors += run.world.run().errors;
    }
  }
  return errors == 0 ? 0 : 1;
}
