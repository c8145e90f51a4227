// The parts of packing and unpacking that are rare or large. detail/encode.h explains the form of
// an integer.

#include "orrery/bytes.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/text.h"

namespace orrery {

namespace {

static_assert(std::numeric_limits<double>::is_iec559, "a double must be an IEEE 754 binary64");

constexpr const char* too_large = "a number is too large";

std::string describe_unfinished(const char* problem, std::size_t bytes_left) {
  return problem != nullptr ? problem : support::cat(bytes_left, " bytes are left over");
}

}  // namespace

void detail::encode_groups(std::string& out, std::uint64_t first, std::uint64_t rest) {
  encode_groups<std::string>(out, first, rest);
}

char* detail::make_room(std::string& bytes, const char* next, std::size_t extra) {
  const auto used = static_cast<std::size_t>(next - bytes.data());
  bytes.resize(std::max(used + extra, 2 * bytes.size()));
  return bytes.data() + used;
}

ByteReader::Parsed ByteReader::parse_integer(const char* next, const char* end, std::uint64_t most,
                                             bool is_signed) {
  bool negative = false;
  // For a negative number, one less than its absolute value.
  std::uint64_t magnitude = 0;
  std::uint64_t byte = detail::more_bytes;
  for (unsigned bits = 0; byte >= detail::more_bytes; bits += 7) {
    if (next == end) return {.problem = "the bytes end too soon"};
    byte = static_cast<std::uint8_t>(*next++);
    if (bits == 63 && byte > 3) return {.problem = too_large};
    if (bits == 0) negative = (byte & 1U) != 0;
    magnitude |= bits == 0 ? (byte & 0x7FU) >> 1U : (byte & 0x7FU) << (bits - 1);
  }
  if (negative && !is_signed) return {.problem = "a number is negative"};
  if (magnitude > most) return {.problem = too_large};
  return {.value = static_cast<std::int64_t>(negative ? ~magnitude : magnitude), .next = next};
}

void ByteReader::get_monostate() {
  if (get_integer<std::uint64_t>() != 0) fail("a monostate is not zero");
}

double ByteReader::get_double() {
  return std::bit_cast<double>(detail::reverse_bytes(get_integer<std::uint64_t>()));
}

float ByteReader::get_float() {
  using Limits = std::numeric_limits<float>;
  const double value = get_double();
  if (std::isnan(value)) return Limits::quiet_NaN();
  // Converting a finite value beyond a float's range would be undefined.
  if (std::isinf(value) || std::abs(value) <= Limits::max()) {
    const auto narrow = static_cast<float>(value);
    if (narrow == value) return narrow;
  }
  fail("a float cannot hold a number exactly");
  return 0;
}

std::size_t ByteReader::get_variant_index(std::size_t alternatives) {
  const auto index = get_integer<std::uint64_t>();
  if (index < alternatives) return static_cast<std::size_t>(index);
  fail("a variant's index is beyond its last alternative");
  return 0;
}

std::size_t ByteReader::read_count(std::size_t least_bytes_each) {
  const auto count = get_integer<std::uint64_t>();
  if (count <= left() / std::max<std::size_t>(least_bytes_each, 1)) {
    return static_cast<std::size_t>(count);
  }
  fail("a length is greater than the bytes that follow it");
  return 0;
}

void ByteReader::get_text(std::string_view& text) {
  const std::size_t length = read_count();
  text = {next_, length};
  next_ += length;
}

void ByteReader::get_text(std::string& text) {
  std::string_view view;
  get_text(view);
  text.assign(view);
}

absl::Status ByteReader::finish() const {
  if (ok() && left() == 0) return absl::OkStatus();
  return absl::DataLossError(describe_unfinished(problem_, left()));
}

void ByteReader::throw_unfinished(const char* problem, std::size_t bytes_left) {
  throw std::invalid_argument("cannot unpack: " + describe_unfinished(problem, bytes_left));
}

}  // namespace orrery
