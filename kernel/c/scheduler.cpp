#include "orrery/c/scheduler.h"

#include <cstdio>
#include <deque>
#include <memory>
#include <mutex>
#include <string>

#include "c/call.h"
#include "core/port.h"
#include "support/text.h"

using namespace orrery;
using namespace orrery::c;

namespace {

void tell_call(const OrreryScheduler& world, const absl::Status& error) {
  if (world.state && world.state->call != nullptr) world.state->call->note(error);
}

/// The scheduler's error handler: tells the game's, and the call that is under way.
ErrorHandler relay(OrreryScheduler* world, OrreryErrorHandler handler,
                   std::shared_ptr<const Data> data) {
  return [world, handler, data = std::move(data)](const absl::Status& error) {
    tell_call(*world, error);
    if (handler == nullptr) {
      support::print_error(error);
    } else {
      handler(world, to_code(error.code()), std::string(error.message()).c_str(), data->get());
    }
  };
}

/// The list is never destroyed, since an `atexit` function may still use a handle. It also keeps
/// the handles in sight of a leak checker.
OrreryScheduler& new_handle() {
  struct Handles {
    std::mutex mutex;
    std::deque<OrreryScheduler> list;
  };
  static Handles& handles = *new Handles;
  const std::scoped_lock lock(handles.mutex);
  return handles.list.emplace_back();
}

OrreryScheduler* create(const OrrerySchedulerOptions* given) {
  OrrerySchedulerOptions known{};
  if (const absl::Status status = copy_options(given, &known, sizeof known); !status.ok()) {
    support::print_error(support::with_context("orrery_create", status));
    return nullptr;
  }
  SchedulerOptions options;
  if (known.zero_delay_limit != 0) options.zero_delay_limit = known.zero_delay_limit;
  if (known.shuffle_ties != 0) options.shuffle_ties = known.shuffle_ties;
  auto state = std::make_unique<State>(std::move(options));
  if (known.max_catch_up != 0) state->pacer_options.max_catch_up = Time(known.max_catch_up);
  OrreryScheduler& world = new_handle();
  state->scheduler.set_error_handler(relay(&world, nullptr, nullptr));
  core::port::set_on_repeated_error(
      state->scheduler, [&world](const absl::Status& error) { tell_call(world, error); });
  world.state = std::move(state);
  return &world;
}

RunOptions to_run_options(const Call& call, const OrreryRunOptions* given) {
  const std::size_t budget = call.options(given).budget;
  return budget == 0 ? RunOptions() : RunOptions{.budget = budget};
}

OrreryStopReason to_reason(StopReason reason) {
  switch (reason) {
    case StopReason::reached:
      return ORRERY_STOP_REACHED;
    case StopReason::drained:
      return ORRERY_STOP_DRAINED;
    case StopReason::budget:
      return ORRERY_STOP_BUDGET;
    case StopReason::waiting:
      return ORRERY_STOP_WAITING;
    default:
      return ORRERY_STOP_STOPPED;
  }
}

absl::Status ran(const Call& call, const RunResult& run, OrreryRunResult* result) {
  return run ? give(result, {to_reason(run.reason), run.events, run.errors}) : call.verdict(false);
}

Pacer& pacer_of(State& state) {
  return state.pacer ? *state.pacer : state.pacer.emplace(state.scheduler, state.pacer_options);
}

}  // namespace

OrreryScheduler* orrery_create(const OrrerySchedulerOptions* options) {
  try {
    return create(options);
  } catch (...) {
    static_cast<void>(std::fputs("orrery: orrery_create: out of memory\n", stderr));
    return nullptr;
  }
}

OrreryStatus orrery_destroy(OrreryScheduler* world) {
  const OrreryStatus status = guard(world, __func__, [](Call& call) {
    if (call.in_callback()) {
      call.refuse(absl::FailedPreconditionError(
          "a callback is running: call orrery_stop, and destroy the scheduler afterwards"));
    }
    return absl::OkStatus();
  });
  if (status == ORRERY_OK) world->state.reset();
  return status;
}

const char* orrery_message(const OrreryScheduler* world) {
  if (world == nullptr) return "the scheduler is null";
  return world->state ? world->state->message : "the scheduler has been destroyed";
}

OrreryStatus orrery_set_error_handler(OrreryScheduler* world, OrreryErrorHandler handler,
                                      void* data, OrreryDestroy destroy) {
  return guard(world, __func__, {data, destroy}, [&](Call& call, Data& owned) {
    call.scheduler().set_error_handler(relay(world, handler, owned.share()));
    return absl::OkStatus();
  });
}

OrreryStatus orrery_run_until(OrreryScheduler* world, OrreryTime time,
                              const OrreryRunOptions* options, OrreryRunResult* result) {
  return guard(world, __func__, [&](Call& call) {
    return ran(call, call.scheduler().run_until(Time(time), to_run_options(call, options)), result);
  });
}

OrreryStatus orrery_run_for(OrreryScheduler* world, OrreryTime duration,
                            const OrreryRunOptions* options, OrreryRunResult* result) {
  return guard(world, __func__, [&](Call& call) {
    const RunResult run = call.scheduler().run_for(Time(duration), to_run_options(call, options));
    return ran(call, run, result);
  });
}

OrreryStatus orrery_stop(OrreryScheduler* world) {
  return guard(world, __func__, [](Call& call) {
    call.scheduler().stop();
    return absl::OkStatus();
  });
}

OrreryStatus orrery_next_due(OrreryScheduler* world, OrreryTime* time) {
  return guard(world, __func__, [&](Call& call) {
    return give(time, call.scheduler().next_due().value_or(never).count());
  });
}

OrreryStatus orrery_pending(OrreryScheduler* world, size_t* count) {
  return guard(world, __func__,
               [&](Call& call) { return give(count, call.scheduler().pending()); });
}

OrreryStatus orrery_pacer_run(OrreryScheduler* world, const OrreryRunOptions* options,
                              OrreryRunResult* result) {
  return guard(world, __func__, [&](Call& call) {
    return ran(call, pacer_of(call.state()).run(to_run_options(call, options)), result);
  });
}

OrreryStatus orrery_pacer_timeout(OrreryScheduler* world, OrreryTime* timeout) {
  return guard(world, __func__, [&](Call& call) {
    return give(timeout, pacer_of(call.state()).timeout().value_or(never).count());
  });
}
