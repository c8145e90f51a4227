#include <array>
#include <stdexcept>

#include "lua/calendar.h"
#include "lua/coroutine.h"
#include "lua/definition.h"
#include "lua/flatten.h"
#include "lua/handle.h"
#include "lua/push.h"

namespace orrery::lua {
namespace {

int define_script(lua_State* state) {
  const Self self(state);
  World& world = self.world();
  const auto name = self.argument(1, "the name").as<std::string>();
  const auto body = [name, hook = world.keep(self.argument(2, "the script"))](Payload args) {
    return drive(hook, name, std::move(args));
  };
  Fields fields(self.argument(3, "the options"));
  const auto encode = [](const Payload& args) { return pack(args); };
  ScriptKindOptions options{.schema = take_schema(fields, world, encode), .redefine = true};
  fields.take("if_changed", options.if_changed).finish();
  Scripts& scripts = world.scripts();
  world.checked([&] { return scripts.define(LuaScript(name), body, std::move(options)); });
  return 0;
}

int start_script(lua_State* state) {
  const Self self(state,
                  lua_type(state, 2) == LUA_TSTRING ? Self::Replays::yes : Self::Replays::no);
  World& world = self.world();
  const Argument script = self.argument(1, "the script");
  const bool named = script.type() == LUA_TSTRING;
  if (!named && script.type() != LUA_TFUNCTION) script.refuse("a function or a script's name");
  std::string name;
  ScriptOptions options;
  Fields(self.argument(named ? 3 : 2, "the options"))
      .take("name", name)
      .take("priority", options.priority)
      .take("transient", options.transient)
      .finish();
  options.name = name;
  if (!self.clock().alive()) fail("the clock or actor has ended");
  const Clock clock = self.is_actor() ? self.actor().clock() : self.clock();
  if (named) {
    const auto call = LuaScript(script.view())(flatten(self.argument(2, "the arguments")));
    Scripts& scripts = world.scripts();
    return give(state, world.checked([&] { return scripts.start(clock, call, options); }).pid());
  }
  return give(state, Ref(world.runtime(), state, script.index).tie_to([&](Ref function) {
    Script<> body = drive(std::make_shared<const Ref>(std::move(function)), {}, {});
    return world.checked([&] { return orrery::start(clock, std::move(body), options); }).pid();
  }));
}

int define_signal(lua_State* state) {
  const Self self(state);
  self.world().add_signal(self.argument(1, "the name").as<std::string>());
  return 0;
}

int emit_signal(lua_State* state) {
  const Self self(state);
  Signal<Payload>& signal = self.world().signal(self.argument(1, "the signal").view());
  Payload value = flatten(self.argument(2, "the value"));
  return give(state, self.world().checked([&] { return signal.emit(std::move(value)); }));
}

int wait_for(lua_State* state) {
  Coroutine& script = Coroutine::running();
  const Argument what{state, 1, "the delay"};
  if (what.type() != LUA_TSTRING) return script.ask(state, what.as<Time>());
  return script.ask(state, Listen{&script.runtime().world().signal(what.view()),
                                  Argument{state, 2, "the timeout"}.as<std::optional<Time>>()});
}

int wait_until(lua_State* state) {
  Coroutine& script = Coroutine::running();
  GameClock& game = script.runtime().world().game_clock();
  return script.ask(state, Until{&game, read_when({state, 1, "the date"})});
}

// It takes an id, because a load first tries the script while the actors are not yet there.
int perform_command(lua_State* state) {
  Coroutine& script = Coroutine::running();
  const auto id = Argument{state, 1, "the actor's id"}.as<ActorId>();
  auto command = Argument{state, 2, "the command"}.as<std::string>();
  std::string args = bytes_of({state, 3, "the arguments"});
  const Actor actor = script.runtime().world().actors().find(id);
  return script.ask(state, Perform{id, actor, std::move(command), std::move(args)});
}

int restart_script(lua_State* state) {
  Coroutine& script = Coroutine::running();
  if (!script.is_saved()) fail("only a script that world:script has defined can restart");
  return script.ask(state, Restart{flatten({state, 1, "the arguments"})});
}

int call_once(lua_State* state) {
  Coroutine& script = Coroutine::running();
  const std::string_view label = Argument{state, 1, "the label"}.view();
  Argument{state, 2, "the effect"}.require(LUA_TFUNCTION);
  const auto effect = [&] {
    Call call(script.runtime());
    lua_pushvalue(state, 2);
    lua_xmove(state, call.state(), 1);
    call.run(1);
    return flatten({call.state(), Call::first_result, "its result"});
  };
  try {
    return give(state, once(label, effect));
  } catch (const std::exception&) {
    throw;
  } catch (...) {
    // This is how a load stops a script whose journal no longer fits.
    script.pass_through();
    throw;
  }
}

int is_patched(lua_State* state) {
  static_cast<void>(Coroutine::running());
  return give(state, patched(Argument{state, 1, "the label"}.view()));
}

}  // namespace

Methods script_methods() {
  static constexpr auto module = std::to_array<Function>({
      suspending("wait", wait_for),
      suspending("wait_until", wait_until),
      suspending("perform", perform_command),
      {"once", call_once},
      {"patched", is_patched},
      suspending("restart", restart_script),
  });
  static constexpr auto shared = std::to_array<Function>({{"start", start_script}});
  static constexpr auto world = std::to_array<Function>({
      {"script", define_script},
      {"signal", define_signal},
      {"emit", emit_signal},
  });
  return {.module = module, .shared = shared, .world = world};
}

}  // namespace orrery::lua
