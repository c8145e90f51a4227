#include "orrery/network.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <set>

#include "orrery/observer.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

class Networks : public WorldTest {
 protected:
  Host& listener(const char* name, const HostOptions& options = {}) {
    return network.add_host(
        name,
        [this](Host& host) {
          host.on_message([this, &host](const Message& message) {
            heard.push_back(message.from + ">" + host.name() + message.bytes);
            times.push_back(world.now());
          });
        },
        options);
  }
  /// Which of 2,000 numbered messages come, in the order in which they do.
  std::vector<int> numbers_over(const LinkOptions& link) {
    heard.clear();
    times.clear();
    network.set_link("a", "b", link);
    for (int number = 0; number < 2000; ++number) a.send("b", std::to_string(number));
    world.run();
    std::vector<int> numbers;
    numbers.reserve(heard.size());
    for (const std::string& each : heard) numbers.push_back(std::stoi(each.substr(3)));
    return numbers;
  }

  std::vector<std::string> heard;
  RandomStreams random{world, 1};
  Network network{world, random, {.link = {.delay = 10ms}}};
  Host& a = listener("a");
  Host& b = listener("b", {.rate = {11, 10}, .start = 1h});
};

TEST_F(Networks, AHostThatWouldNeverBootIsReported) {
  listener("still", {.rate = 0});
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("at a rate of 0")));
}

