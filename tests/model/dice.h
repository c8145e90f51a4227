#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace orrery::model {

/// The same rolls from a seed with every compiler, provided that no call has two among its
/// arguments: their order is unspecified.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  template <class Number>
  Number below(Number limit) {
    return static_cast<Number>(bits_() % static_cast<std::uint64_t>(limit));
  }
  bool one_in(int times) { return below(times) == 0; }

  template <class Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }
  int pick(const std::vector<int>& ids) { return ids[below(ids.size())]; }

 private:
  std::mt19937_64 bits_;
};

}  // namespace orrery::model
