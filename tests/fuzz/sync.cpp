// An input is a row of `ByteWriter` numbers: the client's options, and then moves. Replies are
// told as departures from an honest server's, or too few would agree for the client to believe any.

#include "orrery/sync.h"

#include <algorithm>
#include <boost/crc.hpp>
#include <chrono>

#include "core/port.h"
#include "fuzz/numbers.h"
#include "fuzz/target.h"
#include "orrery/bytes.h"
#include "orrery/scheduler.h"
#include "sync/message.h"

namespace orrery::fuzz {
namespace {

enum class Move : std::uint8_t {
  exchange,     ///< The delays out and back, and how long the server says that it took.
  wait,         ///< For how long.
  set_offset,   ///< The server's timestamp minus the client's.
  set_course,   ///< The server's time minus the client's, and the terms of its rate.
  restart,      ///< The server's session.
  set_origin,   ///< The client's.
  bad_reply,    ///< Where bytes go in an honest reply, and the bytes.
  bad_request,  ///< The same for a request.
  raw,          ///< Bytes for both sides, with no checksum put right.
  count,
};

Time wrapping_sum(Time one, Time other) {
  return Time(static_cast<Time::rep>(static_cast<std::uint64_t>(one.count()) +
                                     static_cast<std::uint64_t>(other.count())));
}

std::string overwritten(std::string message, ByteReader& in) {
  constexpr std::size_t covered = sync_message_bytes - 4;
  std::size_t at = 0;
  std::string_view bytes;
  in.read(at, bytes);
  message.resize(sync_message_bytes);
  bytes.copy(&message[at % covered], covered - at % covered);
  boost::crc_32_type crc;
  crc.process_bytes(message.data(), covered);
  for (std::size_t byte = 0; byte < 4; ++byte) {
    message[covered + byte] = static_cast<char>(crc.checksum() >> (24 - 8 * byte));
  }
  return message;
}

class Link {
 public:
  Link(SyncClientOptions options, bool asks_by_itself)
      : client_(world_, origin_, asks_by_itself ? asking(std::move(options)) : std::move(options)) {
  }

  [[nodiscard]] bool synchronised() const { return client_.estimate().synchronised; }

  void make(Move move, ByteReader& in) {
    Time time{};
    std::string_view bytes;
    if (move == Move::exchange) exchange(in);
    if (move == Move::wait && in.read(time)) wait(time);
    if (move == Move::set_offset) in.read(offset_);
    if (move == Move::set_course) set_course(in);
    if (move == Move::restart) in.read(session_);
    if (move == Move::set_origin && in.read(time)) set_origin(time);
    if (move == Move::bad_reply) receive(overwritten(reply_to(client_.request(now()), {}), in));
    if (move == Move::bad_request) ask(overwritten(client_.request(now()), in));
    if (move == Move::raw && in.read(bytes)) {
      ask(bytes);
      receive(bytes);
    }
    require_ok(core::port::validate(world_), "the core's invariants hold");
  }

 private:
  [[nodiscard]] Time now() const { return origin_ + world_.now(); }

  /// Such requests go unanswered, but they end bursts and crowd out older ones.
  SyncClientOptions asking(SyncClientOptions options) {
    options.on_due = [this](SyncClient& client) { static_cast<void>(client.request(now())); };
    return options;
  }

  void check_clock() {
    const Clock clock = client_.clock();
    if (clock == clock_) {
      require(clock.now() >= reading_, "the client's clock never goes back");
    } else {
      require(!clock_.alive(), "a clock that is replaced has ended");
    }
    clock_ = clock;
    reading_ = clock.now();
    const SyncEstimate estimate = client_.estimate();
    require(std::min({estimate.error_bound, estimate.jitter, estimate.silence}) >= Time::zero(),
            "an estimate has no negative length");
  }

  void wait(Time time) {
    world_.run_for(std::min(time, sync::max_timestamp - world_.now()), {.budget = 100});
    check_clock();
  }

