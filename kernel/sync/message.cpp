#include "sync/message.h"

#include <boost/crc.hpp>
#include <cstddef>

#include "orrery/sync.h"
#include "support/text.h"

namespace orrery::sync {
namespace {

using absl::InvalidArgumentError;
using support::cat;

enum class Type : std::uint8_t { request = 1, reply = 2 };

struct Field {
  std::size_t at;
  std::size_t size;
};

namespace field {
constexpr Field magic{0, 4};
constexpr Field version{4, 2};
constexpr Field type{6, 2};
constexpr Field id{8, 8};
constexpr Field client_sent{16, 8};
constexpr Field server_received{24, 8};
constexpr Field server_sent{32, 8};
constexpr Field time{40, 8};
constexpr Field numerator{48, 4};
constexpr Field denominator{52, 4};
constexpr Field session{56, 4};
constexpr Field checksum{60, 4};
}  // namespace field

static_assert(field::checksum.at + field::checksum.size == sync_message_bytes);

constexpr std::uint64_t magic = 0x4F525359;  // "ORSY"
constexpr std::uint64_t version = 1;

template <std::integral Integer>
void put(std::string& bytes, Field field, Integer value) {
  auto bits = static_cast<std::uint64_t>(value);
  for (std::size_t index = field.size; index-- > 0; bits >>= 8U) {
    bytes[field.at + index] = static_cast<char>(bits & 0xFFU);
  }
}

std::uint64_t get(std::string_view bytes, Field field) {
  std::uint64_t bits = 0;
  for (const char byte : bytes.substr(field.at, field.size)) {
    bits = bits << 8U | static_cast<std::uint8_t>(byte);
  }
  return bits;
}

Time get_time(std::string_view bytes, Field field) {
  return Time(static_cast<Time::rep>(get(bytes, field)));
}

std::uint32_t checksum(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), field::checksum.at);
  return crc.checksum();
}

std::string begin(Type type, const Request& request) {
  std::string bytes(sync_message_bytes, '\0');
  put(bytes, field::magic, magic);
  put(bytes, field::version, version);
  put(bytes, field::type, static_cast<int>(type));
  put(bytes, field::id, request.id);
  put(bytes, field::client_sent, request.sent.count());
  return bytes;
}

std::string seal(std::string bytes) {
  put(bytes, field::checksum, checksum(bytes));
  return bytes;
}

/// Checks and reads what both types of message have.
absl::StatusOr<Request> open(std::string_view bytes, Type type) {
  if (bytes.size() != sync_message_bytes) {
    return InvalidArgumentError(
        cat("the message has ", bytes.size(), " bytes, but must have ", sync_message_bytes));
  }
  if (get(bytes, field::magic) != magic) return InvalidArgumentError("it is not a sync message");
  if (const std::uint64_t found = get(bytes, field::version); found != version) {
    return InvalidArgumentError(cat("the message is of version ", found, ", not ", version));
  }
  if (get(bytes, field::checksum) != checksum(bytes)) {
    return InvalidArgumentError("the message is damaged: its checksum is wrong");
  }
  if (get(bytes, field::type) != static_cast<std::uint64_t>(type)) {
    return InvalidArgumentError(
        cat("the message is not a ", type == Type::request ? "request" : "reply"));
  }
  const Request request{get(bytes, field::id), get_time(bytes, field::client_sent)};
  if (absl::Status status = check_timestamp("the client's", request.sent); !status.ok()) {
    return status;
  }
  return request;
}

}  // namespace

absl::Status check_timestamp(std::string_view name, Time timestamp) {
  if (timestamp >= -max_timestamp && timestamp <= max_timestamp) return absl::OkStatus();
  return InvalidArgumentError(
      cat(name, " timestamp is ", timestamp.count(), " microseconds, which is beyond 2^59"));
}

std::string encode(const Request& request) { return seal(begin(Type::request, request)); }

std::string encode(const Reply& reply) {
  std::string bytes = begin(Type::reply, reply.request);
  put(bytes, field::server_received, reply.received.count());
  put(bytes, field::server_sent, reply.course.timestamp.count());
  put(bytes, field::time, reply.course.time.count());
  put(bytes, field::numerator, reply.course.rate.numerator());
  put(bytes, field::denominator, reply.course.rate.denominator());
  put(bytes, field::session, reply.session);
  return seal(std::move(bytes));
}

absl::StatusOr<Request> decode_request(std::string_view bytes) {
  absl::StatusOr<Request> request = open(bytes, Type::request);
  if (request.ok() && encode(*request) != bytes) {
    return InvalidArgumentError("the request's padding is not zero");
  }
  return request;
}

absl::StatusOr<Reply> decode_reply(std::string_view bytes) {
  const absl::StatusOr<Request> request = open(bytes, Type::reply);
  if (!request.ok()) return request.status();
  const Reply reply{.request = *request,
                    .received = get_time(bytes, field::server_received),
                    .course = {get_time(bytes, field::server_sent),
                               get_time(bytes, field::time),
                               {get(bytes, field::numerator), get(bytes, field::denominator)}},
                    .session = static_cast<std::uint32_t>(get(bytes, field::session))};
  for (const Time timestamp : {reply.received, reply.course.timestamp}) {
    if (absl::Status status = check_timestamp("the server's", timestamp); !status.ok()) {
      return status;
    }
  }
  if (reply.course.timestamp < reply.received) {
    return InvalidArgumentError("the reply left before its request arrived");
  }
  if (reply.course.time < Time::zero() || reply.course.time == never) {
    return InvalidArgumentError("the server's time is out of range");
  }
  if (!reply.course.rate.valid()) return InvalidArgumentError("the server's rate is out of range");
  return reply;
}

}  // namespace orrery::sync