TEST_F(Networks, HostsDriftAndLinksKeepTrueTime) {
  b.clock().after(11s, [&] { b.send("a", "!"); });
  world.run();
  EXPECT_THAT(heard, ElementsAre("b>a!"));
  EXPECT_THAT(times, ElementsAre(10'010ms));
  EXPECT_EQ(b.clock().now(), 1h + 11'011ms);
}

TEST_F(Networks, LinksDelayReorderLoseAndDuplicateAsTheyAreTold) {
  EXPECT_FALSE(std::ranges::is_sorted(
      numbers_over({.delay = 10ms, .jitter = 5ms, .extra = [](Random&) { return Time(1s); }})));
  EXPECT_NEAR(static_cast<double>(std::reduce(times.begin(), times.end()).count()) / 2000,
              1'015'000, 500);
  const std::vector<int> lossy = numbers_over({.jitter = 5ms, .loss = {1, 4}, .in_order = true});
  EXPECT_TRUE(std::ranges::is_sorted(lossy));
  EXPECT_NEAR(static_cast<double>(lossy.size()), 1500, 80);
  EXPECT_NEAR(static_cast<double>(numbers_over({.duplication = {1, 4}}).size()), 2500, 80);
}

TEST_F(Networks, ACutIsOneWayAndAPartitionBothAndEitherLosesWhatIsOnItsWay) {
  Host& c = listener("c");
  const auto all_send = [&] {
    heard.clear();
    for (Host* from : {&a, &b, &c}) {
      for (const char* to : {"a", "b", "c"}) {
        if (to != from->name()) from->send(to, "");
      }
    }
  };
  all_send();
  network.cut("a", "b");
  world.run();
  EXPECT_THAT(heard, ElementsAre("a>c", "b>a", "b>c", "c>a", "c>b"));
  network.heal();
  network.partition({"a"});
  all_send();
  world.run();
  EXPECT_THAT(heard, ElementsAre("b>c", "c>b"));
}

TEST_F(Networks, ACrashLeavesOnlyTheDiskEvenFromTheHostsOwnCallback) {
  std::weak_ptr<int> program;
  Host& c = network.add_host("c", [&](Host& host) {
    const auto state = std::make_shared<int>();
    program = state;
    host.disk()["boots"] += "|";
    host.clock().after(1h, say("timer"), {.on_cancel = [&](CancelReason) { log += "hook"; }});
    host.on_message([&](const Message&) {
      host.crash();
      EXPECT_FALSE(program.expired());
      host.disk()["boots"] = "too late";
      host.send("a", "too late");
    });
    return state;
  });
  for (int count = 0; count < 2; ++count) a.send("c", "");
  world.run_for(1min);
  EXPECT_TRUE(!c.up() && program.expired());
  c.restart();
  world.run_for(1s);
  EXPECT_EQ(c.disk()["boots"], "||");
  EXPECT_EQ(c.clock().now(), 61s);
  c.crash();
  EXPECT_TRUE(program.expired());
  world.run();
  EXPECT_EQ(log, "");
  EXPECT_THAT(heard, IsEmpty());
}

TEST_F(Networks, ACrashSendsNoFarewellEvenIfTheHostRestartsAtOnce) {
  Host& c = network.add_host("c", [](Host& host) {
    const auto farewell = [&host](const char* word) {
      return std::shared_ptr<void>(nullptr, [&host, word](void*) { host.send("a", word); });
    };
    host.on_message([own = farewell("handler")](const Message&) {});
    host.clock().after(1h, [own = farewell("timer")] {});
    host.send("a", "up");
    return farewell("program");
  });
  world.after(1s, [&] {
    c.crash();
    c.restart();
  });
  world.run_for(2s);
  c.crash();
  world.run();
  EXPECT_THAT(heard, ElementsAre("c>aup", "c>aup"));
}

TEST_F(Networks, HostsOutlastTheirProgramsWhenAnEventDestroysTheNetwork) {
  for (const bool crashes : {false, true}) {
    log.clear();
    auto brief = std::make_unique<Network>(world, random);
    brief->add_host("lone", [&, witness = std::make_shared<int>()](Host& host) {
      // The host keeps its boot function for as long as it lasts.
      const auto guard = [&] {
        return std::shared_ptr<void>(nullptr, [this, &host, seen = std::weak_ptr(witness)](void*) {
          log += seen.expired() ? "late " : host.name() + " ";
        });
      };
      host.clock().after(1s, [&, own = guard()] {
        if (crashes) host.crash();
        brief.reset();
      });
      return guard();
    });
    world.run();
    EXPECT_EQ(log, "lone lone ");
  }
}

TEST_F(Networks, APlannedCrashDoesNotRestartAHostThatTheTestCrashed) {
  a.crash();
  network.plan_faults({50, 0s, 1h, 0, 0, 0, 0, 1});
  world.run_for(1s);
  EXPECT_FALSE(b.up());
  b.crash();
  world.run();
  EXPECT_FALSE(a.up() || b.up());
}

TEST_F(Networks, AScriptTakesMessagesFromTheInboxUntilItsHostCrashes) {
  Host& c = network.add_host("c", [](Host& host) {
    start(host.clock(), [&host]() -> Script<> {
      while (true) {
        const Message message = co_await host.inbox().get();
        co_await 1s;
        host.send(message.from, message.bytes);
      }
    });
  });
  for (const char* word : {"1", "2", "3"}) a.send("c", word);
  world.run_for(1500ms);
  c.crash();
  c.restart();
  a.send("c", "4");
  world.run();
  EXPECT_THAT(heard, ElementsAre("c>a1", "c>a4"));
}

TEST_F(Networks, APlanHasEachSortOfFaultAndTheyAllEnd) {
  struct Notes : Observer {
    using Observer::Observer;
    void on_note(std::string_view text) override {
      all += text.starts_with("fault: ") ? std::string(text) + "\n" : "";
    }
    std::string all;
  } notes(world);
  ASSERT_TRUE(network.plan_faults({.count = 40, .within = 10s, .longest = 1s}));
  world.run_for(12s);
  EXPECT_EQ(std::ranges::count(notes.all, '\n'), 40);
  for (const char* sort : {" is cut", "a partition", " delivers twice", " stalls", " is down"})
    EXPECT_THAT(notes.all, HasSubstr(sort));
  EXPECT_EQ(numbers_over({}).size(), 2000U);
}

TEST_F(Networks, EachSortOfPlannedFaultDoesWhatItSays) {
  // So many begin at once that every link and host has one, and for over a second.
  const auto arrivals = [&](int FaultPlan::* sort) {
    FaultPlan plan{50, 0s, 1h, 0, 0, 0, 0, 0};
    plan.*sort = 1;
    network.plan_faults(plan);
    world.run_for(1s);
    times.clear();
    const Time sent = world.now();
    a.send("b", "");
    world.run();
    for (Time& time : times) time -= sent;
    return times;
  };
  for (const auto sort : {&FaultPlan::cuts, &FaultPlan::partitions, &FaultPlan::crashes})
    EXPECT_THAT(arrivals(sort), IsEmpty());
  EXPECT_THAT(arrivals(&FaultPlan::echoes), ElementsAre(10ms, 10ms));
  EXPECT_THAT(arrivals(&FaultPlan::stalls), ElementsAre(::testing::Gt(30min)));
}

TEST_F(Networks, APlannedPartitionCanSplitTheHostsInAnyWay) {
  struct Notes : Observer {
    using Observer::Observer;
    void on_note(std::string_view text) override {
      if (text.starts_with("fault: ")) sides.emplace(text.substr(0, text.find(" for ")));
    }
    std::set<std::string> sides;
  } notes(world);
  for (const char* name : {"c", "d"}) listener(name);
  network.plan_faults({.count = 400, .cuts = 0, .echoes = 0, .stalls = 0, .crashes = 0});
  world.run();
  EXPECT_EQ(notes.sides.size(), 14U);
}

TEST_F(Networks, APartitionThatWouldCutNothingIsRefused) {
  EXPECT_FALSE(network.partition({}));
  EXPECT_FALSE(network.partition({"b", "a"}));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("cut nothing"), HasSubstr("cut nothing")));
  EXPECT_TRUE(network.partition({"a", "a"}));
}

TEST_F(Networks, MistakesAreReportedAndAnEventCanDestroyIt) {
  a.send("z", "");
  EXPECT_EQ(&listener("a"), &a);
  EXPECT_FALSE(network.set_link("a", "b", {.loss = 2}));
  EXPECT_FALSE(network.partition({"a", "z"}));
  EXPECT_FALSE(network.plan_faults({.longest = 0s}));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("send: there is no host 'z'"),
                                         HasSubstr("already"), HasSubstr("from 0 to 1"),
                                         HasSubstr("no host 'z'"), HasSubstr("must be positive")));
  auto brief = std::make_unique<Network>(world, random);
  Host& lone = brief->add_host(
      "lone", [&](Host& host) { host.on_message([&](const Message&) { brief.reset(); }); });
  for (int count = 0; count < 2; ++count) lone.send("lone", "");
  world.run();
  EXPECT_EQ(brief, nullptr);
}

}  // namespace
}  // namespace orrery::test
