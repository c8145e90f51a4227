#pragma once

// A Lua script is a C++ script that drives a Lua coroutine, and awaits what that asks for. So the
// library's journal saves it, and replays it, like any other.

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "lua/payload.h"
#include "lua/runtime.h"
#include "orrery/game_clock.h"
#include "orrery/scripts.h"

namespace orrery::lua {

using LuaScript = ScriptKind<void(Payload)>;

struct Listen {
  Signal<Payload>* signal;
  std::optional<Time> timeout;
};
struct Perform {
  ActorId id;
  /// Null if no actor has that id.
  Actor actor;
  std::string command;
  std::string args;
};
struct Until {
  GameClock* game;
  When when;
};
struct Restart {
  Payload args;
};
using Request = std::variant<Time, Listen, Perform, Until, Restart>;

/// `name` is empty for a script that is not saved.
Script<> drive(Hook function, std::string name, Payload args);

class Coroutine {
 public:
  Coroutine(const Ref& function, bool is_saved);

  /// The innermost one that is running. Throws if there is none.
  [[nodiscard]] static Coroutine& running();

  /// For a method that `state` is calling. It only reports, since the caller may be a finalizer.
  static void report_if_outside_once(World& world, lua_State* state);

  [[nodiscard]] Runtime& runtime() const { return thread_ref_->runtime(); }
  [[nodiscard]] bool is_saved() const { return is_saved_; }

  /// Passes the values to the function or to its wait. Empty if it has returned.
  std::optional<Request> resume(const std::vector<Payload>& values);
  /// Ends the body of a `suspending` function that the script has called on `state`.
  int ask(lua_State* state, Request request);
  /// Keeps the exception that is being handled until Lua's frames are gone, and throws it then.
  void pass_through() { passing_ = std::current_exception(); }

 private:
  std::unique_ptr<Ref> thread_ref_;
  lua_State* thread_ = nullptr;
  bool is_saved_;
  bool started_ = false;
  bool reported_ = false;
  /// The runtime's while the script's own code runs. Inside `once` that is deeper.
  std::size_t depth_ = 0;
  std::optional<Request> request_;
  std::exception_ptr passing_;
};

}  // namespace orrery::lua
