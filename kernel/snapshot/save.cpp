#include <algorithm>
#include <deque>

#include "core/engine.h"
#include "orrery/snapshot.h"
#include "snapshot/codec.h"
#include "snapshot/image.h"
#include "snapshot/members.h"
#include "support/os.h"
#include "support/text.h"

namespace orrery {
namespace {

absl::StatusOr<std::string> save_beneath(const Clock& top, const SaveOptions& options) {
  const absl::StatusOr<core::Engine*> engine = snapshot::engine_of(top);
  if (!engine.ok()) return engine.status();
  absl::StatusOr<snapshot::Image> image = snapshot::capture(**engine, top.pid());
  if (!image.ok()) return image.status();
  snapshot::Snapshot contents{*std::move(image), {}, options.data};

  std::vector<Pid> clocks;
  clocks.reserve(contents.image.clocks.size());
  for (const snapshot::ClockImage& clock : contents.image.clocks) clocks.push_back(clock.pid);
  snapshot::Members members(contents.image);
  const SaveScope scope{contents.image.whole, clocks,
                        [&](Pid pid) { return members.contains(pid); }};

  auto sections = (*engine)->sections;
  std::ranges::sort(sections);
  std::deque<std::string> section_bytes;
  for (const auto& [name, section] : sections) {
    absl::StatusOr<std::string> bytes = section->save(scope);
    if (!bytes.ok()) return bytes.status();
    if (bytes->empty()) continue;
    contents.sections.emplace_back(name, section_bytes.emplace_back(*std::move(bytes)));
  }

  std::string bytes = snapshot::encode(contents);
  if (bytes.size() <= max_snapshot_bytes) return bytes;
  return absl::ResourceExhaustedError(support::cat(
      "it would take ", bytes.size(), " bytes, but the limit is ", max_snapshot_bytes));
}

absl::StatusOr<std::string> explained(std::string_view context, absl::StatusOr<std::string> bytes) {
  if (bytes.ok()) return bytes;
  return support::with_context(context, bytes.status());
}

}  // namespace

absl::StatusOr<std::string> save(const Scheduler& world, const SaveOptions& options) {
  return explained("cannot save", save_beneath(world.root(), options));
}

absl::StatusOr<std::string> export_clock(const Clock& clock, const SaveOptions& options) {
  if (clock.alive() && !clock.parent()) {
    return absl::InvalidArgumentError("cannot export the root: save the world instead");
  }
  return explained("cannot export", save_beneath(clock, options));
}

absl::Status write_file(const std::filesystem::path& path, std::string_view bytes) {
  return support::replace_file(path, bytes);
}

absl::StatusOr<std::string> read_file(const std::filesystem::path& path) {
  return support::read_file(path, max_snapshot_bytes);
}

}  // namespace orrery
