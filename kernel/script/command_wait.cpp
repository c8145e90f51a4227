#include <utility>

#include "orrery/wait.h"

namespace orrery::detail {

/// Owned by the command's `on_done`. Destroying an `Actors` drops that without calling it, which
/// the destructor turns into an answer.
class CommandWait::Reply {
 public:
  explicit Reply(CommandWait& wait) : wait_(&wait) {}
  Reply(const Reply&) = delete;
  Reply& operator=(const Reply&) = delete;
  ~Reply() { send(Outcome::cancelled, {}); }

  void send(Outcome outcome, const absl::Status& why) {
    CommandWait* const wait = std::exchange(wait_, nullptr);
    if (wait == nullptr) return;
    wait->result_ = {outcome, why};
    wait->succeed();
  }

  /// Returns whether the answer was still to come.
  bool stop() { return std::exchange(wait_, nullptr) != nullptr; }

 private:
  CommandWait* wait_;
};

void CommandWait::begin() {
  const auto reply = std::make_shared<Reply>(*this);
  reply_ = reply;
  const auto on_done = [reply](Outcome outcome, const absl::Status& why) {
    reply->send(outcome, why);
  };
  // Whether a save may go ahead is for the script's own event to say.
  const absl::StatusOr<Pid> pid =
      actor_.submit(command_, args_, {.on_done = on_done, .transient_on_done = true});
  if (pid.ok()) {
    pid_ = *pid;
  } else {
    process().pass_turn();
    reply->send(Outcome::failed, pid.status());
  }
}

void CommandWait::withdraw() noexcept {
  const std::shared_ptr<Reply> reply = reply_.lock();
  if (reply != nullptr && reply->stop()) actor_.cancel(pid_);
}

}  // namespace orrery::detail
