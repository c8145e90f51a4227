#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "model/real_clocks.h"
#include "model/world.h"
#include "orrery/actors.h"

namespace orrery::model {

/// `Actors` as an `ActorLayer`. A command's id and costs travel in its arguments.
class RealActors final : public ActorLayer {
 public:
  RealActors(RealClocks& clocks, Listener& listener, const ActorRules& rules)
      : clocks_(clocks), listener_(listener), rules_(rules) {}

  /// Joins the clocks' fresh scheduler.
  void reboot();

  bool add(int id, const ActorSpec& spec) override;
  bool remove(int id) override { return find(id).remove(); }
  // These five would print a complaint about a null actor, which has no error handler.
  bool set_speed(int id, int speed) override { return find(id) && find(id).set_speed(speed); }
  bool move(int id, int zone) override { return find(id) && find(id).move_to(clocks_.find(zone)); }
  bool set_control(int id, Control control, int holds) override {
    return find(id) && find(id).set_control(control, to_hold(holds));
  }
  bool stun(int id, Micros duration) override { return find(id) && find(id).stun(Time(duration)); }
  bool spend(int id, Micros duration) override {
    return find(id) && find(id).spend(Time(duration));
  }

  bool submit(int id, int command, const CommandSpec& spec,
              std::optional<std::size_t> position) override;
  bool cancel(int id, int command) override { return find(id).cancel(command_pids[command]); }
  std::size_t clear(int id) override { return find(id).clear(); }
  bool reorder(int id, int command, std::size_t position) override {
    return find(id).reorder(command_pids[command], position);
  }
  std::optional<int> interrupt(int id) override;
  bool resume(int id, int command) override { return find(id).resume(command_pids[command]); }
  bool add_stages(int clock, const ClockSpec& spec) override;

  [[nodiscard]] std::vector<QueueLine> queue(int id) const override;
  [[nodiscard]] std::vector<int> waiting() const override;

  PidTable command_pids;

 private:
  [[nodiscard]] Actor find(int id) const { return actors_->find(static_cast<ActorId>(id)); }
  [[nodiscard]] Clock to_hold(int id) const { return id == root_id ? Clock() : clocks_.find(id); }
  Command definition(IfInterrupted if_interrupted, bool watched);

  RealClocks& clocks_;
  Listener& listener_;
  ActorRules rules_;
  std::unique_ptr<Actors> actors_;
  std::map<Pid, int> commands_;
  /// The latest sub-queue of each command.
  PidTable stages_;
  Action* in_effect_ = nullptr;
};

}  // namespace orrery::model
