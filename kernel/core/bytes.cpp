// Every integer has one form, whatever its type, so reading it as another cannot change its value.
// That is zigzag, which puts the sign in the lowest of up to 65 bits, and then LEB128: seven bits a
// byte, low bits first. A string is its length, then its bytes.

#include "orrery/bytes.h"

#include <algorithm>

#include "support/text.h"

namespace orrery {

namespace {

constexpr std::uint64_t more = 0x80;
constexpr const char* too_large = "a number is too large";

/// `magnitude` is one less than the absolute value of a negative number.
void append(std::string& bytes, bool negative, std::uint64_t magnitude) {
  std::uint64_t group = (magnitude & 0x3FU) << 1U | (negative ? 1U : 0U);
  for (std::uint64_t rest = magnitude >> 6U; rest != 0; rest >>= 7U) {
    bytes.push_back(static_cast<char>(group | more));
    group = rest & 0x7FU;
  }
  bytes.push_back(static_cast<char>(group));
}

}  // namespace

void ByteWriter::put_unsigned(std::uint64_t value) { append(bytes_, false, value); }

void ByteWriter::put_signed(std::int64_t value) {
  append(bytes_, value < 0, static_cast<std::uint64_t>(value < 0 ? ~value : value));
}

void ByteWriter::put(std::string_view text) {
  put_unsigned(text.size());
  bytes_.append(text);
}

void ByteReader::fail(const char* problem) {
  if (ok()) problem_ = problem;
  rest_ = {};
}

ByteReader::Number ByteReader::get_number() {
  Number number;
  for (unsigned bits = 0; !rest_.empty(); bits += 7) {
    const std::uint64_t byte = static_cast<std::uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    if (bits == 0) {
      number = {(byte & 1U) != 0, (byte & 0x7FU) >> 1U};
    } else if (bits == 63 && byte > 3) {
      fail(too_large);
      return {};
    } else {
      number.magnitude |= (byte & 0x7FU) << (bits - 1);
    }
    if (byte < more) return number;
  }
  fail("the bytes end too soon");
  return {};
}

std::uint64_t ByteReader::get_unsigned(std::uint64_t most) {
  const Number number = get_number();
  if (!number.negative && number.magnitude <= most) return number.magnitude;
  fail(number.negative ? "a number is negative" : too_large);
  return 0;
}

std::int64_t ByteReader::get_signed(std::int64_t most) {
  const Number number = get_number();
  if (number.magnitude > static_cast<std::uint64_t>(most)) {
    fail(too_large);
    return 0;
  }
  const auto magnitude = static_cast<std::int64_t>(number.magnitude);
  return number.negative ? ~magnitude : magnitude;
}

std::size_t ByteReader::read_count(std::size_t least_bytes_each) {
  const std::uint64_t count = get_unsigned(std::numeric_limits<std::uint64_t>::max());
  if (count <= rest_.size() / std::max<std::size_t>(least_bytes_each, 1)) {
    return static_cast<std::size_t>(count);
  }
  fail("a length is greater than the bytes that follow it");
  return 0;
}

void ByteReader::get(std::string_view& text) {
  const std::size_t length = read_count();
  text = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

void ByteReader::get(std::string& text) {
  std::string_view view;
  get(view);
  text.assign(view);
}

absl::Status ByteReader::finish() const {
  if (!ok()) return absl::DataLossError(problem_);
  if (rest_.empty()) return absl::OkStatus();
  return absl::DataLossError(support::cat(rest_.size(), " bytes are left over"));
}

}  // namespace orrery
