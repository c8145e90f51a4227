#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "orrery/actors.h"
#include "orrery/date.h"
#include "orrery/scheduler.h"
#include "released/play.h"

namespace orrery::released {

inline constexpr std::uint64_t empty_hash = 0xCBF2'9CE4'8422'2325;

/// FNV-1a, going on from `hash`.
std::uint64_t hash_of(std::string_view bytes, std::uint64_t hash = empty_hash);

inline constexpr std::string_view script_name = "script";
inline constexpr std::string_view animation_name = "animation";

/// Whether an event of this name stands behind a script or `Animation::on_change`. Its period, and
/// its next call while it runs, are the library's own business and stay out of the transcript.
inline bool is_backing_event(std::string_view name) {
  return name == script_name || name == animation_name;
}

/// What a program saw, as one line for each call or callback.
class Transcript {
 public:
  explicit Transcript(std::ostream* lines) : lines_(lines) {}

  /// Writes a line, indented by how deeply callbacks are nested. The topic must be a literal.
  template <class... Values>
  void write(int depth, std::string_view topic, const Values&... values) {
    begin_line(depth, topic);
    (put(values), ...);
    end_line();
  }

  [[nodiscard]] const Summary& summary() const { return summary_; }

 private:
  void begin_line(int depth, std::string_view topic);
  void end_line();

  void put_word(std::string_view word);
  template <std::integral Integer>
  void put(Integer value) {
    put_word(std::to_string(value));
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void put(Enum value) {
    put(static_cast<int>(value));
  }
  template <class Value>
  void put(const std::optional<Value>& value) {
    value ? put(*value) : put_word("none");
  }
  template <class Value>
  void put(const absl::StatusOr<Value>& value) {
    value.ok() ? put(*value) : put(value.status());
  }
  template <class Value>
  void put(const std::vector<Value>& values) {
    put_word("[");
    for (const Value& value : values) put(value);
    put_word("]");
  }
  template <class... Values>
  void put_group(const Values&... values) {
    put_word("{");
    (put(values), ...);
    put_word("}");
  }
  void put(std::string_view text);
  void put(Time time);
  void put(Pid pid);
  void put(Rate rate);
  /// Only the code: the wording of a message may change.
  void put(const absl::Status& status);
  void put(const Clock& clock);
  void put(const EventInfo& event);
  void put(const RunResult& result);
  void put(const Actor& actor);
  void put(const QueueEntry& entry);
  void put(const Turn& turn);
  void put(const Date& date);

  std::ostream* lines_;
  std::string line_;
  Summary summary_{.hash = empty_hash, .tally = {}};
};

}  // namespace orrery::released
