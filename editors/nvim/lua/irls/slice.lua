-- Shows a slice: the rest of the buffer is dimmed, and the location list holds its lines.

local api = vim.api
local server = require("irls.server")

local M = {}

local PAUSE_MS = 150
local paint = api.nvim_create_namespace("irls.slice")
local anchors = api.nvim_create_namespace("irls.slice.anchor")

---@class irls.Slice
---@field client vim.lsp.Client
---@field buffer integer
---@field method string
---@field params table
---@field anchor integer the extmark that keeps the sliced position through edits
---@field window integer whose location list it is in
---@field list? integer

---@type table<integer, irls.Slice> by buffer
local shown = {}

local function line_of(buffer, row)
  return api.nvim_buf_get_lines(buffer, row, row + 1, false)[1] or ""
end

---@return integer row, integer byte
local function locate(slice, position)
  local line, encoding = line_of(slice.buffer, position.line), slice.client.offset_encoding
  return position.line, vim.str_byteindex(line, encoding, position.character, false)
end

local function precedes(a, b)
  return a.line < b.line or (a.line == b.line and a.character < b.character)
end

local function highlight(slice, group, from, to)
  local row, column = locate(slice, from)
  local end_row, end_column = locate(slice, to)
  api.nvim_buf_set_extmark(slice.buffer, paint, row, column, {
    end_row = end_row,
    end_col = end_column,
    hl_group = group,
    priority = vim.hl.priorities.user,
  })
end

local function dim(slice, graph)
  api.nvim_buf_clear_namespace(slice.buffer, paint, 0, -1)
  local kept = vim.list_extend(vim.list_slice(graph.ranges), graph.context)
  table.sort(kept, function(a, b)
    return precedes(a.start, b.start)
  end)
  local reached = { line = 0, character = 0 }
  for _, range in ipairs(kept) do
    if precedes(reached, range.start) then
      highlight(slice, "IrlsDimmed", reached, range.start)
    end
    reached = precedes(reached, range["end"]) and range["end"] or reached
  end
  local last = { line = api.nvim_buf_line_count(slice.buffer), character = 0 }
  highlight(slice, "IrlsDimmed", reached, last)
  local root = graph.nodes[graph.root + 1].range
  highlight(slice, "IrlsSliceRoot", root.start, root["end"])
end

local function fill_list(slice, graph)
  local list = { items = {}, title = graph.title .. (graph.complete and "" or " (incomplete)") }
  for _, node in ipairs(graph.nodes) do
    local row, column = locate(slice, node.range.start)
    local item = { bufnr = slice.buffer, lnum = row + 1, col = column + 1, text = node.label }
    table.insert(list.items, item)
  end
  list.id, list.idx = slice.list, graph.root + 1
  vim.fn.setloclist(slice.window, {}, slice.list and "r" or " ", list)
  slice.list = slice.list or vim.fn.getloclist(slice.window, { id = 0 }).id
end

local function draw(slice, graph)
  dim(slice, graph)
  if api.nvim_win_is_valid(slice.window) then
    fill_list(slice, graph)
  end
end

---@return lsp.Position? position nil once its line is deleted
local function anchored_position(slice)
  local mark = api.nvim_buf_get_extmark_by_id(slice.buffer, anchors, slice.anchor, { details = true })
  if mark[1] and not mark[3].invalid then
    local line, encoding = line_of(slice.buffer, mark[1]), slice.client.offset_encoding
    return { line = mark[1], character = vim.str_utfindex(line, encoding, mark[2], false) }
  end
end

---A check that fails once the slice is replaced or its buffer changes.
local function freshness(slice)
  local tick = api.nvim_buf_get_changedtick(slice.buffer)
  return function()
    return shown[slice.buffer] == slice and api.nvim_buf_get_changedtick(slice.buffer) == tick
  end
end

local function refresh(slice)
  slice.params.position = anchored_position(slice)
  if not slice.params.position or slice.client:is_stopped() then
    return M.clear(slice.buffer)
  end
  local is_fresh = freshness(slice)
  slice.client:request(slice.method, slice.params, function(_, graph)
    -- A half-typed line has no slice. The last one stays until the line can be read again.
    if graph and is_fresh() then
      draw(slice, graph)
    end
  end, slice.buffer)
end

local function follow_edits(slice)
  local edits = 0
  api.nvim_buf_attach(slice.buffer, false, {
    on_lines = function()
      edits = edits + 1
      local edit = edits
      vim.defer_fn(function()
        if edit == edits and shown[slice.buffer] == slice then
          refresh(slice)
        end
      end, PAUSE_MS)
      return shown[slice.buffer] ~= slice
    end,
    on_detach = function()
      if shown[slice.buffer] == slice then
        M.clear(slice.buffer)
      end
    end,
  })
end

local function open_list(slice, length)
  if api.nvim_get_current_win() == slice.window then
    vim.cmd("lopen " .. math.min(length, 10))
    api.nvim_set_current_win(slice.window)
  end
end

---@param method "irls/slice"|"irls/provenance"
function M.show(client, buffer, method, params)
  M.clear(buffer)
  local slice = { client = client, buffer = buffer, method = method, params = params }
  local row, column = locate(slice, params.position)
  slice.anchor = api.nvim_buf_set_extmark(buffer, anchors, row, column, { invalidate = true })
  slice.window = api.nvim_get_current_win()
  shown[buffer] = slice
  local is_fresh = freshness(slice)
  server.request(client, buffer, method, params, function(graph)
    if is_fresh() then
      draw(slice, graph)
      open_list(slice, #graph.nodes)
    elseif shown[buffer] == slice then
      refresh(slice)
    end
    follow_edits(slice)
  end)
end

function M.clear(buffer)
  local slice = shown[buffer]
  shown[buffer] = nil
  api.nvim_buf_clear_namespace(buffer, paint, 0, -1)
  api.nvim_buf_clear_namespace(buffer, anchors, 0, -1)
  return slice
end

---Also closes the location list, if that still shows the slice.
function M.close(buffer)
  local slice = M.clear(buffer)
  if slice and slice.list == vim.fn.getloclist(0, { id = 0 }).id then
    vim.cmd.lclose()
  end
end

return M
