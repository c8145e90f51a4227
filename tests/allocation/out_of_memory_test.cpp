// Each allocation of a call fails in turn. The world must then be the same as one in which the call
// was never made, if it threw, or else as one in which nothing failed.

#include <array>
#include <functional>
#include <new>
#include <span>

#include "allocation/heap.h"
#include "core/port.h"
#include "queue/queue.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

constexpr std::size_t largest_tournament = queue::Queue::most_in_tournament;
constexpr std::string_view long_text = "more bytes than an event or a string has room for";

/// A root with a clock beneath it and another beneath that, one of which has a crowd of events.
/// All that happens goes into a digest, which takes no memory.
class Scene {
 public:
  Scene(std::size_t crowd, std::size_t depth) {
    world.set_error_handler([this](const absl::Status&) { ++errors; });
    world.define_kind("plain", work());
    world.define_kind(
        typed, [this](const std::string& text) { mix(text.size()); },
        {.on_end = [this](const Ending& ending, const std::string&) { told(ending); }});
    world.define_kind("hooked", work(), {.on_end = hook()});
    const Clock home = std::array{world.root(), zone, owner}.at(depth);
    for (std::size_t count = 0; count < crowd; ++count) {
      const Time delay = 10s + static_cast<int>(count * 7 % 1000) * 1ms;
      victim = home.after(delay, Kind{count % 500 == 0 ? "hooked" : "plain"});
    }
  }

  void mix(std::uint64_t value) { digest_ = (digest_ ^ value) * 0x100000001B3U; }
  std::function<void(Event&)> work() {
    return [this](Event& event) {
      mix(event.pid().value());
      mix(event.payload().size());
      mix(static_cast<std::uint64_t>(world.now().count()));
    };
  }
  EndHook hook() {
    return [this](const Ending& ending) { told(ending); };
  }

  /// Sums up what is pending, the pids and sequence numbers to come, and a run to the end.
  std::uint64_t finish() {
    mix(world.pending());
    mix(world.root().find("hooked").value());
    for (int count = 0; count < 3; ++count) {
      const Pid pid = world.add_clock().after(10s, Kind{"plain"});
      const EventInfo info = world.info(pid).value_or(EventInfo());
      for (const std::uint64_t each : {pid.value(), info.clock.value(), info.sequence}) mix(each);
    }
    world.run();
    EXPECT_EQ(world.pending(), 0U);
    return digest_;
  }

  const TypedKind<std::string> typed{"typed"};
  std::size_t errors = 0;
  Scheduler world;
  Clock zone = world.add_clock({.rate = {3, 2}});
  Clock owner = zone.add_clock();
  /// The last of the crowd.
  Pid victim;

 private:
  void told(const Ending& ending) {
    mix(ending.pid.value());
    mix(ending.reason ? 1U + static_cast<unsigned>(*ending.reason) : 0U);
  }

  std::uint64_t digest_ = 1;
};

struct Call {
  const char* name;
  void (*make)(Scene&);
};

struct Attempt {
  std::size_t allocations = 0;
  bool threw = false;
  std::uint64_t digest = 0;
};

/// The allocations of the call from `first` to `last` fail.
Attempt attempt(Scene scene, const Call& call, std::size_t first, std::size_t last) {
  Attempt result;
  heap() = {.first_to_fail = first, .last_to_fail = last};
  try {
    call.make(scene);
  } catch (const std::bad_alloc&) {
    result.threw = true;
  }
  result.allocations = std::exchange(heap(), {}).allocations;
  EXPECT_EQ(core::port::validate(scene.world), absl::OkStatus());
  result.digest = scene.finish();
  EXPECT_EQ(scene.errors, 0U);
  return result;
}

/// Each allocation fails alone, and in a small world also with all that follow it. Returns how many
/// there were.
std::size_t fail_each(std::span<const Call> calls, std::size_t crowd, std::size_t depth) {
  const std::uint64_t untouched = Scene(crowd, depth).finish();
  std::size_t total = 0;
  for (const Call& call : calls) {
    const Attempt whole = attempt(Scene(crowd, depth), call, SIZE_MAX, SIZE_MAX);
    total += whole.allocations;
    for (std::size_t first = 0; first < whole.allocations; ++first) {
      for (const std::size_t last : {first, SIZE_MAX}) {
        SCOPED_TRACE(::testing::Message() << call.name << " beside " << crowd << " at depth "
                                          << depth << ", failing " << first << " to " << last);
        const Attempt failed = attempt(Scene(crowd, depth), call, first, last);
        EXPECT_EQ(failed.digest, failed.threw ? untouched : whole.digest);
        if (crowd >= largest_tournament) break;
      }
    }
  }
  return total;
}

/// A queue grows at 1, 4 and 20 entries, the last of them indexes names, and 127 fill a page of
/// slots.
void fail_each_in_small_worlds(std::span<const Call> calls) {
  std::size_t total = 0;
  for (const std::size_t crowd : {1U, 4U, 20U, 127U}) {
    for (std::size_t depth = 0; depth < 3; ++depth) {
      if (crowd < 127 || depth == 2) total += fail_each(calls, crowd, depth);
    }
  }
  EXPECT_GT(total, 0U);
}

template <IfExists Choice>
void beside_namesakes(Scene& s) {
  s.owner.after(1s, Kind{"plain", long_text}, {.name = "hooked", .if_exists = Choice});
}

