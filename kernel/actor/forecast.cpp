#include "actor/forecast.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <queue>
#include <tuple>

#include "actor/turns.h"
#include "support/text.h"

namespace orrery::actor {
namespace {

/// When an event's last call is due; for an endless one, its next.
Time last_due(const EventInfo& event) {
  const std::int64_t repeats = event.calls_left.value_or(1) - 1;
  if (repeats == 0 || !event.period) return event.due;
  return repeats > never / *event.period ? never : later(event.due, repeats * *event.period);
}

/// How much of its parent's time a clock needs for its last event. A halted clock is taken to go on
/// now, which can miss the wait for one check.
Time time_left(const Clock& clock) {
  const Clock parent = clock.parent();
  Time last = clock.now();
  for (const EventInfo& event : clock.events()) last = std::max(last, last_due(event));
  for (const Clock& child : clock.children()) {
    last = std::max(last, later(clock.now(), time_left(child)));
  }
  if (last == never || clock.rate() == 0) return never;
  if (!clock.paused()) return std::max(clock.due_on(last, parent) - parent.now(), Time::zero());
  return Record::at_rate(last - clock.now(), clock.rate());
}

/// When what a lane owes is over, with a guess at the end of a stun that has none set.
Time owed_until(const ActorSystem& system, const Record& actor, const Lane& lane) {
  if (!actor.restraints().held || system.gate == nullptr) return lane.ready_at;
  return std::max(
      {lane.ready_if_cured, actor.extras->stunned_until, system.gate->hold_ends(actor)});
}

/// Goes through a lane's commands as they were when it started.
class Forecast {
 public:
  Forecast(ActorSystem& system, Record& actor, const Lane& lane)
      : system_(system), actor_(actor), lane_(lane), clock_(system.clock(actor.clock)) {
    for (Entry* entry = lane.first; entry != nullptr; entry = entry->next) {
      entries_.emplace_back(system.records, *entry);
    }
    lane_.ready_at = owed_until(system, actor, lane);
    free_at_ = lane.phase == Phase::before_turn ? lane_.ready_at : clock_.now();
    // A fast clock can read later than an event that has yet to run, and what follows counts from
    // that.
    const Pid current = lane.current() == nullptr ? Pid() : lane.first->facts.pid;
    if (const std::optional<EventInfo> event = system.world().info(current)) {
      free_at_ = std::min(free_at_, event->due);
    }
  }

  /// Adds a line for each of the first `most` commands.
  void run(std::vector<QueueEntry>& lines, std::string_view lane_name,
           std::size_t most = max_queue_cap) {
    for (std::size_t at = 0; at < std::min(most, entries_.size()); ++at) {
      const Noted& noted = entries_[at];
      const Entry& entry = noted.entry;
      CommandState state = CommandState::waiting;
      if (noted.facts.progress == Progress::started && at == 0) state = CommandState::in_progress;
      if (noted.facts.progress == Progress::suspended) state = CommandState::suspended;
      QueueEntry& line = lines.emplace_back(
          QueueEntry{noted.facts.pid, noted.facts.number, entry.definition->name, entry.args, state,
                     never, Time::zero(), std::string(lane_name)});
      system_.guarded(actor_, line.name, [&] { add_times(noted, line); }).IgnoreError();
      free_at_ = std::max(free_at_, lane_.ready_at);
    }
  }

  /// When the lane is free after those commands, on the actor's clock.
  [[nodiscard]] Time free_at() const { return std::max(free_at_, lane_.ready_at); }

 private:
  struct Noted {
    Noted(Records& records, Entry& its) : entry(its), facts(its.facts), pin(records, its) {}
    const Entry& entry;
    Entry::Facts facts;
    Pin<Entry> pin;
  };

