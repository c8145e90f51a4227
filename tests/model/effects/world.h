#pragma once

// The model of effects and cooldowns stands apart from that of clocks and actors, which checks
// rounding and the order of ties. This one keeps to times that divide exactly, and compares what
// happens in an instant in any order.

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "orrery/command.h"
#include "orrery/effects.h"
#include "support/text.h"

namespace orrery::model::effects {

/// The targets are three actors, and then a plain clock.
inline constexpr std::size_t target_count = 4;
inline constexpr std::size_t plain_clock = target_count - 1;

struct CommandRule {
  Time wind_up{};
  Time recovery{};
  std::string tag;
  std::vector<std::size_t> cooldowns;
};

/// What a seed defines, without hooks. Each is named by `name_of` its position.
struct Rules {
  std::array<Effect, 6> effects;
  std::array<Cooldown, 2> cooldowns;
  std::array<CommandRule, 4> commands;
};

inline std::string name_of(std::size_t position) { return support::cat("n", position); }

inline constexpr std::size_t queue_cap = 4;

/// One thing that a game does to a target.
struct Operation {
  enum class Verb : std::uint8_t {
    apply,
    dispel,
    /// These two take the pid of the target's oldest effect.
    cancel,
    reschedule,
    set_speed,
    submit,
    use_cooldown,
    shorten_cooldown,
    /// Exports the target, or imports it if it is away.
    come_or_go,
    /// Saves, and loads into a new scheduler.
    reload,
    run,
  };

  Verb verb = Verb::run;
  std::size_t target = 0;
  /// Of the effect, cooldown or command.
  std::size_t position = 0;
  ApplyOptions options;
  EffectFilter filter;
  Time time{};
  int speed = 0;
};

/// What has happened, and then what there is to see. The first word of a line is its time.
using Lines = std::vector<std::string>;

inline std::string text_of(const ActiveEffect& effect) {
  return support::cat(effect.name, " from ", effect.source.value_or(9), " '", effect.payload, "' x",
                      effect.stacks, " strength ", effect.strength);
}

template <class... Pieces>
std::string line(Time time, std::size_t target, const Pieces&... pieces) {
  return support::cat(time.count(), " target ", target, ": ", pieces...);
}

}  // namespace orrery::model::effects
