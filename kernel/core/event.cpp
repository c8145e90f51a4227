#include "orrery/event.h"

#include <absl/cleanup/cleanup.h>

#include <utility>

#include "core/engine.h"
#include "core/event_changes.h"
#include "support/text.h"

namespace orrery {
namespace {

const core::Extra* running_extra(const core::State& state) {
  const core::Slot* const slot = state.running.slot;
  return slot == nullptr ? nullptr : state.events.find_extra(*slot);
}

}  // namespace

Pid Event::pid() const { return engine_->running.pid(); }

Clock Event::clock() const { return engine_->handle(engine_->running.clock); }

Scheduler& Event::scheduler() const { return engine_->scheduler(); }

Time Event::now() const { return engine_->running.due; }

std::string_view Event::name() const {
  const core::Slot* const slot = engine_->running.slot;
  return slot == nullptr ? std::string_view() : engine_->name_of(*slot);
}

std::int64_t Event::call() const {
  const core::Extra* const extra = running_extra(*engine_);
  return extra == nullptr || !extra->continuous() ? 1 : extra->calls + 1;
}

Time Event::elapsed() const {
  const core::Extra* const extra = running_extra(*engine_);
  return extra == nullptr || extra->previous == never ? Time::zero() : now() - extra->previous;
}

std::int64_t Event::missed() const {
  const core::Extra* const extra = running_extra(*engine_);
  return extra == nullptr ? 0 : extra->missed;
}

std::string_view Event::payload() const {
  const core::Running& running = engine_->running;
  if (running.delegated != nullptr) return running.delegated->payload;
  return running.slot == nullptr ? std::string_view() : engine_->events.payload(*running.slot);
}

bool Event::set_payload(std::string_view payload) {
  return engine_->may_change("set_payload") && set_running_payload(*engine_, payload, std::nullopt);
}

bool Event::set_payload(const PackedKind& work) {
  return engine_->may_change("set_payload") &&
         set_running_payload(*engine_, work.view().payload, work.view().name);
}

bool Event::rearm(Duration delay) {
  return engine_->may_change("rearm") && core::rearm(*engine_, delay.time());
}

bool Event::hold(const Clock& clock) {
  if (engine_->running.slot == nullptr) {
    return engine_->refuse(absl::StatusCode::kFailedPrecondition, "hold", "no event is running");
  }
  core::ClockNode* const node = engine_->require(clock, "hold");
  return node != nullptr && engine_->may_change("hold") && core::hold(*engine_, *node);
}

bool Event::delegate(Input& work) {
  const core::KindRecord* const kind = engine_->kinds.find(work.kind);
  if (kind == nullptr) {
    return engine_->refuse(absl::StatusCode::kNotFound, "delegate",
                           "the kind " + support::quote(work.kind) + " is not defined");
  }
  Input*& delegated = engine_->running.delegated;
  const absl::Cleanup restore = [&, outer = std::exchange(delegated, &work)] { delegated = outer; };
  kind->call(*this);
  return true;
}

}  // namespace orrery
