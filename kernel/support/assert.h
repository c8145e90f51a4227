#pragma once

// Checks of the kernel's own invariants. What users pass in is refused, never asserted.

#include <absl/status/status.h>

namespace orrery::support {

[[noreturn]] void fail_assertion(const char* message, const char* file, int line);

/// Gathers the first broken invariant that a validator finds. Unlike assertions, validators work in
/// every build.
class Validation {
 public:
  /// Returns `holds`. The message states what should be true.
  bool require(bool holds, const char* message) {
    if (!holds && broken_ == nullptr) broken_ = message;
    return holds;
  }

  [[nodiscard]] bool ok() const { return broken_ == nullptr; }
  [[nodiscard]] absl::Status status() const {
    return ok() ? absl::OkStatus() : absl::InternalError(broken_);
  }

 private:
  const char* broken_ = nullptr;
};

}  // namespace orrery::support

#if defined(NDEBUG)
#define ORRERY_ASSERT(condition, message) static_cast<void>(sizeof(static_cast<bool>(condition)))
#else
#define ORRERY_ASSERT(condition, message) \
  ((condition) ? void() : ::orrery::support::fail_assertion(message, __FILE__, __LINE__))
#endif
