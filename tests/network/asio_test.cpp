// Code that was written for Boost.Asio.

// Boost 1.74's Asio does not build for WebAssembly.
#ifndef __EMSCRIPTEN__

#include "orrery/asio.h"

#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>

#include "support/world_test.h"

namespace orrery::test {
namespace {

using boost::system::error_code;

class Existing : public WorldTest {
 protected:
  boost::asio::io_context io;
};

/// Uses a timer in every way that needs no real time to pass, and says what happened.
template <class Timer>
std::string exercise(boost::asio::io_context& io, const std::function<void()>& run) {
  std::string log;
  const auto say = [&log](const char* who) {
    return [&log, who, move_only = std::make_unique<int>()](error_code error) {
      log += std::string(who) + (error ? "- " : "+ ");
    };
  };
  Timer one(io, 1h);
  one.async_wait(say("a"));
  one.async_wait(say("b"));
  one.async_wait(say("c"));
  log += std::to_string(one.cancel_one());
  log += std::to_string(one.expires_after(-1s));
  one.async_wait(say("d"));
  Timer(io.get_executor(), Timer::time_point::max()).async_wait(say("e"));
  Timer moved = std::move(one);
  run();
  return log + std::to_string(moved.cancel());
}

TEST_F(Existing, TheTimerBehavesAsAsiosDoes) {
  const std::string real = exercise<boost::asio::steady_timer>(io, [&] { io.run(); });
  const AsioDriver driver(io, world.root());
  EXPECT_EQ(exercise<AsioTimer>(io, [&] { world.run(); }), real);
  EXPECT_THAT(real, HasSubstr("12a- b- c- "));
}

TEST_F(Existing, AWatchdogRunsOnAStrandInItsClocksTime) {
  const AsioDriver driver(io, world.add_clock({.rate = 2}));
  const auto strand = boost::asio::make_strand(io);
  AsioTimer watchdog(strand);
  const auto feed = [&] {
    watchdog.expires_after(1h);
    watchdog.async_wait([&](error_code error) {
      EXPECT_TRUE(strand.running_in_this_thread());
      if (error) return;
      times = {world.now(), std::chrono::floor<Time>(ChronoClock::now().time_since_epoch())};
    });
  };
  boost::asio::post(strand, feed);
  world.after(20min, [&] { boost::asio::post(strand, feed); });
  world.run();
  EXPECT_THAT(times, ElementsAre(50min, 100min));
}

TEST_F(Existing, ATimerNeedsADriverWhichDropsTheWaitsThatAreLeft) {
  EXPECT_THROW(AsioTimer{io}, std::logic_error);
  std::weak_ptr<AsioTimer> kept;
  {
    const AsioDriver driver(io, world.root());
    EXPECT_THROW(AsioDriver(io, world.root()), std::invalid_argument);
    const auto timer = std::make_shared<AsioTimer>(io, 1h);
    timer->async_wait([timer](error_code) { ADD_FAILURE(); });
    kept = timer;
  }
  EXPECT_TRUE(kept.expired());
  EXPECT_EQ(world.run().events, 0U);
}

}  // namespace
}  // namespace orrery::test

#endif
