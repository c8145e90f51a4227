// How a script ends. Destructors of its frames are the game's code and may do anything, so the
// outcome is always set before they run: from then on the process ignores every call.

#include <absl/container/inlined_vector.h>

#include <ranges>
#include <string>
#include <utility>

#include "orrery/detail/process.h"
#include "orrery/scheduler.h"
#include "script/fault.h"
#include "support/text.h"

namespace orrery::detail {
namespace {

std::string describe(Pid pid, std::string_view name) {
  if (name.empty()) return support::cat("script ", pid.value());
  return support::cat("script ", support::quote(name), " (pid ", pid.value(), ")");
}

absl::Status status_of(const std::exception_ptr& error, const Event& event) {
  try {
    std::rethrow_exception(error);
  } catch (...) {
    return support::exception_status(support::cat(describe(event.pid(), event.name()), " at ",
                                                  support::format_time(event.scheduler().now())));
  }
}

}  // namespace

void Process::finish(Event& event) {
  error_ = top_->error;
  try {
    if (!error_) keep_result(*top_);
  } catch (...) {
    error_ = std::current_exception();
  }
  outcome_ = error_ ? Outcome::failed : Outcome::succeeded;
  const std::shared_ptr<Fault> fault =
      error_ ? std::make_shared<Fault>(error_, clock_, status_of(error_, event)) : nullptr;
  destroy_frames();
  tell_joiners(fault);
  cancel_event();
}

void Process::join(Wait& wait) {
  if (&wait.process() == this) {
    wait.fail("a script cannot wait for itself");
    return;
  }
  joiners_.push_back(wait);
  if (outcome_) tell_joiners(error_ ? std::make_shared<Fault>(error_) : nullptr);
}

void Process::tell_joiners(const std::shared_ptr<Fault>& fault) {
  while (Wait* const wait = joiners_.pop_front()) {
    if (outcome_ == Outcome::succeeded) {
      wait->succeed();
    } else if (outcome_ == Outcome::cancelled) {
      wait->fail(support::cat("the awaited ", describe(pid_, {}), " was cancelled"));
    } else if (!wait->moot()) {
      wait->process().raise(fault);
    }
  }
}

void Process::on_event_ended() noexcept {
  running_ = false;
  // If this is the branch that scripts above it were lingering for, they go with it.
  Process* outermost = this;
  while (outermost->owner_ != nullptr && outermost->owner_->process().lingering_ != nullptr) {
    outermost = &outermost->owner_->process();
  }
  outermost->unwind();
}

void Process::end_branch() noexcept {
  leave();
  owner_ = nullptr;
  unwind();
}

void Process::abandon() {
  absl::InlinedVector<Process*, 4> unmarked{this};
  while (!unmarked.empty()) {
    Process* const branch = unmarked.back();
    unmarked.pop_back();
    if (std::exchange(branch->abandoned_, true)) continue;
    const Line<Process>& branches = branch->branches_;
    for (Process* each = branches.front(); each != nullptr; each = branches.behind(*each)) {
      unmarked.push_back(each);
    }
  }
}

// Cancels the script and its branches, which are listed first so that their depth costs no stack.
void Process::unwind() noexcept {
  if (outcome_) return;
  absl::InlinedVector<std::shared_ptr<Process>, 4> tree{share()};
  for (std::size_t at = 0; at < tree.size(); ++at) {
    const Line<Process>& branches = tree[at]->branches_;
    for (Process* each = branches.front(); each != nullptr; each = branches.behind(*each)) {
      if (each->running_ || !each->outcome_) tree.push_back(each->share());
    }
  }

  for (const auto& branch : tree) {
    if (!branch->running_) continue;
    // That branch may be using the frames above it, so they wait for the end of its event.
    for (Process* each = branch.get(); each != this;) {
      each = &each->owner_->process();
      each->lingering_ = each->share();
    }
    branch->cancel_event();
    return;
  }

  for (const auto& each : tree) each->outcome_ = Outcome::cancelled;
  for (const auto& each : std::views::reverse(tree)) {
    each->destroy_frames();
    each->tell_joiners(nullptr);
    each->cancel_event();
    each->lingering_ = nullptr;
  }
}

void Process::destroy_frames() noexcept {
  if (wait_ != nullptr) std::exchange(wait_, nullptr)->close();
  while (top_ != nullptr) std::exchange(top_, top_->caller)->coroutine.destroy();
  faults_.clear();
}

void Process::cancel_event() const {
  Scheduler* const world = clock_.scheduler();
  if (world != nullptr && pid_) world->cancel(pid_);
}

}  // namespace orrery::detail
