#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <iosfwd>
#include <map>
#include <string>
#include <vector>

#include "orrery/clock.h"
#include "orrery/detail/export.h"
#include "orrery/observer.h"

namespace orrery {

struct TracedEvent {
  /// In root time.
  Time time{};
  /// In its own clock's time.
  Time due{};
  Pid pid{};
  std::string name{};
  Pid clock{};
  std::string clock_name{};
};

struct TraceOptions {
  /// Past this many events, the oldest are forgotten.
  std::size_t cap = 1'000'000;
};

/// The events that have run. Printed to a stream, it is a timeline.
class ORRERY_API Trace final : private Observer {
 public:
  explicit Trace(Scheduler& world, TraceOptions options = {})
      : Observer(world), cap_(options.cap) {}

  [[nodiscard]] const std::deque<TracedEvent>& events() const { return events_; }
  [[nodiscard]] std::size_t forgotten() const { return forgotten_; }

  /// In the Trace Event format that Perfetto opens, with one track for each clock. Bytes of a name
  /// that are not UTF-8 become U+FFFD.
  [[nodiscard]] std::string json() const;

 private:
  void before_event(const Event& event) override;

  std::size_t cap_;
  std::size_t forgotten_ = 0;
  std::deque<TracedEvent> events_;
};

ORRERY_API std::ostream& operator<<(std::ostream& out, const Trace& trace);

struct ProfileLine {
  /// Empty for the events that have none.
  std::string name{};
  std::uint64_t calls = 0;
  std::chrono::nanoseconds total{};
  std::chrono::nanoseconds slowest{};
};

/// Counts callbacks by name, and times them on the wall clock.
class ORRERY_API Profile final : private Observer {
 public:
  explicit Profile(Scheduler& world) : Observer(world) {}

  /// The name with the slowest single call comes first.
  [[nodiscard]] std::vector<ProfileLine> lines() const;

 private:
  void before_event(const Event& event) override;
  void after_event(const Event& event) override;

  std::map<std::string, ProfileLine, std::less<>> lines_;
  ProfileLine* running_ = nullptr;
  std::chrono::steady_clock::time_point started_;
};

struct DumpOptions {
  /// The most events, and the most children, to show of each clock.
  std::size_t cap = 20;
};

/// A clock and all beneath it as indented text, for people: its form may change.
[[nodiscard]] ORRERY_API std::string dump(const Clock& clock, DumpOptions options = {});

}  // namespace orrery
