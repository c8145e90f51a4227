#include <array>
#include <cstdlib>
#include <new>

#include "orrery/random.h"
#include "support/world_test.h"

namespace {

std::size_t allocations = 0;

void* allocate(std::size_t size, std::size_t alignment) {
  ++allocations;
  void* const memory = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(size);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace orrery::test {
namespace {

class Allocation : public WorldTest, public ::testing::WithParamInterface<std::size_t> {
 protected:
  /// The allocations of a round, once earlier ones have reached the steady state.
  template <class Round>
  static std::size_t steady(const Round& round) {
    for (int warm_up = 0; warm_up < 3; ++warm_up) round();
    const std::size_t before = allocations;
    round();
    return allocations - before;
  }

  Time delay() { return random_.between(1, 1000) * 100ms; }

  template <std::size_t Words>
  void hold() {
    world.after(delay(), [this, load = std::array<std::uint64_t, Words>()] {
      static_cast<void>(load);
      hold<Words>();
    });
  }

  std::size_t any_position() { return random_.between<std::size_t>(0, GetParam() - 1); }

 private:
  Random random_{1};
};

TEST_P(Allocation, NoneForCapturesOfUpTo32Bytes) {
  for (std::size_t count = 0; count < GetParam(); ++count) hold<3>();
  EXPECT_EQ(steady([&] { world.run({.budget = 20'000}); }), 0U);
}

TEST_P(Allocation, OneForEachLargerCapture) {
  for (std::size_t count = 0; count < GetParam(); ++count) hold<4>();
  EXPECT_EQ(steady([&] { world.run({.budget = 20'000}); }), 20'000U);
}

TEST_P(Allocation, EndlessChurnKeepsMemoryConstant) {
  const Clock child = world.add_clock();
  std::vector<Pid> pids(GetParam());
  const auto round = [&] {
    for (int count = 0; count < 10'000; ++count) {
      world.cancel(std::exchange(pids[any_position()], world.after(delay(), [] {})));
      world.cancel(std::exchange(pids[any_position()], child.after(delay(), [] {})));
      world.reschedule(pids[any_position()], delay());
      child.set_rate({1 + count % 3, 2});
    }
  };
  EXPECT_EQ(steady(round), 0U);
}

TEST_P(Allocation, NoneForNamedContinuousEventsAndSpells) {
  for (std::size_t count = 0; count < GetParam(); ++count) {
    world.every(100s,
                [this] {
                  const Clock spell = world.add_clock({.rate = {3, 2}, .end_when_drained = true});
                  spell.after(1ms, [] {}, {.name = "a name too long to be stored inline"});
                },
                {.first = delay()});
  }
  // Pooled names trade places, so each has to grow once.
  world.run({.budget = 20'000});
  EXPECT_EQ(steady([&] { world.run({.budget = 10'000}); }), 0U);
}

INSTANTIATE_TEST_SUITE_P(Pending, Allocation, ::testing::Values(5, 100, 5000));

}  // namespace
}  // namespace orrery::test
