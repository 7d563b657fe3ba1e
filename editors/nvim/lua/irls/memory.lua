-- Lists a function's peak, buffers and copies, in the location list.

local locations = require("irls.locations")
local server = require("irls.server")

local M = {}

function M.show(client, buffer, params)
  local window = vim.api.nvim_get_current_win()
  server.request(client, buffer, "irls/memory", params, function(memory)
    local title = memory.title .. ": " .. memory.summary
    if #memory.entries == 0 then
      return vim.notify("irls: " .. title)
    end
    locations.list(client, window, { title = title }, memory.entries, function(entry)
      return entry.text
    end)
  end)
end

return M
