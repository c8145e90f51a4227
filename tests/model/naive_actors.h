#pragma once

#include <list>
#include <map>
#include <optional>
#include <vector>

#include "model/naive_clocks.h"
#include "model/world.h"

namespace orrery::model {

/// docs/actors.md on the naive clocks. An actor is always in one phase, and has at most one event
/// that ends it. Its events have negative ids, so that they differ from the program's.
class NaiveActors final : public ActorLayer {
 public:
  NaiveActors(NaiveClocks& clocks, Listener& listener, const ActorRules& rules)
      : clocks_(clocks), listener_(listener), rules_(rules) {}

  bool add(int id, const ActorSpec& spec) override;
  bool remove(int id) override;
  bool set_speed(int id, int speed) override;
  bool move(int id, int zone) override;
  bool set_control(int id, Control control, int holds) override;
  bool stun(int id, Micros duration) override;
  bool spend(int id, Micros duration) override;

  bool submit(int id, int command, const CommandSpec& spec,
              std::optional<std::size_t> position) override;
  bool cancel(int id, int command) override;
  std::size_t clear(int id) override;
  bool reorder(int id, int command, std::size_t position) override;
  std::optional<int> interrupt(int id) override;
  bool resume(int id, int command) override;
  bool add_stages(int clock, const ClockSpec& spec) override;

  [[nodiscard]] std::vector<QueueLine> queue(int id) const override;
  [[nodiscard]] std::vector<int> waiting() const override;

  /// The commands that have no event here, each of which the kernel counts as pending.
  [[nodiscard]] std::size_t parked() const;

 private:
  /// In the last three, the command is the first of the queue.
  enum class Phase : std::uint8_t { idle, before_turn, wind_up, effect, stages };

  struct Job {
    int id = 0;
    CommandSpec spec;
    Micros wind_up_left = 0;
    std::int64_t repeats = 0;
    bool started = false;
    bool suspended = false;
    bool cancelled_in_effect = false;
    std::optional<int> stages{};
    /// What its effect has decided for the end of this round.
    Micros recovery = 0;
    bool again = false;
  };
  struct Body {
    int id = 0;
    int clock = 0;
    Control control = Control::queued;
    int holds = root_id;
    Phase phase = Phase::idle;
    /// The end of the wind-up, or the turn.
    int event = 0;
    std::optional<int> watch{};
    Micros ready_at = 0;
    std::uint64_t waiting_since = 0;
    std::list<Job> queue{};

    [[nodiscard]] bool busy() const { return phase >= Phase::wind_up; }
    [[nodiscard]] bool busy_with(const Job& job) const { return busy() && &job == &queue.front(); }
    Job* job(int command);
    Job* next_job();
    Job* in_progress();
    void place(const Job& job, std::size_t position);
  };

  // naive_actors.cpp: what the game asks.
  [[nodiscard]] bool alive(const Body& body) const { return clocks_.has_clock(body.clock); }
  Body* living(int id);
  void delay_until(Body& body, Micros time);

  // naive_commands.cpp: what an actor does by itself. A step that `carries_on` a move, and takes no
  // time, has the highest priority, unless it is in the middle of another actor's move.
  [[nodiscard]] Priority priority(const Body& body, bool carries_on) const;
  std::function<void()> as_move(Body& body, void (NaiveActors::*step)(Body&));
  void go_on(Body& body, bool carries_on);
  void await_turn(Body& body, Micros time, bool carries_on);
  void take_turn(Body& body);
  void begin(Body& body, Job& job, bool carries_on);
  void stop_wind_up(Body& body);
  void halt(Body& body);
  void watch(Body& body);
  void execute(Body& body);
  void stages_ended(Body& body, int stages, bool drained);
  void end_round(Body& body, Job& job);
  void drop(Body& body, Job& job);

  NaiveClocks& clocks_;
  Listener& listener_;
  ActorRules rules_;
  /// The dead stay until no callback can be using them.
  std::map<int, Body> bodies_;
  Body* in_callback_ = nullptr;
  /// Whose event is running.
  Body* moving_ = nullptr;
  int last_event_ = 0;
  std::uint64_t waits_ = 0;
};

}  // namespace orrery::model
