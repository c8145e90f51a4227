#include "core/port.h"

#include <utility>

#include "core/cancel.h"
#include "core/engine.h"
#include "core/schedule.h"

namespace orrery::core::port {

void set_owner(const Clock& clock, ClockOwner* owner) {
  Engine& engine = *Engine::behind(clock);
  engine.clocks.links(*engine.clocks.find(clock.pid())).owner = owner;
}

void forget_owner(const Scheduler& world, const ClockOwner& owner) {
  Engine::of(world).endings.forget(owner);
}

bool may_change(const Scheduler& world, const char* call) {
  return Engine::of(world).may_change(call);
}

bool is_read_only(const Scheduler& world) { return Engine::of(world).reporter.read_only(); }

Pid try_schedule(const Scheduler& world, Pid clock, Time when, Counted counted,
                 const Kind& work) noexcept {
  Engine& engine = Engine::of(world);
  ClockNode* const node = engine.gate.is_known_open() ? engine.clocks.find(clock) : nullptr;
  if (node == nullptr) return {};
  try {
    return book_kind(engine, *node, when, counted, engine.kinds.find(work.name), work.payload, {});
  } catch (...) {
    return {};
  }
}

Facts facts_of(const Event& event) {
  const Engine& engine = Engine::of(event);
  const Running& running = engine.running;
  if (running.slot->has_extra() || running.delegated != nullptr) {
    return {running.pid(), running.clock,   running.due,
            event.call(),  event.elapsed(), event.payload()};
  }
  return {running.pid(), running.clock,
          running.due,   1,
          Time::zero(),  engine.events.payload(*running.slot)};
}

bool is_live(const Scheduler& world, Pid event) {
  return Engine::of(world).events.find(event) != nullptr;
}

void finish(Event& event) {
  Engine& engine = Engine::of(event);
  if (engine.running.fate != Running::Fate::ended) {
    end_event(engine, engine.running.index, std::nullopt);
  }
}

void set_delegated_work(const Scheduler& world, std::string_view kind,
                        std::function<Input*(Pid)> work_of) {
  Engine::of(world).kinds.find(kind)->delegated_work = std::move(work_of);
}

void tell_kind(const Scheduler& world, std::string_view kind, const Ending& ending,
               bool end_hook_only) {
  Engine& engine = Engine::of(world);
  if (const KindRecord* const record = engine.kinds.find_even_if_removed(kind)) {
    engine.endings.tell_kind(*record, kind, ending, end_hook_only);
  }
}

void set_on_repeated_error(const Scheduler& world, ErrorHandler handler) {
  Engine::of(world).reporter.set_on_repeat(std::move(handler));
}

absl::Status validate(const Scheduler& world) { return Engine::of(world).validate(); }

}  // namespace orrery::core::port
