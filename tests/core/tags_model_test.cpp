// Calls by tag against a scan of every event, under random changes to the tree.

#include <algorithm>
#include <array>

#include "orrery/random.h"
#include "orrery/snapshot.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

class TagsAgainstAScan : public WorldTest, public ::testing::WithParamInterface<int> {
 protected:
  static std::vector<Clock> subtree_of(const Clock& top) {
    std::vector<Clock> clocks{top};
    for (std::size_t at = 0; at < clocks.size(); ++at) {
      for (const Clock& child : clocks[at].children()) clocks.push_back(child);
    }
    return clocks;
  }

  static std::vector<Pid> scan(const Clock& top, const std::string& tag, Reach reach) {
    std::vector<Pid> pids;
    for (const Clock& clock : reach == Reach::own ? std::vector{top} : subtree_of(top)) {
      for (const EventInfo& event : clock.events()) {
        if (std::ranges::count(event.tags, tag) > 0) pids.push_back(event.pid);
      }
    }
    std::ranges::sort(pids);
    return pids;
  }

  Clock any_clock() {
    const std::vector<Clock> clocks = subtree_of(world.root());
    return clocks[random.between<std::size_t>(0, clocks.size() - 1)];
  }
  std::string any_tag() { return {static_cast<char>(random.between('a', 'd'))}; }
  Reach any_reach() { return random.chance(1, 3) ? Reach::own : Reach::subtree; }
  Time any_delay() { return random.between(1, 40) * 1s; }

  void change_the_tree(const Clock& clock) {
    const Clock other = any_clock();
    const std::vector<Clock> beneath = subtree_of(clock);
    const std::size_t choice = random.weighted({6, 6, 1, 2, 1}).value();
    if (choice == 0 || !clock.parent()) {
      clock.add_clock({.rate = {random.between(1, 3), 2}, .end_when_drained = random.chance(1, 4)});
    } else if (choice == 1 && std::ranges::count(beneath, other) == 0) {
      clock.move_to(other);
    } else if (choice == 2) {
      world.cancel(clock.pid());
    } else if (choice == 3) {
      clock.paused() ? clock.resume() : clock.pause();
    } else if (choice == 4 && beneath.size() < 4) {
      EXPECT_TRUE(import_clock(other, export_clock(clock).value()).ok());
    }
  }

  void change_a_group(const Clock& clock) {
    const std::string tag = any_tag();
    const Reach reach = any_reach();
    const std::vector<Pid> group = scan(clock, tag, reach);
    if (random.chance(1, 2)) {
      EXPECT_EQ(clock.delay_tagged(tag, any_delay(), reach), group.size());
      return;
    }
    const std::size_t pending = world.pending();
    EXPECT_EQ(clock.cancel_tagged(tag, reach), group.size());
    EXPECT_EQ(world.pending(), pending - group.size());
    for (const Pid pid : group) EXPECT_FALSE(world.remaining(pid));
  }

  void change_something() {
    const Clock clock = any_clock();
    switch (random.weighted({10, 4, 10, 2, 2, 2, 1}).value()) {
      case 0:
        clock.after(any_delay(), Kind{"job"}, {.tags = {any_tag(), any_tag()}});
        break;
      case 1:
        clock.every(any_delay(), Kind{"job"}, {.count = 3, .tags = {any_tag()}});
        break;
      case 2:
        change_the_tree(clock);
        break;
      case 3:
        change_a_group(clock);
        break;
      case 4:
        world.cancel(clock.find("job"));
        break;
      case 5:
        world.run_for(3s);
        break;
      default:
        EXPECT_TRUE(load(world, save(world).value()).ok());
    }
  }

  Random random{static_cast<std::uint64_t>(GetParam())};
};

TEST_P(TagsAgainstAScan, FindTheSameEventsEarliestFirst) {
  world.define_kind("job", [] {});
  std::size_t matches = 0;
  for (int step = 0; step < 250; ++step) {
    change_something();
    const Clock clock = random.chance(1, 2) ? world.root() : any_clock();
    const std::string tag = any_tag();
    const Reach reach = any_reach();
    std::vector<Pid> found = clock.tagged(tag, reach);
    const auto due = [&](Pid pid) {
      const EventInfo event = world.info(pid).value();
      return world.find_clock(event.clock).due_on(event.due, clock);
    };
    ASSERT_TRUE(std::ranges::is_sorted(found, {}, due)) << "step " << step;
    std::ranges::sort(found);
    ASSERT_EQ(found, scan(clock, tag, reach)) << "step " << step;
    matches += found.size();
  }
  EXPECT_GT(matches, 100U);
}

INSTANTIATE_TEST_SUITE_P(Seeds, TagsAgainstAScan, ::testing::Range(0, 6));

}  // namespace
}  // namespace orrery::test
