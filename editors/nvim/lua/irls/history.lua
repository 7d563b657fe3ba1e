-- Lists what each pass did to an operation, in the location list.

local locations = require("irls.locations")
local server = require("irls.server")

local M = {}

function M.show(client, buffer, params)
  local window = vim.api.nvim_get_current_win()
  server.request(client, buffer, "irls/history", params, function(history)
    local list = { title = history.title, idx = history.current + 1 }
    locations.list(client, window, list, history.entries, function(entry)
      return entry.summary .. " | " .. entry.text
    end)
  end)
end

return M
