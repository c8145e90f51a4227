#pragma once

// A program makes random operations from outside, and more from inside each of its callbacks.
//
// No call may have two arguments that roll dice or change the world, nor one that does and one that
// reads what it changes: their order is unspecified. A list in braces is evaluated in order.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/dice.h"
#include "orrery/actors.h"
#include "orrery/fingerprint.h"
#include "orrery/frame_clock.h"
#include "orrery/game_clock.h"
#include "orrery/observer.h"
#include "orrery/scheduler.h"
#include "orrery/script.h"
#include "orrery/signal.h"
#include "released/transcript.h"

namespace orrery::released {

using model::Dice;
struct Program;

/// Which closures a program may leave pending, and so whether it can be saved.
enum class Closures : std::uint8_t { none, transient, any };

/// What a seed fixes for the whole program.
struct Setting {
  Theme theme = Theme::core;
  std::uint64_t seed = 0;
  /// Most delays are a small multiple of this, so that ties are common.
  Time unit{1};
  /// The chance in 100 that a callback makes one more operation.
  int eagerness = 0;
  Closures closures = Closures::any;
  /// The most events or clocks that one operation adds, or 0 for no crowds.
  int crowd = 0;
  bool observed = false;
  std::optional<std::uint64_t> shuffle_ties{};
  /// Whether it opens with a chain that reaches the zero-delay limit.
  bool runaway = false;
  std::size_t queue_cap = 32;
  /// Whether an automatic actor may let its turn pass and fall asleep.
  bool sleepers = false;

  [[nodiscard]] bool has_actors() const { return theme >= Theme::actors; }
  [[nodiscard]] bool has_layers() const { return theme == Theme::layers; }
};

struct Frames {
  FrameClock clock;
  /// Only one whose steps cannot be overdue changes its stretch.
  bool stretches = false;
};

/// A scheduler, its layers, and the handles that the program has kept. A load may replace it.
struct World {
  explicit World(SchedulerOptions options) : scheduler(std::move(options)) {}

  Scheduler scheduler;
  std::unique_ptr<Observer> observer;
  std::unique_ptr<Fingerprint> fingerprint;
  /// These three may be stale.
  std::vector<Pid> events;
  std::vector<Pid> holders;
  std::vector<Clock> clocks;
  Signal<int> signal;
  std::vector<ScriptHandle<int>> scripts;
  std::vector<Frames> frames;
  std::unique_ptr<GameClock> game;
  Actor last_added;
  std::unique_ptr<Actors> actors;
};

/// Where an operation may be made.
enum class From : std::uint8_t {
  anywhere,
  /// It often causes an error, and the library prints one that the error handler causes.
  not_error_handler,
  outside,
};

struct Operation {
  int weight;
  void (*make)(Program&);
  From from = From::anywhere;
};
using Menu = std::vector<Operation>;

/// Gives a variable another value until the end of the scope.
template <class Value>
class Override {
 public:
  Override(Value& place, Value value)
      : place_(place), old_(std::exchange(place, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { place_ = std::move(old_); }

 private:
  Value& place_;
  Value old_;
};

struct Running {
  Pid pid;
  std::string name;
};

struct Program {
  Program(const Setting& chosen, Menu operations, std::ostream* lines);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { closing = true; }

  // program.cpp

  template <class... Values>
  void note(std::string_view topic, const Values&... values) {
    transcript.write(depth, topic, values...);
  }
  /// The body of a callback: notes the call, and makes operations from inside it.
  template <class... Values>
  void called(std::string_view topic, const Values&... values) {
    if (closing) return;
    note(topic, values..., scheduler().now());
    react();
  }
  void react();
  /// Makes one operation from outside, with fresh fuel.
  void step();
  /// True one time in `times` while there is fuel, of which it then burns one.
  bool sometimes(int times);
  /// Whether to make a call that is sure to be refused.
  bool blunders();
  void maybe_throw();
  /// Puts an empty world with the program's kinds and layers in place, and returns the old one.
  std::unique_ptr<World> replace_world();
  void destroy(std::unique_ptr<World> doomed);
  void observe();
  [[nodiscard]] Scheduler& scheduler() const { return world->scheduler; }
  [[nodiscard]] bool in_backing_event() const { return is_backing_event(running.name); }

  // choices.cpp

  /// From one to `most` units, or a little more.
  Time span(int most);
  /// Also zero, negative, distant or `never`.
  Time delay();
  /// A reading of the clock, which may be past.
  Time time_on(const Clock& clock);
  Rate rate();
  Priority priority();
  std::string name();
  std::string payload();
  /// Any living clock, or in a blunder one that has ended.
  Clock clock();
  /// A clock that may be given others beneath it.
  Clock zone();
  /// An event, mostly a pending one.
  Pid event();
  /// Without a backing event that is running.
  [[nodiscard]] std::vector<EventInfo> events_on(const Clock& clock) const;
  template <class Value>
  Value one_of(const std::vector<Value>& values) {
    return values.empty() ? Value() : values[dice.below(values.size())];
  }
  Pid remember(Pid pid) const;

  const Setting setting;
  const Menu menu;
  Dice dice;
  Transcript transcript;
  /// Tells callbacks apart.
  int last_id = 0;
  /// The operations that callbacks may still make in this step.
  int fuel = 0;
  /// The callbacks after which this step's run is stopped.
  int calls_left = 0;
  int depth = 0;
  /// While a world is destroyed, in an order that is not promised.
  bool closing = false;
  /// After a skip, `Event::elapsed` covers the skipped time, which the release left out.
  bool has_skipped = false;
  /// A paused clock that is changed keeps the time of its pause, which the release did not save.
  bool has_changed_paused_clock = false;
  bool in_error_handler = false;
  /// How often the zero-delay limit is reported is not promised.
  bool expecting_limit = false;
  int runaway_calls = 0;
  bool viewing_queue = false;
  Running running;
  /// The innermost callback's, if it was given one.
  Event* own_event = nullptr;
  /// A one-shot event that was cancelled or sought by name during its own call. Whether it can then
  /// run again is not promised, so it does not ask to.
  Pid disowned;
  /// The actor whose function is running, its command, and the actor that `on_turn` is asking.
  Actor subject;
  Pid subject_command;
  Actor asked;
  std::string saved;
  std::vector<std::string> exported;
  /// Last, since its captures use the rest.
  std::unique_ptr<World> world;
};

}  // namespace orrery::released
