#include "core/request.h"

#include "support/text.h"

namespace orrery::core {

using absl::InvalidArgumentError;
using support::cat;

absl::Status check_name_and_kind(std::string_view name, const Kind* work, const KindRecord* kind) {
  if (name.size() > max_name_bytes) {
    return InvalidArgumentError(
        cat("the name has ", name.size(), " bytes, but the limit is ", max_name_bytes));
  }
  if (work == nullptr) return absl::OkStatus();
  if (kind == nullptr) {
    return absl::NotFoundError(cat("the kind ", support::quote(work->name), " is not defined"));
  }
  if (work->payload.size() > max_payload_bytes) {
    return InvalidArgumentError(cat("the payload of ", support::quote(work->name), " has ",
                                    work->payload.size(), " bytes, but the limit is ",
                                    max_payload_bytes));
  }
  return absl::OkStatus();
}

absl::Status check_tags(std::span<const std::string> tags) {
  if (tags.size() > max_tags) {
    return InvalidArgumentError(
        cat("there are ", tags.size(), " tags, but the limit is ", max_tags));
  }
  for (const std::string& tag : tags) {
    if (tag.empty() || tag.size() > max_name_bytes) {
      return InvalidArgumentError(cat("a tag must have 1 to ", max_name_bytes, " bytes"));
    }
  }
  return absl::OkStatus();
}

absl::Status Request::check() const {
  if (!of_kind && callback == nullptr) return InvalidArgumentError("the callback is null");
  if (continuous && period <= Time::zero()) {
    return InvalidArgumentError(
        cat("the period is ", support::format_time(period), ", but must be positive"));
  }
  if (count < 1) return InvalidArgumentError(cat("the count is ", count, ", but must be positive"));
  if (priority > Priority::highest) {
    return InvalidArgumentError("the priority is not one of the seven levels");
  }
  if (!traits.valid()) return InvalidArgumentError("if_missed is not one of the four choices");
  if (if_exists != IfExists::add && name.empty() && !of_kind) {
    return InvalidArgumentError("if_exists needs a name to look for");
  }
  if (const Time least = continuous ? period : when; up_to && *up_to < least) {
    return InvalidArgumentError(cat("up_to is ", support::format_time(*up_to),
                                    ", but must be at least ", support::format_time(least)));
  }
  if (stream.size() > max_name_bytes) {
    return InvalidArgumentError(cat("the stream's name has more than ", max_name_bytes, " bytes"));
  }
  if (absl::Status status = check_tags(tags); !status.ok()) return status;
  return check_name_and_kind(name, of_kind ? &work : nullptr, kind);
}

}  // namespace orrery::core
