#pragma once

#include <absl/status/status.h>

#include <exception>
#include <utility>

#include "orrery/clock.h"

namespace orrery::detail {

/// An exception on its way to the scripts that share this object.
class Fault {
 public:
  explicit Fault(std::exception_ptr error) : error_(std::move(error)) {}
  /// Reports `unseen` to the clock's scheduler unless the exception is thrown into some script. So
  /// it is not lost when those that awaited it are cancelled before they resume.
  Fault(std::exception_ptr error, Clock clock, absl::Status unseen)
      : error_(std::move(error)), clock_(std::move(clock)), unseen_(std::move(unseen)) {}
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault();

  [[noreturn]] void deliver();

 private:
  std::exception_ptr error_;
  Clock clock_;
  absl::Status unseen_;
};

}  // namespace orrery::detail
