#pragma once

// The core's one private header for its neighbours: a world as plain data, and the ways in and
// out. The strings of an image are views of the scheduler or the file that it came from.

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "orrery/scheduler.h"
#include "orrery/section.h"

namespace orrery::core {

/// A position in `Image::clocks`.
using ClockPosition = std::uint32_t;

struct ClockImage {
  Pid pid;
  /// Earlier than the clock's own position. The first clock has none, and keeps 0.
  ClockPosition parent = 0;
  std::string_view name;
  std::string_view kind;
  std::string_view payload;
  Time parent_origin{};
  Time local_origin{};
  std::uint32_t numerator = 1;
  std::uint32_t denominator = 1;
  std::uint32_t remainder = 0;
  Time check_every{};
  Time check_phase{};
  Time already_run{};
  bool stopped = false;
  bool paused = false;
  bool end_when_drained = false;
  /// All that it had was running or transient, so it ends as soon as it is loaded.
  bool drained = false;
};

struct EventImage {
  Pid pid;
  ClockPosition clock = 0;
  Time due{};
  Priority priority = Priority::normal;
  std::uint64_t sequence = 0;
  std::string_view name;
  std::string_view kind;
  std::string_view payload;
  /// Zero for a one-shot event, which leaves the next three unused.
  Time period{};
  Time previous{};
  std::int64_t calls = 0;
  /// Zero for no limit.
  std::int64_t count = 0;
  /// A position in `Image::family_sizes`, from 1; zero for none.
  std::uint64_t family = 0;
  std::optional<ClockPosition> holds;
};

struct Image {
  /// The whole world, whose first clock is the root; otherwise one subtree.
  bool whole = true;
  /// The root's time, or the exact time of the subtree's parent.
  Time now{};
  /// Parents first, and children in their order.
  std::vector<ClockImage> clocks;
  std::vector<EventImage> events;

  // Only a whole world has the rest.
  std::uint64_t sequences_issued = 0;
  std::optional<std::uint64_t> shuffle_ties;
  /// The pids that the vacant places will give, in the order of use.
  std::vector<Pid> next_event_pids;
  std::vector<Pid> next_clock_pids;
  /// What the zero-delay limit has counted in this instant.
  std::vector<std::uint32_t> family_sizes;
  std::uint32_t jumps = 0;
};

class Engine;

/// The operations on a scheduler that saving and loading need.
class Archivist {
 public:
  /// Fails for a handle that leads to no clock.
  static absl::StatusOr<Archivist> of(const Clock& clock);

  /// Everything at and beneath the clock that is not transient, as if the running callback, if
  /// any, returned now. Fails if that holds a closure.
  [[nodiscard]] absl::StatusOr<Image> capture() const;

  /// Whether `install` can take this image, which may be from a hostile file. It does not look at
  /// kinds.
  [[nodiscard]] absl::Status check(const Image& image) const;

  /// Replaces the world with a whole image, or adds a subtree beneath the clock. Every kind must be
  /// defined. Returns a subtree's saved pids beside their new ones.
  [[nodiscard]] std::vector<std::pair<Pid, Pid>> install(const Image& image) const;

  /// Ends a clock that was saved as `drained`, once the sections are there to be told.
  void end_drained(Pid clock) const;

  /// In the order of adding.
  [[nodiscard]] std::vector<std::pair<std::string, Section*>> sections() const;

  /// Whether a callback or hook is running.
  [[nodiscard]] bool busy() const;

  /// Moves the clock, which may be the root, forward by `distance`, and takes what fell due
  /// beneath it out of the way. Returns the events that this cancelled.
  [[nodiscard]] std::vector<EventInfo> skip(Time distance) const;

 private:
  class Capture;
  class Install;

  Archivist(Engine& engine, Pid clock) : engine_(&engine), clock_(clock) {}
  [[nodiscard]] absl::Status check_replaceable() const;
  void list_missed(Pid clock, std::vector<Pid>& missed) const;
  /// Returns false if the event has no call left.
  [[nodiscard]] bool skip_calls(Pid pid) const;

  Engine* engine_;
  Pid clock_;
};

struct Timebase;
Timebase timebase_of(const ClockImage& clock);

}  // namespace orrery::core
