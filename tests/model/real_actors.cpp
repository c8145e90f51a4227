#include "model/real_actors.h"

#include <string>
#include <string_view>

#include "orrery/bytes.h"

namespace orrery::model {
namespace {

struct Arguments {
  int command = 0;
  Time wind_up{};
  Time recovery{};
};

Arguments arguments_in(std::string_view bytes) {
  Arguments arguments;
  // Damaged bytes leave an id or a cost that the model disagrees with.
  unpack(bytes, arguments.command, arguments.wind_up, arguments.recovery).IgnoreError();
  return arguments;
}

int command_of(const Action& action) { return arguments_in(action.args()).command; }

int id_of(const Actor& actor) { return static_cast<int>(actor.id()); }

std::string command_name(IfInterrupted if_interrupted, bool watched) {
  return (watched ? "watched-" : "plain-") + std::to_string(static_cast<int>(if_interrupted));
}

void ask_for(Action& action, const Aftermath& aftermath) {
  if (aftermath.recovery) action.set_recovery(Time(*aftermath.recovery));
  if (aftermath.repeat) action.repeat();
}

}  // namespace

void RealActors::reboot() {
  actors_ = std::make_unique<Actors>(
      clocks_.scheduler(),
      ActorsOptions{.normal_speed = rules_.normal_speed,
                    .queue_cap = rules_.queue_cap,
                    .on_turn = [this](const Actor& actor) { listener_.on_turn(id_of(actor)); },
                    .on_wait = [this](const Actor& actor) { listener_.on_wait(id_of(actor)); }});
  for (const IfInterrupted policy :
       {IfInterrupted::suspend, IfInterrupted::cancel, IfInterrupted::carry_on}) {
    for (const bool watched : {false, true}) {
      actors_->define(command_name(policy, watched), definition(policy, watched));
    }
  }
}

Command RealActors::definition(IfInterrupted if_interrupted, bool watched) {
  Command command{.check_every = Time(watched ? rules_.watch_every : 0),
                  .if_interrupted = if_interrupted};
  command.wind_up = [](const Action& action) { return arguments_in(action.args()).wind_up; };
  command.recovery = [](const Action& action) { return arguments_in(action.args()).recovery; };
  command.entry_check = command.execution_check = [this](const Action& action) {
    return listener_.passes(command_of(action)) ? absl::OkStatus() : absl::AbortedError("no luck");
  };
  command.on_start = [this](const Action& action) {
    listener_.on_start(id_of(action.actor()), command_of(action));
  };
  command.effect = [this](Action& action) {
    in_effect_ = &action;
    ask_for(action,
            listener_.on_effect(id_of(action.actor()), command_of(action), action.repeats()));
    in_effect_ = nullptr;
  };
  command.on_failure = [this](Action& action, const absl::Status&) {
    ask_for(action, listener_.on_failure(id_of(action.actor()), command_of(action)));
  };
  command.on_cancel = [this](const Action& action) {
    listener_.on_cancel(id_of(action.actor()), command_of(action));
  };
  return command;
}

bool RealActors::add(int id, const ActorSpec& spec) {
  // A null zone would mean the root.
  if (!clocks_.find(spec.zone)) return false;
  const Actor actor = actors_->add(static_cast<ActorId>(id), {.speed = spec.speed,
                                                              .control = spec.control,
                                                              .zone = clocks_.find(spec.zone),
                                                              .holds = to_hold(spec.holds)});
  return clocks_.clock_pids.set(id, actor.timers().pid()) &&
         clocks_.clock_pids.set(id + 1, actor.clock().pid());
}

bool RealActors::submit(int id, int command, const CommandSpec& spec,
                        std::optional<std::size_t> position) {
  const absl::StatusOr<Pid> pid =
      find(id).submit(command_name(spec.if_interrupted, spec.watched),
                      pack(command, Time(spec.wind_up), Time(spec.recovery)), {position});
  if (pid.ok()) commands_[*pid] = command;
  return pid.ok() && command_pids.set(command, *pid);
}

std::optional<int> RealActors::interrupt(int id) {
  const Pid pid = find(id).interrupt();
  return pid ? std::optional(commands_[pid]) : std::nullopt;
}

bool RealActors::add_stages(int clock, const ClockSpec& spec) {
  const Pid pid = in_effect_->add_clock(clock_options(spec)).pid();
  stages_.set(command_of(*in_effect_), pid);
  return clocks_.clock_pids.set(clock, pid);
}

std::vector<QueueLine> RealActors::queue(int id) const {
  std::vector<QueueLine> lines;
  for (const QueueEntry& entry : find(id).queue()) {
    QueueLine& line = lines.emplace_back(QueueLine{arguments_in(entry.args).command, entry.state});
    if (!clocks_.scheduler().find_clock(stages_[line.command])) line.left = entry.left.count();
  }
  return lines;
}

std::vector<int> RealActors::waiting() const {
  std::vector<int> ids;
  for (const Actor& actor : actors_->waiting()) ids.push_back(id_of(actor));
  return ids;
}

}  // namespace orrery::model
