#include "delays.h"

#include <array>
#include <chrono>

#include "orrery/random.h"

namespace bench {
namespace {

using namespace std::chrono_literals;

template <class Draw>
Delays draw_delays(const Draw& draw) {
  orrery::Random random(1);
  Delays delays(delay_count);
  for (std::uint32_t& delay : delays) {
    delay = static_cast<std::uint32_t>(orrery::Time(draw(random)).count());
  }
  return delays;
}

}  // namespace

const Delays& pulse_delays() {
  static const Delays delays =
      draw_delays([](orrery::Random& random) { return random.between(1, 1000) * 100ms; });
  return delays;
}

const Delays& spread_delays() {
  static const Delays delays =
      draw_delays([](orrery::Random& random) { return random.exponential(1s); });
  return delays;
}

const Delays& mixed_periods() {
  static const Delays periods = draw_delays([](orrery::Random& random) {
    constexpr std::array choices{100ms, 250ms, 500ms, 1000ms, 2000ms, 3000ms, 10'000ms, 75'000ms};
    return choices.at(random.between<std::size_t>(0, choices.size() - 1));
  });
  return periods;
}

}  // namespace bench
