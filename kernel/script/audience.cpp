#include "orrery/detail/audience.h"

#include "core/misuse.h"
#include "orrery/detail/process.h"

namespace orrery::detail {
namespace {

constexpr std::string_view destroyed = "the awaited signal was destroyed";

}  // namespace

std::size_t Audience::emit(const std::shared_ptr<const void>& value) {
  if (core::refuse_change(clock_, "emit")) return 0;
  // Waking can run the error handler, which may destroy the signal.
  const std::shared_ptr<Audience> self = shared_from_this();
  std::size_t woken = 0;
  while (Listener* const listener = listeners_.pop_front()) {
    if (listener->moot()) continue;
    ++woken;
    listener->value_ = value;
    listener->succeed();
  }
  return woken;
}

void Audience::close() {
  closed_ = true;
  while (Listener* const listener = listeners_.pop_front()) listener->fail(destroyed);
}

void Listener::begin() {
  if (audience_->closed_) {
    fail(destroyed);
  } else {
    if (audience_->clock_ != process().clock()) audience_->clock_ = process().clock();
    audience_->listeners_.push_back(*this);
  }
}

}  // namespace orrery::detail
