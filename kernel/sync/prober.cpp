#include "sync/prober.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <utility>

#include "orrery/scheduler.h"
#include "support/hash.h"
#include "support/text.h"

namespace orrery::sync {
namespace {

constexpr std::size_t max_open = 128;
constexpr Time max_wait = std::chrono::seconds(10);

}  // namespace

Prober::Prober(Clock clock, const SyncClientOptions& options)
    : options_(&options), clock_(std::move(clock)), burst_left_(options.burst) {}

Time Prober::gap() const {
  return (burst_left_ > 0 ? options_->burst_interval : options_->interval).time();
}

void Prober::start(std::function<void()> on_due) {
  auto probe = [this, on_due = std::move(on_due)](Event& event) {
    // A scheduler that catches up after a stall would send all the missed requests at once.
    if (event.now() < last_sent_) {
      event.rearm(later(last_sent_ - event.now(), gap()));
      return;
    }
    const bool in_burst = burst_left_ > 0;
    on_due();
    if (in_burst) --burst_left_;
    event.rearm(gap());
  };
  event_ = clock_.after(Time::zero(), std::move(probe),
                        {.name = "orrery.sync.request", .self_armed = true});
}

Request Prober::open(Time sent, Time time) {
  last_sent_ = time;
  if (open_.size() == max_open) open_.pop_front();
  open_.push_back({{support::mix(support::scramble(options_->seed), ++opened_), sent},
                   /*in_burst=*/burst_left_ > 0});
  return open_.back().request;
}

absl::Status Prober::check(const Request& request, Time received) const {
  if (std::ranges::find(open_, request, &Open::request) == open_.end()) {
    return absl::NotFoundError("the reply answers no open request: it is a copy, stale or unasked");
  }
  if (received < request.sent) {
    return absl::InvalidArgumentError("the reply arrived before its request left");
  }
  if (received - request.sent > max_wait) {
    return absl::DeadlineExceededError(
        support::cat("the reply took longer than ", support::format_time(max_wait)));
  }
  return absl::OkStatus();
}

bool Prober::close(const Request& request) {
  const auto found = std::ranges::find(open_, request, &Open::request);
  const bool in_burst = found->in_burst;
  open_.erase(found);
  return in_burst;
}

void Prober::close_before(const Request& request) {
  std::erase_if(open_, [&](const Open& open) { return open.request.sent < request.sent; });
}

void Prober::start_burst() {
  if (burst_left_ > 0) return;
  burst_left_ = options_->burst;
  clock_.scheduler()->reschedule(event_, gap());
}

void Prober::resume() {
  last_sent_ = {};
  Scheduler& world = *clock_.scheduler();
  if (world.remaining(event_) > gap()) world.reschedule(event_, gap());
}

}  // namespace orrery::sync
