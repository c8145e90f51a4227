// The manual's promises about turn order, checked on random worlds with no second implementation.

#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "model/dice.h"
#include "orrery/actors.h"

namespace orrery::model {
namespace {

using namespace std::chrono_literals;

constexpr ActorId hero = 0;
constexpr ActorId brawlers = 6;

struct Move {
  ActorId actor = 0;
  Time at{};
  friend bool operator==(const Move&, const Move&) = default;
};

/// Actors whose turns often tie, and who meddle with each other in every callback.
class Brawl {
 public:
  Brawl(std::uint64_t seed, Control heros_control, Priority heros_priority)
      : dice_(seed), actors_(world_, {.on_turn = [this](const Actor& who) { take_turn(who); }}) {
    const auto meddler = [this](const Action& action) { meddle(action.actor()); };
    actors_.define("jab", {.on_start = meddler, .effect = [this](Action& jab) { land(jab); }});
    actors_.define("swing", {.wind_up = 1s, .on_start = meddler, .effect = meddler});
    actors_.define("channel", {.effect = [this](Action& action) {
                     land(action);
                     free_action_of_.reset();
                     stages_[action.actor().id()] = action.add_clock().after(2s, [] {});
                   }});
    for (ActorId id = 0; id < brawlers; ++id) {
      actors_.add(id, {.speed = dice_.pick({50, 100, 100, 200}),
                       .control = id == hero ? heros_control : Control::automatic,
                       .priority = id == hero ? heros_priority : Priority::normal});
    }
  }

  std::vector<Move> play() {
    while (const Actor awaited = actors_.next(20s)) take_turn(awaited);
    return turns_;
  }

  int free_actions = 0;

 private:
  void take_turn(const Actor& who) {
    EXPECT_EQ(effect_owed_by_, std::nullopt) << "a turn came between a turn and its effect";
    if (const std::optional<ActorId> keeper = std::exchange(free_action_of_, {})) {
      EXPECT_EQ(who.id(), keeper) << "a free action lost the turn";
      ++free_actions;
    }
    turns_.push_back({who.id(), world_.now()});
    const std::string_view command = dice_.pick({"jab", "jab", "swing", "channel"});
    if (command != "swing") effect_owed_by_ = who.id();
    EXPECT_TRUE(who.submit(command).ok());
  }

  void land(Action& action) {
    EXPECT_EQ(std::exchange(effect_owed_by_, {}), action.actor().id());
    meddle(action.actor());
    const int recovery = dice_.below(3);
    action.set_recovery(recovery * 1s);
    if (recovery == 0) free_action_of_ = action.actor().id();
  }

  void meddle(const Actor& who) {
    const Actor other = actors_.find(dice_.below(brawlers));
    if (other == who) return;
    const int roll = dice_.below(8);
    if (roll < 3) world_.cancel(stages_[other.id()]);
    if (roll == 3) other.clear();
    if (roll == 4) other.stun(1s);
    if (roll == 5) other.end_stun();
  }

  Dice dice_;
  Scheduler world_{{.on_error = [](const absl::Status& error) { ADD_FAILURE() << error; }}};
  Actors actors_;
  std::map<ActorId, Pid> stages_;
  std::vector<Move> turns_;
  std::optional<ActorId> effect_owed_by_;
  std::optional<ActorId> free_action_of_;
};

TEST(TurnPromises, AMoveIsNotPartedAndAPlayerGetsAMonstersTurns) {
  int free_actions = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const Priority priority = seed % 2 == 0 ? Priority::normal : Priority::high;
    Brawl as_monster(seed, Control::automatic, priority);
    EXPECT_TRUE(as_monster.play() == Brawl(seed, Control::turn_based, priority).play());
    free_actions += as_monster.free_actions;
  }
  EXPECT_GT(free_actions, 1000);
}

TEST(TurnPromises, TurnsFallExactlyAndTiesGoByPriorityThenByAge) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Scheduler world;
    std::map<ActorId, Time> spent;
    // When it is due, whether it lacks the ties, and when it was scheduled.
    using Rank = std::tuple<Time, bool, std::uint64_t>;
    std::map<ActorId, Rank> coming;
    std::uint64_t scheduled = 0;
    const auto take_turn = [&](const Actor& who) {
      const Rank own = coming.at(who.id());
      EXPECT_EQ(std::get<Time>(own), world.now());
      for (const auto& [id, rank] : coming) EXPECT_LE(own, rank) << id << " should be first";
      const Time cost = (1 + dice.below(3)) * 1s;
      const Time total = spent[who.id()] += cost;
      const Time due((total.count() * 100 + who.speed() - 1) / who.speed());
      coming[who.id()] = {due, who.id() != hero, ++scheduled};
      who.spend(cost);
    };
    Actors actors(world, {.on_turn = take_turn});
    for (ActorId id = brawlers; id-- > 0;) {
      coming[id] = {0s, id != hero, ++scheduled};
      actors.add(id, {.speed = dice.pick({50, 70, 100, 100, 200}),
                      .control = Control::automatic,
                      .priority = id == hero ? Priority::high : Priority::normal});
    }
    EXPECT_GT(world.run_for(30s).events, 30U);
  }
}

}  // namespace
}  // namespace orrery::model
