#include "support/envelope.h"

#include <boost/crc.hpp>

#include "support/text.h"

namespace orrery::support {
namespace {

constexpr std::string_view magic = "ORRERY\r\n";
constexpr std::size_t version_at = 8;
constexpr std::size_t contents_at = 12;
constexpr std::size_t length_at = 13;
constexpr std::size_t body_at = 21;
constexpr std::size_t checksum_bytes = 4;

void put_little_endian(std::string& out, std::uint64_t value, std::size_t width) {
  for (; width > 0; --width, value >>= 8U) out.push_back(static_cast<char>(value));
}

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t at = bytes.size(); at-- > 0;) {
    value = value << 8U | static_cast<std::uint8_t>(bytes[at]);
  }
  return value;
}

std::uint64_t checksum(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

std::string_view describe(Contents contents) {
  switch (contents) {
    case Contents::world:
      return "a saved world";
    case Contents::subtree:
      return "an exported clock";
    case Contents::recording:
      return "a recording";
  }
  return "something unknown";
}

}  // namespace

std::string seal(Contents contents, std::string_view body) {
  std::string bytes(magic);
  bytes.reserve(body_at + body.size() + checksum_bytes);
  put_little_endian(bytes, format_version, contents_at - version_at);
  bytes.push_back(static_cast<char>(contents));
  put_little_endian(bytes, body.size(), body_at - length_at);
  bytes.append(body);
  put_little_endian(bytes, checksum(bytes), checksum_bytes);
  return bytes;
}

absl::StatusOr<std::string_view> unseal(Contents contents, std::string_view bytes) {
  if (bytes.empty()) return absl::DataLossError("the file is empty");
  if (!magic.starts_with(bytes.substr(0, magic.size()))) {
    return absl::InvalidArgumentError("this is not an Orrery file, or it was copied as text");
  }
  if (bytes.size() < body_at + checksum_bytes) {
    return absl::DataLossError("the file is truncated within its header");
  }
  const std::uint64_t version = little_endian(bytes.substr(version_at, contents_at - version_at));
  if (version > format_version) {
    return absl::UnimplementedError(cat("the file has format version ", version,
                                        ", which needs a newer Orrery; this one reads up to ",
                                        format_version));
  }
  const std::uint64_t length = little_endian(bytes.substr(length_at, body_at - length_at));
  const std::size_t present = bytes.size() - body_at - checksum_bytes;
  if (length != present) {
    return absl::DataLossError(cat("the file is ", length > present ? "truncated" : "too long",
                                   ": its body should have ", length, " bytes, but has ", present));
  }
  const std::string_view covered = bytes.substr(0, body_at + present);
  if (version == 0 || checksum(covered) != little_endian(bytes.substr(covered.size()))) {
    return absl::DataLossError("the file is corrupted: its checksum does not match");
  }
  if (const auto found = static_cast<Contents>(bytes[contents_at]); found != contents) {
    return absl::InvalidArgumentError(
        cat("the file holds ", describe(found), ", not ", describe(contents)));
  }
  return covered.substr(body_at);
}

}  // namespace orrery::support
