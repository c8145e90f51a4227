#include "lua/coroutine.h"

#include <utility>

#include "lua/push.h"
#include "lua/world.h"
#include "orrery/wait.h"

namespace orrery::lua {
namespace {

thread_local Coroutine* innermost_coroutine = nullptr;

/// What a wait returns to Lua.
using Answer = std::vector<Payload>;

Answer success() { return {Payload{.tokens = {true}}}; }
Answer failure(std::string why) { return {Payload(), Payload{.tokens = {std::move(why)}}}; }

Script<Answer> hear(Listen listen) {
  Answer answer = success();
  if (!listen.timeout) {
    answer.push_back(co_await *listen.signal);
    co_return answer;
  }
  auto first = co_await any(*listen.signal, *listen.timeout);
  if (first.index() == 1) co_return failure("timeout");
  answer.push_back(std::get<0>(std::move(first)));
  co_return answer;
}

Answer answer_for(ActorId id, const Performed& performed) {
  if (performed) return success();
  // It goes by the answer, which is the same in a load, when the handle may not be.
  if (performed.why == Actor().submit({}).status()) return failure(join("there is no actor ", id));
  const bool failed_check = performed.outcome == Outcome::failed;
  return failure(failed_check ? without_traceback(performed.why) : "cancelled");
}

}  // namespace

Script<> drive(Hook function, std::string name, Payload args) {
  Coroutine coroutine(*function, !name.empty());
  Answer answer;
  answer.push_back(std::move(args));
  while (std::optional<Request> request = coroutine.resume(answer)) {
    answer = success();
    if (const auto* delay = std::get_if<Time>(&*request)) {
      co_await *delay;
    } else if (const auto* listen = std::get_if<Listen>(&*request)) {
      answer = co_await hear(*listen);
    } else if (const auto* deed = std::get_if<Perform>(&*request)) {
      answer = answer_for(deed->id, co_await perform(deed->actor, deed->command, deed->args));
    } else if (const auto* date = std::get_if<Until>(&*request)) {
      auto wait = until(*date->game, date->when);
      co_await std::move(wait);
    } else {
      auto wait = restart(LuaScript(name)(std::get<Restart>(*request).args));
      co_await std::move(wait);
    }
  }
}

Coroutine::Coroutine(const Ref& function, bool is_saved) : is_saved_(is_saved) {
  const Call call(function.runtime());
  protect(call.state(), 0, 1, [&](lua_State* own) { thread_ = lua_newthread(own); });
  thread_ref_ =
      std::make_unique<Ref>(call.world().runtime(), call.state(), lua_gettop(call.state()));
  function.push(thread_);
}

Coroutine& Coroutine::running() {
  if (innermost_coroutine == nullptr) fail("only a script can call it: see world:start");
  return *innermost_coroutine;
}

void Coroutine::report_if_outside_once(World& world, lua_State* state) {
  Coroutine* const script = innermost_coroutine;
  if (script == nullptr || !script->is_saved_ || &script->runtime() != world.runtime().get() ||
      script->depth_ != script->runtime().depth() || std::exchange(script->reported_, true)) {
    return;
  }
  lua_Debug caller{};
  const bool known = lua_getstack(state, 1, &caller) != 0 && lua_getinfo(state, "Sl", &caller) != 0;
  world.scheduler().report(absl::InternalError(
      join(known ? join(caller.short_src, ":", caller.currentline, ": ") : "",
           "a saved script uses the world outside orrery.once, so it will go wrong after a load")));
}

std::optional<Request> Coroutine::resume(const std::vector<Payload>& values) {
  Call call(runtime());
  if (std::exchange(started_, true) && lua_status(thread_) != LUA_YIELD) {
    fail("something else has resumed or closed the script's coroutine");
  }
  for (const Payload& value : values) push(call.state(), value);
  request_.reset();
  depth_ = runtime().depth();
  Coroutine* const outer = std::exchange(innermost_coroutine, this);
  bool yielded = false;
  try {
    yielded = call.resume(thread_, static_cast<int>(values.size()));
  } catch (...) {
    if (!passing_) pass_through();
  }
  innermost_coroutine = outer;
  if (passing_) std::rethrow_exception(passing_);
  if (!yielded) return std::nullopt;
  if (!request_) fail("a script must wait with orrery.wait, not coroutine.yield");
  return std::move(request_);
}

int Coroutine::ask(lua_State* state, Request request) {
  if (state != thread_) fail("a script cannot wait inside once, a callback or another coroutine");
  request_ = std::move(request);
  return 0;
}

}  // namespace orrery::lua
