// The "orrery.actors" section, as docs/snapshot-format.md describes it.

#include <absl/container/flat_hash_set.h>

#include <utility>

#include "actor/stage.h"
#include "orrery/bytes.h"
#include "support/text.h"

namespace orrery::actor {

/// A record as the file has it, before its clocks exist.
struct Saved {
  std::unique_ptr<Record> record = std::make_unique<Record>();
  Pid timers;
  Pid clock;
  /// The command of each entry.
  std::vector<std::string> names;
};

namespace {

using support::cat;
using support::quote;

constexpr std::uint32_t section_version = 1;
constexpr Pid no_such_pid(~std::uint64_t{0});

absl::Status write(ByteWriter& out, const Record& record, const SaveScope& scope) {
  const auto in_mid_event = [&](Pid pid) { return pid && !scope.contains(pid); };
  if (record.acting || record.starting || in_mid_event(record.turn) ||
      in_mid_event(record.current)) {
    return absl::FailedPreconditionError(
        cat("actor ", record.id,
            " is in the middle of a turn, a start or an effect: save from an event of your own"));
  }
  if (record.clock.parent() != record.timers) {
    return absl::FailedPreconditionError(
        cat("the clock of actor ", record.id,
            " was moved away from its timers: move it back, and use Actor::move_to"));
  }
  // Nothing tells the actor when its periodic check is cancelled by pid.
  const Pid watch = record.watch && scope.contains(record.watch) ? record.watch : Pid();
  out.write(record.id, record.timers.pid(), record.clock.pid(), record.holds, record.ready_at,
            record.current, record.turn, watch, record.speed, record.last_number, record.control,
            record.between, record.queue.size());
  for (const Entry& entry : record.queue) {
    if (entry.on_done && !entry.transient_on_done) {
      return absl::FailedPreconditionError(
          cat("the command ", quote(entry.definition->name), " of actor ", record.id,
              " has a closure as its on_done, which cannot be saved: set transient_on_done"));
    }
    out.write(entry.pid, entry.definition->name, entry.args, entry.number, entry.repeats,
              entry.left.value_or(Time(-1)), entry.stages, entry.recovery, entry.started,
              entry.suspended, entry.again);
  }
  return absl::OkStatus();
}

Saved read(ByteReader& in) {
  Saved saved;
  Record& record = *saved.record;
  in.read(record.id, saved.timers, saved.clock, record.holds, record.ready_at, record.current,
          record.turn, record.watch, record.speed, record.last_number, record.control,
          record.between);
  for (std::size_t count = in.read_count(11); count > 0; --count) {
    Entry& entry = record.queue.emplace_back();
    Time left{};
    in.read(entry.pid, saved.names.emplace_back(), entry.args, entry.number, entry.repeats, left,
            entry.stages, entry.recovery, entry.started, entry.suspended, entry.again);
    if (left >= Time::zero()) entry.left = left;
  }
  return saved;
}

absl::Status read_all(std::string_view bytes, std::vector<Saved>& actors,
                      std::vector<ActorId>& waiting) {
  if (bytes.empty()) return absl::OkStatus();
  ByteReader in(bytes);
  std::uint32_t version = 0;
  if (in.read(version) && version != section_version) {
    return absl::UnimplementedError("it needs a newer Orrery");
  }
  for (std::size_t count = in.read_count(12); count > 0; --count) actors.push_back(read(in));
  waiting.resize(in.read_count());
  for (ActorId& id : waiting) in.read(id);
  return in.finish();
}

bool makes_sense(const Record& record) {
  const auto sound = [](const Entry& entry) {
    return entry.repeats >= 0 && entry.repeats <= max_repeats;
  };
  return record.control <= Control::turn_based && record.ready_at >= Time::zero() &&
         record.queue.size() <= max_queue_cap && std::ranges::all_of(record.queue, sound) &&
         (!record.current ||
          (!record.turn && !record.queue.empty() && record.queue.front().pid == record.current));
}

/// In a forged file they could be anything, such as the zone, which the actor would then cancel.
/// `claimed` gathers pids, since no two things may share one.
bool owns_its_pids(const Saved& saved, const LoadScope& scope, absl::flat_hash_set<Pid>& claimed) {
  using Item = std::optional<LoadScope::Item>;
  const Record& record = *saved.record;
  const std::string id = pack(record.id);
  const auto claim = [&](Pid pid) { return claimed.insert(pid).second ? scope.find(pid) : Item(); };
  const auto is_marked = [&](const Item& item, std::string_view kind) {
    return item && item->kind == kind && item->payload == id;
  };
  const auto is_own_event = [&](Pid pid, std::string_view kind) {
    const Item event = claim(pid);
    return is_marked(event, kind) && !event->is_clock && event->parent == saved.clock &&
           event->continuous == (kind == watch_kind);
  };
  const auto is_own_entry = [&](const Entry& entry) {
    // The game may have moved the stages anywhere, or made them transient.
    const Item stages = scope.find(entry.stages);
    return is_own_event(entry.pid, command_kind) &&
           (!stages || (stages->is_clock && is_marked(stages, stages_kind)));
  };
  const Item timers = claim(saved.timers);
  const Item clock = claim(saved.clock);
  if (!timers || !clock) return false;
  return is_marked(timers, actor_kind) && timers->is_clock && (timers->parent || !scope.whole) &&
         clock->is_clock && clock->parent == saved.timers &&
         (!record.turn || is_own_event(record.turn, turn_kind)) &&
         (!record.watch || is_own_event(record.watch, watch_kind)) &&
         std::ranges::all_of(record.queue, is_own_entry);
}

}  // namespace

absl::StatusOr<std::string> Stage::save(const SaveScope& scope) const {
  std::vector<const Record*> records;
  for (const Pid clock : scope.clocks) {
    const std::optional<ActorId> id = records_.id_of(clock);
    const Record* const record = id ? find(*id) : nullptr;
    if (record != nullptr) records.push_back(record);
  }
  if (records.empty()) return std::string();

  ByteWriter out;
  out.write(section_version, records.size());
  for (const Record* record : records) {
    if (absl::Status status = write(out, *record, scope); !status.ok()) return status;
  }
  const std::span<const ActorId> waiting = scope.whole ? waiting_ : std::span<const ActorId>();
  out.write(waiting.size());
  for (const ActorId id : waiting) out.write(id);
  return out.take();
}

absl::StatusOr<Section::Commit> Stage::prepare(std::string_view bytes, const LoadScope& scope) {
  std::vector<Saved> actors;
  std::vector<ActorId> waiting;
  if (absl::Status status = read_all(bytes, actors, waiting); !status.ok()) return status;

  absl::flat_hash_set<Pid> claimed;
  absl::flat_hash_set<ActorId> ids;
  for (Saved& saved : actors) {
    const ActorId id = saved.record->id;
    if (!makes_sense(*saved.record) || !ids.insert(id).second) {
      return absl::DataLossError(cat("actor ", id, " is inconsistent"));
    }
    if (!owns_its_pids(saved, scope, claimed)) {
      return absl::DataLossError(cat("actor ", id, " has a clock or event that is not its own"));
    }
    absl::Status status = scope.whole ? absl::OkStatus() : check_vacant(id);
    if (status.ok()) status = resolve(*saved.record, saved.names, scope);
    if (!status.ok()) return status;
  }

  return Commit([this, whole = scope.whole, actors = std::move(actors),
                 waiting = std::move(waiting)](const PidMap& pids) mutable {
    if (whole) {
      records_.clear();
      waiting_ = std::move(waiting);
    }
    for (Saved& saved : actors) restore(std::move(saved), pids, whole);
    std::erase_if(waiting_, [this](ActorId id) { return find(id) == nullptr; });
  });
}

absl::Status Stage::check_vacant(ActorId id) const {
  if (find(id) != nullptr) {
    return absl::AlreadyExistsError(cat("there is already an actor with id ", id));
  }
  const Record* const ended = records_.find(id);
  if (ended == nullptr || ended->queue.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      cat("the last actor with id ", id, " is still ending: import from an event"));
}

absl::Status Stage::resolve(Record& record, const std::vector<std::string>& names,
                            const LoadScope& scope) const {
  // Stands in for a command that is dropped, until the load cancels its event.
  static const Definition unknown{"unknown", {}};
  absl::Status status;
  for (std::size_t at = 0; at < names.size() && status.ok(); ++at) {
    const auto found = definitions_.find(names[at]);
    record.queue[at].definition = found == definitions_.end() ? &unknown : found->second.get();
    if (found == definitions_.end()) {
      status = scope.unknown(record.queue[at].pid, "the command " + quote(names[at]));
    }
  }
  return status;
}

void Stage::restore(Saved saved, const PidMap& pids, bool whole) {
  Scheduler& world = *scheduler();
  std::unique_ptr<Record> record = std::move(saved.record);
  record->timers = world.find_clock(pids(saved.timers));
  record->clock = world.find_clock(pids(saved.clock));
  record->current = pids(record->current);
  record->turn = pids(record->turn);
  record->watch = pids(record->watch);
  if (!whole && record->holds && record->holds != root_.pid()) {
    // A clock that stayed behind becomes a pid that names nothing, so the actor holds its zone.
    const Pid holds = pids(record->holds);
    record->holds = holds ? holds : no_such_pid;
  }
  for (Entry& entry : record->queue) {
    entry.pid = pids(entry.pid);
    // Stages that were transient leave a pid that names nothing.
    if (entry.stages) entry.stages = pids(entry.stages) ? pids(entry.stages) : no_such_pid;
    // Nothing else would end the command.
    if (entry.stages == no_such_pid) world.reschedule(entry.pid, Time::zero());
  }
  if (std::exchange(record->between, false) && !record->current && !record->turn) {
    const Time now = record->clock.now();
    schedule_turn(*record, std::max(now, record->ready_at),
                  record->ready_at > now ? Pace::in_line : Pace::at_once);
  }
  if (!whole) world.release(record->turn);
  // The normal speed may have changed since.
  set_speed(*record, record->speed);
  records_.add(std::move(record));
}

// A recovery that ended during the downtime has simply ended.
void Stage::skip(std::span<const Pid> missed) {
  for (const Pid pid : missed) {
    Record* const record = find(owner(pid));
    if (record != nullptr && record->turn == pid) {
      schedule_turn(*record, record->clock.now(), Pace::in_line);
    }
  }
}

}  // namespace orrery::actor
