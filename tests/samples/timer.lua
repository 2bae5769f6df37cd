local clock = require("util.clock")
local M = {}

-- Starts it.
function M.start(name)
  return clock.now(name)
end

M.stop = function(name)
  report(name)
end
