#include <utility>

#include "orrery/scheduler.h"
#include "orrery/sync.h"
#include "sync/arithmetic.h"
#include "sync/message.h"

namespace orrery {
namespace {

/// How fast the clock runs against the root.
Rate rate_of(const Clock& clock, const Clock& root) {
  Rate rate;
  for (Clock each = clock; each != root; each = each.parent()) {
    // Unlike `paused`, this also sees a hold for input.
    const Clock parent = each.parent();
    const bool stopped =
        parent.convert(never - Time(1), each) == parent.convert(parent.now(), each);
    rate = sync::multiply(rate, stopped ? 0 : each.rate());
  }
  return rate;
}

}  // namespace

SyncServer::SyncServer(Clock clock, Deadline origin, std::uint32_t session)
    : clock_(std::move(clock)), origin_(origin.time()), session_(session) {}

absl::StatusOr<std::string> SyncServer::answer(std::string_view request, Deadline received,
                                               Deadline sent) const {
  const absl::StatusOr<sync::Request> asked = sync::decode_request(request);
  if (!asked.ok()) return asked.status();
  absl::Status status = sync::check_timestamp("the origin's", origin_);
  status.Update(sync::check_timestamp("the arrival's", received.time()));
  status.Update(sync::check_timestamp("the departure's", sent.time()));
  if (!status.ok()) return status;
  if (sent.time() < received.time()) {
    return absl::InvalidArgumentError("the reply cannot leave before its request arrived");
  }
  if (!clock_.alive()) {
    return absl::FailedPreconditionError(
        "the server's clock has ended, or belongs to another thread");
  }
  const Clock& root = clock_.scheduler()->root();
  const Time time = root.convert(sent.time() - origin_, clock_);
  return sync::encode(sync::Reply{.request = *asked,
                                  .received = received.time(),
                                  .course = {sent.time(), time, rate_of(clock_, root)},
                                  .session = session_});
}

}  // namespace orrery
