#include "orrery/event.h"

#include <absl/cleanup/cleanup.h>

#include "core/engine.h"
#include "support/text.h"

namespace orrery {
namespace {

bool continuous(const core::EventStore& events, const core::Slot* slot) {
  return slot != nullptr && slot->has_extra() && events.extra(*slot).facts.period != Time::zero();
}

}  // namespace

Pid Event::pid() const { return engine_->running_.pid(); }

Clock Event::clock() const { return engine_->handle(engine_->running_.clock); }

Scheduler& Event::scheduler() const { return engine_->scheduler(); }

Time Event::now() const { return engine_->running_.due; }

std::string_view Event::name() const {
  const core::Slot* const slot = engine_->running_.slot;
  return slot == nullptr ? std::string_view() : engine_->name_of(*slot);
}

std::int64_t Event::call() const {
  const core::Slot* const slot = engine_->running_.slot;
  return continuous(engine_->events_, slot) ? engine_->events_.progress(*slot).calls + 1 : 1;
}

Time Event::elapsed() const {
  const core::Slot* const slot = engine_->running_.slot;
  if (!continuous(engine_->events_, slot)) return Time::zero();
  return now() - engine_->events_.progress(*slot).previous;
}

std::string_view Event::payload() const {
  if (delegated_ != nullptr) return delegated_->payload;
  const core::Slot* const slot = engine_->running_.slot;
  if (slot == nullptr || !slot->has_extra()) return {};
  return engine_->events_.extra(*slot).payload;
}

bool Event::set_payload(std::string_view payload) {
  const core::Slot* const slot = engine_->running_.slot;
  core::Extra* const extra =
      slot != nullptr && slot->has_extra() ? &engine_->events_.extra(*slot) : nullptr;
  if (delegated_ == nullptr && (extra == nullptr || extra->facts.kind == core::no_index)) {
    return engine_->refuse(absl::StatusCode::kFailedPrecondition, "set_payload",
                           "only an event of a kind has a payload");
  }
  if (payload.size() > max_payload_bytes) {
    return engine_->refuse(absl::StatusCode::kInvalidArgument, "set_payload",
                           support::cat("the payload has ", payload.size(),
                                        " bytes, but the limit is ", max_payload_bytes));
  }
  (delegated_ != nullptr ? delegated_->payload : extra->payload).assign(payload);
  return true;
}

bool Event::rearm(Duration delay) { return engine_->rearm(delay.time()); }

bool Event::hold(const Clock& clock) {
  if (engine_->running_.slot == nullptr) {
    return engine_->refuse(absl::StatusCode::kFailedPrecondition, "hold", "no event is running");
  }
  core::ClockNode* const node = engine_->require(clock, "hold");
  return node != nullptr && engine_->hold(*node);
}

bool Event::delegate(Input& work) {
  const core::Index kind = engine_->kinds_.find(work.kind);
  if (kind == core::no_index) {
    return engine_->refuse(absl::StatusCode::kNotFound, "delegate",
                           "the kind " + support::quote(work.kind) + " is not defined");
  }
  const absl::Cleanup restore = [this, outer = delegated_] { delegated_ = outer; };
  delegated_ = &work;
  engine_->kinds_[kind].handler(*this);
  return true;
}

}  // namespace orrery
