-- Goes to the same operation in the next or the previous dump that changed its function.

local api = vim.api
local server = require("irls.server")

local M = {}

---@type string[] the directions that are yet to be taken, each from where the last one ends
local queue = {}

---The line stays at its height in the window, so that only what changed seems to move.
function M.go_to(client, location)
  local above = vim.fn.line(".") - vim.fn.line("w0")
  vim.lsp.util.show_document(location, client.offset_encoding, { focus = true })
  vim.fn.winrestview({ topline = math.max(vim.fn.line(".") - above, 1) })
end

local function take(client)
  local window, buffer = api.nvim_get_current_win(), api.nvim_get_current_buf()
  local params = vim.lsp.util.make_position_params(window, client.offset_encoding)
  params.direction = queue[1]
  server.request(client, buffer, "irls/dumpStep", params, function(step)
    local has_left = api.nvim_get_current_win() ~= window or api.nvim_get_current_buf() ~= buffer
    if has_left then
      return
    end
    M.go_to(client, step.location)
    -- In a folder of dumps this is a new buffer, to which Neovim attaches only later.
    vim.lsp.buf_attach_client(0, client.id)
    table.remove(queue, 1)
    if #queue > 0 then
      return take(client)
    end
    api.nvim_echo({ { step.title } }, false, {})
  end)
end

---@param direction "next"|"previous"
function M.step(direction, count)
  local client, is_idle = server.client(), not server.is_waiting("irls/dumpStep")
  if not client then
    return
  end
  queue = is_idle and {} or queue
  for _ = 1, count do
    table.insert(queue, direction)
  end
  if is_idle then
    take(client)
  end
end

return M
