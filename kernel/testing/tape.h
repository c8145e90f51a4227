#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace orrery::testing {

struct Drawn {
  std::uint64_t value = 0;
  /// A yes or no, as every fault is.
  bool is_flag = false;
};

/// The draws of a run, by stream. Those beyond a stream's end are zero.
using Tape = std::map<std::string, std::vector<Drawn>>;

/// Records the draws of one run, and can give those of a tape in their place.
///
/// It knows a draw by the state that its generator was in, which moves on as it always would. So a
/// `Random` that is copied, saved or restored repeats its draws here too.
class TapeDeck {
 public:
  /// Without a tape, it only records. After `most_draws` it stops playing, since a program may draw
  /// until it gets another value.
  TapeDeck(const Tape* played, std::size_t most_draws) : played_(played), most_draws_(most_draws) {}

  void add_stream(std::uint64_t state, std::string_view name);
  std::uint64_t choose(std::uint64_t before, std::uint64_t after, std::uint64_t drawn,
                       std::uint64_t most);

  [[nodiscard]] std::size_t draws() const { return draws_; }
  [[nodiscard]] bool overran() const { return draws_ == most_draws_; }
  /// What the run was given from that stream. A value of the tape is cut down to its draw's range.
  [[nodiscard]] std::span<const Drawn> drawn_from(const std::string& stream) const {
    const auto found = recorded_.find(stream);
    return found == recorded_.end() ? std::span<const Drawn>() : found->second;
  }
  /// What the run was given, without the zeros at the ends of streams.
  [[nodiscard]] Tape recorded() &&;

 private:
  struct Place {
    /// Null if the tape has nothing for the stream.
    const std::vector<Drawn>* played;
    std::vector<Drawn>* recorded;
    std::size_t position;
  };

  const Tape* played_;
  std::size_t most_draws_;
  std::size_t draws_ = 0;
  Tape recorded_;
  std::map<std::string, int, std::less<>> namesakes_;
  std::unordered_map<std::uint64_t, Place> places_;
};

}  // namespace orrery::testing
