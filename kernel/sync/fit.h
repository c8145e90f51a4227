#pragma once

// The best guess at offset and skew from a window of round trips.
//
// Queues only ever add delay, so the quickest packets of each direction lie on a straight line,
// whose slope is the skew. The fit lays two parallel lines against them, as far apart as they will
// go, and takes the offset to be half way between.

#include <cstdint>
#include <span>

#include "orrery/time.h"

namespace orrery::sync {

/// The four timestamps of one round trip.
struct Sample {
  Time client_sent{};
  Time server_received{};
  Time server_sent{};
  Time client_received{};

  /// The offset plus the delay on the way out.
  [[nodiscard]] Time above() const { return server_received - client_sent; }
  /// The offset minus the delay on the way back.
  [[nodiscard]] Time below() const { return server_sent - client_received; }
  [[nodiscard]] Time round_trip() const { return above() - below(); }
  [[nodiscard]] Time middle() const { return client_sent + (client_received - client_sent) / 2; }
};

/// The offset as a function of the client's timestamp.
struct Line {
  Time timestamp{};
  Time offset{};
  std::int64_t skew_ppb = 0;

  [[nodiscard]] Time at(Time when) const;
};

/// Fits at least one sample, and at most a few hundred, in order of `middle()`.
Line fit(std::span<const Sample> samples, std::int64_t max_skew_ppb);

}  // namespace orrery::sync