  void set_course(ByteReader& in) {
    std::uint32_t numerator = 0;
    std::uint32_t denominator = 0;
    in.read(lead_, numerator, denominator);
    rate_ = {numerator, denominator};
  }

  void set_origin(Time origin) {
    client_.set_origin(origin);
    if (sync::check_timestamp("the", origin).ok()) origin_ = origin;
    check_clock();
  }

  [[nodiscard]] std::string reply_to(std::string_view request, Time held) const {
    const Time received = wrapping_sum(now(), offset_);
    return sync::encode(sync::Reply{
        .request = sync::decode_request(request).value_or(sync::Request()),
        .received = received,
        .course = {wrapping_sum(received, held), wrapping_sum(world_.now(), lead_), rate_},
        .session = session_});
  }

  void exchange(ByteReader& in) {
    Time out{};
    Time back{};
    Time held{};
    in.read(out, back, held);
    const std::string request = client_.request(now());
    wait(out);
    const std::string reply = reply_to(request, held);
    wait(back);
    receive(reply);
  }

  void receive(std::string_view reply) {
    if (accepted(client_.receive(reply, now()))) {
      require(!client_.receive(reply, now()).ok(), "a copy of a reply is ignored");
    }
    check_clock();
  }

  void ask(std::string_view request) {
    const absl::StatusOr<std::string> reply = server_.answer(request, now(), now());
    if (!accepted(reply.status())) return;
    require(reply->size() == request.size(), "a reply is no larger than its request");
    const absl::StatusOr<sync::Reply> read = sync::decode_reply(*reply);
    require_ok(read.status(), "a server's reply can be read");
    require(sync::encode(read->request) == request, "a reply echoes its request");
    receive(*reply);
  }

  // Options and timestamps that are out of range are reported.
  Scheduler world_{{.on_error = [](const absl::Status&) {}}};
  Time origin_{};
  SyncServer server_{world_.add_clock({.rate = {3, 2}}), origin_, 1};
  SyncClient client_;
  Clock clock_;
  Time reading_{};
  Time offset_{};
  Time lead_{};
  Rate rate_;
  std::uint32_t session_ = 1;
};

bool read_sync(std::string_view input) {
  ByteReader in(input);
  SyncClientOptions options;
  Time max_lead{};
  Time resolution{};
  bool asks_by_itself = false;
  in.read(options.burst, options.max_skew_ppm, max_lead, resolution, asks_by_itself);
  options.max_lead = max_lead;
  options.resolution = resolution;
  Link link(std::move(options), asks_by_itself);
  for (std::uint8_t move = 0; in.read(move);) {
    link.make(static_cast<Move>(move % static_cast<int>(Move::count)), in);
  }
  return link.synchronised();
}

std::vector<std::string> sync_seeds() {
  using std::chrono::seconds;
  const std::string exchange = pack(Move::exchange, Time(20'000), Time(30'000), Time(5));
  std::string burst;
  for (int count = 0; count < 5; ++count) burst += exchange + pack(Move::wait, Time(seconds(2)));
  std::vector<std::string> seeds;
  for (const std::string& change :
       {pack(Move::set_course, Time(seconds(90)), 3U, 2U), pack(Move::restart, 2U),
        pack(Move::set_offset, Time(seconds(5))), pack(Move::set_origin, Time(seconds(1))),
        pack(Move::bad_reply, 44U, std::string("time")), pack(Move::raw, std::string(64, 'x')),
        pack(Move::bad_request, 8U, std::string("id")),
        pack(Move::bad_request, 0U, std::string())}) {
    for (const int quorum : {1, 8}) {
      ByteWriter options;
      options.write(quorum, 500, Time(seconds(30)), Time(1), quorum > 1);
      seeds.push_back(options.take().append(burst).append(change).append(burst));
    }
  }
  return seeds;
}

std::string mutate_sync(std::string_view input, std::uint64_t seed) {
  Random random(seed);
  return with_another_number(input, random);
}

}  // namespace

Target sync_target() { return {"sync", read_sync, sync_seeds, mutate_sync}; }

}  // namespace orrery::fuzz
