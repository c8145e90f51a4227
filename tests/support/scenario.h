#pragma once

#include <array>
#include <string>

#include "orrery/actors.h"
#include "orrery/bytes.h"
#include "orrery/game_clock.h"
#include "orrery/random.h"
#include "orrery/snapshot.h"

namespace orrery::test {

/// A small game that uses everything a save can hold, driven by its own random streams. Its run is
/// pinned by a fingerprint and by a saved file, so it must never change.
class Scenario {
 public:
  static constexpr ActorId hero = 0;
  static constexpr int monsters = 5;

  explicit Scenario(std::uint64_t seed, SchedulerOptions options = {})
      : world(std::move(options)),
        random(world, seed),
        game(world.root(), {.start = {1, 12, 31, 23, 40}}),
        actors(world,
               {.normal_speed = 10, .on_turn = [this](const Actor& actor) { decide(actor); }}) {
    define_kinds();
    define_commands();
  }

  /// What a new game does, and a loaded one does not.
  void populate() {
    using namespace std::chrono_literals;
    const Clock level = world.add_clock({.name = "level", .rate = {7, 5}});
    const Clock swamp = level.add_clock({.name = "swamp", .rate = {2, 3}, .check_every = 70ms});
    actors.add(hero, {.speed = 15, .control = Control::turn_based, .zone = level});
    for (ActorId id = 1; id <= monsters; ++id) {
      actors.add(id, {.speed = 5 + static_cast<int>(id) * 3,
                      .control = Control::automatic,
                      .zone = id % 2 == 0 ? level : swamp});
    }
    world.every(900ms, Kind{"mischief"}, {.priority = Priority::high, .first = 1us});
    world.after(never, Kind{"note", "parked"});
    game.on(DatePattern{.minute = 45}, Kind{"note", "chime"});
    game.on(Every::year, Kind{"note", "new year"});
  }

  /// Runs one event, or else plays the hero's turn.
  void step() {
    if (!world.step()) decide(actors.find(hero));
  }

  [[nodiscard]] std::string save() const {
    return orrery::save(world, {.data = pack(mana)}).value();
  }

  absl::Status load(std::string_view bytes) {
    const auto accept = [this](std::string_view data) { return unpack(data, mana); };
    return orrery::load(world, bytes, {.accept_data = accept}).status();
  }

  Scheduler world;
  RandomStreams random;
  GameClock game;
  Actors actors;
  int mana = 20;
  /// Everything that has happened since this object was made.
  std::string log;

 private:
  void note(std::string_view what, Pid pid) {
    log += std::to_string(world.now().count()) + " " + std::string(what) + " " +
           std::to_string(pid.value()) + " " + std::to_string(mana) + "\n";
  }

  void define_kinds() {
    world.define_kind("note", [this](Event& event) { note(event.payload(), event.pid()); });
    world.define_kind(
        "burn",
        [this](Event& event) {
          note("burn " + std::to_string(event.call()) + "/" +
                   std::to_string(event.elapsed().count()),
               event.pid());
        },
        {.on_cancel = [this](Pid pid, std::string_view, CancelReason) { note("doused", pid); }});
    world.define_kind("mischief", [this] { make_mischief(); });
  }

  void define_commands() {
    using namespace std::chrono_literals;
    const auto done = [this](Action& action) { note(action.name(), action.pid()); };
    const auto failed = [this](Action& action, const absl::Status&) {
      note("failed", action.pid());
    };
    const auto has_mana = [this](const Action&) {
      return mana >= 10 ? absl::OkStatus() : absl::FailedPreconditionError("no mana");
    };
    actors.define("hit", {.recovery = 700ms, .effect = done});
    actors.define("dig", {.wind_up = 2s, .recovery = 300ms, .effect = done});
    actors.define("rest", {.wind_up = 400ms,
                           .effect =
                               [this](Action& action) {
                                 mana += 3;
                                 if (action.repeats() < 2) action.repeat();
                               },
                           .if_interrupted = IfInterrupted::cancel});
    actors.define("fireball", {.wind_up = 1s,
                               .recovery = 500ms,
                               .execution_check = has_mana,
                               .effect =
                                   [this](Action& action) {
                                     mana -= 10;
                                     const Clock stages =
                                         action.add_clock({.rate = {3, 2}, .check_every = 300ms});
                                     for (int stage = 1; stage <= 3; ++stage)
                                       stages.after(stage * 400ms, Kind{"note", "stage"});
                                     action.actor().timers().every(
                                         650ms, Kind{"burn"},
                                         {.count = 4, .if_exists = IfExists::replace});
                                   },
                               .on_failure = failed,
                               .check_every = 300ms});
  }

  void decide(const Actor& actor) {
    Random& dice = random["decide"];
    for (const QueueEntry& entry : actor.queue()) {
      if (actor.resume(entry.pid)) return;
    }
    constexpr std::array commands{"hit", "dig", "rest", "fireball"};
    for (int count = dice.between(1, 2); count > 0; --count) {
      world.report(actor.submit(commands.at(dice.between<std::size_t>(0, 3))).status());
    }
  }

  void make_mischief() {
    using namespace std::chrono_literals;
    Random& dice = random["mischief"];
    const Actor victim = actors.find(dice.between<ActorId>(0, monsters));
    const Clock swamp = world.find_clock("swamp");
    const int roll = dice.between(0, 6);
    if (roll == 0) victim.set_speed(dice.between(3, 31));
    if (roll == 1) victim.stun(dice.exponential(500ms));
    if (roll == 2) victim.interrupt();
    if (roll == 3) victim.clear();
    if (roll == 4) victim.move_to(victim.timers().parent() == swamp ? swamp.parent() : swamp);
    if (roll == 5) static_cast<void>(swamp.paused() ? swamp.resume() : swamp.pause());
    if (roll == 6) world.after(dice.normal(1s, 1s), Kind{"note", "omen"});
  }
};

}  // namespace orrery::test
