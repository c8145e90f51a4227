#include "released/transcript.h"

#include <ostream>

namespace orrery::released {

std::uint64_t hash_of(std::string_view bytes, std::uint64_t hash) {
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100'0000'01B3;
  return hash;
}

void Transcript::begin_line(int depth, std::string_view topic) {
  line_.assign(2 * static_cast<std::size_t>(depth), ' ');
  line_ += topic;
  ++summary_.tally[topic];
}

void Transcript::end_line() {
  line_ += '\n';
  summary_.hash = hash_of(line_, summary_.hash);
  // Flushed, so that a crash does not lose the lines that led to it.
  if (lines_ != nullptr) *lines_ << line_ << std::flush;
}

void Transcript::put_word(std::string_view word) {
  line_ += ' ';
  line_ += word;
}

void Transcript::put(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  line_ += " \"";
  for (const char each : text) {
    const std::size_t byte = static_cast<unsigned char>(each);
    if (byte >= ' ' && byte <= '~') {
      line_ += each;
    } else {
      line_ += {'\\', digits[byte / 16], digits[byte % 16]};
    }
  }
  line_ += '"';
}

void Transcript::put(Time time) {
  put_word(time == never ? "never" : std::to_string(time.count()) + "us");
}

void Transcript::put(Pid pid) { put_word("#" + std::to_string(pid.value())); }

void Transcript::put(Rate rate) { put_group(rate.numerator(), rate.denominator()); }

void Transcript::put(const absl::Status& status) {
  put_word(absl::StatusCodeToString(status.code()));
}

void Transcript::put(const Clock& clock) { put(clock.pid()); }

void Transcript::put(const EventInfo& event) {
  put_group(event.pid, event.clock, event.name, event.due, event.priority, event.sequence,
            event.kind, event.payload, event.transient, event.holding);
  if (!is_backing_event(event.name)) put_group(event.period, event.calls_left);
}

void Transcript::put(const RunResult& result) {
  put_group(result.reason, result.events, result.errors, result.waiting);
}

void Transcript::put(const Actor& actor) { put_group(actor.id(), actor.pid()); }

void Transcript::put(const QueueEntry& entry) {
  put_group(entry.pid, entry.number, entry.name, entry.args, entry.state, entry.finish, entry.left);
}

void Transcript::put(const Turn& turn) { put_group(turn.actor.id(), turn.time); }

void Transcript::put(const Date& date) {
  put_group(date.year, date.month, date.day, date.hour, date.minute, date.second);
}

}  // namespace orrery::released
