#pragma once

// What a random program can do to a world, which is either the kernel or the naive model.
// The program chooses every id. A call that is refused, or names what has ended, returns false.
// Of the library, only plain data comes in here: dates, a calendar's description and enumerations.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "orrery/calendar_spec.h"
#include "orrery/command.h"
#include "orrery/date.h"
#include "orrery/game_clock.h"

namespace orrery::model {

using Micros = std::int64_t;
inline constexpr Micros forever = INT64_MAX;
inline constexpr Micros one_second = 1'000'000;
inline constexpr std::int64_t endless = INT64_MAX;
inline constexpr int root_id = 0;

struct Ratio {
  int num = 1;
  int den = 1;
};

struct ClockSpec {
  Ratio rate{};
  Micros check_every = 0;
  Micros start = 0;
  bool end_when_drained = false;
};

struct EventSpec {
  Micros delay = 0;
  Priority priority = Priority::normal;
  /// Zero for a one-shot event.
  Micros period = 0;
  std::int64_t count = endless;
};

/// `Event::call()` and `Event::elapsed()`.
struct Call {
  std::int64_t number = 1;
  Micros elapsed = 0;
};

class ClockLayer {
 public:
  virtual ~ClockLayer() = default;

  virtual bool add_clock(int id, int parent, const ClockSpec& spec) = 0;
  virtual bool cancel_clock(int id) = 0;
  virtual bool set_rate(int id, Ratio rate) = 0;
  virtual bool set_paused(int id, bool paused) = 0;
  virtual bool jump(int id, Micros distance) = 0;
  virtual bool move(int id, int parent) = 0;
  /// Zero if the clock has ended.
  [[nodiscard]] virtual Micros now(int id) const = 0;

  virtual bool schedule(int id, int clock, const EventSpec& spec) = 0;
  virtual bool reschedule(int id, Micros delay, std::optional<Priority> priority) = 0;
  virtual bool set_period(int id, Micros period) = 0;
  virtual bool cancel(int id) = 0;
  virtual bool release(int id) = 0;
  [[nodiscard]] virtual std::optional<Micros> remaining(int id) const = 0;

  // These two are for the running event.
  virtual bool hold(int clock) = 0;
  [[nodiscard]] virtual Call call() const = 0;
};

struct ActorSpec {
  int speed = 0;
  Control control = Control::queued;
  int zone = root_id;
  int holds = root_id;
};

struct CommandSpec {
  Micros wind_up = 0;
  Micros recovery = 0;
  IfInterrupted if_interrupted = IfInterrupted::suspend;
  /// Whether the execution check also runs during the wind-up.
  bool watched = false;
};

struct QueueLine {
  int command = 0;
  CommandState state = CommandState::waiting;
  /// What is left of the wind-up. Empty while it has stages.
  std::optional<Micros> left{};
};

/// An actor's id is also that of its `timers()`, and the next id is that of its `clock()`.
class ActorLayer {
 public:
  virtual ~ActorLayer() = default;

  virtual bool add(int id, const ActorSpec& spec) = 0;
  virtual bool remove(int id) = 0;
  virtual bool set_speed(int id, int speed) = 0;
  virtual bool move(int id, int zone) = 0;
  virtual bool set_control(int id, Control control, int holds) = 0;
  virtual bool stun(int id, Micros duration) = 0;
  virtual bool spend(int id, Micros duration) = 0;

  virtual bool submit(int id, int command, const CommandSpec& spec,
                      std::optional<std::size_t> position) = 0;
  virtual bool cancel(int id, int command) = 0;
  virtual std::size_t clear(int id) = 0;
  virtual bool reorder(int id, int command, std::size_t position) = 0;
  virtual std::optional<int> interrupt(int id) = 0;
  virtual bool resume(int id, int command) = 0;
  /// Gives the running effect a sub-queue.
  virtual bool add_stages(int clock, const ClockSpec& spec) = 0;

  [[nodiscard]] virtual std::vector<QueueLine> queue(int id) const = 0;
  [[nodiscard]] virtual std::vector<int> waiting() const = 0;
};

struct GameSpec {
  /// It must have a week, and the start must be near its `first_weekday_year`.
  CalendarSpec calendar{};
  Date start{};
  Ratio rate{};
};

/// A game clock's id is that of its clock, and a schedule's that of its event.
class CalendarLayer {
 public:
  virtual ~CalendarLayer() = default;

  virtual void add(int id, int parent, const GameSpec& spec) = 0;
  virtual bool on(int id, int schedule, const When& when, std::optional<Priority> priority) = 0;
  virtual bool set_date(int id, const Date& date, const SetDateOptions& options) = 0;
  [[nodiscard]] virtual Date date(int id) = 0;
  [[nodiscard]] virtual int weekday(int id) = 0;
};

/// What an effect, or a failure, asks for.
struct Aftermath {
  std::optional<Micros> recovery{};
  bool repeat = false;
};

/// The game's side: every callback that a world makes.
class Listener {
 public:
  virtual ~Listener() = default;

  virtual void on_event(int id) = 0;
  virtual void on_date(int schedule, const Date& date) = 0;

  virtual void on_turn(int actor) = 0;
  virtual void on_wait(int actor) = 0;
  /// Both the entry check and the execution check.
  virtual bool passes(int command) = 0;
  virtual void on_start(int actor, int command) = 0;
  virtual Aftermath on_effect(int actor, int command, std::int64_t repeats) = 0;
  virtual Aftermath on_failure(int actor, int command) = 0;
  virtual void on_cancel(int actor, int command) = 0;
};

/// What all the actors of a world have in common.
struct ActorRules {
  int normal_speed = 100;
  std::size_t queue_cap = 32;
  /// The `check_every` of commands that are watched.
  Micros watch_every = 1;
};

class World {
 public:
  virtual ~World() = default;

  virtual ClockLayer& clocks() = 0;
  virtual ActorLayer& actors() = 0;
  virtual CalendarLayer& calendars() = 0;

  /// Returns the number of events run.
  virtual std::size_t run_until(Micros end, std::size_t budget) = 0;
  /// Comes between calls from outside, and must change nothing that a program can see.
  virtual void rest() = 0;
  /// Comes after each operation, also inside callbacks, for a world that can check itself.
  virtual void validate() {}
  [[nodiscard]] virtual Micros next_due() const = 0;
  [[nodiscard]] virtual std::size_t pending() const = 0;
};

}  // namespace orrery::model
