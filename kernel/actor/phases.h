#pragma once

// The states of an actor and of a command, and every way from one to another.

#include <algorithm>
#include <cstdint>
#include <initializer_list>

namespace orrery::actor {

/// What an actor is doing, in one of its lanes.
///
///                  ┌──────────────── between ◀─────────────────┐
///                  ▼                                            │
///     before_turn ◀▶ idle ─▶ starting ─▶ wind_up ─▶ acting ─▶ stages
///                              ▼
///                          held_back
enum class Phase : std::uint8_t {
  /// It has no event. Between calls, that means that it has nothing to do and takes no turns.
  idle,
  /// Its turn event ends a recovery or stun, or is due, running, or holding a clock.
  before_turn,
  /// A command has ended, and the game is being told before the next step is chosen.
  between,
  // In the rest it has a *current* command, which is the first of its queue.
  /// The start check, `on_start` or the wind-up function is running.
  starting,
  /// The command's event ends the wait that its start check asked for.
  held_back,
  /// The command's event ends the wind-up.
  wind_up,
  /// The execution check, the effect or `on_failure` is running.
  acting,
  /// The command's event is parked until its sub-queue ends.
  stages,
};

/// What has become of a command.
enum class Progress : std::uint8_t {
  /// It is not in a queue: its entry check is running, or it has ended.
  outside,
  waiting,
  /// Its first wind-up has begun. It may have been stopped since, by a stun or between repeats.
  started,
  suspended,
};

template <class State>
constexpr bool is_one_of(State state, std::initializer_list<State> states) {
  return std::ranges::find(states, state) != states.end();
}

// A current command can be stopped, which leads to `idle`, or ended, which leads to `between`.
constexpr bool may_follow(Phase from, Phase to) {
  using enum Phase;
  switch (from) {
    case idle:
      return is_one_of(to, {before_turn, starting, stages});
    case before_turn:
    case between:
      return to == idle;
    case starting:
      return is_one_of(to, {held_back, wind_up, acting, idle, between});
    case held_back:
      return is_one_of(to, {idle, between});
    case wind_up:
    case stages:
      return is_one_of(to, {acting, idle, between});
    case acting:
      return is_one_of(to, {stages, idle, between});
  }
  return false;
}

constexpr bool may_follow(Progress from, Progress to) {
  using enum Progress;
  switch (from) {
    case outside:
      return to == waiting;
    case waiting:
      return is_one_of(to, {started, outside});
    case started:
      return is_one_of(to, {suspended, outside});
    case suspended:
      return is_one_of(to, {started, outside});
  }
  return false;
}

}  // namespace orrery::actor
