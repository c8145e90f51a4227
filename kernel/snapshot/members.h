#pragma once

#include <absl/container/flat_hash_set.h>

#include <optional>

#include "core/image.h"

namespace orrery::snapshot {

/// Answers whether an image has a pid. It builds its set only if a section asks.
class Members {
 public:
  explicit Members(const core::Image& image) : image_(&image) {}

  bool contains(Pid pid) {
    if (!pids_) {
      pids_.emplace().reserve(image_->clocks.size() + image_->events.size());
      for (const core::ClockImage& clock : image_->clocks) pids_->insert(clock.pid);
      for (const core::EventImage& event : image_->events) pids_->insert(event.pid);
    }
    return pids_->contains(pid);
  }

 private:
  const core::Image* image_;
  std::optional<absl::flat_hash_set<Pid>> pids_;
};

}  // namespace orrery::snapshot