  [[nodiscard]] Time work_left(const Noted& noted, const Action& action) const {
    const Scheduler* const world = clock_.scheduler();
    if (world == nullptr) return never;
    if (const Clock stages = world->find_clock(noted.facts.stages)) return time_left(stages);
    const Command& command = noted.entry.command();
    const auto scaled = [&](Time cost) { return actor_.time_for(*noted.entry.definition, cost); };
    const bool current = lane_.phase >= Phase::starting && &noted == &entries_.front();
    Time left = current ? world->remaining(noted.facts.pid).value_or(Time::zero()) : Time::zero();
    if (!current || lane_.phase == Phase::held_back) {
      // A wait for the gate has no event.
      if (left == never && system_.wait_ends(actor_, command)) left = {};
      const Time stopped_at = noted.facts.left;
      left =
          later(left, scaled(stopped_at >= Time::zero() ? stopped_at : command.wind_up.of(action)));
    }
    return later(left, scaled(command.expected_stages.of(action)));
  }

  void add_times(const Noted& noted, QueueEntry& line) {
    const Action action = system_.action(actor_, noted.entry, noted.facts.repeats);
    line.left = work_left(noted, action);
    if (line.state == CommandState::suspended) return;
    const bool under_way = &noted == &entries_.front() && lane_.phase >= Phase::starting &&
                           lane_.phase != Phase::held_back;
    if (!under_way && !noted.facts.stages && system_.alive(actor_)) {
      free_at_ =
          std::max(free_at_, system_.wait_ends(actor_, noted.entry.command()).value_or(free_at_));
    }
    free_at_ = later(free_at_, line.left);
    line.finish = clock_.due_on(free_at_, root_);
    const Time recovery =
        noted.facts.stages ? noted.facts.recovery : noted.entry.command().recovery.of(action);
    free_at_ = later(free_at_, actor_.time_for(*noted.entry.definition, recovery));
  }

  ActorSystem& system_;
  const Record& actor_;
  /// A copy, of which only the times and the phase are used.
  Lane lane_;
  Clock clock_;
  Clock root_ = system_.world().root();
  std::deque<Noted> entries_;
  Time free_at_{};
};

/// A coming turn, ordered as its event would be.
struct Coming {
  Time root_time;
  int rank;
  std::uint64_t sequence;
  Time own_time;
  Actor actor;
  Priority usual;

