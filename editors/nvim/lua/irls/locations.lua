-- Fills a window's location list with entries that keep their order.

local M = {}

---@param list table as for `setloclist`, but without its items
---@param entries { location: lsp.Location }[]
---@param text_of fun(entry: table): string
function M.list(client, window, list, entries, text_of)
  if not vim.api.nvim_win_is_valid(window) then
    return
  end
  -- One at a time, since Neovim would sort them by place.
  list.items = vim.tbl_map(function(entry)
    local item = vim.lsp.util.locations_to_items({ entry.location }, client.offset_encoding)[1]
    item.text = text_of(entry)
    return item
  end, entries)
  vim.fn.setloclist(window, {}, " ", list)
  if vim.api.nvim_get_current_win() == window then
    vim.cmd("lopen " .. math.min(#entries, 10))
    vim.api.nvim_set_current_win(window)
  end
end

return M
