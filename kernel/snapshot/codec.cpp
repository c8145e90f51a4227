#include "snapshot/codec.h"

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>

#include "core/own_sections.h"
#include "orrery/bytes.h"
#include "support/envelope.h"
#include "support/text.h"

namespace orrery::detail::snapshot {
namespace {

using support::Contents;

// Each record's layout is written once, as a function of a `Writing` or a `Reading`.

class Writing {
 public:
  template <class... Values>
  void fields(const Values&... values) {
    out_.write(values...);
  }
  template <class Value>
  void maybe(const std::optional<Value>& value) {
    out_.write(value.has_value());
    if (value) out_.write(*value);
  }
  template <class Item, class Layout>
  void list(const std::vector<Item>& items, std::size_t /*least_bytes*/, const Layout& layout) {
    out_.write(items.size());
    for (const Item& item : items) layout(item);
  }
  /// A kind's name is spelled out once, and is its position from then on.
  void kind(std::string_view name) {
    const auto [known, fresh] = kinds_.try_emplace(name, kinds_.size());
    out_.write(known->second);
    if (fresh) out_.write(name);
  }

  [[nodiscard]] const std::string& bytes() const { return out_.bytes(); }

 private:
  ByteWriter out_;
  std::unordered_map<std::string_view, std::size_t> kinds_;
};

class Reading {
 public:
  explicit Reading(std::string_view body) : in_(body) {}

  template <class... Values>
  void fields(Values&... values) {
    in_.read(values...);
  }
  template <class Value>
  void maybe(std::optional<Value>& value) {
    bool present = false;
    if (in_.read(present) && present) in_.read(value.emplace());
  }
  template <class Item, class Layout>
  void list(std::vector<Item>& items, std::size_t least_bytes, const Layout& layout) {
    const std::size_t count = in_.read_count(least_bytes);
    items.reserve(count);
    while (items.size() < count && in_.ok()) layout(items.emplace_back());
  }
  void kind(std::string_view& name) {
    std::size_t position = 0;
    if (in_.read(position) && position == kinds_.size()) in_.read(kinds_.emplace_back());
    if (position < kinds_.size()) {
      name = kinds_[position];
    } else if (in_.ok()) {
      status_ = absl::DataLossError("a kind is used before it is named");
    }
  }

  [[nodiscard]] bool ok() const { return in_.ok() && status_.ok(); }
  [[nodiscard]] absl::Status finish() const { return status_.ok() ? in_.finish() : status_; }

 private:
  ByteReader in_;
  std::vector<std::string_view> kinds_;
  absl::Status status_;
};

/// Keeps the complete items of a list that is cut short.
struct Salvaging : Reading {
  using Reading::Reading;

  template <class Item, class Layout>
  void list(std::vector<Item>& items, std::size_t /*least_bytes*/, const Layout& layout) {
    std::size_t count = 0;
    for (fields(count); items.size() < count && ok();) {
      layout(items.emplace_back());
      if (!ok()) items.pop_back();
    }
  }
};

template <class Io, class Saved>
void clock_layout(Io& io, Saved& clock) {
  io.fields(clock.pid, clock.parent, clock.name);
  io.kind(clock.kind);
  auto& timebase = clock.timebase;
  io.fields(clock.payload, timebase.parent_origin, timebase.local_origin, timebase.numerator,
            timebase.denominator, timebase.remainder, clock.checks.every, clock.checks.phase,
            clock.already_run, timebase.stopped, clock.paused, clock.end_when_drained,
            clock.drained);
}
constexpr std::size_t least_clock_bytes = 17;

template <class Io, class Saved>
void event_layout(Io& io, Saved& event) {
  io.fields(event.pid, event.clock, event.due, event.priority, event.sequence, event.name);
  io.kind(event.kind);
  io.fields(event.payload, event.period);
  if (event.period != Time::zero()) io.fields(event.previous, event.calls, event.count);
  io.fields(event.family);
  io.maybe(event.holds);
}
constexpr std::size_t least_event_bytes = 11;

template <class Io, class Saved, class Sections>
void layout(Io& io, Saved& snapshot, Sections& sections) {
  auto& image = snapshot.image;
  const auto plain = [&](auto& value) { io.fields(value); };
  io.fields(image.now);
  io.list(image.clocks, least_clock_bytes, [&](auto& clock) { clock_layout(io, clock); });
  io.list(image.events, least_event_bytes, [&](auto& event) { event_layout(io, event); });
  if (image.whole) {
    io.fields(image.sequences_issued);
    io.maybe(image.shuffle_ties);
    io.list(image.vacant_events.listed, 1, plain);
    io.list(image.vacant_clocks.listed, 1, plain);
    io.list(image.family_sizes, 1, plain);
    io.fields(image.jumps);
  }
  io.list(sections, 2, [&](auto& section) { io.fields(section.first, section.second); });
  io.fields(snapshot.data);
}

// What few worlds have is kept in sections, so that the others have no bytes for it.

using ChoicesByPosition = std::vector<std::pair<std::size_t, EventImage::Choices>>;

std::string encode_choices(const Image& image) {
  ChoicesByPosition made;
  for (std::size_t at = 0; at < image.events.size(); ++at) {
    const EventImage::Choices& choices = image.events[at].choices;
    if (choices != EventImage::Choices()) made.emplace_back(at, choices);
  }
  return made.empty() ? std::string() : pack(made);
}

absl::Status decode_choices(ByteReader& in, Image& image) {
  ChoicesByPosition made;
  in.read(made);
  if (absl::Status status = in.finish(); !status.ok()) return status;
  for (const auto& [at, choices] : made) {
    if (at >= image.events.size())
      return absl::DataLossError("it names an event that is not there");
    image.events[at].choices = choices;
  }
  return absl::OkStatus();
}

std::string encode_versions(const Image& image) {
  return image.versions.empty() ? std::string() : pack(image.versions);
}

absl::Status decode_versions(ByteReader& in, Image& image) {
  in.read(image.versions);
  return in.finish();
}

std::string encode_places(const Image& image) {
  return image.trimmed
             ? pack(image.vacant_events.fresh_generation, image.vacant_clocks.fresh_generation)
             : std::string();
}

absl::Status decode_places(ByteReader& in, Image& image) {
  image.trimmed = true;
  in.read(image.vacant_events.fresh_generation, image.vacant_clocks.fresh_generation);
  return in.finish();
}

std::string encode_ties(const Image& image) {
  std::vector<std::size_t> in_order;
  for (std::size_t at = 0; at < image.clocks.size(); ++at) {
    if (image.clocks[at].ties_in_order) in_order.push_back(at);
  }
  return in_order.empty() && !image.steady_ties
             ? std::string()
             : pack(in_order, image.steady_ties, image.lookalikes);
}

absl::Status decode_ties(ByteReader& in, Image& image) {
  std::vector<std::size_t> in_order;
  in.read(in_order, image.steady_ties, image.lookalikes);
  for (const std::size_t at : in_order) {
    if (at >= image.clocks.size()) return absl::DataLossError("it names a clock that is not there");
    image.clocks[at].ties_in_order = true;
  }
  if (image.steady_ties && !image.shuffle_ties) return absl::DataLossError("its ties have no seed");
  return in.finish();
}

struct OwnSection {
  static constexpr std::uint32_t version = 1;

