#include "orrery/fingerprint.h"

#include "orrery/scheduler.h"
#include "support/hash.h"

namespace orrery {

void Fingerprint::mix(std::string_view bytes) { value_ = support::mix(value_, bytes); }

void Fingerprint::before_event(const Event& event) {
  value_ = support::mix(value_, static_cast<std::uint64_t>(event.scheduler().now().count()));
  value_ = support::mix(value_, static_cast<std::uint64_t>(event.now().count()));
  value_ = support::mix(value_, event.pid().value());
  mix(event.name());
  mix(event.payload());
}

}  // namespace orrery
