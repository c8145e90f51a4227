#include "orrery/snapshot.h"

#include <chrono>

#include "core/ids.h"
#include "fuzz/numbers.h"
#include "fuzz/sealed_file.h"
#include "fuzz/tame_world.h"
#include "fuzz/target.h"
#include "orrery/checkpoint.h"
#include "orrery/replay.h"
#include "snapshot/codec.h"
#include "support/envelope.h"

namespace orrery::fuzz {
namespace {

using support::Contents;

std::string input_of(unsigned flags, std::string bytes) {
  SealedFile file(std::string(1, static_cast<char>(flags)));
  file.bytes = std::move(bytes);
  return file.input();
}

void add_residents(TameWorld& tame) {
  tame.actors.add(9, {.control = Control::automatic});
  tame.world.every(std::chrono::seconds(1), Kind{"n"});
  tame.play(3);
}

std::string saved(const TameWorld& tame) {
  absl::StatusOr<std::string> bytes = save(tame.world);
  require_ok(bytes.status(), "a world of kinds can be saved");
  return *std::move(bytes);
}

void carry_on(TameWorld& tame, const SealedFile& file) {
  tame.inspect();
  if (file.has(flag::downtime)) {
    elapse(tame.world.root(), std::chrono::hours(1), IfMissed::skip).IgnoreError();
    tame.validate();
  }
  if (file.has(flag::meddle)) tame.meddle();
  if (file.has(flag::trim)) tame.world.trim();
  const Checkpoint earlier = checkpoint(tame.world).value();
  tame.play(30);
  tame.inspect();
  const std::string bytes = saved(tame);
  // A file may start on the last sequence number that a load takes, which no game lives to reach.
  if (detail::snapshot::decode(bytes, true).value().image.sequences_issued >
      queue::sequence_mask / 2)
    return;
  require_ok(load(tame.world, bytes, {.keep_transient = true}).status(),
             "what was saved can be loaded");
  tame.validate();
  tame.play(3);
  require_ok(restore(tame.world, earlier), "a checkpoint can be restored");
  tame.inspect();
  tame.play(3);
}

bool read_snapshot(std::string_view input) {
  if (input.empty()) return false;
  const SealedFile file(input);
  TameWorld tame;
  add_residents(tame);
  if (file.contents() == Contents::recording) {
    const Fingerprint fingerprint(tame.world);
    const Time start = tame.world.now();
    const bool same = accepted(replay(tame.world, fingerprint, file.bytes));
    require(tame.world.now() >= start, "a replay goes forwards");
    carry_on(tame, file);
    return same;
  }

  if (file.has(flag::keep_transient)) {
    tame.world.add_clock({.transient = true}).every(std::chrono::seconds(1), [] {});
  }
  const std::string before = saved(tame);
  const LoadOptions options{
      .if_unknown = file.has(flag::drop_unknown) ? IfUnknown::drop : IfUnknown::fail,
      .keep_transient = true};
  const absl::StatusOr<Loaded> loaded = file.contents() == Contents::world
                                            ? load(tame.world, file.bytes, options)
                                            : import_clock(tame.world.root(), file.bytes, options);
  if (!accepted(loaded.status())) {
    tame.validate();
    require(saved(tame) == before, "a failed load changes nothing");
    return false;
  }
  carry_on(tame, file);
  return true;
}

std::string recording_seed() {
  TameWorld tame;
  add_residents(tame);
  const Fingerprint fingerprint(tame.world);
  const Recorder recorder(tame.world, fingerprint);
  for (const Input& input : {Actors::input(9, "c"), Input{"echo", "x"}}) {
    require_ok(tame.world.input(input), "a seed's input is taken");
    tame.play(4);
  }
  return recorder.bytes();
}

std::vector<std::string> snapshot_seeds() {
  std::vector<std::string> seeds{input_of(flag::recording, recording_seed()),
                                 input_of(flag::raw, saved(TameWorld()))};
  for (const ActorId first_id : {0U, 1U}) {
    TameWorld tame;
    const Clock level = tame.add_level(first_id);
    if (first_id > 0) tame.add_effects(level);
    for (const unsigned flags :
         {0U, flag::meddle, flag::downtime, flag::drop_unknown, flag::trim, flag::keep_transient}) {
      tame.play(6);
      if (flags == flag::trim) tame.world.trim();
      seeds.push_back(input_of(flags, saved(tame)));
      seeds.push_back(input_of(flags | flag::subtree, export_clock(level).value()));
    }
  }
  // Enough events for a clock to outgrow its first few tournaments.
  TameWorld busy;
  for (int count = 0; count < 40; ++count) busy.world.after(Time(1 << (count / 2)), Kind{"echo"});
  seeds.push_back(input_of(0, saved(busy)));
  for (const std::uint64_t seed : {1U, 2U, 3U}) {
    TameWorld staged;
    const Clock stage = staged.actors.add(1).timers();
    for (std::uint64_t role = 0; role < 3; ++role)
      staged.troupe.cast(stage, 1000 * seed + 100 * role);
    for (const unsigned flags : {0U, flag::drop_unknown, flag::meddle}) {
      staged.play(12);
      seeds.push_back(input_of(flags, saved(staged)));
      seeds.push_back(input_of(flags | flag::subtree, export_clock(stage).value()));
      staged.troupe.meddle(seed);
    }
  }
  TameWorld dated;
  dated.add_schedules();
  dated.play(1);
  for (const unsigned flags : {flag::meddle, flag::downtime}) {
    seeds.push_back(input_of(flags, saved(dated)));
    seeds.push_back(input_of(flags | flag::subtree, export_clock(dated.game.clock()).value()));
  }
  return seeds;
}

// A number of another length inside a section must change the section's length too.
std::string mutate_snapshot(std::string_view input, std::uint64_t seed) {
  Random random(seed);
  if (input.empty() || random.between(0, 1) == 0) return with_another_number(input, random);
  SealedFile file(input);
  absl::StatusOr<detail::snapshot::Snapshot> contents =
      detail::snapshot::decode(file.bytes, file.contents() == Contents::world);
  if (!contents.ok() || contents->sections.empty()) return with_another_number(input, random);
  std::string_view& section =
      contents->sections[random.between<std::size_t>(0, contents->sections.size() - 1)].second;
  const std::string changed = with_another_number(section, random);
  section = changed;
  file.bytes = detail::snapshot::encode(*contents);
  return file.input();
}

}  // namespace

Target snapshot_target() { return {"snapshot", read_snapshot, snapshot_seeds, mutate_snapshot}; }

}  // namespace orrery::fuzz
