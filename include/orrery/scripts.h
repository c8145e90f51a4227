#pragma once

// Scripts that survive a save.
//
// A coroutine cannot be saved, but what its waits gave it can. Such a script keeps a *journal* of
// that. A load runs its function again, answering each wait from the journal, until it reaches the
// one in progress. So between its waits it may use only its arguments and those answers, and must
// read and change all else inside `once`.

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "orrery/detail/codec.h"
#include "orrery/detail/export.h"
#include "orrery/level.h"
#include "orrery/resource.h"
#include "orrery/scheduler.h"
#include "orrery/script.h"
#include "orrery/signal.h"
#include "orrery/store.h"

// Unreal has a macro of this name.
#pragma push_macro("verify")
#undef verify

namespace orrery {

namespace detail::script {
class ScriptSystem;
}

namespace detail {

struct PackedCall {
  std::string name;
  std::string args;
  const Codec* result;
};

/// What a `ScriptKind` makes.
template <class Result>
class ScriptCall {
 public:
  ScriptCall(std::string name, std::string args)
      : packed_{std::move(name), std::move(args), codec_of<Result>()} {}
  [[nodiscard]] const PackedCall& packed() const { return packed_; }

 private:
  PackedCall packed_;
};

ORRERY_API Value run_once(std::string_view label, absl::FunctionRef<Value()> effect,
                          const Codec* codec);
ORRERY_API OwnedWait wait_for_restart(const PackedCall& call);

}  // namespace detail

/// The name of a script that can be saved, and the types of its result and arguments, which are any
/// that `pack` takes. Like a `TypedKind`, it can be a global constant.
///
///     const orrery::ScriptKind<bool(orrery::ActorId)> quest("quest");
///     scripts.define(quest, [&](orrery::ActorId hero) -> orrery::Script<bool> { ... });
///     scripts.start(world, quest(7));
template <class Signature>
class ScriptKind;

/// A `ScriptKind` is given its types as a function's signature.
template <class Result, class... Arguments>
class ScriptKind<Result(Arguments...)> {
  static_assert((std::is_same_v<Arguments, std::remove_cvref_t<Arguments>> && ...) &&
                    (!std::is_same_v<Arguments, std::string_view> && ...),
                "a script's arguments are saved, so they are values: not references or views");

 public:
  /// The name is what a save knows it by.
  explicit ScriptKind(std::string_view name) : name_(name) {}

  /// As it was made.
  [[nodiscard]] std::string_view name() const { return name_; }
  /// For `Scripts::start` and `restart`.
  [[nodiscard]] detail::ScriptCall<Result> operator()(const Arguments&... arguments) const {
    return {name_, pack(arguments...)};
  }

 private:
  std::string name_;
};

/// What a load does with a script whose journal no longer fits its code.
enum class IfChanged : std::uint8_t {
  /// As for a payload that cannot be read: the load fails, unless it has `IfUnknown::drop`.
  fail,
  /// It starts over under the same pid, with its latest arguments. Like the next, this is listed in
  /// `Loaded::dropped`.
  restart,
  drop,
};

/// For `Scripts::define`.
struct ScriptKindOptions {
  /// What a load does when the code no longer fits a journal.
  IfChanged if_changed = IfChanged::fail;
  /// For its arguments, whose types are known.
  Schema schema{};
  /// Lets it replace a script of the same name. Those that are running go on with the old code
  /// until they `restart`, or are loaded or restored.
  bool redefine = false;
};

/// For `Scripts`.
struct ScriptsOptions {
  /// A script whose journal outgrows this is reported and cancelled. A delay takes one byte, and
  /// any other step about five and its value.
  std::size_t max_journal_bytes = std::size_t{1} << 20U;
};

/// For `Scripts::verify`.
struct VerifyOptions {
  ///@{
  /// These give the game's own state, and put it back. Without them, only the scheduler is looked
  /// at.
  std::function<std::string()> data{};
  std::function<void(std::string_view data)> restore_data{};
  ///@}
};

/// The scripts of a scheduler that are saved with it, and the things that they share. A scheduler
/// can have one such set.
///
/// Destroying it cancels them. It may outlive the scheduler, or be destroyed in a callback.
class ORRERY_API Scripts {
 public:
  /// Make it, define its scripts and add its shared things before a load.
  explicit Scripts(Scheduler& world, ScriptsOptions options = {});
  Scripts(const Scripts&) = delete;
  Scripts& operator=(const Scripts&) = delete;
  ~Scripts();