TEST(OutOfMemory, InScheduling) {
  fail_each_in_small_worlds(std::to_array<Call>({
      {"a closure", [](Scene& s) { s.world.after(1s, [&s] { s.mix(1); }); }},
      {"a large closure",
       [](Scene& s) {
         s.owner.after(1s, [&s, text = std::string(long_text)] { s.mix(text.size()); });
       }},
      {"a kind", [](Scene& s) { s.owner.after(1s, Kind{"plain", "short"}); }},
      {"a typed kind", [](Scene& s) { s.zone.at(1s, s.typed(std::string(long_text))); }},
      {"every option",
       [](Scene& s) {
         s.owner.every(1s, Kind{"hooked", long_text},
                       {.name = long_text,
                        .count = 2,
                        .on_cancel = [&s, text = long_text](CancelReason) { s.mix(text.size()); },
                        .on_end = s.hook()});
       }},
  }));
}

TEST(OutOfMemory, InSchedulingBesideNamesakes) {
  fail_each_in_small_worlds(std::to_array<Call>({
      {"replace", beside_namesakes<IfExists::replace>},
      {"extend", beside_namesakes<IfExists::extend>},
      {"keep", beside_namesakes<IfExists::keep>},
  }));
}

TEST(OutOfMemory, InChangingAndCancelling) {
  fail_each_in_small_worlds(std::to_array<Call>({
      {"reschedule", [](Scene& s) { s.world.reschedule(s.victim, 1s); }},
      {"set_payload", [](Scene& s) { s.world.set_payload(s.victim, long_text); }},
      {"cancel", [](Scene& s) { s.world.cancel(s.victim); }},
      {"cancel a clock", [](Scene& s) { s.world.cancel(s.zone.pid()); }},
      {"cancel by name", [](Scene& s) { s.owner.cancel("plain"); }},
      {"remove_kind", [](Scene& s) { s.world.remove_kind("hooked"); }},
      {"move_to", [](Scene& s) { s.owner.move_to(s.world.root()); }},
  }));
}

TEST(OutOfMemory, InAddingAClock) {
  fail_each_in_small_worlds(std::to_array<Call>({
      {"a bare one", [](Scene& s) { s.zone.add_clock(); }},
      {"every option",
       [](Scene& s) {
         s.zone.add_clock({.name = long_text,
                           .check_every = 1s,
                           .kind = {"hooked", long_text},
                           .on_end = s.hook()});
       }},
  }));
}

/// For a series of calls: one that throws is made again with memory to spare.
template <class Function>
void insist(Scene& s, const Function& function) {
  try {
    function();
  } catch (const std::bad_alloc&) {
    heap().last_to_fail = 0;
    EXPECT_EQ(core::port::validate(s.world), absl::OkStatus());
    function();
  }
}

void run_with_callbacks_that_schedule(Scene& s) {
  const auto spawn = [&s](Event& event) {
    insist(s, [&] { event.clock().after(0s, Kind{"hooked", long_text}); });
    insist(s, [&] { s.zone.after(20s, Kind{"plain"}); });
    if (event.now() < 2s) insist(s, [&] { event.rearm(1s); });
  };
  Clock spell;
  insist(s, [&] { spell = s.owner.add_clock({.end_when_drained = true, .on_end = s.hook()}); });
  insist(s, [&] { spell.after(1s, spawn); });
  insist(s, [&] { s.owner.after(1s, spawn); });
  insist(s, [&] { s.world.run_until(9s); });
}

void run_with_repeats(Scene& s) {
  insist(s, [&] { s.owner.every(1s, s.work(), {.count = 6, .on_end = s.hook()}); });
  insist(s, [&] { s.world.run_until(9s); });
}

TEST(OutOfMemory, InARun) {
  fail_each_in_small_worlds(std::to_array<Call>({
      {"callbacks that schedule", run_with_callbacks_that_schedule},
      {"repeats", run_with_repeats},
      {"the crowd", [](Scene& s) { insist(s, [&] { s.world.run(); }); }},
  }));
}

TEST(OutOfMemory, AsAQueueBecomesAWheel) {
  // On the root it is an offer that does not fit.
  const auto calls =
      std::to_array<Call>({{"after", [](Scene& s) { s.owner.after(1s, s.work()); }}});
  EXPECT_GT(fail_each(calls, largest_tournament, 0), 0U);
  EXPECT_GT(fail_each(calls, largest_tournament, 2), 0U);
}

TEST(OutOfMemory, InAWheel) {
  const auto calls = std::to_array<Call>({
      {"changes that fill new buckets",
       [](Scene& s) {
         for (int count = 1; count < 200; ++count) {
           insist(s, [&] { s.world.reschedule(s.victim, count * 1h); });
           insist(s, [&] { s.owner.after(count * 1ms, Kind{"plain"}); });
         }
         insist(s, [&] { s.world.cancel(s.victim); });
       }},
      {"cancel a clock", [](Scene& s) { s.world.cancel(s.zone.pid()); }},
      {"run", [](Scene& s) { insist(s, [&] { s.world.run(); }); }},
  });
  EXPECT_GT(fail_each(calls, largest_tournament + 1, 0), 0U);
  EXPECT_GT(fail_each(calls, largest_tournament + 1, 2), 0U);
}

}  // namespace
}  // namespace orrery::test
