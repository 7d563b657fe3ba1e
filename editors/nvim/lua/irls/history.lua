-- Lists what each pass did to an operation, in the location list.

local server = require("irls.server")

local M = {}

local function item(client, entry)
  local found = vim.lsp.util.locations_to_items({ entry.location }, client.offset_encoding)[1]
  found.text = entry.summary .. " | " .. entry.text
  return found
end

function M.show(client, buffer, params)
  local window = vim.api.nvim_get_current_win()
  server.request(client, buffer, "irls/history", params, function(history)
    if not vim.api.nvim_win_is_valid(window) then
      return
    end
    -- One at a time, since Neovim would sort them by place and not by time.
    local items = vim.tbl_map(function(entry)
      return item(client, entry)
    end, history.entries)
    local list = { title = history.title, items = items, idx = history.current + 1 }
    vim.fn.setloclist(window, {}, " ", list)
    if vim.api.nvim_get_current_win() == window then
      vim.cmd("lopen " .. math.min(#items, 10))
      vim.api.nvim_set_current_win(window)
    end
  end)
end

return M
