#pragma once

// What the suite compares, at which sizes, and what it hopes for.

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

namespace bench {

inline constexpr std::array<std::int64_t, 3> sizes{100, 10'000, 1'000'000};

/// A figure for each of `sizes`.
using Figures = std::array<double, sizes.size()>;
inline constexpr double no_target = std::numeric_limits<double>::quiet_NaN();
inline constexpr Figures no_targets{no_target, no_target, no_target};

/// The benchmark `workload/contender`, beside `workload/baseline`.
struct Route {
  std::string_view workload;
  std::string_view contender;
  std::string_view label;
  /// The least speed, as a multiple of the baseline's.
  Figures targets = no_targets;
};

inline constexpr std::array routes{
    Route{"route", "closure", "Unnamed closure on the root"},
    Route{"route", "confined", "The same, confined to a thread"},
    Route{"route", "clock", "Closure on a clock beneath the root", {1, 3, 8}},
    Route{"route", "named", "Named closure", {1, 3, 8}},
    Route{"route", "kind", "Kind with two packed integers", {1, 2.5, 8}},
    Route{"route", "typed", "The same as a typed kind", {1, 2.5, 8}},
    Route{"route", "c", "Kind through the C API", {1, 2.5, 8}},
    Route{"route", "owned", "Kind on an owner's clock, in a zone", {0.8, 1.3, 2.5}},
};

inline constexpr std::array commands{
    Route{"command", "orrery", "Command of an automatic actor", {0.6, 1, 1.3}},
};

/// The benchmark `workload/owned`, beside `workload/plain`.
struct ChangeRow {
  std::string_view workload;
  std::string_view label;
};
inline constexpr std::array change_rows{ChangeRow{"cancel", "Cancel and schedule"},
                                        ChangeRow{"reschedule", "Reschedule"}};
/// The most that changing a kind on an owner's clock may cost, as a multiple of the plain case.
inline constexpr double change_target = 2;

/// The benchmark `workload/orrery`, beside `workload/std` and `workload/boost`.
struct QueueRow {
  std::string_view workload;
  /// The least speed, as a multiple of the better heap's.
  Figures targets;
};
inline constexpr std::array queue_rows{
    QueueRow{"pulse", {1.5, 4, 10}},      QueueRow{"spread", {1.5, 2.5, 10}},
    QueueRow{"churn", {2, 3, no_target}}, QueueRow{"continuous", {1.5, 4, 10}},
    QueueRow{"entities", {0.8, 1.2, 3}},
};

/// Entries a clock. The close pairs lie either side of sizes at which a queue may change its form.
inline constexpr auto sweep_sizes =
    std::to_array<std::int64_t>({2,   3,   4,    5,    8,    9,    16,   31,   33,   64,    128,
                                 256, 512, 1024, 2048, 4095, 4097, 5000, 8191, 8193, 20'000});

}  // namespace bench
