#pragma once

#include <absl/numeric/int128.h>

#include <cstdint>

#include "orrery/rate.h"
#include "orrery/time.h"
#include "support/builtins.h"

namespace orrery::core {

/// The exact relation between a clock's time and its parent's since the clock's last change:
///
///     local = local_origin + ((parent - parent_origin) * numerator + remainder) / denominator
///
/// Nothing is updated as time passes, so no error gathers and an idle clock costs nothing. A clock
/// that is delayed has its `parent_origin` in the future, and stands still until then.
struct Timebase {
  Time parent_origin{};
  Time local_origin{};
  std::uint32_t numerator = 1;
  /// Kept from the last rate that was not zero, with its remainder.
  std::uint32_t denominator = 1;
  std::uint32_t remainder = 0;
  /// Paused, or held for input.
  bool stopped = false;

  [[nodiscard]] bool frozen() const { return stopped || numerator == 0; }
  [[nodiscard]] Rate rate() const { return {numerator, denominator}; }
  [[nodiscard]] bool has_rate(Rate other) const {
    return other.numerator() * denominator == other.denominator() * numerator;
  }

  /// The clock's exact time, rounded down, at a parent time since the last change.
  [[nodiscard]] ORRERY_INLINE Time local_at(Time parent) const {
    if (frozen()) return local_origin;
    if (numerator == denominator) return later(local_origin, parent - parent_origin);
    if (parent <= parent_origin) return local_origin;
    return advance(local_origin, progress(parent), denominator);
  }

  /// The first parent time since the last change at which the clock has reached `local`.
  [[nodiscard]] ORRERY_INLINE Time reaches(Time local) const {
    if (local == never || stopped) return never;
    if (numerator == denominator) return later(parent_origin, local - local_origin);
    if (numerator == 0) return never;
    if (local <= local_origin) return parent_origin;
    // Round up: rounding down would run the event before its clock has reached it.
    const auto span = static_cast<std::uint64_t>((local - local_origin).count());
    if (std::uint64_t needed = 0; support::multiply_below_2_63(span, denominator, needed))
        [[likely]] {
      return add(parent_origin, (needed - remainder + (numerator - 1)) / numerator);
    }
    return reaches_far(local);
  }

  /// As `local_at` and `reaches`, but also for times before the last change, as if it had not
  /// happened. Neither goes below zero.
  [[nodiscard]] Time project_local(Time parent) const;
  [[nodiscard]] Time project_parent(Time local) const;

  // Each change takes effect at the parent's exact time, `now`.
  void set_rate(Time now, Rate rate);
  void set_stopped(Time now, bool stop);
  void jump(Time now, Time distance);
  void move(Time now, Time new_parent_now);
  void delay(Time now, Time duration);
  /// Returns the time that a stopped clock has missed, and counts afresh.
  Time take_missed(Time now);

 private:
  static absl::uint128 product(Time span, std::uint32_t term) {
    return absl::uint128(static_cast<std::uint64_t>(span.count())) * term;
  }

  /// `origin + dividend / divisor`, saturating.
  static ORRERY_INLINE Time advance(Time origin, absl::uint128 dividend, std::uint32_t divisor) {
    std::uint64_t quotient = absl::Uint128Low64(dividend);
    if (absl::Uint128High64(dividend) != 0) [[unlikely]] {
      quotient = wide_quotient(dividend, divisor);
    } else if (divisor != 1) {
      quotient /= divisor;
    }
    return add(origin, quotient);
  }
  static ORRERY_INLINE Time add(Time origin, std::uint64_t distance) {
    const auto room = static_cast<std::uint64_t>((never - origin).count());
    return distance >= room ? never : origin + Time(static_cast<Time::rep>(distance));
  }
  [[nodiscard]] Time reaches_far(Time local) const;

  [[nodiscard]] absl::uint128 progress(Time parent) const {
    return product(parent - parent_origin, numerator) + remainder;
  }

  static std::uint64_t wide_quotient(absl::uint128 dividend, std::uint32_t divisor);
  void rebase(Time now);
};

/// When a clock is checked: at the parent times that leave `phase` when divided by `every`.
struct Checks {
  Time every{};
  Time phase{};

  /// The first check at or after a parent time.
  [[nodiscard]] Time from(Time parent) const { return later(parent, wait(parent)); }
  [[nodiscard]] Time wait(Time parent) const;
  /// Sets the phase so that the next check is `delay`, which is below `every`, after `now`.
  void align(Time now, Time delay);
};

}  // namespace orrery::core
