#pragma once

// The wire format, which docs/sync.md lays out.

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "orrery/rate.h"
#include "orrery/time.h"

namespace orrery::sync {

/// About 18,000 years either side of zero, so that sums of several timestamps cannot overflow.
inline constexpr Time max_timestamp(std::int64_t{1} << 59U);

absl::Status check_timestamp(std::string_view name, Time timestamp);

struct Request {
  std::uint64_t id = 0;
  Time sent{};

  friend bool operator==(const Request&, const Request&) = default;
};

/// The course of the server's clock: it read `time` at the server's `timestamp`.
struct Course {
  Time timestamp{};
  Time time{};
  Rate rate = 0;
};

struct Reply {
  Request request{};
  Time received{};
  /// As of the moment at which the reply leaves.
  Course course{};
  std::uint32_t session = 0;
};

std::string encode(const Request& request);
std::string encode(const Reply& reply);
absl::StatusOr<Request> decode_request(std::string_view bytes);
absl::StatusOr<Reply> decode_reply(std::string_view bytes);

}  // namespace orrery::sync
