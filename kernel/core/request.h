#pragma once

#include <absl/status/status.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>

#include "core/kinds.h"
#include "core/slot.h"
#include "orrery/detail/callback.h"
#include "orrery/event.h"
#include "support/builtins.h"

namespace orrery::core {

using detail::Counted;

/// The time that a call means on a clock that reads `now`.
ORRERY_INLINE Time due_time(Time now, Time when, Counted counted) {
  return counted == Counted::from_zero ? std::max(now, when) : later(now, when);
}

/// The checks that events and clocks share. `work` is null for a closure, and `kind` is its
/// definition, if it has one.
absl::Status check_name_and_kind(std::string_view name, const Kind* work, const KindRecord* kind);

/// What is wrong with the tags of an event, a command or an effect, if anything.
absl::Status check_tags(std::span<const std::string> tags);

/// One event to schedule, whichever call asked for it.
struct Request {
  Time when{};
  Counted counted = Counted::from_now;

  // The work: a kind, or a callback.
  bool of_kind = false;
  /// Null if `work.name` is not defined.
  const KindRecord* kind = nullptr;
  Kind work{};
  const detail::WorkRef* callback = nullptr;

  std::string_view name{};
  Priority priority = Priority::normal;
  IfExists if_exists = IfExists::add;
  Traits traits{};
  bool continuous = false;
  Time period{};
  std::int64_t count = endless;
  std::span<const std::string> tags{};
  /// With this, `when` is drawn unless it `has_first`, and so is each period.
  std::optional<Time> up_to{};
  std::string_view stream{};
  bool has_first = false;
  /// Both are set, or neither.
  const CancelHook* on_cancel = nullptr;
  const EndHook* on_end = nullptr;

  void set_work(Kinds& kinds, const detail::WorkRef& given) {
    if (given.ops() != nullptr) callback = &given;
    of_kind = given.kind() != nullptr || given.packed() != nullptr;
    std::tie(kind, work) = kinds.find(given);
  }

  /// Takes what `EventOptions` and `RepeatOptions` have in common.
  template <class Options>
  void set_options(const Options& options, bool self_armed) {
    name = options.name;
    priority = options.priority;
    if_exists = options.if_exists;
    traits = {options.transient, self_armed, options.if_throws, options.if_missed};
    tags = options.tags;
    if (options.up_to) up_to = options.up_to->time();
    stream = options.stream.empty() ? "events" : options.stream;
    if (options.on_cancel || options.on_end) {
      on_cancel = &options.on_cancel;
      on_end = &options.on_end;
    }
  }

  /// The name that the event will have.
  [[nodiscard]] std::string_view full_name() const { return name.empty() ? work.name : name; }

  /// What is wrong with it, if anything.
  [[nodiscard]] absl::Status check() const;
};

}  // namespace orrery::core