  friend bool operator>(const Coming& a, const Coming& b) {
    return std::tie(a.root_time, a.rank, a.sequence) > std::tie(b.root_time, b.rank, b.sequence);
  }
};

int rank_of(Priority priority) { return -static_cast<int>(priority); }

/// Empty if the actor is gone, or asleep.
std::optional<Coming> next_turn(ActorSystem& system, const Actor& handle) {
  Record* const actor = system.scheduler() == nullptr ? nullptr : system.find(handle);
  if (actor == nullptr) return std::nullopt;
  const Pin pin(system.records, *actor);
  const Lane& lane = actor->main;
  Forecast forecast(system, *actor, lane);
  std::vector<QueueEntry> lines;
  forecast.run(lines, {});
  const Pid pid = lane.current() != nullptr ? lane.first->facts.pid : lane.turn;
  if (!system.alive(*actor) || !pid) return std::nullopt;
  const EventInfo event = system.world().info(pid).value_or(EventInfo());
  return Coming{system.clock(actor->clock).due_on(forecast.free_at(), system.world().root()),
                rank_of(event.priority),
                event.sequence,
                forecast.free_at(),
                handle,
                actor->priority};
}

Readiness::State state_of(const Record& actor, const Lane& lane, Time now) {
  using State = Readiness::State;
  if (actor.stunned_at(now)) return State::stunned;
  if (lane.phase == Phase::held_back) return State::held_back;
  if (lane.phase == Phase::stages) return State::stages;
  if (lane.current() != nullptr) return State::wind_up;
  if (lane.ready_at > now) return State::recovery;
  const Entry* const stopped = lane.in_progress();
  if (stopped == nullptr) return State::ready;
  return stopped->facts.stages ? State::stages : State::wind_up;
}

std::string describe_lane(const ActorSystem& system, const Record& actor, const Lane& lane) {
  using State = Readiness::State;
  const std::string command =
      lane.first == nullptr ? "" : support::quote(lane.first->definition->name);
  switch (state_of(actor, lane, system.now(actor))) {
    case State::held_back:
      return "held back from " + command;
    case State::wind_up:
      return "winding up " + command;
    case State::stages:
      return "in the stages of " + command;
    case State::recovery:
      return "recovering";
    case State::stunned:
      return "stunned";
    case State::ready:
      break;
  }
  const bool main = &lane == &actor.main;
  if (main && is_waiting(system, actor)) return "awaited";
  if (lane.phase != Phase::idle) return "about to act";
  return main && actor.control == Control::automatic ? "asleep, since its turn yielded nothing"
                                                     : "idle";
}

}  // namespace

std::vector<QueueEntry> view(ActorSystem& system, Record& actor) {
  std::vector<QueueEntry> lines;
  Forecast(system, actor, actor.main).run(lines, {});
  if (actor.extras == nullptr) return lines;
  for (const auto& [name, lane] : actor.extras->side_lanes) {
    if (system.alive(actor)) Forecast(system, actor, lane).run(lines, name);
  }
  return lines;
}

Readiness readiness(ActorSystem& system, Record& actor, std::string_view lane_name) {
  const Lane lane = actor.lane_or_fresh(lane_name);
  const Clock clock = system.clock(actor.clock);
  const Clock root = system.world().root();
  const Time now = clock.now();
  const Readiness::State state = state_of(actor, lane, now);
  Forecast forecast(system, actor, lane);
  std::vector<QueueEntry> lines;
  forecast.run(lines, {}, lane.current() != nullptr || lane.in_progress() != nullptr ? 1 : 0);
  const Time free_at = std::max(forecast.free_at(), now);
  const bool frozen = clock.due_on(later(now, Time(1)), root) == never;
  if (free_at == now) return {state, Time::zero(), frozen ? never : root.now()};
  return {state, free_at == never ? never : free_at - now, clock.due_on(free_at, root)};
}

std::vector<Turn> preview(ActorSystem& system, std::size_t count, Time cost,
                          const PreviewOptions& options) {
  const Clock root = system.world().root();
  std::vector<Actor> takers;
  for (const ActorId id : system.records.takers()) {
    if (const Record* const actor = system.find(id)) takers.push_back(system.handle(*actor));
  }
  if (options.only) std::erase_if(takers, std::not_fn(options.only));

  std::priority_queue<Coming, std::vector<Coming>, std::greater<>> coming;
  std::uint64_t last_sequence = 0;
  for (const Actor& actor : takers) {
    if (const std::optional<Coming> turn = next_turn(system, actor)) {
      coming.push(*turn);
      last_sequence = std::max(last_sequence, turn->sequence);
    }
  }

  std::vector<Turn> turns;
  while (turns.size() < count && !coming.empty() && coming.top().root_time != never) {
    const Coming turn = coming.top();
    coming.pop();
    turns.push_back({turn.actor, turn.root_time});
    const Time own_time = later(turn.own_time, cost);
    coming.push({turn.actor.clock().due_on(own_time, root), rank_of(turn.usual), ++last_sequence,
                 own_time, turn.actor, turn.usual});
  }
  return turns;
}

std::string ActorSystem::describe(Pid clock) const {
  const Record* const actor = if_alive(records.with_clock(clock));
  if (actor == nullptr || actor->timers != clock) return {};
  std::string text =
      support::cat("actor ", actor->id, ", ", describe_lane(*this, *actor, actor->main));
  if (actor->extras == nullptr) return text;
  for (const auto& [name, lane] : actor->extras->side_lanes) {
    if (lane.phase == Phase::idle) continue;
    text += support::cat("; lane ", support::quote(name), " ", describe_lane(*this, *actor, lane));
  }
  return text;
}

}  // namespace orrery::actor
