local assert = require "luassert"
local orrery = require "orrery"

local support = {}

-- A world, a log, and a function that adds "time:word:word" to it. Errors go to the log too.
function support.world(options)
  local world, log = orrery.new(options), {}
  world:set { on_error = function(message) log[#log + 1] = message end }
  return world, log, function(...)
    local words = { world:now(), ... }
    for at = 1, select("#", ...) + 1 do words[at] = tostring(words[at]) end
    log[#log + 1] = table.concat(words, ":")
  end
end

function support.contains(text, part)
  assert.is_string(text)
  assert(text:find(part, 1, true), ("expected %q in %q"):format(part, text))
end

function support.raises(part, call, ...)
  local succeeded, message = pcall(call, ...)
  assert.is_false(succeeded)
  support.contains(message, part)
end

-- For a call that gives nil and a message.
function support.refused(part, result, message)
  assert.is_nil(result)
  support.contains(message, part)
end

function support.collect()
  -- LuaJIT's compiled code holds the closures that it was compiled for.
  if jit then jit.flush() end
  for _ = 1, 4 do collectgarbage() end
end

-- An object that calls `finalize` when it is collected.
function support.finalizer(finalize)
  if not newproxy then return setmetatable({}, { __gc = finalize }) end
  local proxy = newproxy(true)
  getmetatable(proxy).__gc = finalize
  return proxy
end

function support.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

-- Runs code with these globals beside the usual ones, and gives what it printed.
function support.output_of(code, name, globals)
  local lines = {}
  globals.print = function(...)
    local words = { ... }
    for at = 1, select("#", ...) do words[at] = tostring(words[at]) end
    lines[#lines + 1] = table.concat(words, " ") .. "\n"
  end
  setmetatable(globals, { __index = _G })
  local chunk = setfenv and setfenv(assert(loadstring(code, name)), globals)
    or assert(load(code, name, "t", globals))
  chunk()
  return table.concat(lines)
end

return support