  std::string_view name;
  /// Both leave out the version.
  std::string (*encode)(const Image&);
  absl::Status (*decode)(ByteReader&, Image&);
};
constexpr std::array own_sections{
    OwnSection{core::own_section::events, encode_choices, decode_choices},
    OwnSection{core::own_section::kinds, encode_versions, decode_versions},
    OwnSection{core::own_section::places, encode_places, decode_places},
    OwnSection{core::own_section::ties, encode_ties, decode_ties}};
static_assert(own_sections.size() == core::own_section::all.size());

absl::Status take_own_section(const OwnSection& own, Snapshot& snapshot) {
  const auto found = std::ranges::find(snapshot.sections, own.name,
                                       [](const auto& section) { return section.first; });
  if (found == snapshot.sections.end()) return absl::OkStatus();
  ByteReader in(found->second);
  snapshot.sections.erase(found);
  if (std::uint32_t version = 0; in.read(version) && version != OwnSection::version) {
    return absl::UnimplementedError("it needs a newer Orrery");
  }
  return own.decode(in, snapshot.image);
}

Contents contents_of(bool whole) { return whole ? Contents::world : Contents::subtree; }

}  // namespace

std::string encode(const Snapshot& snapshot) {
  auto sections = snapshot.sections;
  std::deque<std::string> kept;
  for (const OwnSection& own : own_sections) {
    const std::string bytes = own.encode(snapshot.image);
    if (bytes.empty()) continue;
    sections.emplace_back(own.name, kept.emplace_back(pack(OwnSection::version) + bytes));
  }
  std::ranges::sort(sections);
  Writing writing;
  layout(writing, snapshot, sections);
  return support::seal(contents_of(snapshot.image.whole), writing.bytes());
}

absl::StatusOr<Snapshot> decode(std::string_view bytes, bool whole) {
  const absl::StatusOr<std::string_view> body = support::unseal(contents_of(whole), bytes);
  if (!body.ok()) return body.status();
  Snapshot snapshot;
  snapshot.image.whole = whole;
  Reading reading(*body);
  layout(reading, snapshot, snapshot.sections);
  if (const absl::Status status = reading.finish(); !status.ok()) {
    return support::with_context("the file is malformed", status);
  }
  const auto disordered = [](const auto& one, const auto& next) { return one.first >= next.first; };
  if (std::ranges::adjacent_find(snapshot.sections, disordered) != snapshot.sections.end()) {
    return absl::DataLossError("the file is malformed: its sections are out of order");
  }
  for (const OwnSection& own : own_sections) {
    if (const absl::Status status = take_own_section(own, snapshot); !status.ok()) {
      return support::with_context("section " + support::quote(own.name), status);
    }
  }
  return snapshot;
}

Snapshot salvage(std::string_view body, bool whole) {
  Snapshot snapshot;
  snapshot.image.whole = whole;
  Salvaging salvaging(body);
  layout(salvaging, snapshot, snapshot.sections);
  return snapshot;
}

}  // namespace orrery::detail::snapshot
