-- Shows beside each line of the function at the cursor the pass that last changed it.

local api = vim.api
local server = require("irls.server")
local stepping = require("irls.stepping")

local M = {}

local PAUSE_MS = 100
local paint = api.nvim_create_namespace("irls.blame")

local is_on = false
local moves = 0
---@type { buffer: integer, tick: integer, blame: table }?
local shown

local function erase()
  if shown and api.nvim_buf_is_valid(shown.buffer) then
    api.nvim_buf_clear_namespace(shown.buffer, paint, 0, -1)
  end
  shown = nil
end

local function draw(buffer, tick, blame)
  if not (is_on and api.nvim_buf_is_loaded(buffer) and api.nvim_buf_get_changedtick(buffer) == tick) then
    return
  end
  erase()
  shown = { buffer = buffer, tick = tick, blame = blame }
  local by_line, width = {}, 0
  for _, one in ipairs(blame.lines) do
    by_line[one.line], width = one, math.max(width, api.nvim_strwidth(one.label))
  end
  for line = blame.range.start.line, blame.range["end"].line do
    local one = by_line[line] or { label = "" }
    local text = one.label .. (" "):rep(width - api.nvim_strwidth(one.label)) .. " │ "
    api.nvim_buf_set_extmark(buffer, paint, line, 0, {
      virt_text = { { text, one.recent and "IrlsBlameRecent" or "IrlsBlame" } },
      virt_text_pos = "inline",
      right_gravity = false,
    })
  end
end

local function is_current()
  local buffer, line = api.nvim_get_current_buf(), vim.fn.line(".") - 1
  return shown ~= nil
    and shown.buffer == buffer
    and shown.tick == api.nvim_buf_get_changedtick(buffer)
    and shown.blame.range.start.line <= line
    and line <= shown.blame.range["end"].line
end

---@param on_none? fun(reason: string) in place of a message
local function request(client, on_blame, on_none)
  local buffer = api.nvim_get_current_buf()
  local tick = api.nvim_buf_get_changedtick(buffer)
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local ask = on_none and server.ask or server.request
  ask(client, buffer, "irls/blame", params, function(blame)
    on_blame(buffer, tick, blame)
  end, on_none)
end

local function follow_cursor()
  moves = moves + 1
  local move = moves
  vim.defer_fn(function()
    local client = vim.lsp.get_clients({ name = "irls", bufnr = 0 })[1]
    if is_on and move == moves and client and not is_current() then
      request(client, draw, erase)
    end
  end, PAUSE_MS)
end

function M.hide()
  is_on = false
  erase()
  api.nvim_create_augroup("irls.blame", {})
end

function M.toggle(client)
  if is_on then
    return M.hide()
  end
  request(client, function(...)
    is_on = true
    api.nvim_create_autocmd({ "CursorMoved", "TextChanged", "InsertLeave", "BufEnter", "LspAttach" }, {
      group = api.nvim_create_augroup("irls.blame", {}),
      callback = follow_cursor,
    })
    draw(...)
  end)
end

---Goes to the cursor's operation in the dump of the pass that last changed it.
function M.visit(client)
  local window, line = api.nvim_get_current_win(), vim.fn.line(".") - 1
  request(client, function(_, _, blame)
    local blamed = vim.iter(blame.lines):find(function(one)
      return one.line == line
    end)
    if not blamed then
      server.warn("there is no operation on this line")
    elseif api.nvim_get_current_win() == window then
      stepping.go_to(client, blamed.location)
      api.nvim_echo({ { blamed.summary } }, false, {})
    end
  end)
end

return M
