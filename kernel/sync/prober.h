#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <deque>
#include <functional>

#include "orrery/clock.h"
#include "orrery/pid.h"
#include "orrery/sync.h"
#include "orrery/time.h"
#include "sync/message.h"

namespace orrery::sync {

/// Decides when requests are due, and remembers those that await a reply.
class Prober {
 public:
  /// `options` must outlive it.
  Prober(Clock clock, const SyncClientOptions& options);

  /// Starts an event that calls `on_due`, which must keep this object alive and must not throw.
  void start(std::function<void()> on_due);

  /// A new request that leaves at the timestamp `sent`, which is `time` on the prober's clock.
  Request open(Time sent, Time time);

  /// Why a reply to this request that arrives at the timestamp `received` is not wanted, if so.
  [[nodiscard]] absl::Status check(const Request& request, Time received) const;

  /// Forgets a request that has been answered. Returns whether it was part of a burst.
  bool close(const Request& request);
  /// Forgets those that left before it.
  void close_before(const Request& request);

  /// Does nothing while one is under way.
  void start_burst();

  /// Ends a wait for the scheduler to catch up, once it has dropped that time instead.
  void resume();

 private:
  struct Open {
    Request request;
    bool in_burst = false;
  };

  [[nodiscard]] Time gap() const;

  const SyncClientOptions* options_;
  Clock clock_;
  Pid event_;
  int burst_left_;
  std::uint64_t opened_ = 0;
  /// When the last request left, on the prober's clock.
  Time last_sent_{};
  std::deque<Open> open_;
};

}  // namespace orrery::sync