  /// `function` takes the arguments and returns a `Script<Result>`. It is kept, with its captures,
  /// for as long as any such script runs.
  template <class Result, class... Arguments, class Function>
  bool define(const ScriptKind<Result(Arguments...)>& kind, Function function,
              ScriptKindOptions options = {}) {
    static_assert(std::is_invocable_r_v<Script<Result>, Function&, Arguments...>,
                  "the function must take the kind's arguments, and return a Script of its result");
    options.schema.types = packed<Arguments...>;
    auto make = [kept = std::make_shared<Function>(std::move(function))](std::string_view args) {
      std::tuple<Arguments...> values{};
      std::apply([&](Arguments&... each) { detail::unpack_or_throw(args, each...); }, values);
      std::function<Script<Result>()> call =
          [kept, values = std::move(values)]() mutable -> Script<Result> {
        return std::apply(*kept, std::move(values));
      };
      const std::type_identity<Script<Result>> result;
      return detail::body_of<Result>(frame_of(detail::keep_and_call(std::move(call), result)),
                                     true);
    };
    return add_script(kind.name(), std::move(make), detail::codec_of<Result>(), std::move(options));
  }

  /// As `orrery::start`. The name is the kind's by default. A script that is itself saved calls
  /// this and `find` directly, not inside `once`, and can await only the handles that they give it.
  template <detail::ScriptHost Host, class Result>
  ScriptHandle<Result> start(const Host& host, const detail::ScriptCall<Result>& call,
                             const ScriptOptions& options = {}) {
    return detail::Launcher::handle<Result>(start_on(clock_of(host), call.packed(), options));
  }

  /// The running script of that kind with that pid, or null. A load or restore makes the scripts
  /// afresh, and handles from before it say that they were cancelled.
  template <class Result, class... Arguments>
  [[nodiscard]] ScriptHandle<Result> find(const ScriptKind<Result(Arguments...)>& kind, Pid pid) {
    return detail::Launcher::handle<Result>(
        find_process(kind.name(), detail::codec_of<Result>(), pid));
  }

  ///@{
  /// Gives a shared thing a name, so that it is saved with its contents, its line and its leases.
  /// These scripts can wait only for things that have one. The name is free again when the thing is
  /// destroyed.
  template <class T>
  bool add(std::string_view name, Signal<T>& signal) {
    return add_shared(name, signal, detail::codec_of<T>());
  }
  template <class T>
  bool add(std::string_view name, Latch<T>& latch) {
    return add_shared(name, latch, detail::codec_of<T>());
  }
  template <class T>
  bool add(std::string_view name, Store<T>& store) {
    return add_shared(name, store, detail::codec_of<T>());
  }
  bool add(std::string_view name, Resource& resource) {
    return add_shared(name, resource, nullptr);
  }
  bool add(std::string_view name, Level& level) { return add_shared(name, level, nullptr); }
  ///@}

  /// For tests. Runs the world for `span` twice, the second time saving and loading it after each
  /// step of a script. The error names the first script that is not deterministic, or changes
  /// something outside `once`.
  absl::Status verify(Duration span, const VerifyOptions& options = {});

 private:
  static Clock clock_of(const Clock& clock) { return clock; }
  static Clock clock_of(const Actor& actor) { return actor.clock(); }
  static Clock clock_of(const Scheduler& world) { return world.root(); }

  bool add_script(std::string_view name, std::function<detail::Body(std::string_view args)> make,
                  const detail::Codec* result, ScriptKindOptions options);
  std::shared_ptr<detail::Process> start_on(const Clock& clock, const detail::PackedCall& call,
                                            const ScriptOptions& options);
  std::shared_ptr<detail::Process> find_process(std::string_view name, const detail::Codec* result,
                                                Pid pid);
  bool add_shared(std::string_view name, detail::Sharing& thing, const detail::Codec* values);

  std::shared_ptr<detail::script::ScriptSystem> system_;
};

/// Calls `effect` and gives its result, which must be a type that `pack` takes. When a load runs
/// the script again, it gives that result without the call. An exception comes out as a
/// `std::runtime_error` with its message. The label lets a load notice that steps have moved.
///
/// One that has a result throws if the journal no longer fits, since it has nothing to give. So a
/// destructor may call only one that has none. Outside a script that is saved, it only calls
/// `effect`.
template <std::invocable Effect>
auto once(std::string_view label, Effect&& effect) {
  using T = std::remove_cvref_t<std::invoke_result_t<Effect>>;
  const auto call = [&]() -> detail::Value {
    if constexpr (std::is_void_v<T>) {
      std::forward<Effect>(effect)();
      return nullptr;
    } else {
      return detail::make_value<T>(std::forward<Effect>(effect)());
    }
  };
  const detail::Value value = detail::run_once(label, call, detail::codec_of<T>());
  if constexpr (!std::is_void_v<T>) return T(std::move(*static_cast<T*>(value.get())));
}

/// Guards a change to a script that is live in saves: false for one that had passed this point
/// before the change was made, and otherwise true.
[[nodiscard]] ORRERY_API bool patched(std::string_view label);

/// Await it to unwind the script and go on as `call`, under the same pid and with an empty journal.
/// That is how a script runs for ever. `call` must give the same type of result. In an operand of
/// `any` or `all` it throws `BrokenWait`.
template <class Result>
[[nodiscard]] detail::Waiting<detail::Nothing> restart(const detail::ScriptCall<Result>& call) {
  return detail::Waiting<detail::Nothing>(detail::wait_for_restart(call.packed()));
}

}  // namespace orrery

#pragma pop_macro("verify")
