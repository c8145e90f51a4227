#include <orrery/orrery.h>

#include <iostream>

int main() {
  using namespace std::chrono_literals;
  orrery::Scheduler world;
  const orrery::Clock spell = world.add_clock({.rate = {3, 2}});
  spell.after(3s, [&] { std::cout << "bang at " << world.now() / 1s << '\n'; });
  world.run();
  // A status crosses the library's boundary, and is printed by Abseil.
  std::cout << orrery::load(world, "junk").status().code() << '\n';
}
