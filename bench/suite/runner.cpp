// The central thread against Boost.Asio.

#include "orrery/runner.h"

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <ctime>
#include <future>
#include <thread>

#include "suite.h"

namespace bench {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using Wall = std::chrono::steady_clock;

class OrreryLoop {
 public:
  OrreryLoop() { runner_.start(); }

  template <class F>
  void post(const F& work) {
    runner_.post([work](orrery::Scheduler&) { work(); }, orrery::IfFull::wait).IgnoreError();
  }

  /// Calls `tick` with its deadline, `count` times.
  template <class F>
  void repeat(Wall::duration period, std::int64_t count, F tick) {
    // The root's time comes from a reading of the wall clock made between the post and the work.
    // The latest of many bounds from before a post is close to its origin, and never later, so
    // lateness is not understated.
    Wall::time_point origin = Wall::time_point::min();
    for (int trial = 0; trial < 200; ++trial) {
      // Posted from the runner's own thread, so no wake-up lies between the two readings.
      const auto bound = std::make_shared<std::promise<Wall::time_point>>();
      post([this, bound] {
        post([this, bound, before = Wall::now()] {
          bound->set_value(before - runner_.world().now() - 1us);
        });
      });
      origin = std::max(origin, bound->get_future().get());
    }
    post([=, this] {
      runner_.world().every(period, [=](const orrery::Event& event) { tick(origin + event.now()); },
                            {.count = count});
    });
  }

 private:
  orrery::Runner runner_;
};

class AsioLoop {
 public:
  AsioLoop() = default;
  AsioLoop(const AsioLoop&) = delete;
  AsioLoop& operator=(const AsioLoop&) = delete;
  ~AsioLoop() { busy_.reset(); }

  template <class F>
  void post(const F& work) {
    asio::post(context_, work);
  }

  template <class F>
  void repeat(Wall::duration period, std::int64_t count, F tick) {
    post([=, this] { wait(Wall::now() + period, period, count, tick); });
  }

 private:
  template <class F>
  void wait(Wall::time_point deadline, Wall::duration period, std::int64_t count, F tick) {
    timer_.expires_at(deadline);
    timer_.async_wait([=, this](const boost::system::error_code&) {
      tick(deadline);
      if (count > 1) wait(deadline + period, period, count - 1, tick);
    });
  }

  asio::io_context context_{1};
  asio::executor_work_guard<asio::io_context::executor_type> busy_{context_.get_executor()};
  asio::steady_timer timer_{context_};
  std::jthread thread_{[this] { context_.run(); }};
};

/// From the first post until the last has run.
template <class Loop>
void posts(benchmark::State& state) {
  std::int64_t done = 0;
  std::promise<void> finished;
  Loop loop;
  time_batch(state, [&](std::int64_t count) {
    const Wall::time_point start = Wall::now();
    for (std::int64_t at = 0; at < count; ++at) loop.post([&done] { ++done; });
    loop.post([&finished] { finished.set_value(); });
    finished.get_future().wait();
    state.counters["rate"] =
        static_cast<double>(done) / std::chrono::duration<double>(Wall::now() - start).count();
  });
}

template <class Loop>
void lateness(benchmark::State& state) {
  std::vector<double> late;
  std::promise<void> finished;
  Loop loop;
  time_batch(state, [&](std::int64_t count) {
    late.reserve(static_cast<std::size_t>(count));
    loop.repeat(1ms, count, [&, count](Wall::time_point deadline) {
      late.push_back(std::chrono::duration<double, std::micro>(Wall::now() - deadline).count());
      if (std::ssize(late) == count) finished.set_value();
    });
    finished.get_future().wait();
  });
  std::ranges::sort(late);
  state.counters["median_us"] = late[late.size() / 2];
  state.counters["p99_us"] = late[late.size() * 99 / 100];
}

void idle(benchmark::State& state) {
  orrery::Runner runner;
  runner.world().after(1h, [] {});
  runner.start();
  const auto thread_seconds = [&] {
    return runner
        .call([](orrery::Scheduler&) {
          std::timespec used{};
          clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
          return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
        })
        .get();
  };
  const double before = thread_seconds();
  time_batch(state, [](std::int64_t /*once*/) { std::this_thread::sleep_for(2s); });
  state.counters["cpu_us"] = 1e6 * (thread_seconds() - before);
}

}  // namespace

void add_runner_benchmarks(Effort effort) {
  const int repetitions = effort.full ? 9 : 3;
  add("posts/orrery/1", 1'000'000, repetitions, posts<OrreryLoop>);
  add("posts/asio/1", 1'000'000, repetitions, posts<AsioLoop>);
  add("lateness/orrery/1", effort.full ? 2000 : 1000, repetitions, lateness<OrreryLoop>);
  add("lateness/asio/1", effort.full ? 2000 : 1000, repetitions, lateness<AsioLoop>);
  add("idle/orrery/1", 1, 1, idle);
}

}  // namespace bench
