#include <algorithm>
#include <utility>

#include "core/cancel.h"
#include "core/engine.h"
#include "orrery/snapshot.h"
#include "snapshot/codec.h"
#include "snapshot/image.h"
#include "snapshot/members.h"
#include "support/text.h"

namespace orrery {
namespace {

using support::cat;
using support::quote;

/// One load or import: everything that can fail comes first, and changes nothing.
class Loader {
 public:
  Loader(core::Engine& engine, Pid parent, snapshot::Snapshot contents, const LoadOptions& options)
      : engine_(engine), parent_(parent), contents_(std::move(contents)), options_(options) {}

  absl::Status prepare() {
    absl::Status status = examine();
    if (!status.ok() || !options_.accept_data) return status;
    status = options_.accept_data(contents_.data);
    // It is the game's code, and may have changed any event, kind or section.
    return status.ok() ? examine() : status;
  }

  Loaded commit() && {
    // Events of unknown kinds go in and are then cancelled, so that whatever depends on them, such
    // as a clock that ends when drained, follows in the usual way.
    // The first stands in for all, since removing a kind goes through every event.
    const std::string_view stand_in = unknown_kinds_.empty() ? "" : *unknown_kinds_.front();
    for (std::string_view* const kind : unknown_kinds_) *kind = stand_in;
    if (!stand_in.empty()) world_.define_kind(stand_in, [] {});
    const auto pids = install(engine_, parent_, contents_.image);
    loaded_.pids.insert(pids.begin(), pids.end());
    const Section::PidMap new_pid = [this](Pid saved) {
      if (contents_.image.whole) return members_.contains(saved) ? saved : Pid();
      const auto found = loaded_.pids.find(saved);
      return found == loaded_.pids.end() ? Pid() : found->second;
    };
    for (Section::Commit& section : commits_) section(new_pid);
    for (const snapshot::ClockImage& clock : contents_.image.clocks) {
      // It ends only now that the sections are there to be told.
      if (!clock.drained) continue;
      engine_.endings.reserve(0);
      end_if_drained(engine_, new_pid(clock.pid));
      engine_.endings.finalize();
    }
    for (const Pid event : doomed_) world_.cancel(new_pid(event));
    if (!stand_in.empty()) world_.remove_kind(stand_in);

    loaded_.clock = contents_.image.whole ? world_.root() : world_.find_clock(pids.front().second);
    loaded_.data = contents_.data;
    return std::move(loaded_);
  }

 private:
  absl::Status examine() {
    unknown_kinds_.clear();
    doomed_.clear();
    commits_.clear();
    loaded_.dropped.clear();
    absl::Status status = check(engine_, parent_, contents_.image);
    if (status.ok()) status = find_unknown_kinds();
    return status.ok() ? prepare_sections() : status;
  }

  absl::Status unknown(std::string_view owner, std::string_view what) {
    std::string problem = cat(owner, " needs ", what, ", which is not defined");
    if (options_.if_unknown == IfUnknown::fail) return absl::NotFoundError(problem);
    loaded_.dropped.push_back(std::move(problem));
    return absl::OkStatus();
  }

  template <class Saved>
  absl::Status check_kind(Saved& saved, std::string_view noun) {
    if (engine_.kinds.find(saved.kind) != nullptr) return absl::OkStatus();
    if (saved.kind.empty()) return absl::DataLossError("an event has no kind");
    unknown_kinds_.push_back(&saved.kind);
    doomed_.push_back(saved.pid);
    const std::string name = saved.name.empty() ? "" : quote(saved.name) + " ";
    return unknown(cat(noun, name, "with pid ", saved.pid.value()),
                   "the kind " + quote(saved.kind));
  }

  absl::Status find_unknown_kinds() {
    absl::Status status;
    // The root has no kind, whatever a file says.
    const std::span clocks =
        std::span(contents_.image.clocks).subspan(contents_.image.whole ? 1 : 0);
    for (snapshot::ClockImage& clock : clocks) {
      if (status.ok() && !clock.kind.empty())
        status = check_kind(clock, "everything on the clock ");
    }
    for (snapshot::EventImage& event : contents_.image.events) {
      if (status.ok()) status = check_kind(event, "the event ");
    }
    return status;
  }

  absl::Status prepare_sections() {
    const LoadScope scope{.whole = contents_.image.whole,
                          .find = [this](Pid pid) { return members_.find(pid); },
                          .unknown =
                              [this](Pid event, std::string_view what) {
                                doomed_.push_back(event);
                                return unknown(cat("the event with pid ", event.value()), what);
                              }};
    std::map<std::string_view, std::string_view> unread(contents_.sections.begin(),
                                                        contents_.sections.end());
    // A copy, since a section is the game's code.
    for (const auto& [name, section] : std::vector(engine_.sections)) {
      const auto saved = unread.extract(name);
      if (saved.empty() && !scope.whole) continue;
      absl::StatusOr<Section::Commit> commit =
          section->prepare(saved.empty() ? std::string_view() : saved.mapped(), scope);
      if (!commit.ok()) return support::with_context("section " + quote(name), commit.status());
      if (*commit) commits_.push_back(*std::move(commit));
    }
    absl::Status status;
    for (const auto& [name, bytes] : unread) {
      status.Update(unknown("saved state", "the section " + quote(name)));
    }
    return status;
  }

  core::Engine& engine_;
  Scheduler& world_ = engine_.scheduler();
  Pid parent_;
  snapshot::Snapshot contents_;
  const LoadOptions& options_;
  snapshot::Members members_{contents_.image};
  /// Each place where the image names one.
  std::vector<std::string_view*> unknown_kinds_;
  std::vector<Pid> doomed_;
  std::vector<Section::Commit> commits_;
  Loaded loaded_;
};

absl::StatusOr<Loaded> load_beneath(const Clock& clock, std::string_view bytes, bool whole,
                                    const LoadOptions& options) {
  const auto failed = [whole](const absl::Status& status) {
    return support::with_context(whole ? "cannot load" : "cannot import", status);
  };
  const absl::StatusOr<core::Engine*> engine = snapshot::engine_of(clock);
  if (!engine.ok()) return failed(engine.status());
  if (bytes.size() > max_snapshot_bytes) {
    return failed(absl::ResourceExhaustedError(
        cat("there are ", bytes.size(), " bytes, but the limit is ", max_snapshot_bytes)));
  }
  absl::StatusOr<snapshot::Snapshot> contents = snapshot::decode(bytes, whole);
  if (!contents.ok()) return failed(contents.status());
  Loader loader(**engine, clock.pid(), *std::move(contents), options);
  if (const absl::Status status = loader.prepare(); !status.ok()) return failed(status);
  return std::move(loader).commit();
}

}  // namespace

absl::StatusOr<Loaded> load(Scheduler& world, std::string_view bytes, const LoadOptions& options) {
  return load_beneath(world.root(), bytes, true, options);
}

absl::StatusOr<std::optional<Loaded>> load_file(Scheduler& world, const std::filesystem::path& path,
                                                const LoadOptions& options) {
  const absl::StatusOr<std::string> bytes = read_file(path);
  if (absl::IsNotFound(bytes.status())) return std::optional<Loaded>();
  if (!bytes.ok()) return bytes.status();
  absl::StatusOr<Loaded> loaded = load(world, *bytes, options);
  if (!loaded.ok()) return support::with_context(path.string(), loaded.status());
  return std::optional(*std::move(loaded));
}

absl::StatusOr<Loaded> import_clock(const Clock& parent, std::string_view bytes,
                                    const LoadOptions& options) {
  return load_beneath(parent, bytes, false, options);
}

}  // namespace orrery
