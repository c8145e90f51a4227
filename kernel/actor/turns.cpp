#include <functional>
#include <queue>
#include <tuple>
#include <utility>

#include "actor/stage.h"
#include "orrery/bytes.h"

namespace orrery::actor {
namespace {

/// A coming turn, ordered as its event would be.
struct Coming {
  Time root_time;
  int rank;
  std::uint64_t sequence;
  Time own_time;
  Actor actor;

  friend bool operator>(const Coming& a, const Coming& b) {
    return std::tie(a.root_time, a.rank, a.sequence) > std::tie(b.root_time, b.rank, b.sequence);
  }
};

int rank_of(Priority priority) { return -static_cast<int>(priority); }

}  // namespace

void Stage::schedule_turn(Record& record, Time time, Pace pace) {
  const Priority priority = pace == Pace::at_once ? Priority::highest : Priority::normal;
  record.ready_at = time;
  if (record.turn) {
    std::erase(waiting_, record.id);
    scheduler()->reschedule_at(record.turn, time, {priority});
    return;
  }
  // A refusal runs the error handler, after which the record may be gone.
  const Pid turn = record.clock.at(time, Kind{turn_kind, pack(record.id)},
                                   {.name = "turn", .priority = priority});
  if (turn) record.turn = turn;
}

void Stage::on_turn(Event& event) {
  const Actor actor = actor_of(event.payload());
  Record* record = find(actor);
  if (record == nullptr || record->turn != event.pid()) return;
  std::erase(waiting_, actor.id());
  record->ready_at = event.now();

  if (record->control == Control::automatic && record->next_to_run() == nullptr &&
      options_.on_turn) {
    guarded(actor, "on_turn", [&] { options_.on_turn(actor); }).IgnoreError();
    record = find(actor);
    // It is gone, or it spent time and so moved this event.
    if (record == nullptr || event.scheduler().remaining(event.pid()) ||
        record->turn != event.pid()) {
      return;
    }
  }

  if (const Entry* const next = record->next_to_run()) {
    record->turn = {};
    begin(actor, next->pid, Pace::at_once);
  } else if (record->control != Control::turn_based) {
    record->turn = {};
  } else if (event.hold(clock_to_hold(*record))) {
    waiting_.push_back(actor.id());
    if (options_.on_wait) guarded(actor, "on_wait", [&] { options_.on_wait(actor); }).IgnoreError();
  }
}

// A recovery cannot be dodged by cancelling the event that ends it.
void Stage::on_turn_cancelled(const Actor& actor, Pid turn) {
  Record& record = *find(actor);
  if (record.turn != turn) return;
  record.turn = {};
  std::erase(waiting_, actor.id());
  proceed(actor, Pace::in_line);
}

Clock Stage::clock_to_hold(const Record& record) const {
  if (!record.holds) return root_;
  for (Clock clock = record.clock; clock; clock = clock.parent()) {
    if (clock.pid() == record.holds) return clock;
  }
  return record.timers.parent();
}

bool Stage::is_waiting(const Record& record) const {
  // The game may have released or rescheduled the turn by its pid.
  const std::optional<EventInfo> turn = scheduler()->info(record.turn);
  return turn && turn->holding;
}

void Stage::stop_waiting(const Record& record) {
  const ActorId id = record.id;
  if (scheduler()->release(record.turn)) std::erase(waiting_, id);
}

std::vector<Actor> Stage::waiting() const {
  std::vector<Actor> actors;
  if (scheduler() == nullptr) return actors;
  for (const ActorId id : waiting_) {
    const Record* const record = find(id);
    if (record != nullptr && is_waiting(*record)) actors.push_back(handle(record));
  }
  return actors;
}

Actor Stage::next(Time limit) {
  Scheduler* const world = scheduler();
  if (world == nullptr) return {};
  world->run_until(limit, {.until = [this] { return !waiting().empty(); }});
  const std::vector<Actor> actors = waiting();
  return actors.empty() ? Actor() : actors.front();
}

std::vector<Turn> Stage::preview(std::size_t count, Time cost, const PreviewOptions& options) {
  std::vector<Actor> takers = all();
  std::erase_if(takers, [&](const Actor& each) { return find(each)->control == Control::queued; });
  if (options.only) std::erase_if(takers, std::not_fn(options.only));

  std::priority_queue<Coming, std::vector<Coming>, std::greater<>> coming;
  std::uint64_t last_sequence = 0;
  for (const Actor& actor : takers) {
    const Time free_at = forecast(actor).free_at;
    const Record* const record = find(actor);
    if (record == nullptr || !(record->turn || record->current)) continue;
    const EventInfo event =
        scheduler()->info(record->turn ? record->turn : record->current).value_or(EventInfo());
    coming.push({record->clock.due_on(free_at, root_), rank_of(event.priority), event.sequence,
                 free_at, actor});
    last_sequence = std::max(last_sequence, event.sequence);
  }

  std::vector<Turn> turns;
  while (turns.size() < count && !coming.empty() && coming.top().root_time != never) {
    const Coming turn = coming.top();
    coming.pop();
    turns.push_back({turn.actor, turn.root_time});
    const Time own_time = later(turn.own_time, cost);
    coming.push({turn.actor.clock().due_on(own_time, root_), rank_of(Priority::normal),
                 ++last_sequence, own_time, turn.actor});
  }
  return turns;
}

}  // namespace orrery::actor
