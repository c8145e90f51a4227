// Six seconds of a small world, on the central thread or, with --virtual, all at once.

#include <absl/strings/str_format.h>
#include <orrery/orrery.h>

#include <array>
#include <chrono>
#include <future>
#include <iostream>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace {

using namespace std::chrono_literals;

constexpr auto tick = 100ms;
constexpr auto length = 6s;
constexpr orrery::ActorId bubba_id = 0;
constexpr orrery::ActorId babs_id = 1;
constexpr orrery::ActorId wizard_id = 2;

class Tour {
 public:
  explicit Tour(orrery::Scheduler& world)
      : world_(world),
        game_(world.root(),
              {.start = {.year = 1, .month = 12, .day = 31, .hour = 23, .minute = 55}}),
        actors_(world, {.normal_speed = 10}) {
    say(game_.calendar().describe(game_.date()));
    light_the_fuse();
    start_the_race();
    call_the_wizard();
    watch_the_sky();
  }

  void say(std::string_view text) const {
    const std::chrono::duration<double> time = world_.now();
    std::cout << absl::StrFormat("%6.3f s  ", time.count()) << text << '\n' << std::flush;
  }

 private:
  void order(orrery::ActorId id, std::string_view command) {
    world_.report(actors_.find(id).submit(command).status());
  }

  // A one-shot event that starts a continuous one.
  void light_the_fuse() {
    world_.after(5 * tick, [this] {
      say("A barrel explodes and sets a cart on fire.");
      world_.every(4 * tick,
                   [this](const orrery::Event& fire) {
                     say(fire.call() < 3 ? "The cart burns." : "The fire burns out.");
                   },
                   {.count = 3});
    });
  }

  // The same command at two speeds. Bubba has a start, and Babs makes it up.
  void start_the_race() {
    actors_.define(
        "run",
        {.wind_up = 4 * tick, .effect = [this](orrery::Action& action) {
           const orrery::ActorId id = action.actor().id();
           const int stride = ++strides_[id];
           if (id == babs_id && stride > strides_[bubba_id] && !std::exchange(overtaken_, true)) {
             say(absl::StrFormat("Babs (speed 9) overtakes Bubba (speed 8) on stride %d.", stride));
           }
           if (!overtaken_) action.repeat();
         }});
    actors_.add(bubba_id, {.speed = 8});
    actors_.add(babs_id, {.speed = 9});
    order(bubba_id, "run");
    world_.after(3 * tick, [this] {
      say("Bubba has run off. Babs gives chase.");
      order(babs_id, "run");
    });
  }

  void call_the_wizard() {
    // An effect that owns a sub-queue: half as fast again as its caster, checked every three ticks.
    actors_.define("fireball",
                   {.wind_up = 2 * tick, .effect = [this](orrery::Action& action) {
                      const orrery::Clock spell =
                          action.add_clock({.rate = {3, 2}, .check_every = 3 * tick});
                      constexpr std::array stages{"sparks gather.", "a flame grows.", "it flies.",
                                                  "it bursts!"};
                      for (std::size_t stage = 1; stage <= stages.size(); ++stage) {
                        spell.after(stage * 5 * tick, [this, stage, text = stages.at(stage - 1)] {
                          say(absl::StrFormat("Fireball, stage %d of 4: %s", stage, text));
                        });
                      }
                    }});

    // The same check at entry and at execution, with time for the world to change between them.
    const auto goblin_is_here = [this](const orrery::Action& /*charge*/) {
      return goblin_here_ ? absl::OkStatus() : absl::FailedPreconditionError("the goblin is gone");
    };
    actors_.define(
        "charge",
        {.wind_up = 10 * tick,
         .entry_check = goblin_is_here,
         .execution_check = goblin_is_here,
         .on_start = [this](const orrery::Action&) { say("The wizard charges at the goblin."); },
         .effect = [this](orrery::Action&) { say("The wizard flattens the goblin."); },
         .on_failure =
             [this](orrery::Action&, const absl::Status& why) {
               say(absl::StrFormat("The charge fails, for %s. The wizard hits a wall.",
                                   why.message()));
             }});
    actors_.define(
        "dance",
        {.wind_up = 5 * tick,
         .effect = [this](orrery::Action&) { say("The wizard dances."); },
         .on_cancel = [this](const orrery::Action&) { say("The wizard types 'cancel dance'."); }});

    const orrery::Actor wizard = actors_.add(wizard_id);
    world_.at(10 * tick, [this, wizard] {
      for (const std::string_view command : {"fireball", "charge", "dance"})
        order(wizard_id, command);
      say(absl::StrFormat("The wizard queues %d commands: fireball, charge, dance.",
                          wizard.queue().size()));
    });
    world_.at(32 * tick, [this] {
      goblin_here_ = false;
      say("The goblin slips away.");
    });
    world_.at(34 * tick, [this, wizard] { world_.report(wizard.cancel("dance").status()); });
  }

  // Game time: a real second is a game minute.
  void watch_the_sky() {
    game_.clock().every(2min,
                        [this](const orrery::Event& weather) {
                          say(weather.call() == 1 ? "Clouds gather." : "It begins to snow.");
                        },
                        {.count = 2});
    game_.on(orrery::Every::day, [this] { say("The bell strikes midnight."); });
    game_.on(orrery::Every::year, [this](const orrery::Date& date) {
      say("Happy New Year! " + game_.calendar().describe(date));
    });
  }

  orrery::Scheduler& world_;
  orrery::GameClock game_;
  orrery::Actors actors_;
  std::map<orrery::ActorId, int> strides_;
  bool overtaken_ = false;
  bool goblin_here_ = true;
};

}  // namespace

int main(int argc, char** argv) {
  const bool at_once = argc == 2 && argv[1] == std::string_view("--virtual");
  if (argc > 1 && !at_once) {
    std::cerr << "usage: tour [--virtual]\n";
    return 2;
  }

  orrery::Runner runner;
  const Tour tour(runner.world());
  std::promise<void> over;
  runner.world().at(length, [&] {
    tour.say("The end.");
    over.set_value();
  });

  if (at_once) {
    runner.world().run_until(length);
  } else {
    runner.start();
    over.get_future().wait();
    runner.stop();
  }
}
