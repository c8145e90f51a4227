#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

namespace bench {

/// What an author writes to get a queue that can be saved: a `std::priority_queue` of plain entries
/// and a table of handlers. It cannot cancel and has no clocks. Times are in microseconds, and ties
/// run in the order of scheduling.
class TableHeap {
 public:
  using KindId = std::uint32_t;
  struct Arguments {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    std::uint32_t third = 0;
  };
  using Handler = std::function<void(const Arguments&)>;

  KindId define_kind(Handler handler) {
    handlers_.push_back(std::move(handler));
    return static_cast<KindId>(handlers_.size() - 1);
  }

  void after(std::int64_t delay, KindId kind, Arguments arguments) {
    heap_.push({now_ + delay, sequence_++, kind, arguments});
  }

  /// Runs the next event. False if there is none.
  bool step() {
    if (heap_.empty()) return false;
    const Entry entry = heap_.top();
    heap_.pop();
    now_ = entry.time;
    handlers_[entry.kind](entry.arguments);
    return true;
  }

  void run(std::int64_t events) {
    while (events > 0 && step()) --events;
  }

 private:
  struct Entry {
    std::int64_t time;
    std::uint64_t sequence;
    KindId kind;
    Arguments arguments;

    friend bool operator>(const Entry& a, const Entry& b) {
      return a.time > b.time || (a.time == b.time && a.sequence > b.sequence);
    }
  };
  static_assert(sizeof(Entry) == 32);

  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap_;
  std::vector<Handler> handlers_;
  std::int64_t now_ = 0;
  std::uint64_t sequence_ = 0;
};

}  // namespace bench
