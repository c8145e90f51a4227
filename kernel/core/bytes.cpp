// An unsigned integer is LEB128: seven bits a byte, low bits first. A signed one is zigzagged
// first. A string is its length, then its bytes.

#include "orrery/bytes.h"

#include <algorithm>

#include "support/text.h"

namespace orrery {

void ByteWriter::put_unsigned(std::uint64_t value) {
  for (; value >= 0x80; value >>= 7U) bytes_.push_back(static_cast<char>(value | 0x80U));
  bytes_.push_back(static_cast<char>(value));
}

void ByteWriter::put_signed(std::int64_t value) {
  const std::uint64_t doubled = static_cast<std::uint64_t>(value) << 1U;
  put_unsigned(value < 0 ? ~doubled : doubled);
}

void ByteWriter::put(std::string_view text) {
  put_unsigned(text.size());
  bytes_.append(text);
}

void ByteReader::fail(const char* problem) {
  if (ok()) problem_ = problem;
  rest_ = {};
}

std::uint64_t ByteReader::get_unsigned(std::uint64_t most) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; !rest_.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (value > most || (shift == 63 && byte > 1)) {
      fail("a number is too large");
      return 0;
    }
    if (byte < 0x80) return value;
  }
  fail("the bytes end too soon");
  return 0;
}

std::int64_t ByteReader::get_signed(std::int64_t least, std::int64_t most) {
  const std::uint64_t bits = get_unsigned(std::numeric_limits<std::uint64_t>::max());
  const auto value = static_cast<std::int64_t>((bits & 1U) != 0 ? ~(bits >> 1U) : bits >> 1U);
  if (value >= least && value <= most) return value;
  fail("a number is too large");
  return 0;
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
