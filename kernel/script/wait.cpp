#include "orrery/detail/wait.h"

#include <memory>

#include "orrery/detail/process.h"
#include "orrery/script.h"
#include "script/fault.h"

namespace orrery::detail {

Wait::~Wait() = default;

void Wait::open(Process& process, Group* group) {
  process_ = &process;
  group_ = group;
  if (stage_ != Stage::fresh) {
    fail("the wait was moved from, or has been awaited before");
    return;
  }
  stage_ = Stage::open;
  begin();
}

void Wait::close() noexcept {
  const Stage stage = std::exchange(stage_, Stage::closed);
  if (stage != Stage::open && stage != Stage::ready) return;
  leave();
  withdraw();
}

void Wait::succeed() {
  if (moot()) return;
  stage_ = Stage::ready;
  if (group_ == nullptr) {
    process_->wake();
  } else {
    group_->on_ready(*this);
  }
}

void Wait::fail(std::string_view why) {
  if (!moot()) process_->raise(std::make_shared<Fault>(std::make_exception_ptr(BrokenWait(why))));
}

bool Wait::moot() const {
  if (process_->giving_up()) return true;
  for (const Wait* wait = this; wait->group_ != nullptr; wait = wait->group_) {
    const Group& group = *wait->group_;
    if (group.stage_ == Stage::closed) return true;
    if (group.winner_ != nullptr && group.winner_ != wait) return true;
  }
  return false;
}

void Group::begin() {
  missing_ = size();
  if (missing_ == 0 && needs_ == Needs::any) fail("any() has nothing to wait for");
  if (missing_ == 0 && needs_ == Needs::all) succeed();
  for (std::size_t at = 0; at < size() && winner_ == nullptr && !moot(); ++at) {
    operand(at).open(process(), this);
  }
}

void Group::withdraw() noexcept {
  for (std::size_t at = 0; at < size(); ++at) operand(at).close();
}

void Group::abandon() {
  for (std::size_t at = 0; at < size(); ++at) operand(at).abandon();
}

void Group::on_ready(Wait& ready) {
  if (needs_ == Needs::all) {
    if (--missing_ == 0) succeed();
    return;
  }
  winner_ = &ready;
  for (std::size_t at = 0; at < size(); ++at) {
    if (&operand(at) == winner_) {
      winner_position_ = at;
    } else {
      operand(at).abandon();
    }
  }
  // Closing a loser can run any code, so it is left to the script's own event. That must come now
  // even if an `all` above this group has longer to wait.
  const std::shared_ptr<Process> script = process().share();
  script->add_decided(*this);
  succeed();
  script->wake();
}

void Group::close_losers() noexcept {
  for (std::size_t at = 0; at < size(); ++at) {
    if (at != winner_position_) operand(at).close();
  }
}

void Group::confirm() {
  for (std::size_t at = 0; at < size(); ++at) {
    if (operand(at).ready()) operand(at).confirm();
  }
}

void Timeout::begin() {
  due_ = later(process().clock().now(), delay_);
  process().add_timeout(*this);
}

}  // namespace orrery::detail
