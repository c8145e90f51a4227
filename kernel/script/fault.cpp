#include "script/fault.h"

#include <string>

#include "core/misuse.h"
#include "orrery/scheduler.h"
#include "orrery/script.h"
#include "support/text.h"

namespace orrery {

Interrupted::Interrupted(std::string_view reason)
    : std::runtime_error(support::cat("interrupted", reason.empty() ? "" : ": ", reason)),
      reason_(std::make_shared<const std::string>(reason)) {}

BrokenWait::BrokenWait(std::string_view why) : std::runtime_error(std::string(why)) {}

namespace detail {

void throw_broken(std::string_view why) { throw BrokenWait(why); }

Fault::~Fault() {
  if (!unseen_.ok()) core::report(clock_.scheduler(), unseen_);
}

void Fault::deliver() {
  unseen_ = absl::OkStatus();
  std::rethrow_exception(error_);
}

}  // namespace detail
}  // namespace orrery
