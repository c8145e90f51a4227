#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "orrery/time.h"
#include "sync/fit.h"
#include "sync/message.h"

namespace orrery::sync {

/// What is assumed of the two machines' timestamps.
struct Tolerance {
  std::int64_t max_skew_ppb = 0;
  Time resolution{};

  /// The most by which an offset measured at one timestamp can differ from that at another.
  [[nodiscard]] Time between(Time first, Time second) const;
  /// False if the server claims to have held the request for longer than it was away.
  [[nodiscard]] bool possible(const Sample& sample) const;
};

/// What is known of one run of one server. Beside the fit, which is a guess, it keeps limits that
/// are certain: no packet arrives before it is sent.
class Estimator {
 public:
  Estimator(Tolerance tolerance, const Reply& reply, const Sample& sample);

  /// Whether the reply can come from the same run as the others.
  [[nodiscard]] bool agrees(const Reply& reply, const Sample& sample) const;
  /// Takes a reply that agrees.
  void add(const Reply& reply, const Sample& sample);

  [[nodiscard]] const Line& line() const { return line_; }
  /// The course in the reply that left the server last, and when that arrived.
  [[nodiscard]] const Course& course() const { return course_; }
  [[nodiscard]] Time heard() const { return heard_; }
  [[nodiscard]] Time round_trip() const;
  [[nodiscard]] Time jitter() const;

  /// What the server's clock reads at the client's timestamp, and by how much that can be wrong.
  /// The reading follows the last course back as well as forward, so it can be negative.
  [[nodiscard]] Time server_time(Time timestamp) const;
  [[nodiscard]] Time error_bound(Time timestamp) const;
  /// The pace of `server_time`.
  [[nodiscard]] Rate rate() const;

 private:
  /// The most and the least that one sample allows the offset to be at a timestamp.
  [[nodiscard]] Time ceiling(const Sample& sample, Time timestamp) const;
  [[nodiscard]] Time floor(const Sample& sample, Time timestamp) const;
  [[nodiscard]] std::span<const Sample> recent() const;

  Tolerance tolerance_;
  std::uint32_t session_;
  Course course_;
  Time heard_;
  /// The samples with the lowest ceiling and the highest floor.
  Sample tightest_above_;
  Sample tightest_below_;
  /// In order of `middle()`.
  std::vector<Sample> samples_;
  Line line_;
};

}  // namespace orrery::sync
