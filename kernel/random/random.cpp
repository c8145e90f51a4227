// The standard library's distributions and logarithm differ from one implementation to the next, so
// every draw here is made of integer steps. A "unit" draw is a fixed-point number.

#include "orrery/random.h"

#include <absl/numeric/int128.h>

#include <bit>
#include <cmath>
#include <utility>

#include "support/hash.h"

namespace orrery {
namespace {

constexpr int fraction_bits = 44;
constexpr std::int64_t one = std::int64_t{1} << fraction_bits;

double to_double(std::int64_t unit) {
  return std::ldexp(static_cast<double>(unit), -fraction_bits);
}

/// `offset + scale * unit`, rounded to the nearest and saturating.
Time to_time(Time offset, Time scale, std::int64_t unit) {
  const absl::int128 time =
      ((absl::int128(scale.count()) * unit + one / 2) >> fraction_bits) + offset.count();
  return Time(
      static_cast<Time::rep>(std::clamp<absl::int128>(time, -never.count(), never.count())));
}

}  // namespace

Random::Random(std::uint64_t seed, std::string_view name) {
  const std::uint64_t key = support::mix(support::mix(0, seed), name);
  for (std::uint64_t word = 0; word < state_.size(); ++word) {
    state_.at(word) = support::mix(key, word);
  }
}

std::uint64_t Random::bits() {
  const auto [a, b, c, d] = state_;
  state_ = {a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17U), std::rotl(b ^ d, 45)};
  return std::rotl(b * 5, 7) * 9;
}

std::uint64_t Random::up_to(std::uint64_t most) {
  const int spare_bits = std::countl_zero(most | 1U);
  while (true) {
    if (const std::uint64_t draw = bits() >> spare_bits; draw <= most) return draw;
  }
}

bool Random::chance(std::int64_t times, std::int64_t out_of) {
  return between<std::int64_t>(1, std::max<std::int64_t>(out_of, 1)) <= times;
}

std::optional<std::size_t> Random::weighted(std::span<const int> weights) {
  std::int64_t total = 0;
  for (const int weight : weights) total += std::max(weight, 0);
  if (total == 0) return std::nullopt;
  auto left = between<std::int64_t>(1, total);
  std::size_t position = 0;
  while ((left -= std::max(weights[position], 0)) > 0) ++position;
  return position;
}

double Random::uniform() { return std::ldexp(static_cast<double>(bits() >> 11U), -53); }

// Von Neumann's method. A run of falling uniform draws that starts at x has an odd length with
// probability e^-x, so an odd run accepts x as the fraction, and an even one adds 1 to the whole.
std::int64_t Random::unit_exponential() {
  for (std::int64_t whole = 0;; whole += one) {
    const std::uint64_t first = bits();
    bool odd = true;
    for (std::uint64_t last = first, next = bits(); next < last;
         last = std::exchange(next, bits())) {
      odd = !odd;
    }
    if (odd) return whole + static_cast<std::int64_t>(first >> (64 - fraction_bits));
  }
}

// An exponential x, accepted with probability e^(-(x-1)^2 / 2), is the size of a normal draw.
std::int64_t Random::unit_normal() {
  while (true) {
    const std::int64_t size = unit_exponential();
    const absl::int128 miss = size - one;
    if (miss * miss <= absl::int128(unit_exponential()) * 2 * one) {
      return bits() >> 63U == 0 ? size : -size;
    }
  }
}

double Random::exponential(double mean) { return mean * to_double(unit_exponential()); }

Time Random::exponential(Duration mean) {
  return to_time(Time::zero(), mean.time(), unit_exponential());
}

// Written out, since compilers differ on whether they fuse a product and a sum.
double Random::normal(double mean, double deviation) {
  return std::fma(deviation, to_double(unit_normal()), mean);
}

Time Random::normal(Duration mean, Duration deviation) {
  return to_time(mean.time(), deviation.time(), unit_normal());
}

}  // namespace orrery
