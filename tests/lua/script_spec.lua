local orrery = require "orrery"
local support = require "tests.lua.support"
local wait, once, contains = orrery.wait, orrery.once, support.contains

describe("a script", function()
  local world, log, note
  before_each(function() world, log, note = support.world() end)

  it("waits at its actor's speed, and ends with it", function()
    local babs = world:add_actor(1, { speed = 200 })
    babs:start(function()
      while wait(3) do note() end
    end)
    world:run(4)
    babs:remove()
    world:run()
    assert.same({ "1.5", "3" }, log)
  end)

  it("can be resumed from a finalizer, and wait again", function()
    world:start(function()
      while wait(1) do note(#{ 1, 2 }) end
    end)
    support.finalizer(function() world:run(1) end)
    support.collect()
    assert.same({ "1:2" }, log)
    world:run(1)
    assert.same({ "1:2", "2:2" }, log)
  end)

  it("that is saved is reported at once if it uses the world outside once", function()
    world:kind("pay", function() note("paid") end)
    world:script("wages", function()
      once("sound", function() world:random(1, 6) end)
      world:after(50, "pay")
      wait(10)
    end)
    world:start("wages")
    world:run(1)
    assert.matches("script_spec.lua:%d+: a saved script uses the world outside", log[1])
    assert.equal(1, #log)
    support.refused("only inside once", world:load(world:save()))
    world:run()
    assert.equal("50:paid", log[#log])
  end)

  it("keeps a traceback out of the reason why its command failed", function()
    world:command("hit", { entry_check = function(action) return action.args.target end })
    world:add_actor(1)
    world:start(function() note(select(2, orrery.perform(1, "hit"))) end)
    world:run()
    contains(log[1], "stack traceback")
    assert.matches("attempt to index[^\n]*$", log[2])
    assert.is_nil(select(2, world:actor(1):submit("hit")):find("traceback"))
  end)

  it("is told the line of a wait that is wrong", function()
    world:start(function() wait({}) end)
    world:run()
    assert.matches("script_spec.lua:%d+: wait: ", log[1])
  end)

  it("hears a signal, or times out", function()
    world:signal("speech")
    world:start(function()
      note(wait("speech"))
      note(wait("speech", 5))
    end)
    world:run(1)
    assert.equal(1, world:emit("speech", "hello"))
    world:run()
    assert.same({ "1:true:hello", "6:nil:timeout" }, log)
    support.raises("no signal 'typo'", world.emit, world, "typo")
  end)

  it("learns how its commands ended", function()
    world:add_actor(1)
    world:command("try", { wind_up = 1, execution_check = function(try) return try.args, "No." end })
    world:start(function()
      note(orrery.perform(1, "try", true))
      note(orrery.perform(1, "try", false))
      note(orrery.perform(2, "try", true))
    end)
    world:run()
    assert.same({ "1:true", "2:nil:No.", "2:nil:there is no actor 2" }, log)
  end)

  it("reports an error with its own traceback", function()
    local function culprit() error("boom") end
    world:start(function() wait(1) culprit() end, { name = "guard" })
    world:run()
    assert.matches("'guard'.*boom.*in function 'culprit'", log[1])
  end)

  it("is told of waiting in the wrong way", function()
    support.raises("only a script can call it", wait, 1)
    support.raises("typo", world.start, world, "typo")
    world:start(function() coroutine.yield() end)
    world:start(function() coroutine.wrap(function() wait(1) end)() end)
    world:start(function() once("a", function() wait(1) end) end)
    world:start(function() orrery.restart() end)
    local thread
    world:start(function() thread = coroutine.running() wait(1) end)
    world:run(0)
    coroutine.resume(thread)
    world:run()
    for at, part in ipairs { "not coroutine.yield", "another coroutine", "inside once",
      "world:script has defined", "something else has resumed" } do
      contains(log[at], part)
    end
  end)
end)

describe("a saved script", function()
  local function game(script, options)
    local world, log, note = support.world()
    world:game_clock { rate = 3600 }
    world:signal("kill")
    world:command("bow", { wind_up = 2 })
    world:script("quest", function(args) script(args, note, world) end, options)
    return world, log
  end

  local function quest(hero, note, world)
    local reward = once("brief", function()
      note("brief", hero.day)
      return { gold = world:now() + 10 }
    end)
    local _, victim = wait("kill", 100)
    wait(3)
    orrery.perform(hero.id, "bow")
    orrery.wait_until { hour = 12 }
    once("pay", function() note("pay", victim.name, reward.gold) end)
    if hero.day == 1 then orrery.restart { id = hero.id, day = 2 } end
  end

  it("goes on as if it had never stopped, wherever it is saved", function()
    local world, log = game(quest)
    local all = {}
    world:add_actor(1):start("quest", { id = 1, day = 1 })
    for second = 1, 40 do
      world:run(1)
      if second == 2 or second == 20 then world:emit("kill", { name = "rat" .. second }) end
      local bytes = assert(world:save())
      for _, line in ipairs(log) do all[#all + 1] = line end
      world, log = game(quest)
      assert(world:load(bytes))
    end
    assert.same({ "0:brief:1", "12:pay:rat2:10", "12:brief:2", "36:pay:rat20:22" }, all)
  end)

  it("takes up reloaded code when it restarts", function()
    local world, log, note = support.world()
    local function define(word)
      world:script("idle", function()
        wait(2)
        once("say", function() note(word) end)
        orrery.restart()
      end)
    end
    define("old")
    world:start("idle")
    world:run(1)
    define("new")
    world:run(3)
    assert.same({ "2:old", "4:new" }, log)
  end)

  local function saved_after_a_second(script, args)
    local world = game(script)
    world:start("quest", args)
    world:run(1)
    return assert(world:save())
  end

  it("fails a load if its steps have changed, even under pcall, or starts over", function()
    local bytes = saved_after_a_second(function() once("old", os.time) wait(5) end)
    local function changed(_, note)
      pcall(once, "new", note)
      wait(5)
    end
    support.refused("no longer fits its code", game(changed):load(bytes))
    local world, log = game(changed, { if_changed = "restart" })
    assert(world:load(bytes))
    world:run()
    assert.same({ "1" }, log)
  end)

  it("passes by a patch that it had not met, and migrates its arguments", function()
    local bytes = saved_after_a_second(function() wait(5) end, 7)
    local world, log = game(function(args, note)
      if orrery.patched("toll") then wait(100) end
      wait(5)
      once("end", function() note(args) end)
    end, { version = 2, migrate = function(old) return "hero " .. old end })
    assert(world:load(bytes))
    world:start("quest", "new")
    world:run()
    assert.same({ "5:hero 7", "106:new" }, log)
  end)

  it("gets the same error from once after a load", function()
    local function risky(_, note)
      local _, message = pcall(once, "risk", function() return { print } end)
      wait(5)
      once("tell", function() note(message) end)
    end
    local world, log = game(risky)
    assert(world:load(saved_after_a_second(risky)))
    world:run()
    contains(log[1], "its result cannot be saved: '[1]' is a function")
  end)
end)
